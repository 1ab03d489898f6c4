"""wikiextractor's output: articles as text between <doc> and </doc>, which is not XML."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.io.compression import read_head
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Skipped, Source
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, decode_head, read_blocks, whole_records

# Titles are written as they are, quotation marks included.
_HEADER = re.compile(r'^<doc id="[^"\n]*"(?: revid="[^"\n]*")? url="([^"\n]*)" title="(.*)">[ \r]*$', re.M)
# By default the tags of --links are escaped along with the text.
_ANCHOR = re.compile(r'(?:<|&lt;)a href="([^"\n]{0,2000})"(?:>|&gt;)(.{0,500}?)(?:<|&lt;)/a(?:>|&gt;)')
_ENDING = b"\n</doc>"


def recognises(head: bytes) -> bool:
    return _HEADER.match(decode_head(head).lstrip()) is not None


def open_extracted(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the files of one run. The wiki and its language are told from the articles' addresses."""
    from esa_indexer.sources.wiki.mediawiki_header import language_code, name_of_host

    head = decode_head(read_head(paths[0])).lstrip()
    first = _HEADER.match(head)
    if first is None:
        raise SourceError(f"{paths[0]} is not wikiextractor's output: it does not start with <doc id=...>.")
    host = first[1].partition("//")[2].partition("/")[0]
    name = name_of_host(host)
    has_links = _ANCHOR.search(head) is not None

    def batches() -> Iterator[Batch]:
        for path in paths:
            rest = b""
            for rest, size in whole_records(read_blocks(path, options.allow_partial), _ENDING, BATCH_BYTES, path):
                yield Batch(partial(_parse, rest, has_links), size)
            if rest.strip() and not options.allow_partial:
                raise cut_short(path)

    return Source(
        name or "wikiextractor",
        batches,
        files=paths,
        size=sum(path.stat().st_size for path in paths),
        language=language_code(host.partition(".")[0]) if name else None,
        is_wiki=True,
        has_markup=has_links,
    )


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
