"""Checks the texts that users pass, and cuts batches into chunks so that memory stays flat."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from numbers import Integral
from typing import Any

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import runs

LONGEST_TEXT = 200_000_000
"""In characters."""
CHUNK_CHARACTERS = 1 << 16
_TEXTS_AT_ONCE = 8192


def check_text(text: Any, name: str = "A text") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be a str, not {type(text).__name__} ({text!r:.40}).")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{name} has {len(text):,} characters, which is over the limit of {LONGEST_TEXT:,}. Split it.")
    return text


def check_count(value: Any, name: str = "k") -> int:
    if not (type(value) is int or isinstance(value, Integral)) or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)


def is_no_list(value: Any) -> bool:
    """Going through a string would give its characters, and through a table its column names."""
    return isinstance(value, str | bytes) or hasattr(value, "columns") or not isinstance(value, Iterable)


def text_chunks(texts: Iterable[str], characters: int = CHUNK_CHARACTERS) -> Iterator[list[str]]:
    for done, block in _blocks(texts, "texts"):
        yield from (block[first:stop] for first, stop in runs(_sizes(block, done, 1), characters))


def pair_chunks(pairs: Iterable[tuple[str, str]]) -> Iterator[list[str]]:
    """Chunks in which each pair's two texts follow one another."""
    for done, block in _blocks(pairs, "pairs of texts"):
        if not set(map(type, block)) <= {tuple, list} or set(map(len, block)) != {2}:
            for pair in block:
                if isinstance(pair, str | bytes | Mapping) or not hasattr(pair, "__len__") or len(pair) != 2:
                    raise InputError(f"A pair must be two texts, not {pair!r:.60}.")
        texts = list(chain.from_iterable(block))
        sizes = _sizes(texts, done, 2)
        yield from (texts[2 * first : 2 * stop] for first, stop in runs(sizes[::2] + sizes[1::2], CHUNK_CHARACTERS))


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many results, which have no cycles: searching them for some took two thirds of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _blocks(items: Any, kind: str) -> Iterator[tuple[int, list[Any]]]:
    """Each with the number of items before it."""
    if is_no_list(items) or isinstance(items, Mapping):
        raise InputError(f"Give a list or other iterable of {kind}, not a single {type(items).__name__}.")
    remaining, done = iter(items), 0
    while block := list(islice(remaining, _TEXTS_AT_ONCE)):
        yield done, block
        done += len(block)


def _sizes(texts: list[Any], items_done: int, texts_per_item: int) -> Any:
    """Short texts count as longer, since each has a cost of its own."""
    if set(map(type, texts)) != {str} or max(map(len, texts)) > LONGEST_TEXT:
        for number, text in enumerate(texts):
            check_text(text, f"The text at position {items_done + number // texts_per_item}")
    return np.fromiter(map(len, texts), np.int64, len(texts)) + 8
