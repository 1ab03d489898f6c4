"""A user's documents, saved with their concepts and searched by meaning."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.base.top_k import best_places
from esa_indexer.index.schema import PAGE_ID, SOURCE, TEXT, TITLE, URL
from esa_indexer.index.whoosh_format.files import IndexFiles
from esa_indexer.sources.source import ReadOptions
from esa_search.esa import ESA
from esa_search.knowledge.base import KnowledgeBase, Reading
from esa_search.knowledge.location import Location
from esa_search.knowledge.titles import TitleFinder
from esa_search.results.concepts import ConceptList
from esa_search.scoring.batches import check_count, check_text, text_chunks
from esa_search.scoring.words import find_words
from esa_search.tasks.search import layout
from esa_search.tasks.search.ranking import FEW_DOCUMENTS, FUSED_CONCEPTS, WIDENED_CONCEPTS, Query, Ranker, Scores

MODES = ("fused", "concepts", "bm25")
_CONCEPTS_PER_HIT = 3
_CHARACTERS_EXPLAINED = 2_000


class Hit(NamedTuple):
    id: int
    """The document's place among the records that were indexed, from 0."""
    title: str
    score: float
    concepts: ConceptList
    """The strongest that it shares with the query; a weight is the concept's part of their cosine."""
    words: tuple[str, ...]
    """The query's words that it has."""
    url: str | None
    source: str | None
    text: str


