"""Reads one segment. Its files are mapped when it is opened, so a merge or a rebuild cannot take them away."""

import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np
import xxhash

from esa_indexer.rows import Rows, starts_of
from esa_indexer.whoosh_format.block_reader import Block, decode_blocks, fixed_blocks, unpickled_block
from esa_indexer.whoosh_format.files import IndexFiles, compound_members, reporting_damage
from esa_indexer.whoosh_format.pickles import load_inert
from esa_indexer.whoosh_format.stored import StoredColumn
from esa_indexer.whoosh_format.term_table import TermEntry, TermTable
from esa_indexer.whoosh_format.toc import SegmentEntry

_BYTES_PER_REMEMBERED_TERM = 300


class SegmentReader:
    """Knows nothing of deletions, which belong to a generation, so one reader serves for a segment's whole life."""

    def __init__(self, files: IndexFiles, entry: SegmentEntry) -> None:
        self.name, self.doc_count = entry.name, entry.doc_count
        self.memory_allowed = 0
        """Bytes in which to remember unpickled postings, which are fifty times as slow to read as ours."""
        self.memory_used = 0
        self._files = files
        self._remembered: dict[TermEntry, Block] = {}
        names = [f"{entry.name}{ending}" for ending in (".trm", ".pst", "._stored.col")]
        with reporting_damage(files, f"{entry.name}.seg"):
            members = compound_members(files.read(f"{entry.name}.seg")) if entry.compound else None
            terms, self._postings, stored = (
                members[name] if members else memoryview(files.read(name)) for name in names
            )
        with reporting_damage(files, names[0]):
            self._terms = TermTable(terms)
            self.fields = self._terms.fields
            """Those that have terms."""
            postings_end = self._terms.postings_end()
        with reporting_damage(files, names[1]):
            if postings_end > len(self._postings):
                raise ValueError("it is cut short")
        with reporting_damage(files, names[2]):
            self._stored = StoredColumn(stored, entry.doc_count)
        self.size = len(terms) + len(self._postings) + len(stored)
        # Whoosh draws segment names from `random`, so a program that seeds it repeats them.
        ends = b"".join(part[-65536:] for part in (terms, self._postings, stored))
        self.identity = f"{entry.name}-{self.size}-{xxhash.xxh3_64_hexdigest(ends)}"

    def terms(self, field: str, least_docs: float = 0) -> list[bytes]:
        with reporting_damage(self._files, f"{self.name}.trm"):
            return self._terms.terms(field, least_docs)

    def doc_counts(self, field: str, terms: Sequence[bytes]) -> list[int]:
        with reporting_damage(self._files, f"{self.name}.trm"):
            return [entry.doc_count if entry else 0 for entry in self._terms.find(field, terms)]

    def postings(self, field: str, terms: Sequence[bytes]) -> Rows:
        """A row of documents and counts per term; empty for a term that the field lacks."""
        with reporting_damage(self._files, f"{self.name}.trm"):
            entries = self._terms.find(field, terms)
        with reporting_damage(self._files, f"{self.name}.pst"):
            blocks: list[Block] = []
            totals = []
            for entry in entries:
                fixed = entry and fixed_blocks(self._postings, entry)
                blocks += fixed or ([self._unpickled(entry)] if entry else [])
                totals.append(entry.total_weight if entry and fixed else -1)
            _, docs, counts = decode_blocks(blocks, self.doc_count)
            rows = Rows(starts_of([entry.doc_count if entry else 0 for entry in entries]), docs, counts)
            expected = np.array(totals, np.float32)  # stock totals include boosts, and so prove nothing
            if (
                rows.starts[-1] != len(docs)
                or ((rows.sums(counts).astype(np.float32) != expected) & (expected >= 0)).any()
            ):
                raise ValueError("postings disagree with the term table")
            return rows

    def stored_fields(self, doc: int, trust: bool = False) -> dict[str, Any]:
        """Unless trusted, a value of any but the plainest classes is a `StandIn`."""
        with reporting_damage(self._files, f"{self.name}._stored.col"):
            record = self._stored.pickle_of(doc)
            return {} if record is None else dict(pickle.loads(record) if trust else load_inert(record))

    def _unpickled(self, entry: TermEntry) -> Block:
        block = self._remembered.get(entry)
        if block is None:
            block = unpickled_block(self._terms.data if entry.inline else self._postings, entry)
            cost = 8 * block.size + _BYTES_PER_REMEMBERED_TERM
            if self.memory_used + cost <= self.memory_allowed:
                self._remembered[entry] = block
                self.memory_used += cost
        return block
