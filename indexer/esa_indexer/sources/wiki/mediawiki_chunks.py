"""Cuts a wiki's dump, in any format, into runs of whole records without parsing it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import CutShortError, open_input, read_head
from esa_indexer.io.text import encoding_of
from esa_indexer.sources.wiki import multistream

MAX_TEXT_BYTES = 32 << 20
"""The limit on one revision of a page. MediaWiki allows 2 MB."""

_READ_BYTES = 256 << 10

Chunk = tuple[bytes, int]
"""Uncompressed bytes, and how far they advance through the file on disk."""


def cut_short(path: Path) -> CutShortError:
    return CutShortError(
        f"{path} is cut short: it ends in the middle of the dump. "
        "Download it again, or pass `allow_partial=True` to use the pages that it has."
    )


def check_text_sizes(xml: bytes, path: Path) -> None:
    if len(xml) > MAX_TEXT_BYTES and re.search(rb"<text[^<]{%d}" % MAX_TEXT_BYTES, xml):
        raise _too_large(path, MAX_TEXT_BYTES)


def _too_large(path: Path, limit: int) -> SourceError:
    return SourceError(
        f"{path} has a page of over {limit >> 20} MB, so it is damaged or holds full histories. "
        "Use a dump of current revisions, such as pages-articles."
    )


def read_start(path: Path) -> str:
    head = read_head(path)
    return head.decode(_encoding(head), errors="replace").lstrip()


def read_records(
    path: Path, ending: bytes, size: int, allow_partial: bool, limit: int = MAX_TEXT_BYTES
) -> Iterator[Chunk]:
    """Runs of whole records, as UTF-8, of about `size` bytes. The last chunk is what follows the last `ending`."""
    return _cut_after(ending, _as_utf8(_uncompressed(path, allow_partial)), size, limit, path)


def _encoding(head: bytes) -> str:
    """Dumps are Unicode. Only the opening markup is judged, since old ones have illegal bytes in their pages."""
    return encoding_of(head[:16])


def _as_utf8(blocks: Iterator[Chunk]) -> Iterator[Chunk]:
    first = next(blocks, (b"", 0))
    blocks = chain([first], blocks)
    if (encoding := _encoding(first[0])) == "utf-8":
        return blocks
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    return ((decoder.decode(block).encode(), size) for block, size in blocks)


def _uncompressed(path: Path, allow_partial: bool) -> Iterator[Chunk]:
    if multistream.is_whole_bzip2(path):
        yield from multistream.read_blocks(path, _READ_BYTES)
        return
    with open_input(path) as file:
        try:
            while block := file.read1(_READ_BYTES):
                yield block, file.advance()
        except CutShortError as error:
            if not allow_partial:
                raise cut_short(path) from error


def _cut_after(ending: bytes, blocks: Iterable[Chunk], size: int, limit: int, path: Path) -> Iterator[Chunk]:
    pending = bytearray()
    advance = whole = 0
    for block, block_advance in blocks:
        searched = max(len(pending) - len(ending), 0)
        pending += block
        advance += block_advance
        # Endless empty lines must count against the limit too.
        if not block.isspace() and (found := pending.rfind(ending, searched)) >= 0:
            whole = found + len(ending)
        if whole >= size:
            yield bytes(pending[:whole]), advance
            del pending[:whole]
            advance = whole = 0
        if len(pending) - whole > limit:
            raise _too_large(path, limit)
    if whole:
        yield bytes(pending[:whole]), advance
    yield bytes(pending[whole:]), 0 if whole else advance
