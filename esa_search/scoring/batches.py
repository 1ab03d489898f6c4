"""Cuts a batch of texts or pairs into checked chunks, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from esa_indexer.base.checks import LONGEST_TEXT, check_text, is_no_list
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import runs

CHUNK_CHARACTERS = 1 << 16
_TEXTS_AT_ONCE = 8192


def text_chunks(texts: Iterable[str], characters: int = CHUNK_CHARACTERS, shortest: int = 0) -> Iterator[list[str]]:
    """A text counts as `shortest` characters at least."""
    for done, block in _blocks(texts, "texts"):
        sizes = np.maximum(_sizes(block, done, 1), shortest)
        yield from (block[first:stop] for first, stop in runs(sizes, characters))


def text_list(texts: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(text_chunks(texts, LONGEST_TEXT)))


def pair_chunks(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[list[str], list[str]]]:
    """Each chunk is its pairs' first texts and their second texts."""
    for done, block in _blocks(pairs, "pairs of texts"):
        if not set(map(type, block)) <= {tuple, list} or set(map(len, block)) != {2}:
            for pair in block:
                if isinstance(pair, str | bytes | Mapping) or not hasattr(pair, "__len__") or len(pair) != 2:
                    raise InputError(f"A pair must be two texts, not {pair!r:.60}.")
        texts = list(chain.from_iterable(block))
        sizes = _sizes(texts, done, 2)
        for first, stop in runs(sizes[::2] + sizes[1::2], 2 * CHUNK_CHARACTERS):
            yield texts[2 * first : 2 * stop : 2], texts[2 * first + 1 : 2 * stop : 2]


def _blocks(items: Any, kind: str) -> Iterator[tuple[int, list[Any]]]:
    """Lists of items, each with the number of items before it."""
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
