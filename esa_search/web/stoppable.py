"""Runs a batch in chunks, and stops between two of them if its client has gone. For the threads of `Lanes` only.

No result depends on the rest of its batch, so the chunks' results are those of the whole.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from anyio.from_thread import check_cancelled

from esa_indexer.base.rows import Array, runs
from esa_search.esa import ESA

CHARACTERS_PER_THREAD = 1 << 18
MATRIX_CHARACTERS = 1 << 20
"""For each side of a block. Smaller blocks would repeat work that the library does once."""


def map_chunks(esa: ESA, batch_call: Callable[[list[Any]], Iterable[Any]], items: list[Any]) -> list[Any]:
    """`batch_call(items)`, for texts or pairs of texts."""
    sizes = [len(item) if isinstance(item, str) else sum(map(len, item)) for item in items]
    return [result for chunk in _chunks(sizes, CHARACTERS_PER_THREAD * esa.jobs) for result in batch_call(items[chunk])]


def relatedness_matrix(esa: ESA, texts: list[str], others: list[str]) -> Array:
    scores = np.empty((len(texts), len(others)))
    for rows in _chunks([*map(len, texts)], MATRIX_CHARACTERS):
        for columns in _chunks([*map(len, others)], MATRIX_CHARACTERS):
            scores[rows, columns] = esa.relatedness_matrix(texts[rows], others[columns])
    return scores


def _chunks(sizes: Sequence[int], characters: int) -> Iterator[slice]:
    """An empty batch is one chunk, so that the call's other arguments are still checked."""
    for first, stop in runs(np.array(sizes), characters) if sizes else [(0, 0)]:
        check_cancelled()
        yield slice(first, stop)
