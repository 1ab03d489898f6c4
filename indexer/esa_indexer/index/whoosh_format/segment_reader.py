"""Reads one segment. Its files are mapped on opening, so a merge or a rebuild cannot take them away."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np
import xxhash

from esa_indexer.base.array_file import checked_arrays
from esa_indexer.base.errors import UntrustedIndexError
from esa_indexer.base.rows import Array, Rows, empty_rows, spans, starts_of
from esa_indexer.index.whoosh_format.block_reader import read_fixed
from esa_indexer.index.whoosh_format.checksums import CHECKSUMS_ENDING, CheckedFile
from esa_indexer.index.whoosh_format.files import IndexFiles, compound_members, reporting_damage
from esa_indexer.index.whoosh_format.pickles import StandIn, inflate, load_inert, load_trusted
from esa_indexer.index.whoosh_format.stock_blocks import StockBlock, TermEntry, decoded, unpickled_terms
from esa_indexer.index.whoosh_format.stored import StoredColumn
from esa_indexer.index.whoosh_format.term_table import DOC_COUNT, TermTable
from esa_indexer.index.whoosh_format.toc import SegmentEntry

# Stock Whoosh takes our side files for the segment's own, and deletes them with it.
SUMMARY_ENDING = ".summary"
FORMS_ENDING = ".forms"  # where format 1 has its surface forms
_SIDE_ENDINGS = CHECKSUMS_ENDING, SUMMARY_ENDING, FORMS_ENDING
_BYTES_PER_REMEMBERED_TERM = 300


class SegmentReader:
    """Knows nothing of deletions, which belong to a generation, so it serves for a segment's whole life."""

    def __init__(self, files: IndexFiles, entry: SegmentEntry) -> None:
        self.name, self.doc_count = entry.name, entry.doc_count
        self.memory_allowed = 0
        """Bytes in which to remember unpickled postings, which are far slower to read than ours."""
        self.memory_used = 0
        self.files = files
        self._remembered: dict[TermEntry, StockBlock] = {}
        names = [f"{entry.name}{ending}" for ending in (".trm", ".pst", "._stored.col")]
        on_disk = [f"{entry.name}.seg"] if entry.compound else names
        with reporting_damage(files, on_disk[0]):
            stamps = [*map(files.stamp, on_disk)]
            mapped = [*map(files.read, on_disk)]
            members = compound_members(mapped[0]) if entry.compound else dict(zip(names, mapped, strict=True))
            terms, postings, stored = (memoryview(members[name]) for name in names)
        self._side_files = {ending: files.read_optional(entry.name + ending) for ending in _SIDE_ENDINGS}
        self._mapped = [*mapped, *self._side_files.values()]
        checksums = self.side_file(CHECKSUMS_ENDING)
        with reporting_damage(files, names[0]):
            self._term_file = CheckedFile(terms, checksums.get(".trm"))
            self._terms = TermTable(self._term_file)
            self.fields = self._terms.fields
            """The fields that have terms."""
            postings_end = self._terms.postings_end()
        with reporting_damage(files, names[1]):
            if postings_end > len(postings):
                raise ValueError("it is cut short")
            self._postings = CheckedFile(postings, checksums.get(".pst"))
        with reporting_damage(files, names[2]):
            self._stored = StoredColumn(stored, entry.doc_count)
        self.size = len(terms) + len(postings) + len(stored)
        # Whoosh draws segment names from `random`, so a program that seeds it repeats them. Stamps tell such
        # segments apart, and where a file system's clock is coarse, so do their last bytes.
        state = ascii((stamps, [len(data or b"") for data in self._side_files.values()])).encode()
        ends = b"".join([state, *(part[-65536:] for part in (terms, postings, stored))])
        self.identity = f"{entry.name}-{self.size}-{xxhash.xxh3_64_hexdigest(ends)}"

    def side_file(self, ending: str) -> dict[str, Array]:
        """The arrays in one of our own files beside the segment's; none if there is no such file."""
        with self._reading(ending):
            arrays = {} if (data := self._side_files[ending]) is None else checked_arrays(data)
            if arrays is None:
                raise ValueError("it fails its checksum")
            return arrays

    def check_whole(self) -> None:
        """Finds now the damage that queries would find later."""
        for ending, file in {".trm": self._term_file, ".pst": self._postings}.items():
            with self._reading(ending):
                file.check_whole()
        for ending in _SIDE_ENDINGS:
            self.side_file(ending)

    def check_not_resized(self) -> None:
        self.files.check_not_resized(self._mapped)

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        with self._reading(".trm"):
            return self._terms.terms(field, min_df)

    def dfs(self, field: str, terms: Sequence[bytes], known: bool = False) -> Array:
        """Document frequencies. If the terms are `known` to be there, one that is not found means damage."""
        return self._entries(field, terms, known)[:, DOC_COUNT]

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        """A row of documents and counts per term; empty for a term that the field lacks."""
        return read_postings([self], field, terms)

    def _entries(self, field: str, terms: Sequence[bytes], known: bool = False) -> Array:
        with self._reading(".trm"):
            entries = self._terms.find(field, terms)
            if entries[:, DOC_COUNT].max(initial=0) > self.doc_count or (known and not entries[:, DOC_COUNT].all()):
                raise ValueError("a term's entry is wrong")
            return entries

    def _read(self, entries: Array, places: Array, first_doc: int, out: Rows) -> None:
        """Writes each term's postings from its place."""
        with reporting_damage(self.files, f"{self.name}.pst"):
            if len(others := read_fixed(self._postings, entries, places, first_doc, self.doc_count, out[1:])):
                stock = decoded(self._unpickled([*map(TermEntry._make, entries[others].tolist())]), self.doc_count)
                _, at = spans(places[others], places[others] + stock.sizes)
                out.ids[at], out.values[at] = stock.ids + first_doc, stock.values

    def stored_fields(self, doc: int, trust: bool = False) -> dict[str, Any]:
        """Unless trusted, a value of any but the plainest classes is a `StandIn`."""
        with self._reading("._stored.col"):
            if not (record := self._stored.record(doc)):
                return {}
            stored = load_trusted(inflate(record), str(self.files)) if trust else load_inert(inflate(record))
            if isinstance(stored, StandIn):
                raise UntrustedIndexError(f"names {stored.stands_for} in place of a document, and that would run code")
            return dict(stored)

    def records(self, docs: Iterable[int]) -> list[memoryview]:
        """The documents' stored fields, as they lie on disk."""
        with self._reading("._stored.col"):
            return [*map(self._stored.record, docs)]

    def _reading(self, ending: str) -> AbstractContextManager[None]:
        self.check_not_resized()
        return reporting_damage(self.files, f"{self.name}{ending}")

    def _unpickled(self, entries: list[TermEntry]) -> list[StockBlock]:
        new = [entry for entry in entries if entry not in self._remembered]
        blocks = dict(zip(new, unpickled_terms(self._postings.data, self._terms.data, new), strict=True))
        for entry, block in blocks.items():
            cost = 8 * entry.doc_count + _BYTES_PER_REMEMBERED_TERM
            if self.memory_used + cost <= self.memory_allowed:
                self._remembered[entry] = block
                self.memory_used += cost
        return [blocks.get(entry) or self._remembered[entry] for entry in entries]


def read_postings(segments: Sequence[SegmentReader], field: str, terms: Sequence[bytes]) -> Rows:
    """Documents are numbered through all segments."""
    firsts = accumulate((segment.doc_count for segment in segments), initial=0)
    found = [
        (segment, first, segment._entries(field, terms))
        for segment, first in zip(segments, firsts, strict=False)
        if field in segment.fields
    ]
    if not (found and terms):
        return empty_rows(len(terms))
    starts = starts_of(reduce(np.add, (entries[:, DOC_COUNT] for *_, entries in found)))
    rows, places = Rows(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint32)), starts[:-1]
    for segment, first, entries in found:
        segment._read(entries, places, first, rows)
        places = places + entries[:, DOC_COUNT]
    return rows
