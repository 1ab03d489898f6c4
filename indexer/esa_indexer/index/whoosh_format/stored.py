"""The column of stored fields: a deflated, pickled dict per document, then their sizes."""

import pickle
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.errors import BuildError
from esa_indexer.base.rows import starts_of

_WITH_OFFSETS = ord("X")


class StoredColumn:
    def __init__(self, data: memoryview, doc_count: int) -> None:
        end = len(data) - 1
        size_type = chr(data[end])
        if data[end] == _WITH_OFFSETS:
            size_type = chr(data[end - 2])
            end -= 2 + doc_count * np.dtype(chr(data[end - 1])).itemsize
        start = end - doc_count * np.dtype(size_type).itemsize
        self._data = data
        self._starts = starts_of(np.frombuffer(data, f">{size_type}", doc_count, start))
        if self._starts[-1] != start:
            raise ValueError("its sizes do not add up")

    def record(self, doc: int) -> memoryview:
        return self._data[self._starts[doc] : self._starts[doc + 1]]


def encode_record(fields: dict[str, Any]) -> bytes:
    # Most records are too short to shrink, and setting up the usual window would take ten times as long as this.
    compressor = zlib.compressobj(0, zlib.DEFLATED, wbits=9, memLevel=1)
    return compressor.compress(pickle.dumps(fields, 2)) + compressor.flush()


def write_stored(path: Path, records: Iterable[bytes]) -> None:
    records = list(records)
    starts = starts_of([*map(len, records)])
    if starts[-1] >= 1 << 32:
        raise BuildError("The stored fields of one segment exceed 4 GB, which is more than Whoosh can store.")
    with path.open("wb") as file:
        file.writelines(records)
        file.write(np.diff(starts).astype(">u4").tobytes() + starts[:-1].astype(">u4").tobytes() + b"IIX")
