"""The one way to read an index."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from pathlib import Path
from typing import Any, Self

import numpy as np
import xxhash

from esa_indexer.base.rows import Array, Rows, aligned
from esa_indexer.index.columns import unpack_column
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.notes import read_notes
from esa_indexer.index.stored_names import NameFields
from esa_indexer.index.summary import Summary
from esa_indexer.index.whoosh_format.files import IndexFiles, reporting_damage
from esa_indexer.index.whoosh_format.pickles import StandIn, untrusted
from esa_indexer.index.whoosh_format.segment_reader import FORMS_ENDING
from esa_indexer.index.whoosh_format.snapshot import Snapshot, open_snapshot


class Index:
    """The newest commit of a Whoosh index, read-only. Its live documents are numbered from 0.

    Args:
        place: A folder, or the files of a `RamStorage` by name.
        name: Which of the folder's indexes.
        trust: Lets the index load its application's classes, which runs code.
        schema: Used in place of the stored one.
        earlier: An older commit. Segments that it shares with this one keep what they have decoded.
    """

    def __init__(
        self,
        place: Path | Mapping[str, bytes],
        name: str | None = None,
        trust: bool = False,
        schema: Any = None,
        earlier: "Index | None" = None,
    ) -> None:
        snapshot = open_snapshot(IndexFiles(place), name, trust, schema, earlier._snapshot if earlier else None)
        self._snapshot: Snapshot = snapshot
        self.folder, self.schema, self.doc_count = snapshot.files.folder, snapshot.schema, snapshot.doc_count
        self.identity: Any = snapshot.identity
        """Differs after any change to the files, so it can key a cache."""
        with self.reporting_damage("its schema"):
            self.notes = read_notes(self.schema, str(self))
        known = earlier._summaries if earlier else {}
        self._summaries: dict[Any, Summary] = {
            segment: known.get(segment) or Summary(segment, self.notes.is_ours, trust) for segment in snapshot.segments
        }
        self.doc_numbers = np.arange(self.doc_count)
        """Each document's number in the whole commit, which differs only in a subset."""
        self._subset_numbers: Array | None = None

    def __str__(self) -> str:
        return str(self._snapshot.files)

    def subset(self, docs: Array) -> Self:
        """The same commit with only these documents, numbered in the order given."""
        subset = copy(self)
        subset.doc_numbers, subset.doc_count = self.doc_numbers[docs], len(docs)
        subset.identity = self.identity, xxhash.xxh3_128_hexdigest(docs.tobytes())
        subset._subset_numbers = np.full(self._snapshot.doc_count, -1, np.int32)
        subset._subset_numbers[subset.doc_numbers] = np.arange(len(docs))
        return subset

    def storage(self) -> dict[str, int]:
        segments = self._snapshot.segments
        deleted = sum(segment.doc_count for segment in segments) - self._snapshot.doc_count
        return {"segments": len(segments), "deleted": deleted, "size": self._snapshot.size}

    def cached(self, key: Any, compute: Callable[[], dict[str, Array]]) -> dict[str, Array]:
        """Statistics of this commit, kept on disk. `key` holds all else that they depend on."""
        return cached(self.folder, (self.identity, key), compute)

    def reporting_damage(self, part: str) -> AbstractContextManager[None]:
        return reporting_damage(self._snapshot.files, part)

    def check_whole(self) -> None:
        """Reads every checksummed byte, which queries otherwise check as they come to it."""
        for segment in self._snapshot.segments:
            segment.check_whole()

    # The schema

    def fields(self) -> dict[str, Any]:
        """The schema's fields by name, and those dynamic ones that have terms."""
        with_terms = {name for segment in self._snapshot.segments for name in segment.fields}
        return {name: self.schema[name] for name in self.schema.names(check_names=with_terms)}

    def type_name(self, field: str) -> str:
        kind = self.schema[field]
        return kind.stands_for if isinstance(kind, StandIn) else type(kind).__name__

    def check_analyzers_are_loaded(self) -> None:
        if self._snapshot.unknown_names:
            raise untrusted(self._snapshot.unknown_names[0], str(self))

    # Terms and postings

    def has_terms(self, field: str) -> bool:
        return any(field in segment.fields for segment in self._snapshot.segments)

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        """Sorted. Every term with df >= `min_df` is there, and some others may be."""
        return self._snapshot.terms(field, min_df)

    def dfs(self, field: str, terms: Sequence[bytes]) -> Array:
        """Document frequencies from the term table. They count deleted documents, and ignore a subset."""
        return self._snapshot.dfs(field, terms)

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        """A row per term: the documents that have it, in the commit's order, and its count in each."""
        return self.aligned_postings([(field, terms)])[0]

    def aligned_postings(self, requests: Sequence[tuple[str, Sequence[bytes]]]) -> list[Rows]:
        """`postings` for several (field, terms), padded with zero counts until all list the same documents."""
        parts = [self._snapshot.postings(field, terms) for field, terms in requests]
        parts = aligned(parts) if len(parts) > 1 else parts
        return parts if self._subset_numbers is None else [part.renumbered(self._subset_numbers) for part in parts]

    def surface_forms(self) -> dict[str, Array]:
        """What `IndexWriter.add_surface_forms` saved, if anything."""
        return self._snapshot.segments[0].side_file(FORMS_ENDING)

    # Values by document

    def lengths(self, field: str) -> Array:
        parts = zip(self._summaries.values(), self._snapshot.live_docs, strict=True)
        return np.concatenate([summary.lengths(field)[live] for summary, live in parts])[self.doc_numbers]

    def column(self, name: str, docs: Array | None = None, names: NameFields = NameFields()) -> Array:  # noqa: B008
        """One of `COLUMNS`, for `docs` or else for every document."""
        numbers = self.doc_numbers if docs is None else self.doc_numbers[docs]
        snapshot, positions, values = self._snapshot, [], []
        for summary, live, first in zip(self._summaries.values(), snapshot.live_docs, snapshot.firsts, strict=False):
            positions.append(np.flatnonzero((numbers >= first) & (numbers < first + len(live))))
            values.append(unpack_column(summary.columns(names), name, live[numbers[positions[-1]] - first]))
        return np.concatenate(values)[np.argsort(np.concatenate(positions), kind="stable")]

    def stored(self, doc: int) -> dict[str, Any]:
        """All of a document's stored fields. A value whose class would run code is an inert stand-in."""
        snapshot, number = self._snapshot, self.doc_numbers[doc]
        segment = int(snapshot.firsts.searchsorted(number, "right")) - 1
        local = snapshot.live_docs[segment][number - snapshot.firsts[segment]]
        return snapshot.segments[segment].stored_fields(int(local))
