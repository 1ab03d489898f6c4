"""Classes as concept vectors, of a bounded size."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows, starts_of
from esa_search.scoring.recipe import corrected_length

MOST_CLASSES = 100_000
_ENTRIES_IN_ALL = 8_000_000
_LEAST_ENTRIES_PER_CLASS = 300
_CELLS_PER_BLOCK = 2_000_000


class Classes(NamedTuple):
    """A class's vector is its row of `weights`, less its lean times the scaled background."""

    weights: Rows
    leans: Array

    def dense(self, block: range, concept_count: int) -> Array:
        """The weights of some classes: shape (classes, concepts)."""
        rows = self.weights.between(block.start, block.stop)
        dense = np.zeros((len(block), concept_count), np.float32)
        dense[rows.row_numbers(), rows.ids] = rows.values
        return dense


def blocks(class_count: int, width: int) -> Iterator[range]:
    """Runs of classes few enough to be held as dense rows of `width` numbers."""
    step = max(_CELLS_PER_BLOCK // width, 1)
    return (range(first, min(first + step, class_count)) for first in range(0, class_count, step))


def entries_per_class(class_count: int) -> int:
    return max(_ENTRIES_IN_ALL // class_count, _LEAST_ENTRIES_PER_CLASS)


def strongest(rows: Rows, count: int) -> Rows:
    """The `count` entries of each row that are furthest from zero; of equal ones, those with lower ids."""
    long_rows = np.flatnonzero(rows.sizes > count).tolist()
    if not long_rows:
        return rows
    kept = np.ones(len(rows.ids), bool)
    for row in long_rows:
        entries = slice(rows.starts[row], rows.starts[row + 1])
        sizes = np.abs(rows.values[entries])
        cut = np.partition(sizes, -count)[-count]
        keep = np.greater_equal(sizes, cut, out=kept[entries])
        if surplus := np.count_nonzero(keep) - count:
            tied = np.flatnonzero(sizes == cut)
            keep[tied[np.argsort(rows.ids[entries][tied])[-surplus:]]] = False
    return rows.where(kept)


def sparse_rows(dense: Array) -> Rows:
    rows, ids = np.nonzero(dense)
    return Rows(np.searchsorted(rows, np.arange(len(dense) + 1)), ids, dense[rows, ids])


def joined(parts: Iterable[Rows]) -> Rows:
    sizes, ids, values = zip(
        *((part.sizes, part.ids.astype(np.uint32), part.values.astype(np.float32)) for part in parts), strict=True
    )
    return Rows(starts_of(np.concatenate(sizes)), np.concatenate(ids), np.concatenate(values))


def unit_classes(weights: Rows, background: Array) -> Classes:
    """Scaled so that a text's score is a cosine, corrected for the background as relatedness is."""
    leans = weights.sums(weights.values * background[weights.ids])
    lengths = corrected_length(weights.sums(weights.values**2), leans)
    lengths[lengths == 0] = 1
    values = weights.values / np.repeat(lengths.astype(np.float32), weights.sizes)
    return Classes(weights._replace(values=values), leans / lengths)
