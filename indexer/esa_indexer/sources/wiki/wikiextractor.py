"""wikiextractor's output: articles as text between <doc> and </doc>, which is not XML."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from esa_indexer.index.document import Document
from esa_indexer.sources.formats import DumpFormat
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Skipped, Source
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, read_records, read_start
from esa_indexer.sources.wiki.wiki_source import language_from_name, name_from_url, wiki_source

_OPENING = re.compile(r'<doc id="[^"\n]*"(?: revid="[^"\n]*")? url="([^"\n]*)" title="')
# Titles are written as they are, quotation marks included.
_HEADER = re.compile(rf'^{_OPENING.pattern}(.*)">[ \r]*$', re.M)
# By default the tags of --links are escaped along with the text.
_ANCHOR = re.compile(r'(?:<|&lt;)a href="([^"\n]{0,2000})"(?:>|&gt;)(.{0,500}?)(?:<|&lt;)/a(?:>|&gt;)')
_ENDING = b"\n</doc>"


def open_extracted(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the files of one run. The first article's URL gives the wiki and its language."""
    start = read_start(paths[0])
    name = (first := _OPENING.match(start)) and name_from_url(first[1])
    has_links = _ANCHOR.search(start) is not None
    batches = partial(_batches, has_links=has_links, options=options)
    return wiki_source(name or "wikiextractor", language_from_name(name or ""), paths, batches, has_markup=has_links)


def _batches(path: Path, has_links: bool, options: ReadOptions) -> Iterator[Batch]:
    data = b""
    for data, size in read_records(path, _ENDING, BATCH_BYTES, options.allow_partial):
        yield Batch(partial(_parse, data, has_links), size)
    if data.strip() and not options.allow_partial:
        raise cut_short(path)


def _parse(data: bytes, has_links: bool) -> Iterator[Record]:
    from esa_indexer.wikitext.site import LinkKind, Site

    site = Site()
    for piece in data.split(_ENDING)[:-1]:
        article = piece.decode(errors="replace").replace("\r\n", "\n")
        header = _HEADER.search(article)
        if header is None:
            yield Skipped("no title")
            continue
        title = html.unescape(header[2])
        first_line, _, rest = article[header.end() :].strip().partition("\n")
        text = rest if html.unescape(first_line) == title else f"{first_line}\n{rest}"
        links = None
        if has_links:
            targets = [(site.classify(unquote(href)), anchor) for href, anchor in _ANCHOR.findall(text)]
            links = [
                (name, html.unescape(anchor))
                for (kind, name), anchor in targets
                if kind is LinkKind.ARTICLE and name and "//" not in name
            ]
            text = _ANCHOR.sub(r"\2", text)
        text = html.unescape(text).strip()
        # Redirects come out as a title alone.
        yield Document(title, text, html.unescape(header[1]) or None, links) if text else Skipped("no text")


WIKIEXTRACTOR = DumpFormat(
    name="wikiextractor's output",
    signature=lambda head: _OPENING.match(head.ascii),
    open=open_extracted,
    # wikiextractor spreads a wiki over the folders AA, AB and so on.
    dump_key=lambda path, folder: folder or path.parent.parent,
)
