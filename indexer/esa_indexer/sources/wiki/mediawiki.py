"""MediaWiki XML dumps. This process only cuts the file; workers unpack and parse the pieces."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.formats import DumpFormat
from esa_indexer.sources.source import Batch, ReadOptions, Source
from esa_indexer.sources.wiki import multistream
from esa_indexer.sources.wiki.mediawiki_chunks import check_text_sizes, cut_short, read_records, read_start
from esa_indexer.sources.wiki.wiki_source import wiki_source

if TYPE_CHECKING:
    from esa_indexer.sources.wiki.mediawiki_header import Wiki

XML_BYTES = 2 << 20
"""The size of a batch: small, so that even a small dump keeps every core busy."""
PACKED_BYTES = 512 << 10
"""The same for a multistream dump, as bzip2 packs wikitext about four to one."""
MAX_PAGE_BYTES = 256 << 20
"""With all its revisions. Only a page with a long history comes near this."""

_ROOT = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+|<!--(?>.*?-->)\s*+|<!DOCTYPE(?>.*?(?=<mediawiki)))*<mediawiki[\s>]", re.S)
# A part holds a range of pages, as in -p1p99, or of one page's revisions, as in -p7r10r25.
_PART_NUMBER = re.compile(r"\d*(\.xml)?(-p\d+(?:[pr]\d+)+)?(\.xml)?$")
_CLOSING_TAG = b"</mediawiki>"


def open_dump(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the parts of one wiki's dump."""
    headers = {path: _inspect(path, options) for path in paths}
    wiki = headers[paths[0]]
    for path, other in headers.items():
        if other.name != wiki.name:
            raise SourceError(
                f"{path} is from {other.name} but {paths[0]} is from {wiki.name}, so they are not parts of "
                "one dump. Give them different names or folders."
            )
    if all(header.is_stub for header in headers.values()):
        raise SourceError(f"{paths[0]} is a stub dump, which has no page text. Use the pages-articles dump.")
    return wiki_source(
        wiki.name, wiki.language, paths, lambda path: _batches(path, headers[path], options), has_markup=True
    )


def _inspect(path: Path, options: ReadOptions) -> "Wiki":
    from esa_indexer.sources.wiki.mediawiki_header import read_header

    # A cut-off download should fail now, not after hours of parsing.
    if not options.allow_partial and multistream.is_bzip2(path) and not multistream.is_whole_bzip2(path):
        raise cut_short(path)
    return read_header(read_start(path), path)


def _batches(path: Path, wiki: "Wiki", options: ReadOptions) -> Iterator[Batch]:
    from esa_indexer.sources.wiki.mediawiki_pages import parse_pages, parse_streams

    if multistream.is_whole_bzip2(path) and multistream.has_page_streams(path):
        if not options.allow_partial and _CLOSING_TAG not in multistream.last_stream(path):
            raise cut_short(path)
        for streams in multistream.stream_runs(path, PACKED_BYTES):
            yield Batch(partial(parse_streams, streams, wiki, path), len(streams))
        return
    xml = b""
    for xml, size in read_records(path, b"</page>", XML_BYTES, options.allow_partial, MAX_PAGE_BYTES):
        check_text_sizes(xml, path)
        yield Batch(partial(parse_pages, xml, wiki), size)
    if not options.allow_partial and (_CLOSING_TAG not in xml or b"<page>" in xml):
        raise cut_short(path)


MEDIAWIKI = DumpFormat(
    name="a MediaWiki XML dump",
    signature=lambda head: _ROOT.match(head.ascii),
    open=open_dump,
    dump_key=lambda path, _: (path.parent, _PART_NUMBER.sub("", plain_name(path).name)),
)
