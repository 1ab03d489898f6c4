"""Ranks a collection's documents by BM25 and by concepts, and lets the best of them widen the query."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows
from esa_indexer.base.top_k import best_places
from esa_indexer.index.schema import TEXT
from esa_search.knowledge.base import KnowledgeBase
from esa_search.tasks.search import layout
from esa_search.tasks.search.postings import WeightedPostings

BM25_K1, BM25_B = 1.2, 0.75
CONCEPT_SHARE = 0.2
"""Of a fused score."""
FUSED_CONCEPTS = 32
"""Of a query's concepts. Beside BM25, more change little and take longer."""
FEW_DOCUMENTS, WIDENED_CONCEPTS = 20, 1000
"""A query whose concepts reach fewer documents than that, as in a small collection, takes this many."""
FEEDBACK_DOCUMENTS = 5
FEEDBACK_TERMS = 30
FEEDBACK_CONCEPTS = 12
FEEDBACK_SHARE = 0.4
_FEEDBACK_POWER = 4  # a document counts as its score to this power, so a clear winner speaks almost alone
_FEEDBACK_CHARACTERS = 20_000
_COUNTER_BYTES = 32 << 20


class Query(NamedTuple):
    terms: dict[bytes, float]
    """Their weights add up to 1."""
    concepts: dict[int, float]
    """Of length 1."""


class Scores(NamedTuple):
    """Per document."""

    bm25: Array
    concepts: Array
    """Cosines."""

    def fused(self, concept_share: float = CONCEPT_SHARE) -> Array:
        """The two have no common scale, so each counts relative to its best."""
        fused = self.bm25 * ((1 - concept_share) / (self.bm25.max() or 1))
        fused += self.concepts * (concept_share / (self.concepts.max() or 1))
        return fused


class _Vocabulary:
    """The terms that have been seen, with their idf. One thread at a time."""

    def __init__(self, analyzer: Any) -> None:
        self.counter = TermCounter(analyzer)
        self.idf = np.zeros(0)


