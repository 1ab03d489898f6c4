"""A segment's columns and exact field lengths as arrays, so that opening an index need not read all of it.

We save a summary beside each segment that we write. For any other, it is computed once and cached.
"""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from esa_indexer.base.errors import BadIndexError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, runs
from esa_indexer.index.columns import COLUMNS, TITLE, pack_columns
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.postings import POSTINGS_AT_ONCE
from esa_indexer.index.stored_names import NameFields, read_names
from esa_indexer.index.whoosh_format.files import reporting_damage
from esa_indexer.index.whoosh_format.segment_reader import SUMMARY_ENDING, SegmentReader


def length_key(field: str) -> str:
    return f"length.{field}"


class Summary:
    """Each part is read when it is first asked for, so a recipe that needs no lengths is spared that pass."""

    def __init__(self, segment: SegmentReader, is_ours: bool, trust: bool) -> None:
        self._segment, self._is_ours, self._trust = segment, is_ours, trust
        self._saved: dict[str, Array] = {}
        with suppress(BadIndexError):  # it holds nothing that cannot be computed again
            self._saved = segment.side_file(SUMMARY_ENDING) if is_ours else {}
        self._computed: dict[Any, dict[str, Array]] = {}

    def columns(self, names: NameFields) -> dict[str, Array]:
        self._segment.check_not_resized()
        if self._saved and names.title == TITLE:
            return self._saved
        return self._cached((names, self._is_ours, self._trust, *COLUMNS), partial(self._read_columns, names))

    def lengths(self, field: str) -> Array:
        """Per document, how many terms it has. Whoosh's own lengths are rounded to one byte."""
        self._segment.check_not_resized()
        if field not in self._segment.fields:
            return np.zeros(self._segment.doc_count, np.int64)
        key = length_key(field)
        arrays = self._saved if key in self._saved else self._cached(key, lambda: {key: self._count_lengths(field)})
        return arrays[key]

    def _cached(self, key: Any, compute: Any) -> dict[str, Array]:
        if key not in self._computed:
            self._computed[key] = cached(self._segment.files.folder, (self._segment.identity, key), compute)
        return self._computed[key]

    def _read_columns(self, names: NameFields) -> dict[str, Array]:
        segment, documents = self._segment, []
        with (
            progress_bar("Reading titles, once", segment.doc_count, " documents") as advance,
            reporting_damage(segment.files, f"{segment.name}._stored.col"),
        ):
            for doc in range(segment.doc_count):
                stored = segment.stored_fields(doc)
                documents.append(
                    (stored if self._is_ours else {}) | read_names(segment, doc, stored, names, self._trust)
                )
                advance(1)
            return pack_columns({name: [document.get(name) for document in documents] for name in COLUMNS})

    def _count_lengths(self, field: str) -> Array:
        segment = self._segment
        terms = segment.terms(field)
        dfs = segment.dfs(field, terms, known=True)
        lengths = np.zeros(segment.doc_count, np.int64)
        with progress_bar(f"Reading {field}, once", int(dfs.sum()), " postings") as advance:
            for first, stop in runs(dfs, POSTINGS_AT_ONCE):
                postings = segment.postings(field, terms[first:stop])
                np.add.at(lengths, postings.ids, postings.values.astype(np.int64))
                advance(len(postings.ids))
        return lengths
