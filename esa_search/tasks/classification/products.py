"""The dot products of texts with classes, as sums of each term's, which are worked out once."""

from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows, starts_of
from esa_search.scoring.vector_cache import Texts
from esa_search.tasks.classification import kernels
from esa_search.tasks.classification.classes import Classes

_MOST_DENSE_CELLS = 8_000_000
_TERM_DOTS_PER_THREAD = 8_000_000
_MOST_TERMS_HELD = 1 << 17


class _TermDots(NamedTuple):
    numbering: object
    """What gave the terms their numbers. The vector cache replaces it when it starts afresh."""
    held: Array
    dots: Array


class ClassProducts:
    """Safe to share between threads."""

    def __init__(self, classes: Classes, concept_count: int) -> None:
        self.classes = classes
        self._spares: list[_TermDots] = []
        weights = classes.weights
        groups = -(-weights.row_count // kernels.GROUP)
        self._width = groups * kernels.GROUP
        dense = self._width * concept_count <= _MOST_DENSE_CELLS
        self._dense = np.zeros((groups * dense, concept_count, kernels.GROUP), np.float32)
        self._sparse = weights.between(0, 0) if dense else _transposed(weights, concept_count)
        if dense:
            group, place = np.divmod(weights.row_numbers(), kernels.GROUP)
            self._dense[group, weights.ids, place] = weights.values

    def dots(self, texts: Texts) -> Array:
        """Shape (texts, classes), before the background correction."""
        try:
            kept = self._spares.pop()
        except IndexError:
            kept = None
        if kept is None or kept.numbering is not texts.counter:
            rows = min(_TERM_DOTS_PER_THREAD // self._width, _MOST_TERMS_HELD)
            kept = _TermDots(texts.counter, np.full(rows, -1, np.int32), np.empty((rows, self._width)))
        terms, starts = texts.terms, texts.vectors.starts
        dots = np.zeros((terms.row_count, len(self.classes.leans)))
        kernels.class_dots(
            tuple(terms), tuple(texts.vectors), self._dense, tuple(self._sparse), kept.held, kept.dots, dots,
            steps=int((starts[terms.ids + 1] - starts[terms.ids]).sum()) * self._width,
        )  # fmt: skip
        self._spares.append(kept)
        return dots


def _transposed(rows: Rows, width: int) -> Rows:
    order = np.argsort(rows.ids, kind="stable")
    starts = starts_of(np.bincount(rows.ids, minlength=width))
    return Rows(starts, rows.row_numbers().astype(np.uint32)[order], rows.values[order])
