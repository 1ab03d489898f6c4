"""The one way to write an index."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self

from esa_indexer.base.array_file import write_arrays
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import together
from esa_indexer.index.columns import pack_columns
from esa_indexer.index.destination import INDEX, check_destination, permission_mask, write_lock
from esa_indexer.index.notes import Notes, attach_notes
from esa_indexer.index.segment import Segment
from esa_indexer.index.summary import length_key
from esa_indexer.index.whoosh_format.segment_reader import SUMMARY_ENDING
from esa_indexer.index.whoosh_format.segment_writer import write_segment
from esa_indexer.index.whoosh_format.toc import SegmentEntry, commit, new_attachment_name
from esa_indexer.index.workspace import open_workspace


class IndexWriter:
    """Gathers segments beside a folder, whose index stands unchanged until `commit` replaces it. Use it in `with`."""

    def __init__(self, folder: Path, overwrite: bool, threads: int, kind: str = INDEX) -> None:
        self._folder, self._threads = folder, threads
        self._check_destination = partial(check_destination, folder, kind, overwrite)
        self._segments: list[SegmentEntry] = []
        self._attachments: dict[str, str] = {}
        self._is_locked = False

    def __enter__(self) -> Self:
        with ExitStack() as self._held:
            self._begin()
            self._held = self._held.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._held.__exit__(*error)

    def add_segment(self, segment: Segment) -> None:
        self._segments.append(self._write(segment))

    def attach(self, kind: str, arrays: Mapping[str, Array]) -> None:
        """Saves arrays that belong to the whole index, for `Index.attachment`."""
        if kind in self._attachments:
            (self.workspace.segments / self._attachments[kind]).unlink(missing_ok=True)
        self._attachments[kind] = new_attachment_name(kind)
        write_arrays(self.workspace.segments / self._attachments[kind], arrays)

    def commit(self, schema: Any, notes: Notes, origins: Iterable[Path]) -> int:
        """Returns how many bytes it wrote. They are no more readable than the files `origins` that they came from."""
        staging = self.workspace.segments
        size = sum(file.stat().st_size for file in staging.iterdir())
        mask = permission_mask(origins, self._folder, staging.stat().st_gid)
        attach_notes(schema, notes)
        if not self._is_locked:
            self._check_destination()  # before a lock file appears in what may by now be another's folder
            self._folder.mkdir(mask, parents=True, exist_ok=True)
            self._lock()
        commit(staging, self._folder, schema, self._segments, self._attachments, partial(self._share, mask))
        return size

    def _begin(self) -> None:
        self._check_destination()
        self.workspace = self._held.enter_context(open_workspace(self._folder))
        if any(self._folder.glob("*.toc")):  # a new folder is made, and locked, only by the commit
            self._lock()

    def _lock(self) -> None:
        self._held.enter_context(write_lock(self._folder))
        self._is_locked = True
        self._check_destination()  # another writer may just have finished

    def _share(self, mask: int, path: Path) -> None:
        if mask != 0o777:
            path.chmod(path.stat().st_mode & mask)

    def _write(self, segment: Segment) -> SegmentEntry:
        staging, threads = self.workspace.segments, self._threads
        write = partial(write_segment, staging, segment.postings, segment.records, segment.doc_count, threads)
        entry, summary = together([write, partial(pack_columns, segment.columns)], threads)
        summary |= {length_key(name): field.lengths for name, field in segment.postings.items()}
        write_arrays(staging / f"{entry.name}{SUMMARY_ENDING}", summary)
        return entry
