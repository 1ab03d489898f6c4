"""The one way to read an index."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import xxhash

from esa_indexer.base.array_file import checked_arrays
from esa_indexer.base.garbage import collector_paused
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, runs, stack
from esa_indexer.index.columns import find_in_column, missing_values, unpack_column
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.notes import read_notes
from esa_indexer.index.postings import POSTINGS_AT_ONCE, FieldPostings
from esa_indexer.index.stored_names import OUR_NAMES, NameFields
from esa_indexer.index.summary import Summary
from esa_indexer.index.whoosh_format.files import IndexFiles, reporting_damage
from esa_indexer.index.whoosh_format.pickles import StandIn, untrusted
from esa_indexer.index.whoosh_format.segment_reader import FORMS_ENDING
from esa_indexer.index.whoosh_format.snapshot import Commit, Snapshot, open_commit
from esa_indexer.index.whoosh_format.toc import SegmentEntry

FORMS = "forms"
"""The attachment with each term's surface form."""
_SMALL_BYTES = 16 << 20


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
        self._files = files = IndexFiles(place)
        commit = open_commit(files, name, trust, schema, earlier._commit if earlier else None)
        self._commit: Commit = commit
        self.folder, self.schema = files.folder, commit.contents.schema
        with self.reporting_damage("its schema"):
            self.notes = read_notes(self.schema, str(self))
        known = earlier._summaries if earlier else {}
        self._summaries: dict[Any, Summary] = {
            reader: known.get(reader) or Summary(reader, self.notes.is_ours, trust)
            for reader in commit.readers.values()
        }
        self._use(commit.contents.segments)

    def _use(self, segments: Sequence[SegmentEntry]) -> None:
        self._snapshot = snapshot = Snapshot(segments, self._commit.readers)
        self.segments, self.doc_count = snapshot.entries, snapshot.doc_count
        self.identity: Any = snapshot.identity
        """Differs after any change to the documents, so it can key a cache."""
        self.doc_numbers = np.arange(self.doc_count)
        """Each document's number in the whole commit, which differs only in a subset."""
        self._subset_numbers: Array | None = None
        self._whole: Index | None = None

    def __str__(self) -> str:
        return str(self._files)

    def subset(self, docs: Array) -> Self:
        """The same commit with only these documents, numbered in the order given."""
        subset = copy(self)
        subset._whole = self.whole
        subset.doc_numbers, subset.doc_count = self.doc_numbers[docs], len(docs)
        subset.identity = self.identity, xxhash.xxh3_128_hexdigest(docs.tobytes())
        subset._subset_numbers = np.full(self._snapshot.doc_count, -1, np.int32)
        subset._subset_numbers[subset.doc_numbers] = np.arange(len(docs))
        return subset

    @property
    def whole(self) -> "Index":
        """The commit of which this may be a subset."""
        return self._whole or self

    def storage(self) -> dict[str, int]:
        segments = self._snapshot.segments
        deleted = sum(segment.doc_count for segment in segments) - self._snapshot.doc_count
        return {"segments": len(segments), "deleted": deleted, "size": self._snapshot.size}

    def cached(self, key: Any, compute: Callable[[], dict[str, Array]]) -> dict[str, Array]:
        """Statistics of this commit, kept on disk. `key` holds all else that they depend on."""
        return cached(self.folder, (self.identity, key), compute)

    def reporting_damage(self, part: str) -> AbstractContextManager[None]:
        return reporting_damage(self._files, part)

    def check_whole(self) -> None:
        """Reads every checksummed byte, which queries otherwise check as they come to it."""
        for segment in self._snapshot.segments:
            segment.check_whole()
        for kind in self._commit.attachments:
            self.attachment(kind)

    # The schema

    def fields(self) -> dict[str, Any]:
        """The schema's fields by name, and those dynamic ones that have terms."""
        with_terms = {name for segment in self._snapshot.segments for name in segment.fields}
        return {name: self.schema[name] for name in self.schema.names(check_names=with_terms)}

    def type_name(self, field: str) -> str:
        kind = self.schema[field]
        return kind.stands_for if isinstance(kind, StandIn) else type(kind).__name__

    def check_analyzers_are_loaded(self) -> None:
        if unknown := self._commit.contents.unknown_names:
            raise untrusted(unknown[0], str(self))

    # Terms and postings

    def has_terms(self, field: str) -> bool:
        return any(field in segment.fields for segment in self._snapshot.segments)

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        """Sorted. Every term with df >= `min_df` is there, and some others may be."""
        return self._snapshot.terms(field, min_df)

    def dfs(self, field: str, terms: Sequence[bytes], exact: bool = False) -> Array:
        """Document frequencies, which ignore a subset. Unless `exact`, they count deleted documents too."""
        return self._snapshot.dfs(field, terms, exact)

    def has(self, field: str, terms: Sequence[bytes]) -> Array:
        """Per term, whether a live document of the whole commit has it."""
        dfs = self.dfs(field, terms)
        in_doubt = np.flatnonzero((dfs > 0) & (dfs <= sum(len(segment.deleted) for segment in self.segments)))
        if len(in_doubt):
            dfs[in_doubt] = self.dfs(field, [terms[number] for number in in_doubt.tolist()], exact=True)
        return dfs > 0

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        """A row per term: the documents that have it, in the commit's order, and its count in each."""
        return self.in_subset(self._snapshot.postings(field, terms))

    def in_subset(self, postings: Rows) -> Rows:
        """From postings of the `whole` commit."""
        return postings if self._subset_numbers is None else postings.renumbered(self._subset_numbers)

    def live_terms(self, field: str) -> list[bytes]:
        terms = self.terms(field)
        return list(compress(terms, self.dfs(field, terms, exact=True).tolist()))

    def all_postings(self, field: str) -> FieldPostings:
        """Those of every term that a live document has."""
        terms = self.terms(field)
        # Finding each term costs as much as reading a short list, so a small index is not measured first.
        dfs = self.dfs(field, terms) if self._snapshot.size > _SMALL_BYTES else np.ones(len(terms), np.int64)

        def parts() -> Iterator[Rows]:
            with progress_bar(f"Reading {field}", len(terms), " terms") as advance:
                for first, stop in runs(dfs, POSTINGS_AT_ONCE):
                    yield self.postings(field, terms[first:stop])
                    advance(stop - first)

        with collector_paused():
            postings = stack(parts(), len(terms), np.uint32)
        live_terms = list(compress(terms, postings.sizes.tolist()))
        lengths = np.zeros(self.doc_count, np.int64)
        for first in range(0, len(postings.ids), POSTINGS_AT_ONCE):
            part = slice(first, first + POSTINGS_AT_ONCE)
            np.add.at(lengths, postings.ids[part], postings.values[part].astype(np.int64))
        return FieldPostings(live_terms, postings._replace(starts=np.unique(postings.starts)), lengths)

    # Values by document

    def lengths(self, field: str) -> Array:
        parts = zip(self._snapshot.segments, self._snapshot.live_docs, strict=True)
        lengths = (self._summaries[segment].lengths(field)[live] for segment, live in parts)
        return np.concatenate([np.zeros(0, np.int64), *lengths])[self.doc_numbers]

    def column(self, name: str, docs: Array | None = None, names: NameFields = OUR_NAMES) -> Array:
        """One of `COLUMNS`, for `docs` or else for every document."""
        numbers = self.doc_numbers if docs is None else self.doc_numbers[docs]
        if len(self.segments) == 1:  # spares a single look-up the work
            return unpack_column(self._columns(0, names), name, self._snapshot.live_docs[0][numbers])
        values = missing_values(name, len(numbers))
        for place, positions, own in self._snapshot.by_segment(numbers):
            values[positions] = unpack_column(self._columns(place, names), name, own)
        return values

    def has_column(self, name: str, names: NameFields = OUR_NAMES) -> bool:
        """False only if no document has a value in it."""
        return name in {key for place in range(len(self.segments)) for key in self._columns(place, names)}

    def find(self, name: str, values: Collection[str]) -> Array:
        """The documents whose text in a column is one of `values`, in the commit's order."""
        snapshot, found = self._snapshot, [np.zeros(0, np.int64)]
        for place, live in enumerate(snapshot.live_docs):
            rows = find_in_column(self._columns(place, OUR_NAMES), name, values)
            at = live.searchsorted(rows)
            found.append(snapshot.firsts[place] + at[live.take(at, mode="clip") == rows])
        docs = np.concatenate(found)
        return docs if self._subset_numbers is None else (own := self._subset_numbers[docs])[own >= 0].astype(np.int64)

    def stored(self, doc: int) -> dict[str, Any]:
        """All of a document's stored fields. A value whose class would run code is an inert stand-in."""
        snapshot, number = self._snapshot, self.doc_numbers[doc]
        segment = int(snapshot.firsts.searchsorted(number, "right")) - 1
        local = snapshot.live_docs[segment][number - snapshot.firsts[segment]]
        return snapshot.segments[segment].stored_fields(int(local))

    def _columns(self, place: int, names: NameFields) -> dict[str, Array]:
        return self._summaries[self._snapshot.segments[place]].columns(names)

    # Arrays of the whole index

    def attachment(self, kind: str) -> dict[str, Array]:
        """What `IndexWriter.attach` saved, if anything."""
        if kind == FORMS and self.notes.format == 1:
            return next(iter(self._commit.readers.values())).side_file(FORMS_ENDING)
        if kind not in self._commit.attachments:
            return {}
        with self.reporting_damage(self._commit.contents.attachments[kind]):
            self._files.check_not_resized([data := self._commit.attachments[kind]])
            if (arrays := checked_arrays(data)) is None:
                raise ValueError("it fails its checksum")
            return arrays

    def attachment_names(self) -> dict[str, str]:
        return {kind: self._commit.contents.attachments[kind] for kind in self._commit.attachments}

    # Segments, for those who write. These ignore a subset.

    def with_segments(self, segments: Sequence[SegmentEntry]) -> Self:
        """The same commit with only these of its `segments`, perhaps with other deletions."""
        narrowed = copy(self)
        narrowed._use(segments)
        return narrowed

    def segment_sizes(self) -> list[int]:
        return [segment.size for segment in self._snapshot.segments]

    def in_segments(self, docs: Array) -> list[list[int]]:
        """Per segment, its own numbers for those of `docs` that it has."""
        found = {place: own.tolist() for place, _, own in self._snapshot.by_segment(docs)}
        return [found.get(place, []) for place in range(len(self.segments))]

    def records(self) -> Iterator[memoryview]:
        """Each document's stored fields, as they lie on disk."""
        for segment, live in zip(self._snapshot.segments, self._snapshot.live_docs, strict=True):
            yield from segment.records(live.tolist())
