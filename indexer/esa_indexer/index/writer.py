"""The one way to write an index."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from esa_indexer.base.array_file import write_arrays
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import together
from esa_indexer.index.columns import COLUMNS, TITLE, pack_columns
from esa_indexer.index.notes import Notes, attach_notes
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.summary import FORMS_ENDING, SUMMARY_ENDING, length_key
from esa_indexer.index.whoosh_format.segment_writer import write_segment
from esa_indexer.index.whoosh_format.toc import commit
from esa_indexer.index.workspace import Workspace, open_workspace


class IndexWriter:
    """Gathers segments beside a folder, whose index stands unchanged until `commit` replaces it."""

    def __init__(self, folder: Path, workspace: Workspace, threads: int) -> None:
        self.workspace, self._folder, self._threads = workspace, folder, threads
        self._segments: list[Any] = []

    @classmethod
    @contextmanager
    def open(cls, folder: Path, overwrite: bool, threads: int) -> Iterator["IndexWriter"]:
        with open_workspace(folder, overwrite) as workspace:
            yield cls(folder, workspace, threads)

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

    def commit(self, schema: Any, notes: Notes) -> int:
        """Returns the index's size in bytes."""
        size = sum(file.stat().st_size for file in self.workspace.segments.iterdir())
        attach_notes(schema, notes)
        commit(self.workspace.segments, self._folder, schema, self._segments)
        return size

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
