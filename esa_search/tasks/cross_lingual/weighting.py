"""One language's term vectors over the aligned concepts."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Rows, side_by_side
from esa_search.knowledge.vocabulary import Vocabulary
from esa_search.scoring.weighting import TermVectors, Weighting
from esa_search.tasks.cross_lingual.spreading import Spreader

_CONCEPTS_PER_DF = 10_000
"""Borrow only terms with df >= N / this, which bounds the vocabulary that must be read."""


class BorrowingWeighting(Weighting):
    """Takes the other index's vector for a word that its own lacks, since names are alike in many languages."""

    def __init__(self, own: Weighting, other: Weighting, spreader: Spreader | None, threads: int) -> None:
        super().__init__(own.knowledge, own.recipe, threads)
        self._other, self._spreader = other, spreader

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        first = 0
        for own in super().term_vectors(terms):
            own = own._replace(tf_shares=None)  # they would no longer stand beside their entries
            own = self._with_borrowed(own, terms[first : (first := first + len(own.weights))])
            yield own._replace(vectors=self._spreader.spread(own.vectors, self.recipe)) if self._spreader else own

    def _with_borrowed(self, own: TermVectors, terms: Sequence[bytes]) -> TermVectors:
        rows = [row for row in np.flatnonzero(own.vectors.sizes == 0).tolist() if terms[row] in self._other_terms]
        first = 0
        for borrowed in self._other.term_vectors([self._other_terms[terms[row]] for row in rows]) if rows else ():
            filled = rows[first : first + len(borrowed.weights)]
            first += len(filled)
            starts = borrowed.vectors.starts[np.searchsorted(filled, np.arange(len(terms) + 1))]
            own.weights[filled] = borrowed.weights
            own = own._replace(vectors=side_by_side([own.vectors, Rows(starts, *borrowed.vectors[1:])]))
        return own

    @cached_property
    def _other_terms(self) -> dict[bytes, bytes]:
        """For each word of the other index: from the term that our analyzer makes of it, to its term there."""
        other = self._other.knowledge
        terms, counter = other.terms(other.size / _CONCEPTS_PER_DF), TermCounter(self.knowledge.analyzer)
        found = counter.count([word or "" for word in Vocabulary(other).surface_forms(terms)])
        single = np.flatnonzero(found.sizes == 1)
        pairs = zip(counter.terms(found.ids[found.starts[single]]), single.tolist(), strict=True)
        return {own: terms[number] for own, number in reversed(list(pairs))}  # the shortest word wins
