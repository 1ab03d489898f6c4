"""Runs the kernels on weighed texts."""

from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_search.knowledge.base import KnowledgeBase
from esa_search.scoring import kernels
from esa_search.scoring.recipe import Recipe, corrected_length, cosine
from esa_search.scoring.term_vectors import Weigher
from esa_search.scoring.vector_cache import Texts, VectorCache

_TYPICAL_VECTOR_SIZE = 1_000  # with two passes over each; only decides when kernels are compiled


class Columns(NamedTuple):
    """Texts that are ready to be compared with many others."""

    texts: Texts
    """Its terms are numbered by `distinct`."""
    distinct: Array
    lengths: Array


class Interpreter:
    """One recipe on one snapshot of an index. Safe to share between threads."""

    def __init__(self, base: KnowledgeBase, recipe: Recipe, threads: int, cache_bytes: int) -> None:
        self.base, self.recipe = base, recipe
        self.weigher = Weigher(base, recipe, threads)
        self.weigh = VectorCache(self.weigher, cache_bytes).weigh
        # A kernel that is interrupted leaves its array dirty, and so never hands it back.
        self._spare_sums: list[Array] = []

    def top(self, texts: Texts, k: int) -> tuple[Array, Array]:
        """Concepts and weights, a row per text, best first; a weight of 0 fills up a short row."""
        shape = texts.terms.row_count, min(k, self.base.size)
        ids, weights = np.zeros(shape, np.int64), np.zeros(shape)
        self._run(kernels.top_concepts, texts, ids, weights)
        return ids, weights

    def vectors(self, texts: Texts) -> Rows:
        """A unit vector per text, in float32, with its concepts in no order."""
        terms, vector_starts = texts.terms, texts.vectors.starts
        touched = terms.sums(vector_starts[terms.ids + 1] - vector_starts[terms.ids])
        room = np.minimum(touched, self.base.size).sum() + 1
        starts, ids, values = (
            np.zeros(terms.row_count + 1, np.int64),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
        )
        self._run(kernels.unit_vectors, texts, starts, ids, values)
        return Rows(starts, ids[: starts[-1]], values[: starts[-1]])

    def pair_scores(self, texts: Texts) -> Array:
        """The relatedness of texts 0 and 1, of 2 and 3, and so on. They need their leans."""
        squares = np.empty(texts.terms.row_count)
        dots = np.empty(len(squares) // 2)
        self._run(kernels.pair_dots, texts, dots, squares)
        leans = texts.leans
        lengths = corrected_length(squares, leans)
        return cosine(dots, leans[::2], lengths[::2], leans[1::2], lengths[1::2])

    def lengths(self, texts: Texts) -> Array:
        """After the background correction."""
        squares = np.empty(texts.terms.row_count)
        self._run(kernels.squared_lengths, texts, squares)
        return corrected_length(squares, texts.leans)

    def columns(self, texts: Texts) -> Columns:
        distinct, numbers = np.unique(texts.terms.ids, return_inverse=True)
        # By spelling, since the cache's numbers, and so the order of any sum over them, depend on earlier calls.
        order = np.argsort(np.array(texts.counter.terms(distinct), object))
        terms = texts.terms._replace(ids=np.argsort(order).astype(np.uint32)[numbers])
        return Columns(texts._replace(terms=terms), distinct[order], self.lengths(texts))

    def steps_for(self, term_count: int) -> int:
        """About how long a kernel takes over so many terms' vectors."""
        return term_count * min(_TYPICAL_VECTOR_SIZE, self.base.size)

    def _run(self, kernel: kernels.Kernel, texts: Texts, *outputs: Array) -> None:
        try:
            sums = self._spare_sums.pop()
        except IndexError:
            sums = np.zeros(self.base.size)
        steps = self.steps_for(len(texts.terms.ids)) + outputs[-1].size
        kernel(tuple(texts.terms), tuple(texts.vectors), sums, *outputs, steps=steps)
        self._spare_sums.append(sums)
