"""Turns sources and removals into one commit of a collection."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis import make_analyzer
from esa_indexer.analysis.detection import document_notes
from esa_indexer.analysis.stem_check import record_stems
from esa_indexer.base.errors import SourceError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, runs
from esa_indexer.building.naming import find_documents, find_replaced, keyless_notes
from esa_indexer.building.report import UpdateReport
from esa_indexer.building.update import live_stems
from esa_indexer.index.columns import DIGEST, KEY, PAGE_ID, SOURCE
from esa_indexer.index.document import Document
from esa_indexer.index.notes import Notes
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.index.writer import IndexWriter
from esa_indexer.sources.keys import KeyCheck, repeated_key
from esa_indexer.sources.named import users_files
from esa_indexer.sources.places import record_places
from esa_indexer.sources.skipped import UNREADABLE, SkippedFile, causes_by_file, list_causes
from esa_indexer.sources.source import Redirect, Source, wiki_names
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search import layout
from esa_search.tasks.search.documents import Documents, Entry
from esa_search.tasks.search.origin import describe_origin, describe_place
from esa_search.tasks.search.segments import PassageWriter
from esa_search.tasks.search.whoosh_source import WhooshSource

_WORDS_AT_ONCE, _LEAST_WORDS = 1 << 20, 50


class CollectionWriter:
    """One commit of the collection in `folder`. It keeps the documents of `base` that it does not delete."""

    def __init__(
        self,
        writer: IndexWriter,
        folder: Path,
        interpreter: Interpreter,
        notes: Notes,
        base: Index | None,
        jobs: int,
        progress: bool,
        analyzer: Any = None,
    ) -> None:
        self._writer, self._folder, self._interpreter, self._progress = writer, folder, interpreter, progress
        self._started, self._notes, self._origin = time.perf_counter(), notes, dict(notes.collection or {})
        self._analyzer = base.schema[TEXT].analyzer if base else analyzer or make_analyzer(notes.language or "en")
        self._passages = PassageWriter(writer, self._analyzer, interpreter, jobs)
        self._kept = Documents(base) if base else None
        self._next_id: int = self._origin.get("next_id", 0)
        self._sources = Counter(notes.sources if base else {})
        self._read_files: list[Path] = []
        self._deleted: set[int] = set()
        self._replaced: set[int] = set()
        self._written, self._advice = 0, set[str]()
        if analyzer is not None:
            self._origin["keeps_analyzer"] = True
        self.skipped, self.skipped_files = Counter[str](), list[SkippedFile]()

    def add(self, sources: Sequence[Source]) -> None:
        """A document replaces the one that has its key."""
        self._write(self._read(sources))
        places = record_places(sources, self._folder, self._notes.places)
        self._notes = replace(self._notes, wikis=wiki_names(sources, self._notes.wikis), places=places)
        # A cause may quote its file, so that file's permissions count too.
        quoted = [one.file for one in self.skipped_files if one.reason == UNREADABLE and os.path.isfile(one.file)]
        self._read_files += [*users_files(sources), *map(Path, quoted)]
        if not self._written:
            names, causes = ", ".join(one.name for one in sources), list_causes(self.skipped_files)
            raise SourceError(f"There are no documents with text in {names}. {causes}".strip())

    def remove(self, names: Sequence[Any], source: str | None) -> None:
        assert self._kept is not None
        self._deleted.update(find_documents(self._kept.firsts, names, source, "document", self._kept.ids).tolist())

    def follow(self, followed: WhooshSource) -> None:
        """Takes over what is new or changed in the application's index, and drops what it no longer has."""
        theirs = followed.digests()
        ours = self._kept.firsts.column(DIGEST) if self._kept else theirs[:0]
        theirs_numbered, ours_numbered = _numbered(theirs), _numbered(ours)
        is_current = np.isin(ours_numbered, theirs_numbered)
        self._deleted.update(np.flatnonzero((ours != 0) & ~is_current).tolist())
        new, source = np.flatnonzero(~np.isin(theirs_numbered, ours_numbered)), Source(followed.name, lambda: iter(()))

        keys = self._kept.firsts.column(KEY) if self._kept else np.zeros(0, object)
        by_hand, taken = {*keys[ours == 0].tolist()} - {""}, {*keys[(ours != 0) & is_current].tolist()}

        def is_wanted(document: Document | None) -> bool:
            if document is None or document.key in by_hand:
                self.skipped["no text" if document is None else "has the key of a document that you added"] += 1
                return False
            if document.key and document.key in taken:
                raise repeated_key(document.key, followed.index)
            taken.add(document.key)
            return True

        def batches() -> Iterator[list[Entry]]:
            with progress_bar("Indexing", len(new), " documents", self._progress) as advance:
                for batch in followed.documents(new):
                    wanted = [(doc, one) for doc, one in batch if is_wanted(one) and one]
                    entries = [Entry(self._new_id(), source.name, one, int(theirs[doc])) for doc, one in wanted]
                    yield self._replacing(source, entries)
                    advance(len(batch))

        self._write(batches())
        self._read_files += followed.files
        self._origin["follows"] = describe_place(self._folder, followed.index) | {
            "index_name": followed.location.index_name,
            "columns": followed.options.chosen_columns(),
            "text_fields": followed.text_fields,
        }

    def shares_documents_with(self, followed: WhooshSource) -> bool:
        return not self._kept or bool(np.isin(self._kept.firsts.column(DIGEST), followed.digests()).any())

    def copy(self, documents: Documents) -> None:
        """Writes them again, each with its id."""
        self._next_id = max(self._next_id, int(documents.firsts.column(PAGE_ID).max(initial=-1)) + 1)
        entries = (one if one.id >= 0 else one._replace(id=self._new_id()) for one in documents.entries())

        def batches() -> Iterator[list[Entry]]:
            with progress_bar("Updating the collection", len(documents), " documents", self._progress) as advance:
                for first, stop in runs(documents.sizes() + _LEAST_WORDS, _WORDS_AT_ONCE):
                    yield list(islice(entries, stop - first))
                    advance(stop - first)

        self._write(batches())

    def commit(self, columns: dict[str, Any] | None = None) -> UpdateReport:
        kept, deleted, notes = self._kept, np.array(sorted(self._deleted), np.int64), self._notes
        writer, has_changed = self._writer, bool(self._written or len(deleted))
        if kept is not None and isinstance(writer, IndexUpdater):
            writer.delete(kept.rows_to_delete(deleted))
            self._sources -= Counter(kept.firsts.column(SOURCE, deleted).tolist())
            if writer.purges:
                has_changed, notes = True, replace(notes, stems=live_stems(notes.stems, writer.remaining()))
        else:
            has_changed, notes = True, replace(notes, stems=record_stems(notes.language or "en", self._passages.sample))
        files = causes_by_file(self.skipped_files)
        names = [*dict.fromkeys([*self._origin.get("metadata_names", ()), *self._passages.metadata_names])]
        origin = {"skipped": dict(self.skipped), "skipped_files": files} | self._origin
        origin |= describe_origin(self._folder, self._interpreter) | {"next_id": self._next_id, "metadata_names": names}
        if has_changed or origin != notes.collection:
            notes = replace(notes, sources=dict(self._sources), collection=origin, columns=columns or notes.columns)
            self._writer.commit(layout.make_collection_schema(self._analyzer), notes, self._read_files)
        return UpdateReport(
            index=self._folder,
            added=self._written - len(self._replaced),
            replaced=len(self._replaced),
            removed=len(deleted) - len(self._replaced),
            total=len(kept or ()) - len(deleted) + self._written,
            skipped=dict(self.skipped),
            skipped_files=files,
            seconds=time.perf_counter() - self._started,
            advice=document_notes([self._passages.sample], self._interpreter.knowledge.index.notes.language)
            + sorted(self._advice),
        )

    def _write(self, batches: Iterable[list[Entry]]) -> None:
        def counted(entries: list[Entry]) -> list[Entry]:
            self._written += len(entries)
            self._sources.update(entry.source for entry in entries)
            return entries

        self._passages.write(map(counted, batches))

    def _read(self, sources: Sequence[Source]) -> Iterator[list[Entry]]:
        """Skipped records use up an id, so ids are places in the user's data."""
        sizes, keys = [source.size for source in sources], KeyCheck()
        total = None if None in sizes else sum(filter(None, sizes))
        with progress_bar("Indexing", total, "B", self._progress) as advance:
            for source in sources:
                for batch in source.batches():
                    entries = []
                    for record in batch.parse():
                        id = self._new_id()
                        if isinstance(record, Document):
                            entries.append(Entry(id, source.name, record))
                        else:
                            self.skipped["redirect" if isinstance(record, Redirect) else record.reason] += 1
                            if isinstance(record, SkippedFile):
                                self.skipped_files.append(record)
                    keys.check(source, (entry.document.key for entry in entries))
                    yield self._replacing(source, entries)
                    advance(batch.size)

    def _replacing(self, source: Source, entries: list[Entry]) -> list[Entry]:
        """Deletes the documents that `entries` replace, and passes their ids on."""
        if not self._kept:
            return entries
        keys, titles = [one.document.key for one in entries], [one.document.title for one in entries]
        self._advice.update(keyless_notes(self._kept.firsts, source, keys, titles))
        for position, doc in enumerate(find_replaced(self._kept.firsts, source, keys, titles)):
            if doc is not None:
                self._deleted.add(doc)
                self._replaced.add(doc)
                entries[position] = entries[position]._replace(id=int(self._kept.ids[doc]))
        return entries

    def _new_id(self) -> int:
        self._next_id += 1
        return self._next_id - 1


def _numbered(digests: Array) -> Array:
    """Equal digests made to differ, so that an application's identical documents are all kept."""
    order = np.argsort(digests, kind="stable")
    numbered = digests.copy()
    numbered[order] ^= (np.arange(len(order)) - digests[order].searchsorted(digests[order])) << 1
    return numbered
