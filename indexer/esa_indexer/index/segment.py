"""A segment's contents in memory, on their way to the disk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np

from esa_indexer.base.rows import empty_rows
from esa_indexer.index.columns import COLUMNS, TITLE
from esa_indexer.index.postings import FieldPostings, join_postings
from esa_indexer.index.reader import Index
from esa_indexer.index.whoosh_format.stored import encode_record

_BYTES_PER_POSTING = 10


@dataclass(frozen=True)
class Segment:
    postings: Mapping[str, FieldPostings]
    columns: Mapping[str, Sequence[Any]]
    """A value or None for each document. The titles must be there."""
    records: Iterable[Any]
    """Each document's stored fields, encoded. They may be read only once."""

    @classmethod
    def of(cls, postings: Mapping[str, FieldPostings], stored: Mapping[str, Sequence[Any]]) -> Self:
        """`stored` has the columns, and any other stored fields."""
        return cls(postings, {name: stored[name] for name in stored if name in COLUMNS}, _records(stored))

    @classmethod
    def read(
        cls,
        index: Index,
        postings: Mapping[str, FieldPostings] | None = None,
        columns: Mapping[str, Sequence[Any]] | None = None,
    ) -> Self:
        """All the live documents of an index of ours, perhaps with other `postings` or `columns` for some fields."""
        postings, columns = dict(postings or {}), dict(columns or {})
        unchanged = [name for name in index.fields() if name not in postings and index.has_terms(name)]
        stored = {name: index.column(name).tolist() for name in COLUMNS}
        records: list[Any] = list(index.records())
        for doc in np.flatnonzero(np.any([np.not_equal(columns[name], stored[name]) for name in columns], 0)).tolist():
            fields = index.stored(doc) | {name: values[doc] for name, values in columns.items()}
            records[doc] = encode_record({name: value for name, value in fields.items() if value != COLUMNS.get(name)})
        return cls(postings | {name: index.all_postings(name) for name in unchanged}, stored | columns, records)

    @property
    def doc_count(self) -> int:
        return len(self.columns[TITLE])

    @property
    def size(self) -> int:
        """About how many bytes its postings take on disk."""
        return _BYTES_PER_POSTING * sum(len(field.postings.ids) for field in self.postings.values())

    def followed_by(self, other: "Segment") -> "Segment":
        both = self, other
        postings = {
            name: join_postings([part._field(name) for part in both]) for name in {*self.postings, *other.postings}
        }
        columns = {
            name: [value for part in both for value in part.columns.get(name) or [None] * part.doc_count]
            for name in {*self.columns, *other.columns}
        }
        return Segment(postings, columns, chain(self.records, other.records))

    def _field(self, name: str) -> FieldPostings:
        return self.postings.get(name) or FieldPostings([], empty_rows(0), np.zeros(self.doc_count, np.int64))


def _records(stored: Mapping[str, Sequence[Any]]) -> Iterator[bytes]:
    """As Whoosh stores them: a dict each, without its missing values."""
    documents: list[dict[str, Any]] = [{} for _ in stored[TITLE]]
    for name, values in stored.items():
        missing = COLUMNS.get(name, "")
        if values.count(missing) + values.count(None) < len(values):
            for document, value in zip(documents, values, strict=True):
                if value is not None and value != missing:
                    document[name] = value
    yield from map(encode_record, documents)
