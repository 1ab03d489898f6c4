"""Applies a recipe to a knowledge base's postings."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows
from esa_indexer.base.threads import map_threads
from esa_indexer.index.disk_cache import cached
from esa_search.knowledge.base import KnowledgeBase
from esa_search.scoring.recipe import ConceptFactors, Occurrences, Recipe

_WORDS_PER_BACKGROUND_CONCEPT = 50_000
"""A term is part of the background if one concept has it for so many words of the corpus: some 3,000 terms."""


class TermVectors(NamedTuple):
    vectors: Rows
    """A row per term, of length 1, or empty for an unknown term."""
    strengths: Array


class Weigher:
    """Holds only per-concept statistics; term vectors are computed anew on every call."""

    def __init__(self, base: KnowledgeBase, recipe: Recipe, threads: int) -> None:
        self.base, self.recipe, self._threads = base, recipe, threads
        self._links = (base.links, base.incoming_links()) if recipe.link_weight else None
        self._concept_factors: Array | ConceptFactors
        if recipe.weighting == "tfidf":
            self._concept_factors = self._cached("norms", self._inverse_norms)
        else:
            self._concept_factors = recipe.concept_factors(base.lengths(), base.title_lengths(), base.senses())

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        """For runs of `terms`, in order."""
        return map_threads(lambda run: self._weigh(run, self._read(run)), self.base.in_runs(terms), self._threads)

    def background(self) -> Array:
        """The direction of the whole corpus read as one text, scaled by the root of the share to remove."""
        unweighted = self.recipe.replace(background=0, idf_power=0, norm_power=0)  # these play no part in it
        direction = self._cached(unweighted, self._background_direction)
        return direction * self.recipe.background_removal(self.base.size) ** 0.5

    def _read(self, terms: Sequence[bytes]) -> Occurrences:
        return self.base.occurrences(terms, self.recipe.reads_names)

    def _weigh(self, terms: Sequence[bytes], found: Occurrences) -> TermVectors:
        recipe, postings, factors = self.recipe, found.text, self._concept_factors
        if isinstance(factors, ConceptFactors):
            weights = recipe.saturating(found, factors)
        else:
            weights = recipe.tfidf(postings, self.base.size) * factors[postings.ids]
        vectors = recipe.prune(postings._replace(values=weights))
        if self._links:
            vectors = recipe.follow_links(vectors, *self._links)
        norms = np.sqrt(vectors.sums(vectors.values**2))
        strengths = recipe.strengths(norms, postings.sizes, self.base.size) * self.base.field_weights(terms)
        return TermVectors(vectors._replace(values=vectors.values / np.repeat(norms, vectors.sizes)), strengths)

    def _inverse_norms(self) -> Array:
        def squares(terms: Sequence[bytes]) -> tuple[Array, Array]:
            postings = self.base.occurrences(terms, with_names=False).text
            return postings.ids, self.recipe.tfidf(postings, self.base.size) ** 2

        norms = np.sqrt(self._sum_by_concept("Weighing concepts, once", self.base.terms(), squares))
        return 1 / np.where(norms > 0, norms, 1)

    def _background_direction(self) -> Array:
        least = self.base.lengths().sum() / _WORDS_PER_BACKGROUND_CONCEPT

        def weighted(terms: Sequence[bytes]) -> tuple[Array, Array]:
            found = self._read(terms)
            counts = found.text.sums(found.text.values) * (found.text.sums(found.text.values > 0) >= least)
            vectors = self._weigh(terms, found).vectors
            return vectors.ids, vectors.values * np.repeat(counts, vectors.sizes)

        direction = self._sum_by_concept("Finding the background, once", self.base.terms(least), weighted)
        return direction / (np.sqrt(np.square(direction).sum()) or 1)

    def _sum_by_concept(
        self, label: str, terms: list[bytes], entries: Callable[[Sequence[bytes]], tuple[Array, Array]]
    ) -> Array:
        sums = np.zeros(self.base.size)
        runs = list(self.base.in_runs(terms))
        with progress_bar(label, len(runs), " steps") as advance:
            for concepts, values in map_threads(entries, runs, self._threads):
                np.add.at(sums, concepts, values)
                advance(1)
        return sums

    def _cached(self, key: object, compute: Callable[[], Array]) -> Array:
        return cached(self.base.snapshot.files, (self.base.identity, key), lambda: {"values": compute()})["values"]
