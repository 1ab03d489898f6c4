"""Applies a recipe to a knowledge base's postings, which gives each term its vector of concepts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, divide, unit
from esa_indexer.base.threads import map_threads
from esa_indexer.index.columns import INCOMING_LINKS, SENSE
from esa_search.knowledge.knowledge_base import KnowledgeBase, Occurrences
from esa_search.scoring.recipe import ConceptFactors, Recipe

_BACKGROUND_TOKENS_PER_DF = 50_000
"""The background is made of the terms with df >= the corpus's length / this: some 3,000."""


class TermVectors(NamedTuple):
    vectors: Rows
    """A row per term, of norm 1, or empty for an unknown term."""
    weights: Array
    """Per term, its weight in a text that has it once. An unknown term has one too."""


class Weighting:
    """Holds only per-concept statistics; term vectors are computed anew on every call."""

    def __init__(self, knowledge: KnowledgeBase, recipe: Recipe, threads: int) -> None:
        self.knowledge, self.recipe, self._threads = knowledge, recipe, threads
        column = knowledge.catalogue.column
        self._links = (knowledge.links(), np.maximum(column(INCOMING_LINKS), 0)) if recipe.link_weight else None
        self._background: Array | None = None
        self._concept_factors: Array | ConceptFactors
        if recipe.weighting == "tfidf":
            self._concept_factors = knowledge.cached("norms", self._inverse_norms)
        else:
            self._concept_factors = recipe.concept_factors(
                knowledge.lengths(), knowledge.title_lengths(), column(SENSE)
            )

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        """For runs of `terms`, in order."""
        return map_threads(lambda run: self._weigh(run, self._read(run)), self.knowledge.in_runs(terms), self._threads)

    def min_df(self, tokens_per_df: int) -> float:
        """A threshold that keeps about as many terms whatever the corpus's size."""
        return self.knowledge.lengths().sum() / tokens_per_df

    def background(self) -> Array:
        """The direction of the whole corpus read as one text, scaled by the root of the share to remove."""
        if self._background is None:
            unweighted = self.recipe.replace(background=0, idf_power=0, norm_power=0)  # these play no part in it
            direction = self.knowledge.cached(unweighted, self._background_direction)
            self._background = direction * self.recipe.background_removal(self.knowledge.size) ** 0.5
        return self._background

    def _read(self, terms: Sequence[bytes]) -> Occurrences:
        return self.knowledge.occurrences(terms, self.recipe.reads_lead_and_title)

    def _weigh(self, terms: Sequence[bytes], found: Occurrences) -> TermVectors:
        recipe, postings, factors, size = self.recipe, found.text, self._concept_factors, self.knowledge.size
        if isinstance(factors, ConceptFactors):
            weights = recipe.saturating(found, factors)
        else:
            weights = recipe.tfidf(postings, size) * factors[postings.ids]
        vectors = recipe.prune(postings._replace(values=weights))
        if self._links:
            vectors = recipe.follow_links(vectors, *self._links)
        norms = vectors.norms()
        term_weights = recipe.term_weights(norms, postings.sizes, size) * self.knowledge.field_weights(terms)
        return TermVectors(vectors.over(norms), term_weights)

    def _inverse_norms(self) -> Array:
        def squares(terms: Sequence[bytes]) -> Rows:
            postings = self.knowledge.occurrences(terms).text
            return postings._replace(values=self.recipe.tfidf(postings, self.knowledge.size) ** 2)

        norms = np.sqrt(self._sum_by_concept("Weighing concepts, once", self.knowledge.terms(), squares))
        return divide(np.ones_like(norms), norms)

    def _background_direction(self) -> Array:
        min_df = self.min_df(_BACKGROUND_TOKENS_PER_DF)

        def weighted(terms: Sequence[bytes]) -> Rows:
            found = self._read(terms)
            tfs = found.text
            return self._weigh(terms, found).vectors.times(tfs.sums(tfs.values) * (tfs.sums(tfs.values > 0) >= min_df))

        return unit(self._sum_by_concept("Finding the background, once", self.knowledge.terms(min_df), weighted))

    def _sum_by_concept(self, label: str, terms: list[bytes], rows_of: Callable[[Sequence[bytes]], Rows]) -> Array:
        sums = np.zeros(self.knowledge.size)
        runs = list(self.knowledge.in_runs(terms))
        with progress_bar(label, len(runs), " steps") as advance:
            for rows in map_threads(rows_of, runs, self._threads):
                np.add.at(sums, rows.ids, rows.values)
                advance(1)
        return sums