class Ranker:
    def __init__(self, documents: KnowledgeBase) -> None:
        self._documents = documents
        lengths = documents.lengths()
        self._dampers = (BM25_K1 * (1 - BM25_B + BM25_B * lengths / (lengths.mean() or 1))).astype(np.float32)
        self.words = WeightedPostings(documents.snapshot, TEXT, self._bm25_weights)
        self._concepts = WeightedPostings(
            documents.snapshot, layout.CONCEPTS, lambda rows: np.divide(rows.values, layout.WEIGHT_STEPS, dtype="f4")
        )
        # The documents that give feedback are mostly hits as well.
        self.stored = lru_cache(4 * FEEDBACK_DOCUMENTS)(self._read_stored)
        self._spare_vocabularies: list[_Vocabulary] = []

    def query(self, text: str, concepts: Array, weights: Array) -> Query:
        vocabulary = self._take_vocabulary()
        _, numbers, counts = vocabulary.counter.count([text])
        terms = dict(zip(vocabulary.counter.terms(numbers), (counts / counts.sum()).tolist(), strict=True))
        self._spare_vocabularies.append(vocabulary)
        found = weights > 0
        return Query(terms, dict(zip(concepts[found].tolist(), weights[found].tolist(), strict=True)))

    def scores(self, query: Query) -> Scores:
        concepts = dict(zip(layout.concept_terms(query.concepts), query.concepts.values(), strict=True))
        return Scores(self.words.scores(query.terms), self._concepts.scores(concepts))

    def with_feedback(self, query: Query, scores: Scores) -> tuple[Query, Scores]:
        """Adds the best documents' words and concepts. The query that is returned has its own terms only."""
        if not scores.bm25.any():  # documents that share no word with the query are too unsure a guide
            return query, scores
        fused = scores.fused()
        docs = best_places(fused, FEEDBACK_DOCUMENTS)
        added = self.query_like(docs, fused[docs] ** _FEEDBACK_POWER, FEEDBACK_CONCEPTS)
        mixed = self.scores(added)
        odds = (1 - FEEDBACK_SHARE) / FEEDBACK_SHARE
        for own, more in zip(scores, mixed, strict=True):
            more += odds * own
        concepts = dict(added.concepts)
        for id, weight in query.concepts.items():
            concepts[id] = concepts.get(id, 0) + odds * weight
        return Query(query.terms, _unit(concepts)), mixed

    def query_like(self, docs: Sequence[int], shares: Array, concept_count: int) -> Query:
        """The strongest terms and concepts of some documents, which count by their `shares`."""
        stored = [self.stored(doc) for doc in docs]
        concepts: Counter[int] = Counter()
        for document, share in zip(stored, shares.tolist(), strict=True):
            ids, weights = layout.stored_concepts(document)
            concepts.update(dict(zip(ids.tolist(), (share * weights).tolist(), strict=True)))
        texts = [layout.searched_text(document)[:_FEEDBACK_CHARACTERS] for document in stored]
        terms = self._strongest_terms(texts, docs, shares)
        return Query(terms, _unit(dict(concepts.most_common(concept_count))))

    def _read_stored(self, doc: int) -> dict[str, Any]:
        snapshot = self._documents.snapshot
        segment = int(snapshot.firsts.searchsorted(doc, "right")) - 1
        own = snapshot.live_docs[segment][doc - snapshot.firsts[segment]]
        return snapshot.segments[segment].stored_fields(int(own))

    def _strongest_terms(self, texts: list[str], docs: Sequence[int], shares: Array) -> dict[bytes, float]:
        vocabulary = self._take_vocabulary()
        counter, rows = vocabulary.counter, vocabulary.counter.count(texts)
        if len(vocabulary.idf) < counter.term_count:
            new = counter.terms(np.arange(len(vocabulary.idf), counter.term_count))
            vocabulary.idf = np.append(vocabulary.idf, self._idf(self._documents.snapshot.most_docs(TEXT, new)))
        weights = self._saturated(rows.values, np.repeat(docs, rows.sizes)) * vocabulary.idf[rows.ids]
        weights *= np.repeat(shares / np.sqrt(rows.sums(weights**2) + 1e-300), rows.sizes)
        # In order of first use, so that ties do not depend on what the counter has seen before.
        numbers, firsts, places = np.unique(rows.ids, return_index=True, return_inverse=True)
        sums = np.bincount(places, weights, len(numbers))
        best = np.lexsort((firsts, -sums))[:FEEDBACK_TERMS]
        terms = dict(zip(counter.terms(numbers[best]), (sums[best] / sums[best].sum()).tolist(), strict=True))
        self._spare_vocabularies.append(vocabulary)
        return terms

    def _take_vocabulary(self) -> _Vocabulary:
        try:
            spare = self._spare_vocabularies.pop()
        except IndexError:
            spare = None
        if spare and spare.counter.bytes_used < _COUNTER_BYTES:
            return spare
        return _Vocabulary(self._documents.analyzers.analyzer)

    def _bm25_weights(self, postings: Rows) -> Array:
        idf = self._idf(postings.sizes).astype(np.float32)
        return self._saturated(postings.values, postings.ids) * np.repeat(idf, postings.sizes)

    def _saturated(self, counts: Array, docs: Array) -> Array:
        counts = counts.astype(np.float32)
        return counts * (BM25_K1 + 1) / (counts + self._dampers.take(docs))

    def _idf(self, docs_with_term: Array) -> Array:
        size = self._documents.size
        return np.log((size + 1) / (np.minimum(docs_with_term, size) + 0.5))


def _unit(weights: dict[int, float]) -> dict[int, float]:
    length = sum(weight * weight for weight in weights.values()) ** 0.5
    return {id: weight / length for id, weight in weights.items()}
