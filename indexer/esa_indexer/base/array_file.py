"""Named arrays in one file that is written atomically and ends in a checksum."""

import json
import math
import mmap
import os
import threading
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from esa_indexer.base.rows import Array, starts_of

_WORD = 8  # the alignment of every part, and the size of the closing checksum


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    header = json.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()]).encode()
    parts = [len(header).to_bytes(_WORD, "little"), header, *arrays.values()]
    checksum = xxhash.xxh3_64()
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        with unfinished.open("wb") as file:
            for part in parts:
                data = part if isinstance(part, bytes) else np.ascontiguousarray(part).ravel().view(np.uint8).data
                for piece in (data, bytes(-len(data) % _WORD)):
                    checksum.update(piece)
                    file.write(piece)
            file.write(checksum.digest())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def map_file(path: Path) -> Any:
    """The file's bytes, safe to share between threads and forks, and readable after it is deleted."""
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if os.fstat(file.fileno()).st_size else b""


def _parse_arrays(data: Any) -> dict[str, Array]:
    view = memoryview(data)
    position = _WORD + int.from_bytes(view[:_WORD], "little")
    arrays = {}
    for name, dtype, shape in json.loads(bytes(view[_WORD:position])):
        position += -position % _WORD
        arrays[name] = np.frombuffer(view, dtype, math.prod(shape), position).reshape(shape)
        position += arrays[name].nbytes
    return arrays


def map_arrays(path: Path) -> dict[str, Array]:
    """Skips the checksum, for a file that this process has just written or checked."""
    return _parse_arrays(map_file(path))


def checked_arrays(data: Any) -> dict[str, Array] | None:
    """The arrays in a file's bytes, or None if those are not whole."""
    view = memoryview(data)
    return _parse_arrays(view) if xxhash.xxh3_64_digest(view[:-_WORD]) == view[-_WORD:] else None


def read_arrays(path: Path) -> dict[str, Array] | None:
    """None if the file is missing or not whole. It is not mapped, so whatever happens to it later does no harm."""
    try:
        return checked_arrays(path.read_bytes())
    except OSError:
        return None


def pack_strings(name: str, strings: Sequence[str]) -> dict[str, Array]:
    encoded = [string.encode("utf-8", "replace") for string in strings]
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}.starts": starts_of([*map(len, encoded)])}


def unpack_strings(arrays: Mapping[str, Array], name: str, rows: Array | None = None) -> list[str]:
    data, starts = arrays[name].data, arrays[f"{name}.starts"]
    rows = np.arange(len(starts) - 1) if rows is None else rows
    return [str(data[a:b], "utf-8") for a, b in zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True)]


def find_strings(arrays: Mapping[str, Array], name: str, wanted: Collection[str]) -> Array:
    """The rows that hold one of `wanted`. Only those that are likely to are decoded."""
    wanted = set(wanted)
    likely = np.flatnonzero(np.isin(_sketches(arrays, name), _sketches(pack_strings(name, [*wanted]), name)))
    return likely[np.array([string in wanted for string in unpack_strings(arrays, name, likely)], bool)]


def _sketches(arrays: Mapping[str, Array], name: str) -> Array:
    """Per string, a number made of its length and its last four bytes."""
    data, starts = np.append(np.zeros(4, np.uint8), arrays[name]), arrays[f"{name}.starts"]
    sizes = np.diff(starts)
    endings = np.ndarray(len(data) - 3, "<u4", data, strides=(1,))[starts[1:]].astype(np.int64)
    return sizes << 32 | endings >> 8 * np.maximum(4 - sizes, 0)
