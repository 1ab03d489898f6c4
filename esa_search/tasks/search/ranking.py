"""Ranks a collection's documents by BM25 and by concepts, and lets the best of them widen the query."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows, unit
from esa_indexer.base.threads import Pool
from esa_indexer.base.top_k import top_k
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_search.tasks.search import layout
from esa_search.tasks.search.postings import WeightedPostings

BM25_K1, BM25_B = 1.2, 0.75
CONCEPT_SHARE = 0.2
"""Of a fused score."""
FUSED_CONCEPTS = 32
"""How many of a query's concepts a fused search uses. More change little and take longer."""
FEW_DOCUMENTS, WIDENED_CONCEPTS = 20, 1000
"""A query whose concepts match under FEW_DOCUMENTS, as in a small collection, uses WIDENED_CONCEPTS of them."""
FEEDBACK_DOCUMENTS = 5
FEEDBACK_TERMS = 30
FEEDBACK_CONCEPTS = 12
FEEDBACK_SHARE = 0.4
_FEEDBACK_POWER = 4  # a document counts as its score to this power, so a clear winner dominates
_FEEDBACK_CHARACTERS = 20_000
_COUNTER_BYTES = 32 << 20


class Query(NamedTuple):
    terms: dict[bytes, float]
    """Their weights add up to 1."""
    concepts: dict[int, float]
    """Of norm 1."""


class DocumentScores(NamedTuple):
    """Per document."""

    bm25: Array
    concepts: Array
    """Cosines."""

    def fused(self, concept_share: float = CONCEPT_SHARE) -> Array:
        """The two have no common scale, so each counts relative to its best."""
        fused = self.bm25 * ((1 - concept_share) / (self.bm25.max() or 1))
        fused += self.concepts * (concept_share / (self.concepts.max() or 1))
        return fused


class _SeenTerms:
    """The terms that one thread has counted, with their idf."""

    def __init__(self, analyzer: Any) -> None:
        self._analyzer = analyzer
        self.counter, self.idf = TermCounter(analyzer), np.zeros(0)

    def count(self, texts: list[str]) -> Rows:
        if self.counter.bytes_used > _COUNTER_BYTES:
            self.counter, self.idf = TermCounter(self._analyzer), np.zeros(0)
        return self.counter.count(texts)


class Ranker:
    def __init__(self, index: Index, analyzer: Any) -> None:
        self._index, lengths = index, index.lengths(TEXT)
        self._length_norms = (BM25_K1 * (1 - BM25_B + BM25_B * lengths / (lengths.mean() or 1))).astype(np.float32)
        self.words = WeightedPostings(index, TEXT, self._bm25_weights)
        self._concepts = WeightedPostings(
            index, layout.CONCEPTS, lambda rows: np.divide(rows.values, layout.WEIGHT_STEPS, dtype="f4")
        )
        # The documents that give feedback are mostly hits as well.
        self.stored = lru_cache(4 * FEEDBACK_DOCUMENTS)(index.stored)
        self._seen = Pool(partial(_SeenTerms, analyzer))

    def query(self, text: str, concepts: Rows) -> Query:
        """`concepts` is the text's one row."""
        with self._seen.borrow() as seen:
            _, numbers, tfs = seen.count([text])
            terms = dict(zip(seen.counter.terms(numbers), (tfs / tfs.sum()).tolist(), strict=True))
        return Query(terms, _unit(concepts.ids.tolist(), concepts.values))

    def scores(self, query: Query) -> DocumentScores:
        concepts = dict(zip(layout.concept_terms(query.concepts), query.concepts.values(), strict=True))
        return DocumentScores(self.words.scores(query.terms), self._concepts.scores(concepts))

    def with_feedback(self, query: Query, scores: DocumentScores) -> tuple[Query, DocumentScores]:
        """Adds the best documents' words and concepts. The query that is returned has its own terms only."""
        if not scores.bm25.any():  # documents that share no word with the query are too unsure a guide
            return query, scores
        fused = scores.fused()
        docs = top_k(fused, FEEDBACK_DOCUMENTS)
        added = self.query_like(docs, fused[docs] ** _FEEDBACK_POWER, FEEDBACK_CONCEPTS)
        mixed = self.scores(added)
        odds = (1 - FEEDBACK_SHARE) / FEEDBACK_SHARE
        for own, more in zip(scores, mixed, strict=True):
            more += odds * own
        concepts = dict(added.concepts)
        for id, weight in query.concepts.items():
            concepts[id] = concepts.get(id, 0) + odds * weight
        return Query(query.terms, _unit(concepts, np.array([*concepts.values()]))), mixed

    def query_like(self, docs: Array, shares: Array, concept_count: int) -> Query:
        """The strongest terms and concepts of some documents, which count by their `shares`."""
        stored = [*map(self.stored, docs.tolist())]
        ids, sums = _top_sums(layout.stored_concepts(stored).times(shares), concept_count)
        texts = [layout.searched_text(document)[:_FEEDBACK_CHARACTERS] for document in stored]
        return Query(self._strongest_terms(texts, docs, shares), _unit(ids.tolist(), sums))

    def _strongest_terms(self, texts: list[str], docs: Array, shares: Array) -> dict[bytes, float]:
        with self._seen.borrow() as seen:
            rows = seen.count(texts)
            if len(seen.idf) < seen.counter.term_count:
                new = seen.counter.terms(np.arange(len(seen.idf), seen.counter.term_count))
                seen.idf = np.append(seen.idf, self._idf(self._index.dfs(TEXT, new)))
            weights = self._saturated(rows.values, np.repeat(docs, rows.sizes)) * seen.idf[rows.ids]
            numbers, sums = _top_sums(rows._replace(values=weights).unit().times(shares), FEEDBACK_TERMS)
            return dict(zip(seen.counter.terms(numbers), (sums / sums.sum()).tolist(), strict=True))

    def _bm25_weights(self, postings: Rows) -> Array:
        idf = self._idf(postings.sizes).astype(np.float32)
        return self._saturated(postings.values, postings.ids) * np.repeat(idf, postings.sizes)

    def _saturated(self, counts: Array, docs: Array) -> Array:
        counts = counts.astype(np.float32)
        return counts * (BM25_K1 + 1) / (counts + self._length_norms.take(docs))

    def _idf(self, dfs: Array) -> Array:
        size = self._index.doc_count
        return np.log((size + 1) / (np.minimum(dfs, size) + 0.5))


def _top_sums(rows: Rows, k: int) -> tuple[Array, Array]:
    """The `k` ids with the largest sums over all rows, and those sums. Of equal ones, the first to occur wins."""
    ids, firsts, positions = np.unique(rows.ids, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    sums = np.bincount(positions, rows.values, len(ids))[order]
    best = top_k(sums, k)
    return ids[order[best]], sums[best]


def _unit(ids: Iterable[int], weights: Array) -> dict[int, float]:
    return dict(zip(ids, unit(weights).tolist(), strict=True))
