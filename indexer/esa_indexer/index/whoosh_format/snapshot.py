"""One generation of an index: its live documents, numbered from 0 through all segments."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.errors import BadIndexError
from esa_indexer.base.rows import Array, Rows, runs, starts_of
from esa_indexer.index.postings import POSTINGS_AT_ONCE
from esa_indexer.index.whoosh_format.files import IndexFiles
from esa_indexer.index.whoosh_format.segment_reader import SegmentReader, read_postings
from esa_indexer.index.whoosh_format.toc import MAIN, Contents, SegmentEntry, generations, read_contents

UNPICKLED_POSTINGS_BYTES = 256 << 20
_ATTEMPTS = 20
_MOST_NAMED = 8


class Snapshot:
    """Some segments with their deletions, and a reader for each."""

    def __init__(self, entries: Sequence[SegmentEntry], readers: Mapping[str, SegmentReader]) -> None:
        self.entries = [entry for entry in entries if entry.live_count]
        self.segments = [readers[entry.name] for entry in self.entries]
        deleted = [sorted(entry.deleted) for entry in self.entries]
        self.live_docs = [
            np.delete(np.arange(one.doc_count), gone) for one, gone in zip(self.entries, deleted, strict=True)
        ]
        """Per segment, the documents that are not deleted."""
        self.firsts = starts_of([*map(len, self.live_docs)])
        """Per segment, the number of its first live document."""
        self.doc_count = int(self.firsts[-1])
        self.identity = [(segment.identity, gone) for segment, gone in zip(self.segments, deleted, strict=True)]
        self._all_firsts = starts_of([entry.doc_count for entry in self.entries])
        self._numbers: Array | None = None
        """Per document of all segments, its number, or -1 if it is deleted. None if none is."""
        if any(deleted):
            self._numbers = np.full(self._all_firsts[-1], -1, np.int32)
            live = np.concatenate([*map(np.add, self.live_docs, self._all_firsts)])
            self._numbers[live] = np.arange(self.doc_count)
        self.size = sum(segment.size for segment in self.segments)

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        per_segment = [segment.terms(field, min_df / len(self.segments)) for segment in self.segments]
        return per_segment[0] if len(per_segment) == 1 else sorted(set().union(*per_segment))

    def dfs(self, field: str, terms: Sequence[bytes], exact: bool) -> Array:
        dfs = np.zeros(len(terms), np.int64)
        for entry, segment, first_doc in zip(self.entries, self.segments, self._all_firsts, strict=False):
            own = segment.dfs(field, terms)
            dfs += own
            if exact and entry.deleted and self._numbers is not None:
                for first, stop in runs(own, POSTINGS_AT_ONCE):
                    rows = segment.postings(field, terms[first:stop])
                    dfs[first:stop] -= rows.sums(self._numbers[first_doc:].take(rows.ids) < 0)
        return dfs

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        rows = read_postings(self.segments, field, terms)
        return rows if self._numbers is None else rows.renumbered(self._numbers)

    def by_segment(self, docs: Array) -> Iterator[tuple[int, Array, Array]]:
        """For each segment that has some of `docs`: its place, their positions in `docs`, and its numbers for them."""
        places = self.firsts.searchsorted(docs, "right") - 1
        for place in np.flatnonzero(np.bincount(places)).tolist():
            positions = np.flatnonzero(places == place)
            yield place, positions, self.live_docs[place][docs[positions] - self.firsts[place]]


class Commit(NamedTuple):
    contents: Contents
    readers: dict[str, SegmentReader]
    """By the segment's name."""
    attachments: dict[str, Any]
    """By kind, the bytes of those that are there."""


def open_commit(
    files: IndexFiles, index_name: str | None, trust: bool, schema: Any = None, earlier: Commit | None = None
) -> Commit:
    """The newest generation. Segments that an `earlier` commit has open keep what they have decoded."""
    failed = None
    try:
        for _ in range(_ATTEMPTS):
            newest = _newest(files, index_name)
            try:
                return _opened(files, read_contents(files, *newest, trust, schema), earlier)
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


def _opened(files: IndexFiles, contents: Contents, earlier: Commit | None) -> Commit:
    known = {reader.identity: reader for reader in earlier.readers.values()} if earlier else {}
    opened = (SegmentReader(files, entry) for entry in contents.segments if entry.live_count)
    readers = {new.name: known.get(new.identity, new) for new in opened}
    size = sum(reader.size for reader in readers.values())
    for reader in readers.values():
        reader.memory_allowed = UNPICKLED_POSTINGS_BYTES * reader.size // size
    attachments = {kind: data for kind, name in contents.attachments.items() if (data := files.read_optional(name))}
    files.stamp(contents.file_name)  # if this is gone, the optional files may have gone with it
    return Commit(contents, readers, attachments)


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
