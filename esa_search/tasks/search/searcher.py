"""Searches one commit of a collection."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.analysis.offsets import term_spans
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.top_k import top_k
from esa_indexer.index.columns import KEY, METADATA, PAGE_ID, SOURCE, TITLE, URL
from esa_indexer.index.metadata import decode_metadata
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_search.results.concepts import ConceptList
from esa_search.results.matches import Hit
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search import layout
from esa_search.tasks.search.documents import Documents
from esa_search.tasks.search.filters import matching
from esa_search.tasks.search.ranking import FEW_PASSAGES, FUSED_CONCEPTS, WIDENED_CONCEPTS, Query, Ranker

MODES = ("fused", "concepts", "bm25")
_CONCEPTS_PER_HIT = 3
_CHARACTERS_EXPLAINED = 2_000
_PASSAGES_COMPARED = 16


class Request(NamedTuple):
    k: int
    mode: str
    where: Any
    min_score: float


class Searcher:
    def __init__(self, index: Index, interpreter: Interpreter) -> None:
        self.index, self.interpreter = index, interpreter
        self.origin: dict[str, Any] = index.notes.collection or {}
        index.check_analyzers_are_loaded()
        with index.reporting_damage("its schema"):
            self._analyzer = index.schema[TEXT].analyzer
        self.documents = Documents(index)
        self._ranker = Ranker(self.documents, self._analyzer)

    def search(self, texts: list[str], request: Request, feedback: bool) -> list[list[Hit]]:
        ranker, mode, allowed = self._ranker, request.mode, self._allowed(request.where)
        vectors = self.interpreter.vectors(texts)
        concepts = vectors.top_k(FUSED_CONCEPTS if mode == "fused" else layout.CONCEPTS_PER_TEXT)
        results = []
        for row, text in enumerate(texts):
            query = ranker.query(text, concepts.between(row, row + 1))
            scores = ranker.scores(query, allowed)
            if mode != "bm25" and np.count_nonzero(scores.concepts > 0) < FEW_PASSAGES:
                query = ranker.query(text, vectors[row : row + 1].top_k(WIDENED_CONCEPTS))
                scores = ranker.scores(query, allowed)
            if mode == "fused":
                query, final = ranker.fused(query, scores, allowed, feedback)
            else:
                final = scores.alone(mode)
            results.append(self._hits(query, text, final, request))
        return results

    def similar(self, doc: int, request: Request) -> list[Hit]:
        own, allowed = self.documents.passages_of(np.array([doc])), self._allowed(request.where)
        some = own[:: len(own) // _PASSAGES_COMPARED + 1]
        query = self._ranker.query_like(some, np.ones(len(some)), layout.CONCEPTS_PER_TEXT)
        scores = self._ranker.scores(query, allowed)
        scores.bm25[own] = scores.concepts[own] = 0
        final = (
            self._ranker.fused(query, scores, allowed, False)[1]
            if request.mode == "fused"
            else scores.alone(request.mode)
        )
        return self._hits(query, self.documents.searched_text(own[0]), final, request)

    def _allowed(self, where: Any) -> Array | None:
        """Per passage; None for all."""
        if where is None or not len(self.documents):
            return None
        return matching(where, self.documents.firsts, self.origin.get("metadata_names", []))[self.documents.of_passage]

    def _hits(self, query: Query, text: str, scores: Array, request: Request) -> list[Hit]:
        documents, best = self.documents, self.documents.best_passages(scores, request.k).tolist()
        passages = [passage for passage in best if float(scores[passage]) >= request.min_score]
        stored = [(documents.stored(one), documents.document_of(one), documents.text_of(one)) for one in passages]
        concepts = self._shared_concepts(query, [own for own, _, _ in stored])
        words = self._shared_words(query, text, passages)
        return [
            Hit(
                one.get(PAGE_ID, -1), one.get(TITLE, ""), float(scores[passages[row]]), concepts[row], words[row],
                one.get(URL), one.get(SOURCE), one.get(TEXT, ""), one.get(KEY), decode_metadata(one.get(METADATA)),
                passage.strip() if layout.START in own else passage,
            )
            for row, (own, one, passage) in enumerate(stored)
        ]  # fmt: skip

    def _shared_concepts(self, query: Query, stored: list[dict[str, Any]]) -> list[ConceptList]:
        asked = np.zeros(self.interpreter.size, np.float32)
        asked[list(query.concepts)] = list(query.concepts.values())
        starts, ids, weights = layout.stored_concepts(stored)
        parts = weights * asked[ids]
        best = [start + top_k(parts[start:end], _CONCEPTS_PER_HIT) for start, end in pairwise(starts.tolist())]
        entries = np.concatenate([starts[:0], *best])
        return self.interpreter.catalogue.concept_lists(
            Rows(starts_of([*map(len, best)]), ids[entries], parts[entries])
        )

    def _shared_words(self, query: Query, text: str, passages: list[int]) -> list[tuple[str, ...]]:
        words: dict[bytes, str] = {}
        for start, end, term in term_spans(self._analyzer, text[:_CHARACTERS_EXPLAINED]):
            if term in query.terms:
                words.setdefault(term, text[start:end])
        wanted = np.array(passages, np.intp)
        found = [
            (word, (having.take(having.searchsorted(wanted), mode="clip") == wanted).tolist())
            for word, (having, _) in zip(words.values(), self._ranker.words.of(list(words)), strict=True)
            if len(having)
        ]
        return [tuple(word for word, has in found if has[row]) for row in range(len(passages))]
