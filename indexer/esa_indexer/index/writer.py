"""The one way to write an index."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self

from esa_indexer.base.array_file import write_arrays
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import together
from esa_indexer.index.columns import COLUMNS, TITLE, pack_columns
from esa_indexer.index.destination import INDEX, check_destination, permission_mask, write_lock
from esa_indexer.index.notes import Notes, attach_notes
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.summary import length_key
from esa_indexer.index.whoosh_format.segment_reader import FORMS_ENDING, SUMMARY_ENDING
from esa_indexer.index.whoosh_format.segment_writer import write_segment
from esa_indexer.index.whoosh_format.toc import commit
from esa_indexer.index.workspace import open_workspace


class IndexWriter:
    """Gathers segments beside a folder, whose index stands unchanged until `commit` replaces it. Use it in `with`."""

    def __init__(self, folder: Path, overwrite: bool, threads: int, kind: str = INDEX) -> None:
        self._folder, self._threads = folder, threads
        self._check_destination = partial(check_destination, folder, kind, overwrite)
        self._segments: list[Any] = []
        self._is_locked = False

    def __enter__(self) -> Self:
        self._check_destination()
        with ExitStack() as self._held:
            self.workspace = self._held.enter_context(open_workspace(self._folder))
            if any(self._folder.glob("*.toc")):  # a new folder is made, and locked, only by the commit
                self._lock()
            self._held = self._held.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._held.__exit__(*error)

    def add_segment(self, postings: Mapping[str, FieldPostings], stored: Mapping[str, Sequence[Any]]) -> None:
        """Both are by field. `stored` has a value or None for each document, and holds at least the titles."""
        columns = dict.fromkeys(COLUMNS, (None,) * len(stored[TITLE])) | dict(stored)
        write = partial(write_segment, self.workspace.segments, postings, _documents(stored), self._threads)
        segment, summary = together([write, partial(pack_columns, columns)], self._threads)
        summary |= {length_key(name): field.lengths for name, field in postings.items()}
        write_arrays(self._side_file(segment, SUMMARY_ENDING), summary)
        self._segments.append(segment)

    def add_surface_forms(self, forms: Mapping[str, Array]) -> None:
        write_arrays(self._side_file(self._segments[0], FORMS_ENDING), forms)

    def commit(self, schema: Any, notes: Notes, origins: Iterable[Path]) -> int:
        """Returns the index's size in bytes. It is no more readable than the files `origins` that it was made from."""
        staging = self.workspace.segments
        size = sum(file.stat().st_size for file in staging.iterdir())
        mask = permission_mask(origins, self._folder, staging.stat().st_gid)
        attach_notes(schema, notes)
        self._check_destination()  # before a lock file appears in what may by now be another's folder
        self._folder.mkdir(mask, parents=True, exist_ok=True)
        self._lock()
        commit(staging, self._folder, schema, self._segments, mask)
        return size

    def _lock(self) -> None:
        if not self._is_locked:
            self._held.enter_context(write_lock(self._folder))
            self._is_locked = True
            self._check_destination()  # another writer may just have finished

    def _side_file(self, segment: Any, ending: str) -> Path:
        return self.workspace.segments / f"{segment.segment_id()}{ending}"


def _documents(stored: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """As Whoosh stores them: a dict each, without its missing values."""
    documents: list[dict[str, Any]] = [{} for _ in stored[TITLE]]
    for name, values in stored.items():
        missing = COLUMNS.get(name)
        for document, value in zip(documents, values, strict=True):
            if value is not None and value != missing:
                document[name] = value
    return documents
