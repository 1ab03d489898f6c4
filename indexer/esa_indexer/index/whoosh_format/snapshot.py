"""One generation of an index: its live documents, numbered from 0 through all segments."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from esa_indexer.base.errors import BadIndexError
from esa_indexer.base.rows import Array, Rows, side_by_side, starts_of
from esa_indexer.index.whoosh_format.files import IndexFiles
from esa_indexer.index.whoosh_format.segment_reader import SegmentReader
from esa_indexer.index.whoosh_format.toc import MAIN, Contents, generations, read_contents

UNPICKLED_POSTINGS_BYTES = 256 << 20
_ATTEMPTS = 20
_MOST_NAMED = 8


class Snapshot:
    def __init__(self, files: IndexFiles, contents: Contents, earlier: "Snapshot | None") -> None:
        self.files, self.schema, self.unknown_names = files, contents.schema, contents.unknown_names
        known = {segment.identity: segment for segment in earlier.segments} if earlier else {}
        entries = [entry for entry in contents.segments if entry.doc_count > len(entry.deleted)]
        self.segments: list[SegmentReader] = [
            known.get(new.identity, new) for new in (SegmentReader(files, entry) for entry in entries)
        ]
        self.live_docs = [np.delete(np.arange(entry.doc_count), sorted(entry.deleted)) for entry in entries]
        """Per segment, the documents that are not deleted."""
        self.firsts = starts_of([*map(len, self.live_docs)])
        """Per segment, the number of its first live document."""
        self.doc_count = int(self.firsts[-1])
        self.identity = [
            (segment.identity, sorted(entry.deleted)) for segment, entry in zip(self.segments, entries, strict=True)
        ]
        self._numbers = [
            self._number_docs(*parts) for parts in zip(self.segments, self.live_docs, self.firsts, strict=False)
        ]
        self.size = sum(segment.size for segment in self.segments)
        for segment in self.segments:
            segment.memory_allowed = UNPICKLED_POSTINGS_BYTES * segment.size // self.size

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        per_segment = [segment.terms(field, min_df / len(self.segments)) for segment in self.segments]
        return per_segment[0] if len(per_segment) == 1 else sorted(set().union(*per_segment))

    def dfs(self, field: str, terms: Sequence[bytes]) -> Array:
        return np.array([segment.dfs(field, terms) for segment in self.segments], np.int64).sum(axis=0)

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        parts = []
        for segment, numbers in zip(self.segments, self._numbers, strict=True):
            rows = segment.postings(field, terms)
            parts.append(rows if numbers is None else rows.renumbered(numbers))
        return side_by_side(parts)

    @staticmethod
    def _number_docs(segment: SegmentReader, live: Array, first: int) -> Array | None:
        """Per document its number, or -1 if it is deleted. None if the segment's own numbers stand."""
        if first == 0 and len(live) == segment.doc_count:
            return None
        numbers = np.full(segment.doc_count, -1, np.int32)
        numbers[live] = first + np.arange(len(live))
        return numbers


def open_snapshot(
    files: IndexFiles, index_name: str | None, trust: bool, schema: Any = None, earlier: Snapshot | None = None
) -> Snapshot:
    """The newest generation. Segments that an `earlier` snapshot has open keep what they have decoded."""
    failed = None
    try:
        for _ in range(_ATTEMPTS):
            newest = _newest(files, index_name)
            try:
                return Snapshot(files, read_contents(files, *newest, trust, schema), earlier)
            except FileNotFoundError as error:
                # A commit may have removed the file just now; then there is a newer generation.
                if failed == newest:
                    raise BadIndexError(
                        f"{files} is damaged: {error.filename} is missing. Restore the index or build it again."
                    ) from error
                failed = newest
    except OSError as error:
        raise BadIndexError(f"Cannot read {files}: {error.strerror}.") from error
    raise BadIndexError(f"{files} changes faster than it can be opened. Try again.")


def _newest(files: IndexFiles, index_name: str | None) -> tuple[str, int]:
    found = generations(files.names()) or generations(files.names())  # a listing can miss a rename
    if not found:
        inside = sorted({toc.parent.name for toc in files.folder.glob("*/_*.toc")}) if files.folder else []
        advice = (
            f"Give one of the indexes inside it: {', '.join(inside[:_MOST_NAMED])}"
            if inside
            else "Build one with: esa build SOURCE --index DIR"
        )
        raise BadIndexError(f"{files} is no Whoosh index: it has no .toc file. {advice}")
    name = index_name or (MAIN if MAIN in found or len(found) > 1 else min(found))
    if name not in found:
        raise BadIndexError(
            f"{files} has no index named {name}. Choose among {', '.join(sorted(found))} with `index_name`."
        )
    return name, found[name]
