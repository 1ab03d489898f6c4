"""A user's documents, saved with their concepts and searched by meaning."""

import math
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from esa_indexer.analysis import language_code
from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.errors import InputError
from esa_indexer.index.columns import KEY
from esa_indexer.index.reader import Index
from esa_indexer.index.stored_names import OUR_NAMES
from esa_search.esa import ESA
from esa_search.knowledge.catalogue import Catalogue
from esa_search.knowledge.location import Location
from esa_search.results.matches import Hit
from esa_search.scoring.batches import text_chunks
from esa_search.tasks.search.documents import Documents
from esa_search.tasks.search.origin import is_up_to_date, open_collection_index, open_origin
from esa_search.tasks.search.searcher import MODES, Request, Searcher

if TYPE_CHECKING:
    from esa_indexer.building.report import UpdateReport

Where = Mapping[str, Any] | None


class Collection:
    """Opens what `Collection.build` saved. Safe to share between threads, to fork and to pickle.

    `esa` defaults to the index and recipe that the collection was made with. If they have changed since,
    the collection is brought up to date first.
    """

    def __init__(self, folder: str | os.PathLike[str], esa: ESA | None = None) -> None:
        self.folder = _as_folder(folder)
        esa = None if esa is None else _as_esa(esa)
        index, origin = open_collection_index(self.folder)
        self.esa = open_origin(self.folder, origin) if esa is None else esa
        self._followed: Location | None = None
        self._reopening: dict[int, threading.Lock] = {}
        """By process, since a fork may inherit a lock that is held."""
        self._use(index)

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
        id_column: str | Literal[False] | None = None,
        alias_column: str | None = None,
        keep: str | Sequence[str] | None = None,
        group_by: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        index_name: str | None = None,
        trust: bool = False,
        overwrite: bool = False,
        progress: bool = True,
    ) -> "Collection":
        """Index anything that `esa_search.build` reads, or a Whoosh index. A failure leaves `folder` as it was.

        `esa` defaults to `ESA()`, and `language`, which picks the stemmer for BM25, to that of its index,
        unless the documents are plainly in another.
        `index_name` and `trust` are for a source that is a Whoosh index.
        """
        from esa_search.tasks.search import changes

        path, esa = _as_folder(folder), ESA() if esa is None else _as_esa(esa)
        options = changes.ReadOptions(
            title_column, text_column, group_by, id_column=id_column, alias_column=alias_column, keep=keep,
            delimiter=delimiter, header=header, encoding=encoding, sheet=sheet, keeps_all=True,
        )  # fmt: skip
        language = language and language_code(language)
        followed = changes.whoosh_location(sources, index_name, trust)
        changes.build(followed or sources, path, esa, options, language, overwrite, progress)
        built = cls(path, esa)
        built._followed = followed
        return built

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.folder, self.esa)

    def __len__(self) -> int:
        return len(self._searcher.documents)

    def __repr__(self) -> str:
        return f"<Collection at {self.folder}: {len(self):,} documents>"

    @property
    def skipped(self) -> dict[str, int]:
        """How many of the build's records were no documents, by reason."""
        return dict(self._searcher.origin["skipped"])

    @property
    def skipped_files(self) -> dict[str, str]:
        """Each file that the build passed over, and why."""
        return dict(self._searcher.origin.get("skipped_files", {}))

    @property
    def language(self) -> str:
        """The code that picks the stemmer for BM25."""
        return self._searcher.index.notes.language or "en"

    @property
    def has_keys(self) -> bool:
        return self._searcher.index.has_column(KEY)

    def search(
        self,
        query: str,
        k: int = 10,
        *,
        mode: str = "fused",
        feedback: bool = True,
        where: Where = None,
        min_score: float = 0.0,
    ) -> list[Hit]:
        """The `k` best documents, best first; fewer if fewer share a word or a concept with the query.

        `mode` is "fused", "concepts" or "bm25". `feedback` lets the best documents widen a fused search.
        `where` maps names of the metadata to a value, or to a list of which any will do.
        """
        return self._searcher.search([check_text(query)], _request(k, mode, where, min_score), feedback)[0]

    def search_batch(
        self,
        queries: Iterable[str],
        k: int = 10,
        *,
        mode: str = "fused",
        feedback: bool = True,
        where: Where = None,
        min_score: float = 0.0,
    ) -> list[list[Hit]]:
        """`search` for each query."""
        searcher, request = self._searcher, _request(k, mode, where, min_score)
        return [hits for chunk in text_chunks(queries) for hits in searcher.search(chunk, request, feedback)]

    def similar(
        self,
        document: int | str | None = None,
        k: int = 10,
        *,
        key: Any = None,
        source: str | None = None,
        mode: str = "fused",
        where: Where = None,
        min_score: float = 0.0,
    ) -> list[Hit]:
        """The other documents nearest to one, which is given by a hit's id or title, or else by `key`.

        `source` says whose key it is, where several sources have it.
        """
        searcher, request = self._searcher, _request(k, mode, where, min_score)
        if key is None:
            return searcher.similar(self._find(searcher.documents, document), request)
        if document is not None:
            raise InputError("Give a document's id or title, or its `key`, but not both.")
        from esa_indexer.building.naming import find_named
        from esa_indexer.sources.documents.records import clean_key

        docs = find_named(searcher.documents.firsts, [clean_key(key) or ""], source, "document", by_title=False)
        return searcher.similar(int(docs[0]), request)

    def add(
        self,
        sources: Any,
        *,
        title_column: str | None = None,
        text_column: str | Sequence[str] | None = None,
        id_column: str | Literal[False] | None = None,
        alias_column: str | None = None,
        keep: str | Sequence[str] | None = None,
        group_by: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        progress: bool = True,
    ) -> "UpdateReport":
        """Add documents, each of which replaces the one with its key. The build's columns need not be named again."""
        from esa_search.tasks.search import changes

        options = changes.ReadOptions(
            title_column, text_column, group_by, id_column=id_column, alias_column=alias_column, keep=keep,
            delimiter=delimiter, header=header, encoding=encoding, sheet=sheet, keeps_all=True,
        )  # fmt: skip
        return self._after(changes.add(sources, self.folder, self.esa, options, progress))

    def remove(self, keys: Iterable[Any], *, source: str | None = None, purge: bool = False) -> "UpdateReport":
        """Remove the documents with these keys, or else titles. If one is not found, none is removed.

        `source` narrows the choice to the documents from one source. `purge` erases them from the files at once.
        """
        from esa_search.tasks.search import changes

        return self._after(changes.remove(keys, self.folder, self.esa, source, purge))

    def sync(self, index: Any = None, *, trust: bool = False, progress: bool = True) -> "UpdateReport":
        """Take over what was added, changed or deleted in the Whoosh index that the collection was built from.

        `index` says where that is, if it has moved or is in memory.
        """
        from esa_search.tasks.search import changes

        given = self._followed if index is None else index
        report, self._followed = changes.sync(given, self.folder, self.esa, trust, progress)
        return self._after(report)

    def refresh(self) -> bool:
        """Move to the newest commits of the collection and of its index; True if either differs."""
        self.esa.refresh()
        return self._reopen()

    def _reopen(self) -> bool:
        # One thread at a time, so that an older commit is never put in place of a newer one.
        with self._reopening.setdefault(os.getpid(), threading.Lock()):
            index, _ = open_collection_index(self.folder, self._saved)
            changed = index.identity != self._saved.identity or self.esa.interpreter is not self._searcher.interpreter
            if changed:
                self._use(index)
            return changed

    def _use(self, index: Index) -> None:
        saved, interpreter = index, self.esa.interpreter
        if not is_up_to_date(index, interpreter):
            from esa_search.tasks.search.migration import migrated

            index = migrated(self.folder, index, interpreter, self.esa.jobs)
        self._saved = index if index.folder else saved
        # Each call reads this once, so a change on another thread cannot disturb it.
        self._searcher = Searcher(index, interpreter)

    def _after(self, report: "UpdateReport") -> "UpdateReport":
        self._reopen()
        return report

    def _find(self, documents: Documents, document: Any) -> int:
        doc = None
        if isinstance(document, str) and len(documents):
            doc = Catalogue(documents.firsts, OUR_NAMES).find(document)
        elif isinstance(document, Integral) and not isinstance(document, bool):
            doc = next(iter(np.flatnonzero(documents.ids == document).tolist()), None)
        if doc is None:
            raise InputError(
                f"{self.folder} has no document {document!r:.80}. Give the title or id of a search's hit, or a `key`."
            )
        return doc


def _request(k: Any, mode: Any, where: Any, min_score: Any) -> Request:
    if not isinstance(mode, str) or mode.lower() not in MODES:
        raise InputError(f"`mode` must be {', '.join(map(repr, MODES[:-1]))} or {MODES[-1]!r}, not {mode!r:.40}.")
    if min_score is not None and (not isinstance(min_score, Real) or math.isnan(min_score)):
        raise InputError(f"`min_score` must be a number, such as 0.2, not {min_score!r:.40}.")
    return Request(check_count(k), mode.lower(), where, float(min_score or 0))


def _as_folder(folder: Any) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"A collection is saved in a folder. Give its path, not {folder!r:.60}.")
    return Path(folder).expanduser().absolute()


def _as_esa(esa: Any) -> ESA:
    if not isinstance(esa, ESA):
        raise InputError(f"esa must be an ESA object, not {esa!r:.60}. Wrap it: ESA(index).")
    return esa
