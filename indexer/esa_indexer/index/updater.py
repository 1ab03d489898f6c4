"""Changes an index in place."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import BuildError
from esa_indexer.base.rows import Array
from esa_indexer.index.destination import INDEX, write_lock
from esa_indexer.index.merge_policy import first_to_merge, is_wasteful
from esa_indexer.index.notes import Notes
from esa_indexer.index.reader import Index
from esa_indexer.index.segment import Segment
from esa_indexer.index.whoosh_format.toc import SegmentEntry
from esa_indexer.index.workspace import open_workspace
from esa_indexer.index.writer import IndexWriter

WAIT_SECONDS = 30.0
"""For another writer to finish."""


class IndexUpdater(IndexWriter):
    """A writer that starts from the folder's newest commit, `base`, and keeps what is not deleted from it.

    With `purge`, no segment keeps the bytes of a deleted document.
    """

    def __init__(
        self, folder: Path, threads: int, kind: str = INDEX, *, waits: bool = True, purge: bool = False
    ) -> None:
        super().__init__(folder, True, threads, kind)
        self._waits, self.purges = waits, purge
        self._kept: list[SegmentEntry] = []
        self._newest: Segment | None = None

    def delete(self, docs: Array) -> None:
        """`docs` are numbers in `base`."""
        self._kept = [
            replace(entry, deleted=entry.deleted.union(own))
            for entry, own in zip(self._kept, self.base.in_segments(docs), strict=True)
        ]

    def remaining(self) -> Index:
        """`base` without what has been deleted."""
        return self.base.with_segments(self._kept)

    def add_segment(self, segment: Segment) -> None:
        """The last one waits in memory, where it may be merged with older ones."""
        if self._newest:
            super().add_segment(self._newest)
        self._newest = segment

    def commit(self, schema: Any, notes: Notes, origins: Iterable[Path]) -> int:
        _check_same_fields(self.base, schema)
        remaining, newest = self.remaining(), self._newest
        kept = remaining.segments
        if newest and not self._segments:
            first = first_to_merge(kept, remaining.segment_sizes(), newest.doc_count, newest.size)
            if first < len(kept):
                kept, newest = kept[:first], Segment.read(self.base.with_segments(kept[first:])).followed_by(newest)
        if newest:
            super().add_segment(newest)
        self._segments[:0] = [
            self._write(Segment.read(self.base.with_segments([entry])))
            if is_wasteful(entry) or (self.purges and entry.deleted)
            else entry
            for entry in kept
        ]
        return super().commit(schema, notes, origins)

    def start_again(self) -> None:
        """After a commit, for another one under the same lock."""
        self._segments, self._newest = [], None
        self._open_base()

    def _begin(self) -> None:
        self._held.enter_context(write_lock(self._folder, WAIT_SECONDS * self._waits))
        self._is_locked = True
        self.workspace = self._held.enter_context(open_workspace(self._folder))
        self._open_base()

    def _open_base(self) -> None:
        self.base = Index(self._folder)
        self._kept, self._attachments = self.base.segments, self.base.attachment_names()
        self._base_state = max(map(os.stat, self._folder.glob("_*.toc")), key=lambda state: state.st_mtime_ns)

    def _share(self, mask: int, path: Path) -> None:
        """Whoever could read the index still can, unless a new source is private."""
        state = self._base_state
        path.chmod(state.st_mode & mask & 0o666 | 0o600)
        for owner in ((-1, state.st_gid), (state.st_uid, -1)) if hasattr(os, "chown") else ():
            with suppress(OSError):  # only root may give a file away
                os.chown(path, *owner)


def _check_same_fields(base: Index, schema: Any) -> None:
    if others := sorted(base.fields().keys() - set(schema.names())):
        raise BuildError(
            f"Another program has added the field {others[0]!r} to {base}, and an update would lose it. "
            "Make the change with that program, or build again."
        )
