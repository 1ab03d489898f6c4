"""A user's documents, saved with their concepts and searched by meaning."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis.offsets import term_spans
from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.top_k import top_k
from esa_indexer.index.columns import PAGE_ID, SOURCE, TITLE, URL
from esa_indexer.index.schema import TEXT
from esa_indexer.sources.source import ReadOptions
from esa_search.esa import ESA
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import Location
from esa_search.results.concepts import ConceptList
from esa_search.results.matches import Hit
from esa_search.scoring.batches import text_chunks
from esa_search.tasks.search import layout
from esa_search.tasks.search.origin import check_origin, open_collection_index, open_origin
from esa_search.tasks.search.ranking import (
    FEW_DOCUMENTS,
    FUSED_CONCEPTS,
    WIDENED_CONCEPTS,
    DocumentScores,
    Query,
    Ranker,
)

MODES = ("fused", "concepts", "bm25")
_CONCEPTS_PER_HIT = 3
_CHARACTERS_EXPLAINED = 2_000


class Collection:
    """Opens what `Collection.build` saved. Safe to share between threads, to fork and to pickle.

    `esa` must have the index and recipe that the collection was made with; by default those are opened.
    """

    def __init__(self, folder: str | os.PathLike[str], esa: ESA | None = None) -> None:
        self.folder = _as_folder(folder)
        esa = None if esa is None else _as_esa(esa)
        index, origin = open_collection_index(self.folder)
        self.esa = open_origin(self.folder, origin) if esa is None else esa
        self._interpreter = self.esa.interpreter
        self._documents = KnowledgeBase(OpenOptions(Location(self.folder)), index)
        check_origin(self.folder, origin, self._interpreter, str(self.esa.knowledge.index))
        self.skipped: dict[str, int] = origin["skipped"]
        """How many records were no documents, by reason."""
        self.skipped_files: dict[str, str] = origin.get("skipped_files", {})
        """Each file that was passed over, and why."""
        self._ranker = Ranker(index, self._documents.analyzer)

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
        delimiter: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        overwrite: bool = False,
        progress: bool = True,
    ) -> "Collection":
        """Index anything that `esa_search.build` reads in `folder`, which stays as it was if that fails.

        `esa` defaults to `ESA()`, and `language`, which picks the stemmer for BM25, to that of its index.
        """
        from esa_search.tasks.search.writing import write_collection

        path, esa = _as_folder(folder), ESA() if esa is None else _as_esa(esa)
        options = ReadOptions(
            title_column, text_column, group_by, delimiter=delimiter, header=header, encoding=encoding, sheet=sheet
        )
        write_collection(sources, path, esa, options, language, overwrite, progress)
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
        asked = self._ranker.query_like(np.array([doc]), np.ones(1), layout.CONCEPTS_PER_TEXT)
        scores = self._ranker.scores(asked)
        scores.bm25[doc] = scores.concepts[doc] = 0
        return self._hits(asked, layout.searched_text(self._ranker.stored(doc)), _in_mode(scores, mode), k)

    def _search(self, texts: list[str], k: int, mode: str, feedback: bool) -> list[list[Hit]]:
        count = FUSED_CONCEPTS if mode == "fused" else layout.CONCEPTS_PER_TEXT
        results = []
        vectors = self._interpreter.vectors(texts)
        concepts = vectors.top_k(count)
        for row, text in enumerate(texts):
            query = self._ranker.query(text, concepts.between(row, row + 1))
            scores = self._ranker.scores(query)
            if mode != "bm25" and np.count_nonzero(scores.concepts > 0) < FEW_DOCUMENTS:
                query = self._ranker.query(text, vectors[row : row + 1].top_k(WIDENED_CONCEPTS))
                scores = self._ranker.scores(query)
            if feedback and mode == "fused":
                query, scores = self._ranker.with_feedback(query, scores)
            results.append(self._hits(query, text, _in_mode(scores, mode), k))
        return results

    def _hits(self, query: Query, text: str, scores: Array, k: int) -> list[Hit]:
        docs = top_k(scores, k).tolist()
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
        asked = np.zeros(self._interpreter.size, np.float32)
        asked[list(query.concepts)] = list(query.concepts.values())
        starts, ids, weights = layout.stored_concepts(stored)
        parts = weights * asked[ids]
        best = [start + top_k(parts[start:end], _CONCEPTS_PER_HIT) for start, end in pairwise(starts.tolist())]
        entries = np.concatenate([starts[:0], *best])
        return self._interpreter.catalogue.concept_lists(
            Rows(starts_of([*map(len, best)]), ids[entries], parts[entries])
        )

    def _shared_words(self, query: Query, text: str, docs: list[int]) -> list[tuple[str, ...]]:
        words: dict[bytes, str] = {}
        for start, end, term in term_spans(self._documents.analyzer, text[:_CHARACTERS_EXPLAINED]):
            if term in query.terms:
                words.setdefault(term, text[start:end])
        wanted = np.array(docs, np.intp)
        found = [
            (word, (having.take(having.searchsorted(wanted), mode="clip") == wanted).tolist())
            for word, (having, _) in zip(words.values(), self._ranker.words.of(list(words)), strict=True)
            if len(having)
        ]
        return [tuple(word for word, has in found if has[row]) for row in range(len(docs))]

    def _find(self, document: int | str) -> int:
        if isinstance(document, str):
            if (doc := self._documents.catalogue.find(document)) is not None:
                return doc
        elif isinstance(document, Integral) and not isinstance(document, bool):
            for doc in np.flatnonzero(self._documents.catalogue.column(PAGE_ID) == document).tolist():
                return int(doc)
        raise InputError(f"{self.folder} has no document {document!r:.80}. Give the title or id of a search's hit.")


def _in_mode(scores: DocumentScores, mode: str) -> Array:
    if mode == "bm25":
        return scores.bm25
    return np.minimum(scores.fused() if mode == "fused" else scores.concepts, 1)  # stored weights are rounded


def _as_mode(mode: Any) -> str:
    if not isinstance(mode, str) or mode.lower() not in MODES:
        raise InputError(f"`mode` must be {', '.join(map(repr, MODES[:-1]))} or {MODES[-1]!r}, not {mode!r:.40}.")
    return mode.lower()


def _as_folder(folder: Any) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"A collection is saved in a folder. Give its path, not {folder!r:.60}.")
    return Path(folder).expanduser().absolute()


def _as_esa(esa: Any) -> ESA:
    if not isinstance(esa, ESA):
        raise InputError(f"esa must be an ESA object, not {esa!r:.60}. Wrap it: ESA(index).")
    return esa
