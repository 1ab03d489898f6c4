"""MediaWiki XML dumps. This process only cuts the file; workers unpack and parse the pieces."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import read_head
from esa_indexer.sources.source import Batch, ReadOptions, Source
from esa_indexer.sources.wiki import multistream
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, decode_head, read_blocks, whole_records

if TYPE_CHECKING:
    from esa_indexer.sources.wiki.mediawiki_header import Wiki

XML_BYTES = 2 << 20
"""The size of a batch: small, so that even a small dump keeps every core busy."""
PACKED_BYTES = 512 << 10
"""The same for a multistream dump, as bzip2 packs wikitext about four to one."""

_ROOT = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+|<!--(?>.*?-->)\s*+|<!DOCTYPE(?>.*?(?=<mediawiki)))*<mediawiki[\s>]", re.S)
_OFFSET_LINES = re.compile(r"(?:\d{3,}:\d+:.+\n){2}|\d{3,}:\d+:.+\n\Z")
_CLOSING_TAG = b"</mediawiki>"


def recognises(head: bytes) -> bool:
    """Whether these are the first bytes of a dump, or of a multistream dump's offset index."""
    text = decode_head(head)
    return bool(_ROOT.match(text) or _OFFSET_LINES.match(text))


def open_dump(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the parts of one wiki's dump."""
    parts = [(path, _inspect(path, options)) for path in paths]
    wiki = parts[0][1]
    for path, other in parts:
        if other.name != wiki.name:
            raise SourceError(
                f"{path} is from {other.name} but {paths[0]} is from {wiki.name}, so they are not parts of "
                "one dump. Give them different names or folders."
            )
    return Source(
        wiki.name,
        lambda: chain.from_iterable(_batches(path, wiki, options) for path, wiki in parts),
        files=paths,
        size=sum(path.stat().st_size for path in paths),
        language=wiki.language,
        is_wiki=True,
        has_markup=True,
    )


def _inspect(path: Path, options: ReadOptions) -> "Wiki":
    from esa_indexer.sources.wiki.mediawiki_header import read_header

    # A broken download of hours' worth of pages should fail now, not at its end.
    is_bzip2 = path.is_file() and multistream.is_bzip2(path)
    if is_bzip2 and not options.allow_partial and not multistream.is_whole_bzip2(path):
        raise cut_short(path)
    head = decode_head(read_head(path))
    if _OFFSET_LINES.match(head):
        raise SourceError(
            f"{path} is the offset index of a multistream dump, and holds no articles. "
            'Build from the dump itself, the file without "-index" in its name.'
        )
    if not _ROOT.match(head):
        raise SourceError(f"{path} is not a MediaWiki XML dump: it does not start with <mediawiki>.")
    return read_header(head, path)


def _batches(path: Path, wiki: "Wiki", options: ReadOptions) -> Iterator[Batch]:
    from esa_indexer.sources.wiki.mediawiki_pages import parse_pages, parse_streams

    if multistream.is_whole_bzip2(path) and multistream.has_page_streams(path):
        if not options.allow_partial and _CLOSING_TAG not in multistream.last_stream(path):
            raise cut_short(path)
        for streams in multistream.stream_runs(path, PACKED_BYTES):
            yield Batch(partial(parse_streams, streams, wiki, path), len(streams))
        return
    blocks = read_blocks(path, options.allow_partial)
    xml = b""
    for xml, size in whole_records(blocks, b"</page>", XML_BYTES, path):
        yield Batch(partial(parse_pages, xml, wiki, path), size)
    if not options.allow_partial and (_CLOSING_TAG not in xml or b"<page>" in xml):
        raise cut_short(path)
