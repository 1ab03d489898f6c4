"""Classes as concept vectors, of a bounded size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows, divide
from esa_search.scoring.cosine import Residuals, cosine

NO_CLASS = -1
_ENTRIES_IN_ALL = 8_000_000
_LEAST_ENTRIES_PER_CLASS = 300
_CELLS_PER_BLOCK = 2_000_000


class ClassScores(NamedTuple):
    by_class: Array
    """Shape (texts, classes); zeros for a text with no known word."""
    chosen: Array
    """Per text, the best of the classes that share a concept with it, or `NO_CLASS`."""


class ClassVectors(NamedTuple):
    weights: Rows
    """A row per class."""
    projections: Array

    def dense(self, block: range, concept_count: int) -> Array:
        """The weights of some classes: shape (classes, concepts)."""
        rows = self.weights.between(block.start, block.stop)
        dense = np.zeros((len(block), concept_count), np.float32)
        dense[rows.row_numbers(), rows.ids] = rows.values
        return dense

    def scores(self, dots: Array, texts: Residuals) -> ClassScores:
        """`dots` has shape (texts, classes). A class counts as having norm 1, since its real norm may be learned."""
        scores = cosine(dots, texts.as_column(), Residuals(self.projections, np.ones(1)))
        supported = dots > 0  # the background correction alone is no evidence
        best = np.where(supported, scores, -np.inf).argmax(axis=1)
        return ClassScores(scores, np.where(supported.any(axis=1), best, NO_CLASS))


def unit_classes(weights: Rows, background: Array) -> ClassVectors:
    """Scaled so that each residual has norm 1, which makes a text's score a cosine."""
    projections, norms = Residuals.of(weights.sums(weights.values**2), weights.dots(background))
    return ClassVectors(weights.over(norms.astype(np.float32)), divide(projections, norms))


def blocks(class_count: int, width: int) -> Iterator[range]:
    """Runs of classes few enough to be held as dense rows of `width` numbers."""
    step = max(_CELLS_PER_BLOCK // width, 1)
    return (range(first, min(first + step, class_count)) for first in range(0, class_count, step))


def entries_per_class(class_count: int) -> int:
    return max(_ENTRIES_IN_ALL // class_count, _LEAST_ENTRIES_PER_CLASS)
