"""Keeps per-concept statistics that took long to compute. Losing them changes no result."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import xxhash

from esa_indexer.base.array_file import read_arrays, write_arrays
from esa_indexer.base.folders import cache_folder
from esa_indexer.base.rows import Array
from esa_indexer.base.version import __version__

LARGEST_CACHE = 1 << 30
_WORTH_KEEPING_SECONDS = 0.005


def cached(index_folder: Path | None, key: Any, compute: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """`key` must hold all that the result depends on. An index in memory leaves nothing on disk."""
    if index_folder is None:
        return compute()
    path = cache_folder() / "statistics" / xxhash.xxh3_128_hexdigest(ascii((__version__, key)).encode())
    if (arrays := read_arrays(path)) is not None:
        return arrays
    started = time.perf_counter()
    arrays = compute()
    if time.perf_counter() - started > _WORTH_KEEPING_SECONDS:
        with suppress(OSError):
            # It holds the titles of private indexes.
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_arrays(path, arrays)
            _drop_oldest(path.parent)
    return arrays


def _drop_oldest(folder: Path) -> None:
    total = 0
    newest_first = sorted(((path.stat(), path) for path in folder.iterdir()), key=lambda file: -file[0].st_mtime)
    for state, path in newest_first[1:]:
        total += state.st_size
        if total > LARGEST_CACHE:
            path.unlink()
