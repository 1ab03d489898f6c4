"""bzip2 dumps. A multistream dump is many bzip2 streams end to end, which workers unpack in parallel.

Unpacking is by indexed_bzip2, which is several times as fast as the standard library on wikitext.
"""

import io
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.formats import RefusedFormat

MAX_STREAM_BYTES = 256 << 20
"""The limit on a run of streams, packed or unpacked. Wikimedia's streams hold 100 pages."""

# A stream's header and its first block's mark are 10 fixed bytes, too many to occur by chance.
# So the offset index is not needed.
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_START_BYTES = 10
_END_MARK = 0x177245385090
_HEADER_STREAM_BYTES = 64 << 10
_READ_BYTES = 128 << 10
_OFFSET_LINES = re.compile(r"(?:\d{3,}:\d+:.*\n){2}|\d{3,}:\d+:.*\n\Z")

OFFSET_INDEX = RefusedFormat(
    name="the offset index of a multistream dump",
    signature=lambda head: ("index" in head.name or head.suffix != ".txt") and _OFFSET_LINES.match(head.ascii),
    advice='It holds no articles. Name the dump itself, the file without "-index" in its name.',
)


def is_bzip2(path: Path) -> bool:
    with path.open("rb") as file:
        return _STREAM_START.match(file.read(_START_BYTES)) is not None


def is_whole_bzip2(path: Path) -> bool:
    """Whether the file ends as a stream does: a 48-bit mark, a checksum and up to 7 bits of padding."""
    if not is_bzip2(path):
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 11, 0))
        tail = int.from_bytes(file.read())
    return any((tail >> (32 + padding)) & (1 << 48) - 1 == _END_MARK for padding in range(8))


def has_page_streams(path: Path) -> bool:
    """Whether the header is a stream of its own, as in a multistream dump.

    Parallel compressors write many streams too, but cut them anywhere.
    """
    with path.open("rb") as file:
        head = file.read(_HEADER_STREAM_BYTES)
    second = _STREAM_START.search(head, 1)
    return second is not None and unpack(head[: second.start()], path).rstrip().endswith(b"</siteinfo>")


def stream_runs(path: Path, size: int) -> Iterator[bytes]:
    """The whole file, still packed, in runs of whole streams. All runs but the last have at least `size` bytes."""
    pending = bytearray()
    with path.open("rb") as file:
        while block := file.read(_READ_BYTES):
            searched = len(pending) - _START_BYTES
            pending += block
            while start := _STREAM_START.search(pending, max(size, searched)):
                yield bytes(pending[: start.start()])
                del pending[: start.start()]
                searched = 0
            if len(pending) > MAX_STREAM_BYTES:
                raise _too_large(path)
    yield bytes(pending)


def last_stream(path: Path) -> bytes:
    """The last stream, unpacked."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = data.rfind(b"BZh")
        while start > 0 and not _STREAM_START.match(data[start : start + _START_BYTES]):
            start = data.rfind(b"BZh", 0, start)
        return unpack(data[start : start + MAX_STREAM_BYTES], path)


def unpack(streams: bytes, path: Path) -> bytes:
    """Unpack a run of whole streams from the file `path`, which is only named in errors."""
    data = bytearray()
    with _unpacking(io.BytesIO(streams), path) as reader:
        while block := reader.read(1 << 20):
            data += block
            if len(data) > MAX_STREAM_BYTES:
                raise _too_large(path)
        # The reader stops without an error at a stream whose header is damaged.
        if reader.tell_compressed() // 8 < len(streams) - 1:
            raise SourceError(f"{path} is damaged (a stream has no header). Download or copy it again.")
    return bytes(data)


def read_blocks(path: Path, size: int) -> Iterator[tuple[bytes, int]]:
    """Unpack a whole file in order: each block, and how far it advances through the file."""
    reported = 0
    # Given a path, indexed_bzip2 would open it in the wrong encoding on Windows.
    with path.open("rb") as file, _unpacking(file, path) as reader:
        while block := reader.read(size):
            position = reader.tell_compressed() // 8
            yield block, position - reported
            reported = position
    yield b"", path.stat().st_size - reported


@contextmanager
def _unpacking(file: BinaryIO, path: Path) -> Iterator[Any]:
    import indexed_bzip2

    try:
        with indexed_bzip2.open(file, parallelization=1) as reader:
            yield reader
    except (RuntimeError, ValueError, IndexError, OSError) as error:
        raise SourceError(f"{path} is damaged ({error}). Download or copy it again.") from error


def _too_large(path: Path) -> SourceError:
    return SourceError(
        f"{path} has a bzip2 stream of over {MAX_STREAM_BYTES >> 20} MB, unlike a multistream dump. "
        "Decompress the file and build from the XML."
    )
