"""A batch of texts in concept space."""

from typing import Any

import numpy as np

from esa_indexer.base.jit import Kernel
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import Pool
from esa_indexer.base.top_k import top_k_by_row
from esa_search.scoring import kernels
from esa_search.scoring.cosine import Residuals, relatedness
from esa_search.scoring.term_cache import CachedTerms, TermCache
from esa_search.scoring.unknown import UnknownTerms

_LARGEST_HEAP = 200
"""For more concepts than this, partitioning the whole vector is faster than a heap."""
_TYPICAL_VECTOR_SIZE = 1_000  # with two passes over each; only decides when kernels are compiled


class Vectors:
    """Each text's vector is held as a weighted sum of term vectors, which is far smaller than the vector itself.

    Unknown terms count in `residuals` and `relatedness`, and nowhere else.
    It stays valid whatever the cache does next, and a text's results do not depend on the other texts.
    """

    def __init__(self, tfs: Rows, cached: CachedTerms, cache: TermCache, sums: Pool[Array], width: int) -> None:
        self.terms = Rows(tfs.starts, tfs.ids, tfs.values * cached.weights.take(tfs.ids))
        """A row per text: the numbers of its terms, and their weights (0 for an unknown term)."""
        self.term_vectors = cached.vectors
        """A row per term number."""
        self.tf_shares = cached.tf_shares
        """Beside the entries of `term_vectors`, or empty."""
        self.term_statistics = cached.statistics
        """A `TERM` per term number."""
        self.counter = cached.counter
        """What numbered the terms. Batches with the same counter have the same numbers."""
        self.width = width
        """The number of concepts."""
        self._tfs, self._cached, self._cache, self._sums = tfs, cached, cache, sums

    def __len__(self) -> int:
        return self.terms.row_count

    def __getitem__(self, texts: slice | Array) -> "Vectors":
        """A run of the texts, or those at some positions."""
        tfs = self._tfs.between(*texts.indices(len(self))[:2]) if isinstance(texts, slice) else self._tfs.take(texts)
        return Vectors(tfs, self._cached, self._cache, self._sums, self.width)

    def top_k(self, k: int | Array, factors: Array | None = None) -> Rows:
        """The `k` largest entries of each unit vector, best first. `factors` multiply them first, by concept."""
        is_by_text = isinstance(k, np.ndarray)
        counts = np.minimum(k, self.width) if is_by_text else np.full(len(self), min(k, self.width))
        shape = len(self), counts.max(initial=1)
        ids, weights = np.zeros(shape, np.int64), np.zeros(shape)
        self._run(kernels.top_concepts, factors, counts, ids, weights)
        found = weights > 0
        return Rows(starts_of(found.sum(axis=1)), ids[found], weights[found])

    def strongest(self, k: int | None) -> Rows:
        """Likewise in no order, and for None all."""
        if k is None:
            return self.unit_rows()
        return self.top_k(k) if k <= _LARGEST_HEAP else top_k_by_row(self.unit_rows(), k)

    def unit_rows(self) -> Rows:
        """Each unit vector in full, in float32, with its concepts in no order."""
        room = np.minimum(self.terms.sums(self.term_vector_sizes()), self.width).sum() + 1
        starts, ids, values = np.zeros(len(self) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
        self._run(kernels.unit_vectors, starts, ids, values)
        return Rows(starts, ids[: starts[-1]], values[: starts[-1]])

    def projections(self) -> Array:
        return self._cache.projections(self.terms, self._cached)

    def unknown(self) -> UnknownTerms | None:
        """None if no text has an unknown term that counts, which spares short calls the work."""
        starts, numbers, tfs = self._tfs
        weights = self._cached.unknown_weights.take(numbers)
        if not len(at := weights.nonzero()[0]):
            return None
        texts = starts[1:].searchsorted(at, "right")
        return UnknownTerms(texts, numbers[at], (tfs * weights)[at], len(self), self.counter)

    def residuals(self, with_unknown: bool = True) -> Residuals:
        """Leave unknown terms out beside vectors that can have only concepts."""
        squares = np.empty(len(self))
        self._run(kernels.squared_norms, squares)
        if with_unknown and (unknown := self.unknown()):
            squares += unknown.squared_norms()
        return Residuals.of(squares, self.projections())

    def relatedness(self, others: "Vectors") -> Array:
        """Of each text to the one at its position in `others`, which must number their concepts alike."""
        dots, squares = np.empty(len(self)), np.empty((2, len(self)))
        arguments = tuple(others.terms), tuple(others.term_vectors), dots, squares
        self._run(kernels.pair_dots, *arguments, other_terms=len(others.terms.ids))
        own, theirs = self.unknown(), others.unknown()
        if own:
            squares[0] += own.squared_norms()
        if theirs:
            squares[1] += theirs.squared_norms()
        if own and theirs:
            dots += own.sums(own.products(theirs))
        return relatedness(dots, *map(Residuals.of, squares, (self.projections(), others.projections())))

    def factorised(self, with_unknown: bool = False) -> tuple[Rows, Array]:
        """`terms` renumbered from 0, and the row of `term_vectors` for each new number."""
        distinct, numbers = np.unique(self.terms.ids, return_inverse=True)
        # Sorted by term, since the cache's numbers, and so the order of any sum over them, depend on earlier calls.
        order = np.argsort(np.array(self.counter.terms(distinct), object))
        weights = self.terms.values
        if with_unknown:
            weights = weights + self._tfs.values * self._cached.unknown_weights.take(self.terms.ids)
        return Rows(self.terms.starts, np.argsort(order).astype(np.uint32)[numbers], weights), distinct[order]

    def term_vector_sizes(self) -> Array:
        """For each entry of `terms`."""
        starts = self.term_vectors.starts
        return starts[self.terms.ids + 1] - starts[self.terms.ids]

    def steps_for(self, term_count: int) -> int:
        """About how long a kernel takes over so many terms' vectors."""
        return term_count * min(_TYPICAL_VECTOR_SIZE, self.width)

    def _run(self, kernel: Kernel, *arguments: Any, other_terms: int = 0) -> None:
        steps = self.steps_for(len(self.terms.ids) + other_terms) + arguments[-1].size
        with self._sums.borrow() as sums:
            kernel(tuple(self.terms), tuple(self.term_vectors), sums, *arguments, steps=steps)