class Collection:
    """Opens what `Collection.build` saved. Safe to share between threads, to fork and to pickle.

    `esa` must have the index and recipe that the collection was made with; by default those are opened.
    """

    def __init__(self, folder: str | os.PathLike[str], esa: ESA | None = None) -> None:
        self.folder = _as_folder(folder)
        self.esa = layout.open_origin(self.folder) if esa is None else _as_esa(esa)
        self._interpreter = self.esa.interpreter
        layout.checked_origin(self.folder)
        self._documents = KnowledgeBase(Reading(Location(IndexFiles(self.folder))))
        origin = self._documents.notes["collection"]
        layout.check_origin(self.folder, origin, self._interpreter)
        self.skipped: dict[str, int] = origin["skipped"]
        """How many records were no documents, by reason."""
        self._ranker = Ranker(self._documents)

    @classmethod
    def build(
        cls,
        sources: Any,
        folder: str | os.PathLike[str],
        esa: ESA | None = None,
        *,
        language: str | None = None,
        title_column: str | None = None,
        text_column: str | Sequence[str] | None = None,
        group_by: str | None = None,
        overwrite: bool = False,
        progress: bool = True,
    ) -> "Collection":
        """Index anything that `esa_search.build` reads in `folder`, which stays as it was if that fails.

        `esa` defaults to `ESA()`, and `language`, which picks the stemmer for BM25, to that of its index.
        """
        from esa_search.tasks.search.writing import write_collection

        path, esa = _as_folder(folder), ESA() if esa is None else _as_esa(esa)
        options = ReadOptions(title_column, text_column, group_by)
        write_collection(sources, path, esa.interpreter, options, language, esa.jobs, overwrite, progress)
        return cls(path, esa)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.folder, self.esa)

    def __len__(self) -> int:
        return self._documents.size

    def __repr__(self) -> str:
        return f"<Collection at {self.folder}: {len(self):,} documents>"

    def search(self, query: str, k: int = 10, *, mode: str = "fused", feedback: bool = True) -> list[Hit]:
        """The `k` best documents, best first; fewer if fewer share a word or a concept with the query.

        `mode` is "fused", "concepts" or "bm25". `feedback` lets the best documents widen a fused search.
        """
        return self._search([check_text(query)], check_count(k), _as_mode(mode), feedback)[0]

    def search_batch(
        self, queries: Iterable[str], k: int = 10, *, mode: str = "fused", feedback: bool = True
    ) -> list[list[Hit]]:
        """`search` for each query."""
        k, mode = check_count(k), _as_mode(mode)
        return [hits for chunk in text_chunks(queries) for hits in self._search(chunk, k, mode, feedback)]

    def similar(self, document: int | str, k: int = 10, *, mode: str = "fused") -> list[Hit]:
        """The other documents nearest to one, which is given by id or title."""
        k, mode, doc = check_count(k), _as_mode(mode), self._find(document)
        asked = self._ranker.query_like([doc], np.ones(1), layout.CONCEPTS_PER_TEXT)
        scores = self._ranker.scores(asked)
        scores.bm25[doc] = scores.concepts[doc] = 0
        return self._hits(asked, layout.searched_text(self._ranker.stored(doc)), _in_mode(scores, mode), k)

    def _search(self, texts: list[str], k: int, mode: str, feedback: bool) -> list[list[Hit]]:
        count = FUSED_CONCEPTS if mode == "fused" else layout.CONCEPTS_PER_TEXT
        results = []
        for text, *concepts in zip(texts, *layout.strongest_concepts(self._interpreter, texts, count), strict=True):
            query = self._ranker.query(text, *concepts)
            scores = self._ranker.scores(query)
            if mode != "bm25" and np.count_nonzero(scores.concepts > 0) < FEW_DOCUMENTS:
                ids, weights = layout.strongest_concepts(self._interpreter, [text], WIDENED_CONCEPTS)
                query = self._ranker.query(text, ids[0], weights[0])
                scores = self._ranker.scores(query)
            if feedback and mode == "fused":
                query, scores = self._ranker.with_feedback(query, scores)
            results.append(self._hits(query, text, _in_mode(scores, mode), k))
        return results

    def _hits(self, query: Query, text: str, scores: Array, k: int) -> list[Hit]:
        docs = best_places(scores, k)
        stored = [self._ranker.stored(doc) for doc in docs]
        concepts, words = self._shared_concepts(query, stored), self._shared_words(query, text, docs)
        return [
            Hit(
                one.get(PAGE_ID, -1), one.get(TITLE, ""), float(scores[doc]), concepts[row], words[row],
                one.get(URL), one.get(SOURCE), one.get(TEXT, ""),
            )
            for row, (doc, one) in enumerate(zip(docs, stored, strict=True))
        ]  # fmt: skip

    def _shared_concepts(self, query: Query, stored: list[dict[str, Any]]) -> list[ConceptList]:
        asked = np.zeros(self._interpreter.base.size, np.float32)
        asked[list(query.concepts)] = list(query.concepts.values())
        ids = np.zeros((len(stored), layout.CONCEPTS_PER_TEXT), np.int64)
        parts = np.zeros(ids.shape)
        for row, (own, weights) in enumerate(map(layout.stored_concepts, stored)):
            ids[row, : len(own)], parts[row, : len(own)] = own, weights
        parts *= asked[ids]
        best = np.arange(len(stored))[:, None], np.argsort(-parts, kind="stable")[:, :_CONCEPTS_PER_HIT]
        shared = parts[best] > 0
        concepts = iter(self._interpreter.base.catalogue.concepts(ids[best][shared], parts[best][shared]))
        return [ConceptList(islice(concepts, count)) for count in shared.sum(axis=1).tolist()]

    def _shared_words(self, query: Query, text: str, docs: list[int]) -> list[tuple[str, ...]]:
        words: dict[bytes, str] = {}
        for start, end, term in find_words(self._documents.analyzers.analyzer, text[:_CHARACTERS_EXPLAINED]):
            if term in query.terms:
                words.setdefault(term, text[start:end])
        wanted = np.array(docs, np.intp)
        found = [
            (word, (having.take(having.searchsorted(wanted), mode="clip") == wanted).tolist())
            for word, (having, _) in zip(words.values(), self._ranker.words.of(list(words)), strict=True)
            if len(having)
        ]
        return [tuple(word for word, has in found if has[row]) for row in range(len(docs))]

    @cached_property
    def _titles(self) -> TitleFinder:
        return TitleFinder(self._documents.catalogue.titles)

    def _find(self, document: int | str) -> int:
        if isinstance(document, str):
            if (doc := self._titles.find(document)) is not None:
                return doc
        elif isinstance(document, Integral) and not isinstance(document, bool):
            for doc in np.flatnonzero(self._documents.page_ids() == document).tolist():
                return int(doc)
        raise InputError(f"{self.folder} has no document {document!r:.80}. Give the title or id of a search's hit.")


def _in_mode(scores: Scores, mode: str) -> Array:
    if mode == "bm25":
        return scores.bm25
    return np.minimum(scores.fused() if mode == "fused" else scores.concepts, 1)  # stored weights are rounded


def _as_mode(mode: Any) -> str:
    if not isinstance(mode, str) or mode.lower() not in MODES:
        raise InputError(f"mode must be {', '.join(map(repr, MODES[:-1]))} or {MODES[-1]!r}, not {mode!r:.40}.")
    return mode.lower()


def _as_folder(folder: Any) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"A collection is saved in a folder. Give its path, not {folder!r:.60}.")
    return Path(folder).expanduser().absolute()


def _as_esa(esa: Any) -> ESA:
    if not isinstance(esa, ESA):
        raise InputError(f"esa must be an ESA object, not {esa!r:.60}. Wrap it: ESA(index).")
    return esa
