"""Scores a collection's passages by BM25 and by concepts, and lets the best of them widen the query.

docs/search.md has the formulas, and docs/accuracy.md what they were tuned on.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows, unit
from esa_indexer.base.threads import Pool
from esa_indexer.base.top_k import top_k
from esa_indexer.index.schema import TEXT
from esa_search.tasks.search import layout
from esa_search.tasks.search.documents import Documents
from esa_search.tasks.search.postings import WeightedPostings

BM25_K1, BM25_B = 1.2, 0.75
CONCEPT_WEIGHT = 2.0
"""Of the root of the cosine, against 1 for the words."""
FUSED_CONCEPTS = 32
"""How many of a query's concepts a fused search uses. More change little and take longer."""
FEW_PASSAGES, WIDENED_CONCEPTS = 20, 1000
"""A query whose concepts match under FEW_PASSAGES, as in a small collection, uses WIDENED_CONCEPTS of them."""
FEEDBACK_DOCUMENTS = 5
FEEDBACK_TERMS = 30
FEEDBACK_CONCEPTS = 12
FEEDBACK_SHARE = 0.6
_FEEDBACK_CONCEPT_SHARE = 0.2
_WORD_EVIDENCE, _WORD_EVIDENCE_POWER = 0.7, 3  # a few of the query's words prove little
_FEEDBACK_POWER = 4  # a document counts as its score to this power, so a clear winner dominates
_EXPLAINED_FEEDBACK = 2 / 3
_FEEDBACK_CHARACTERS = 20_000
_COUNTER_BYTES = 32 << 20


class Query(NamedTuple):
    terms: dict[bytes, float]
    """Their weights add up to 1."""
    concepts: dict[int, float]
    """Of norm 1."""


class Scores(NamedTuple):
    """Per passage."""

    bm25: Array
    concepts: Array
    """Cosines."""

    def alone(self, mode: str) -> Array:
        return self.bm25 if mode == "bm25" else np.minimum(self.concepts, 1)  # stored weights are rounded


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
    def __init__(self, documents: Documents, analyzer: Any) -> None:
        self._documents, index = documents, documents.passages
        self._index, lengths = index, index.lengths(TEXT)
        self._length_norms = (
            BM25_K1 * (1 - BM25_B + BM25_B * lengths / (lengths.sum() / len(lengths) if lengths.any() else 1))
        ).astype(np.float32)
        self.words = WeightedPostings(index, TEXT, self._bm25_weights)
        self._concepts = WeightedPostings(
            index, layout.CONCEPTS, lambda rows: np.divide(rows.values, layout.WEIGHT_STEPS, dtype="f4")
        )
        self._seen = Pool(partial(_SeenTerms, analyzer))

    def query(self, text: str, concepts: Rows) -> Query:
        """`concepts` is the text's one row."""
        with self._seen.borrow() as seen:
            _, numbers, tfs = seen.count([text])
            terms = dict(zip(seen.counter.terms(numbers), (tfs / tfs.sum()).tolist(), strict=True))
        return Query(terms, _unit(concepts.ids.tolist(), concepts.values))

    def scores(self, query: Query, allowed: Array | None) -> Scores:
        concepts = dict(zip(layout.concept_terms(query.concepts), query.concepts.values(), strict=True))
        scores = Scores(self.words.scores(query.terms), self._concepts.scores(concepts))
        for own in scores if allowed is not None else ():
            own *= allowed
        return scores

    def fused(self, query: Query, scores: Scores, allowed: Array | None, feedback: bool) -> tuple[Query, Array]:
        """From 0 to 1. The best passage gets the confidence that the query has a match, and the others their share.

        The query that is returned has the concepts that feedback added, but only its own terms.
        """
        idf = self._idf(np.array([len(docs) for docs, _ in self.words.of([*query.terms])]))
        word_norm, roots = float(np.linalg.norm(idf * [*query.terms.values()])) or 1.0, np.sqrt(scores.concepts)
        fused = scores.bm25 * (1 / word_norm)
        fused += roots * CONCEPT_WEIGHT
        best = self._documents.best_passages(fused, FEEDBACK_DOCUMENTS)
        if not len(best):
            return query, fused
        # Documents that share no word with the query are too unsure a guide.
        if feedback and scores.bm25.any():
            added = self.query_like(best, fused[best] ** _FEEDBACK_POWER, FEEDBACK_CONCEPTS)
            fused *= (1 - FEEDBACK_SHARE) / fused[best[0]]
            shares = 1 - _FEEDBACK_CONCEPT_SHARE, _FEEDBACK_CONCEPT_SHARE
            for more, share in zip(self.scores(added, allowed), shares, strict=True):
                more *= FEEDBACK_SHARE * share / (more.max() or 1)
                fused += more
            query = Query(query.terms, _mixed(query.concepts, added.concepts))
        fused /= fused.max()
        fused *= _confidence(scores.bm25[best] / word_norm, roots[best]).max()
        return query, fused

    def query_like(self, passages: Array, shares: Array, concept_count: int) -> Query:
        """The strongest terms and concepts of some passages, which count by their `shares`."""
        documents, numbers = self._documents, passages.tolist()
        ids, sums = _top_sums(layout.stored_concepts([*map(documents.stored, numbers)]).times(shares), concept_count)
        texts = [documents.searched_text(passage)[:_FEEDBACK_CHARACTERS] for passage in numbers]
        return Query(self._strongest_terms(texts, passages, shares), _unit(ids.tolist(), sums))

    def _strongest_terms(self, texts: list[str], docs: Array, shares: Array) -> dict[bytes, float]:
        with self._seen.borrow() as seen:
            rows = seen.count(texts)
            if len(seen.idf) < seen.counter.term_count:
                new = seen.counter.terms(np.arange(len(seen.idf), seen.counter.term_count))
                seen.idf = np.append(seen.idf, self._idf(self._index.dfs(TEXT, new, exact=True)))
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


def _confidence(words: Array, cosine_roots: Array) -> Array:
    """Either the concepts or the words can bear a match out."""
    return 1 - np.maximum(1 - cosine_roots, 0) * np.exp(-_WORD_EVIDENCE * words**_WORD_EVIDENCE_POWER)


def _mixed(own: dict[int, float], added: dict[int, float]) -> dict[int, float]:
    """For explaining hits, where the query's own concepts count most."""
    concepts = {id: _EXPLAINED_FEEDBACK * weight for id, weight in added.items()}
    for id, weight in own.items():
        concepts[id] = concepts.get(id, 0) + weight
    return _unit(concepts, np.array([*concepts.values()]))


def _top_sums(rows: Rows, k: int) -> tuple[Array, Array]:
    """The `k` ids with the largest sums over all rows, and those sums. Of equal ones, the first to occur wins."""
    ids, firsts, positions = np.unique(rows.ids, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    sums = np.bincount(positions, rows.values, len(ids))[order]
    best = top_k(sums, k)
    return ids[order[best]], sums[best]


def _unit(ids: Iterable[int], weights: Array) -> dict[int, float]:
    return dict(zip(ids, unit(weights).tolist(), strict=True))
