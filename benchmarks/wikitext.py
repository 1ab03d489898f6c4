"""Wikitext to text, malformed pages, and a dump to an index. Run: python -m benchmarks.wikitext"""

import bz2
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gensim.corpora.wikicorpus import filter_wiki
from lxml import etree
from wikiextractor.extract import Extractor

from benchmarks.harness import DATA, ESA_COMMAND, WORK, print_table, run, seconds
from esa_indexer.wikitext import render
from tests.support.malformed import MALFORMED

DUMP = DATA / "dumps" / "enwiki-1521-pages-multistream.xml.bz2"
REPEATS = 3


def wikiextractor_text(wikitext: str) -> object:
    """Its fastest setting: templates are dropped, not expanded, and links are not kept."""
    return Extractor("1", "1", "", "Title", []).clean_text(wikitext, expand_templates=False, html_safe=False)


def per_core() -> None:
    root = etree.fromstring(bz2.decompress(DUMP.read_bytes()), etree.XMLParser(huge_tree=True))
    pages = [text.text or "" for text in root.iter("{*}text")]
    megabytes = sum(len(page.encode()) for page in pages) / 1e6

    def rate(convert: Callable[[str], object]) -> float:
        def convert_all() -> None:
            for page in pages:
                convert(page)

        return megabytes / seconds(convert_all, REPEATS)

    ours = rate(render)
    peers = {"wikiextractor": rate(wikiextractor_text), "gensim": rate(filter_wiki)}
    print_table(
        [f"Wikitext to text and links, {megabytes:.0f} MB, one core", "Ours, MB/s", "Peer, MB/s", "Ratio"],
        [[name, f"{ours:.1f}", f"{peer:.1f}", f"{ours / peer:.2f}x"] for name, peer in peers.items()],
    )


def malformed_pages() -> None:
    print_table(
        ["Malformed page", "Seconds", "At ten times the size"],
        [
            [name, *(f"{seconds(partial(render, page(scale)), REPEATS):.3f}" for scale in (1, 10))]
            for name, page in MALFORMED.items()
        ],
    )


def tenfold_dump() -> Path:
    """The same pages ten times over, in streams of 100."""
    path = WORK / "tenfold-multistream.xml.bz2"
    head, start, rest = bz2.decompress(DUMP.read_bytes()).partition(b"<page>")
    *pages, tail = (start + rest).split(b"</page>")
    streams = [b"</page>".join([*pages[first : first + 100], b""]) for first in range(0, len(pages), 100)]
    path.write_bytes(bz2.compress(head) + b"".join(map(bz2.compress, streams)) * 10 + bz2.compress(tail))
    return path


def dump_to_index() -> None:
    folder = WORK / "wikitext"

    def best(repeats: int, *command: object) -> float:
        times = []
        for _ in range(repeats):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            times.append(run(*command).seconds)
        return min(times)

    def row(name: str, dump: Path, select: str, repeats: int) -> list[str]:
        ours = best(repeats, ESA_COMMAND, "build", dump, "--index", folder / "index", "--jobs", 2, "--select", select)
        extract = [sys.executable, "-m", "wikiextractor.WikiExtractor", dump, "--output", folder / "text"]
        peer = best(repeats, *extract, "--processes", 2, "--no-templates", "--quiet")
        return [name, f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.2f}x"]

    # `all` indexes the repeated pages too.
    rows = [row("52 MB", DUMP, "wikipedia", REPEATS), row("520 MB", tenfold_dump(), "all", 1)]
    print_table(["Compressed dump, 2 cores", "Ours, to an index, s", "wikiextractor, to text, s", "Ratio"], rows)


if __name__ == "__main__":
    per_core()
    malformed_pages()
    dump_to_index()
