"""Checksums for the files that we write, which Whoosh's format lacks. Stock Whoosh sees none of them.

A segment's large files have one for each page, checked when the page is first read, so opening costs nothing more.
A table of contents ends in its own. Stored documents need none, since each is a zlib stream.
"""

from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest, xxh32_digest

from esa_indexer.base.array_file import map_file
from esa_indexer.base.jit import helper, read_only
from esa_indexer.base.rows import Array

CHECKSUMS_ENDING = ".checksums"
_PAGE_BITS = 14
_WHOLE, _UNREAD, _READ = range(3)
_TRAILER_MARK = b"ESA1"


def page_checksums(path: Path) -> Array:
    data = memoryview(map_file(path))
    return np.array([_checksum(data, page) for page in range(_page_count(data))], np.uint64)


class CheckedFile:
    """`checksums` is None for a file that has none. Safe to share between threads."""

    def __init__(self, data: Any, checksums: Array | None) -> None:
        self.data, self._checksums = memoryview(data), checksums
        pages = _page_count(self.data)
        if checksums is not None and len(checksums) != pages:
            raise ValueError("its size has changed")
        self._states = bytearray([_WHOLE if checksums is None else _UNREAD]) * pages
        self.pages = np.frombuffer(self._states, np.uint8), _PAGE_BITS
        """For `mark_read`."""
        self.bytes = read_only(np.frombuffer(self.data, np.uint8))

    def check_whole(self) -> None:
        self.check(0, len(self.data))

    def check(self, start: int, stop: int) -> None:
        """Call this before trusting the bytes from `start` up to `stop`."""
        states = self.pages[0][start >> _PAGE_BITS : (stop - 1 >> _PAGE_BITS) + 1]
        states[states != _WHOLE] = _READ
        self.check_read()

    def check_read(self) -> None:
        """Call this before trusting what a kernel has read."""
        page = 0
        while (page := self._states.find(_READ, page)) >= 0:
            if self._checksums is not None and _checksum(self.data, page) != self._checksums.item(page):
                raise ValueError("it fails its checksum")
            self._states[page] = _WHOLE


@helper
def mark_read(pages: tuple[Array, int], start: int, stop: int) -> None:
    states, bits = pages
    for page in range(start >> bits, (stop - 1 >> bits) + 1):
        if states[page] != _WHOLE:
            states[page] = _READ


def append_trailer(path: Path) -> None:
    data = path.read_bytes()
    path.write_bytes(data + _TRAILER_MARK + xxh32_digest(data))


def check_trailer(data: bytes) -> None:
    """A table of contents that stock Whoosh wrote has none."""
    if data[-8:-4] == _TRAILER_MARK and xxh32_digest(data[:-8]) != data[-4:]:
        raise ValueError("it fails its checksum")


def _page_count(data: memoryview) -> int:
    return (len(data) - 1 >> _PAGE_BITS) + 1


def _checksum(data: memoryview, page: int) -> int:
    return xxh3_64_intdigest(data[page << _PAGE_BITS : page + 1 << _PAGE_BITS])
