"""Applies a recipe to a knowledge base's postings, which gives each term its vector of concepts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import xxhash

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, divide, unit
from esa_indexer.base.threads import map_threads
from esa_indexer.index.columns import INCOMING_LINKS, SENSE
from esa_search.knowledge.everyday import everyday_shares, stock_terms
from esa_search.knowledge.knowledge_base import KnowledgeBase, Occurrences
from esa_search.scoring.recipe import ConceptFactors, Recipe

_BACKGROUND_TOKENS_PER_DF = 50_000
"""The corpus's part of the background is made of the terms with df >= the corpus's length / this: some 3,000."""
_SHARE_SMOOTHING = 10
_NOT_IN_BACKGROUND = "background", "idf_power", "norm_power", "everyday_power", "stock_word_weight", "unknown_weight"


class TermVectors(NamedTuple):
    vectors: Rows
    """A row per term, of norm 1, or empty for an unknown term."""
    weights: Array
    """Per term, its weight in a text that has it once. An unknown term has one too."""
    norms: Array
    """What the vectors were divided by."""
    dfs: Array
    tf_shares: Array | None = None
    """For each entry, its concept's share of the term's occurrences. Only where the concepts are subjects."""


class Weighting:
    """Holds only per-concept statistics; term vectors are computed anew on every call."""

    def __init__(self, knowledge: KnowledgeBase, recipe: Recipe, threads: int) -> None:
        self.knowledge, self.recipe, self._threads = knowledge, recipe, threads
        # Guessing at unknown words is no part of the published method.
        self.analyzer = knowledge.analyzer if recipe.weighting == "tfidf" else knowledge.forgiving_analyzer
        column = knowledge.catalogue.column
        self._links = (knowledge.links(), np.maximum(column(INCOMING_LINKS), 0)) if recipe.link_weight else None
        self._background: Array | None = None
        senses = column(SENSE)
        self._senses = senses if recipe.senses == "apart" and senses.any() and not senses.all() else None
        self._everyday = everyday_shares(knowledge) if recipe.reads_everyday_english else {}
        # The lengths of another application's index take a pass over it, which `paper` need not wait for.
        self._tokens = knowledge.lengths().sum() if self._everyday else 0
        self._stock = stock_terms(knowledge) if self._everyday else set()
        self._concept_factors: Array | ConceptFactors
        if recipe.weighting == "tfidf":
            self._concept_factors = knowledge.cached("norms", self._inverse_norms)
        else:
            self._concept_factors = recipe.concept_factors(knowledge.lengths(), knowledge.title_lengths(), senses)

    def term_vectors(self, terms: Sequence[bytes]) -> Iterator[TermVectors]:
        """For runs of `terms`, in order."""
        return map_threads(lambda run: self._weigh(run, self._read(run)), self.knowledge.in_runs(terms), self._threads)

    def min_df(self, tokens_per_df: int) -> float:
        """A threshold that keeps about as many terms whatever the corpus's size."""
        return self.knowledge.lengths().sum() / tokens_per_df

    def background(self) -> Array:
        """The direction that any text has in part, scaled by the root of the share to remove."""
        if self._background is None:
            unweighted = self.recipe.replace(**dict.fromkeys(_NOT_IN_BACKGROUND, 0))
            key = unweighted, xxhash.xxh3_64_hexdigest(b"\0".join(self._everyday))
            direction = self.knowledge.cached(key, self._background_direction)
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
        vectors, norms = self._unit_vectors(postings._replace(values=weights))
        term_weights = recipe.term_weights(norms, postings.sizes, size) * self.knowledge.field_weights(terms)
        if self._everyday:
            counts = np.maximum(postings.sums(postings.values), 1)
            is_stock = np.array([term in self._stock for term in terms])
            term_weights *= recipe.everyday_damping(self._everyday_shares(terms), counts / self._tokens, is_stock)
        tf_shares = None
        if self.knowledge.has_subjects:
            tf_shares = postings.over(postings.sums(postings.values) + _SHARE_SMOOTHING).values_at(vectors)
        return TermVectors(vectors, term_weights, norms, postings.sizes, tf_shares)

    def _unit_vectors(self, weights: Rows) -> tuple[Rows, Array]:
        """Also their norms, on the scale of the concept weights."""
        if self._senses is not None:
            vectors, norms = self.recipe.unit_vectors_apart(weights, self._senses)
            return self._along_links(vectors).unit() if self._links else vectors, norms
        vectors = self._along_links(self.recipe.prune(weights))
        norms = vectors.norms()
        return vectors.over(norms), norms

    def _along_links(self, vectors: Rows) -> Rows:
        return self.recipe.follow_links(vectors, *self._links) if self._links else vectors

    def _everyday_shares(self, terms: Sequence[bytes]) -> Array:
        return np.array([self._everyday.get(term, 0.0) for term in terms])

    def _inverse_norms(self) -> Array:
        def squares(terms: Sequence[bytes]) -> list[Rows]:
            postings = self.knowledge.occurrences(terms).text
            return [postings._replace(values=self.recipe.tfidf(postings, self.knowledge.size) ** 2)]

        norms = np.sqrt(self._sums_by_concept("Weighing concepts, once", self.knowledge.terms(), squares, 1)[0])
        return divide(np.ones_like(norms), norms)

    def _background_direction(self) -> Array:
        min_df = self.min_df(_BACKGROUND_TOKENS_PER_DF)
        everyday = self._everyday if self.recipe.everyday_background else {}

        def weighted(terms: Sequence[bytes]) -> list[Rows]:
            found = self._read(terms)
            tfs, vectors = found.text, self._weigh(terms, found).vectors
            counts = tfs.sums(tfs.values) * (tfs.sums(tfs.values > 0) >= min_df)
            roots = self.recipe.everyday_background_weights(self._everyday_shares(terms))
            return [vectors.times(counts), vectors.times(roots)]

        terms = sorted({*self.knowledge.terms(min_df), *everyday})
        of_corpus, of_everyday = self._sums_by_concept("Finding the background, once", terms, weighted, 2)
        return self.recipe.mixed_background(of_corpus, of_everyday) if everyday else unit(of_corpus)

    def _sums_by_concept(
        self, label: str, terms: list[bytes], rows_of: Callable[[Sequence[bytes]], list[Rows]], count: int
    ) -> Array:
        """`count` sums in one pass over the postings: shape (count, concepts)."""
        sums = np.zeros((count, self.knowledge.size))
        runs = list(self.knowledge.in_runs(terms))
        with progress_bar(label, len(runs), " steps") as advance:
            for parts in map_threads(rows_of, runs, self._threads):
                for total, rows in zip(sums, parts, strict=True):
                    np.add.at(total, rows.ids, rows.values)
                advance(1)
        return sums
