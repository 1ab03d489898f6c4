"""Interprets one language's texts, and looks up in the other language the words that its own index lacks.

Names and loanwords are spelled alike in many languages, and the smaller index knows few of them.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.rows import Rows, side_by_side
from esa_search.knowledge.base import KnowledgeBase
from esa_search.recipe import Recipe
from esa_search.related.spelling import words_for
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.term_vectors import TermVectors, Weigher
from esa_search.scoring.vector_cache import VectorCache

_CONCEPTS_PER_USE = 10_000
"""A word is lent if it stands in one of so many concepts, which bounds the vocabulary that must be read."""


class BorrowingInterpreter(Interpreter):
    def __init__(
        self, base: KnowledgeBase, recipe: Recipe, lender: Weigher, threads: int, cache_bytes: int
    ) -> None:
        super().__init__(base, recipe, threads, cache_bytes)
        self.weigher = _BorrowingWeigher(base, recipe, threads, lender)
        self.weigh = VectorCache(self.weigher, cache_bytes).weigh


class _BorrowingWeigher(Weigher):
    def __init__(self, base: KnowledgeBase, recipe: Recipe, threads: int, lender: Weigher) -> None:
        super().__init__(base, recipe, threads)
        self._lender = lender

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        first = 0
        for own in super().term_vectors(terms):
            yield self._filled_up(own, terms[first : first + len(own.strengths)])
            first += len(own.strengths)

    def _filled_up(self, own: TermVectors, terms: Sequence[bytes]) -> TermVectors:
        rows = [
            row for row in np.flatnonzero(own.vectors.sizes == 0).tolist() if terms[row] in self._lent_terms
        ]
        first = 0
        for lent in self._lender.term_vectors([self._lent_terms[terms[row]] for row in rows]) if rows else ():
            places = rows[first : first + len(lent.strengths)]
            first += len(places)
            starts = lent.vectors.starts[np.searchsorted(places, np.arange(len(terms) + 1))]
            own.strengths[places] = lent.strengths
            own = own._replace(vectors=side_by_side([own.vectors, Rows(starts, *lent.vectors[1:])]))
        return own

    @cached_property
    def _lent_terms(self) -> dict[bytes, bytes]:
        """From the term that our analyzer makes of each of the lender's words, to the lender's own term."""
        base = self._lender.base
        terms = base.terms(base.size / _CONCEPTS_PER_USE)
        counter = TermCounter(self.base.analyzers.analyzer)
        found = counter.count([word or "" for word in words_for(base, terms)])
        single = np.flatnonzero(found.sizes == 1)
        pairs = zip(counter.terms(found.ids[found.starts[single]]), single.tolist(), strict=True)
        return {own: terms[number] for own, number in reversed(list(pairs))}  # the shortest word wins
