"""Interprets one language's texts in the aligned concepts."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Rows, side_by_side
from esa_search.knowledge.base import KnowledgeBase
from esa_search.knowledge.vocabulary import words_for
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.term_vectors import TermVectors, Weigher
from esa_search.scoring.vector_cache import VectorCache
from esa_search.tasks.cross_lingual.spreading import Spreader

CACHE_BYTES = 256 << 20
_CONCEPTS_PER_USE = 10_000
"""A word is lent if it stands in one of so many concepts, which bounds the vocabulary that must be read."""


class Side(Interpreter):
    def __init__(self, own: Weigher, lender: Weigher, spreader: Spreader | None, threads: int) -> None:
        super().__init__(own.base, own.recipe, threads, CACHE_BYTES)
        self.weigher = _SideWeigher(own.base, own.recipe, threads, lender, spreader)
        self.weigh = VectorCache(self.weigher, CACHE_BYTES).weigh


class _SideWeigher(Weigher):
    """Borrows the other index's vectors for words that its own lacks: names are alike in many languages."""

    def __init__(
        self, base: KnowledgeBase, recipe: Recipe, threads: int, lender: Weigher, spreader: Spreader | None
    ) -> None:
        super().__init__(base, recipe, threads)
        self._lender, self._spreader = lender, spreader

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        first = 0
        for own in super().term_vectors(terms):
            vectors, strengths = self._filled_up(own, terms[first : first + len(own.strengths)])
            yield TermVectors(self._spreader.spread(vectors, self.recipe) if self._spreader else vectors, strengths)
            first += len(strengths)

    def _filled_up(self, own: TermVectors, terms: Sequence[bytes]) -> TermVectors:
        rows = [row for row in np.flatnonzero(own.vectors.sizes == 0).tolist() if terms[row] in self._lent_terms]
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
