"""Sparse rows in plain arrays. scipy has the same, but takes longer to import than a look-up may."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Array = NDArray[Any]
_HEADROOM = 1.25  # room that is never written takes no memory
_MOST_RESERVED = 1 << 29
_LEAST_ENTRIES_TO_MERGE = 1 << 22


class Rows(NamedTuple):
    """Row `i` holds `ids[starts[i]:starts[i + 1]]`, with `values` beside them."""

    starts: Array
    ids: Array
    values: Array

    @property
    def row_count(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def row_numbers(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(self.row_count), self.sizes)

    def keys(self) -> Array:
        """Each entry's row and id, as one number."""
        return np.repeat(np.arange(self.row_count) << 32, self.sizes) | self.ids

    def sums(self, values: Array) -> Array:
        """Per row, the sum of `values`, which has one number for each entry."""
        sums = np.zeros(self.row_count, np.result_type(values.dtype, np.int64))
        filled = self.sizes > 0
        sums[filled] = np.add.reduceat(values, self.starts[:-1][filled], dtype=sums.dtype)
        return sums

    def dots(self, dense: Array) -> Array:
        return self.sums(self.values * dense.take(self.ids))

    def norms(self) -> Array:
        return np.sqrt(self.sums(self.values**2))

    def times(self, factors: Array) -> "Rows":
        """Each row multiplied by its own factor."""
        return Rows(self.starts, self.ids, self.values * np.repeat(factors, self.sizes))

    def over(self, divisors: Array) -> "Rows":
        """Each row divided by its own divisor, or left as it is if that is 0."""
        return Rows(self.starts, self.ids, self.values / np.repeat(divisors + (divisors == 0), self.sizes))

    def unit(self) -> "Rows":
        return self.over(self.norms())

    def between(self, first: int, stop: int) -> "Rows":
        """Rows `first` up to `stop`, without a copy of their entries."""
        starts = self.starts[first : stop + 1]
        return Rows(starts - starts[0], self.ids[starts[0] : starts[-1]], self.values[starts[0] : starts[-1]])

    def take(self, rows: Array) -> "Rows":
        starts, entries = spans(self.starts[rows], self.starts[rows + 1])
        return Rows(starts, self.ids[entries], self.values[entries])

    def heads(self, count: int) -> "Rows":
        """Each row's first `count` entries."""
        if self.row_count == 1:  # spares a single call the work
            return Rows(np.minimum(self.starts, min(count, len(self.ids))), self.ids[:count], self.values[:count])
        starts, entries = spans(self.starts[:-1], self.starts[:-1] + np.minimum(self.sizes, min(count, len(self.ids))))
        return Rows(starts, self.ids[entries], self.values[entries])

    def where(self, kept: Array) -> "Rows":
        """The same rows, with only the entries for which `kept` is true."""
        entries = np.flatnonzero(kept)
        return Rows(np.searchsorted(entries, self.starts), self.ids[entries], self.values[entries])

    def values_at(self, others: "Rows") -> Array:
        """For each entry of `others`, our value with its row and id, or 0. Our ids must rise."""
        keys, wanted = np.append(self.keys(), -1), others.keys()
        places = keys[:-1].searchsorted(wanted)
        return np.where(keys[places] == wanted, np.append(self.values, 0)[places], 0)

    def split(self, flags: Array) -> "Rows":
        """Two rows for each: its entries whose flag is false, then the others. No copy if they are in that order."""
        flagged = np.flatnonzero(flags)
        before = np.searchsorted(flagged, self.starts)
        counts = before[1:] - before[:-1]
        starts = np.repeat(self.starts, 2)[1:]
        starts[1::2] -= counts
        filled = counts > 0
        is_in_order = (flagged[before[:-1][filled]] == starts[1::2][filled]).all()
        _, ids, values = self if is_in_order else side_by_side([self.where(~flags), self.where(flags)])
        return Rows(starts, ids, values)

    def renumbered(self, new_ids: Array) -> "Rows":
        """`new_ids` is an int32 table by old id. Entries that it maps to -1 are dropped."""
        ids = new_ids.take(self.ids)
        rows = self._replace(ids=ids.view(np.uint32))
        return rows.where(ids >= 0) if ids.min(initial=0) < 0 else rows

    def to_csr(self, width: int, dtype: Any = None) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        ids = self.ids.view(np.int32) if self.ids.dtype == np.uint32 else self.ids  # spares scipy a copy
        return csr_matrix((self.values, ids, self.starts), (self.row_count, width), dtype)

    def transposed(self, width: int) -> "Rows":
        return from_csr(self.to_csr(width).T.tocsr())


def empty_rows(count: int) -> Rows:
    return Rows(np.zeros(count + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.uint32))


def from_csr(matrix: "csr_matrix") -> Rows:
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)


def from_dense(dense: Array) -> Rows:
    rows, ids = np.nonzero(dense)
    return Rows(np.searchsorted(rows, np.arange(len(dense) + 1)), ids, dense[rows, ids])


def stack(parts: Iterable[Rows], row_count: int = 0, dtype: Any = np.float32) -> Rows:
    """The rows of all parts in turn. Given the `row_count` to come, it reserves their room at once."""
    sizes, ids, values = [np.zeros(0, np.int64)], np.zeros(0, np.uint32), np.zeros(0, dtype)
    end = rows_done = 0
    for part in parts:
        start, end, rows_done = end, end + len(part.ids), rows_done + part.row_count
        if end > len(ids):
            room = max(end, min(int(_HEADROOM * end * row_count / rows_done), _MOST_RESERVED))
            ids, values = grown(ids, room), grown(values, room)
        ids[start:end], values[start:end] = part.ids, part.values
        sizes.append(part.sizes)
    ids.resize(end, refcheck=False)
    values.resize(end, refcheck=False)
    return Rows(starts_of(np.concatenate(sizes)), ids, values)


def divide(dividends: Array, divisors: Array) -> Array:
    """A divisor of 0 counts as 1, so that a zero vector stays one."""
    return dividends / (divisors + (divisors == 0))


def unit(dense: Array) -> Array:
    """Scaled to norm 1 along the last axis."""
    return divide(dense, np.linalg.norm(dense, axis=-1, keepdims=True))


def starts_of(sizes: Array | Sequence[int]) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=starts[1:], dtype=np.int64)
    return starts


def spans(firsts: Array, stops: Array) -> tuple[Array, Array]:
    """The ranges `firsts[i]:stops[i]` laid end to end: where each starts, and all their numbers."""
    sizes = stops - firsts
    starts = starts_of(sizes)
    return starts, np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], sizes)


def side_by_side(parts: Sequence[Rows]) -> Rows:
    """Row `i` of the result is row `i` of every part, one after the other."""
    parts = [part for part in parts if len(part.ids)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    starts = np.sum([part.starts for part in parts], axis=0)
    joined = Rows(starts, np.empty(starts[-1], parts[0].ids.dtype), np.empty(starts[-1], parts[0].values.dtype))
    firsts = starts[:-1]
    for part in parts:
        _, entries = spans(firsts, firsts + part.sizes)
        joined.ids[entries], joined.values[entries] = part.ids, part.values
        firsts = firsts + part.sizes
    return joined


def from_entries(rows: Array, ids: Array, values: Array, row_count: int) -> Rows:
    """Rows with rising ids; the values of a repeated (row, id) are added up."""
    keys = rows.astype(np.int64) << 32 | ids
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    keys = keys[firsts]
    sums = np.add.reduceat(values[order], firsts, dtype=values.dtype)
    return Rows(np.searchsorted(keys, np.arange(row_count + 1) << 32), keys.astype(np.uint32), sums)


class RowSums:
    """`from_entries` for counts that come in parts. Repeats are added up on the way, so that memory stays bounded."""

    def __init__(self, row_count: int) -> None:
        self._row_count = row_count
        self._entries = [(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.uint32))]
        self._room = _LEAST_ENTRIES_TO_MERGE

    def add(self, rows: Array, ids: Array, counts: Array) -> None:
        self._entries.append((rows.astype(np.int32), ids, counts))
        self._room -= len(ids)
        if self._room < 0:
            merged = self.merged()
            self._entries = [(merged.row_numbers().astype(np.int32), merged.ids.astype(np.int32), merged.values)]
            self._room = max(_LEAST_ENTRIES_TO_MERGE, len(merged.ids) // 2)

    def merged(self) -> Rows:
        rows, ids, counts = map(np.concatenate, zip(*self._entries, strict=True))
        return from_entries(rows, ids, counts, self._row_count)


def aligned(parts: Sequence[Rows]) -> list[Rows]:
    """Pads the parts with zeros until all have the same entries. Ids must rise. Put the largest part first."""
    keys = [part.keys() for part in parts]
    starts, ids, values = parts[0]
    all_keys, others = keys[0], np.concatenate([keys[0][:0], *keys[1:]])
    places = np.searchsorted(all_keys, others)
    lacking = np.unique(others[all_keys.take(places, mode="clip") != others] if len(all_keys) else others)
    if len(lacking):
        at = np.searchsorted(all_keys, lacking)
        ids, values = np.insert(ids, at, lacking.astype(ids.dtype)), np.insert(values, at, 0)
        starts = starts + np.searchsorted(lacking, np.arange(len(starts)) << 32)
        places += np.searchsorted(lacking, others)
    filled, first = [Rows(starts, ids, values)], 0
    for part in parts[1:]:
        filled.append(Rows(starts, ids, np.zeros(len(ids), part.values.dtype)))
        filled[-1].values[places[first : first + len(part.ids)]] = part.values
        first += len(part.ids)
    return filled


def runs(sizes: Array, budget: int) -> list[tuple[int, int]]:
    """Cut a sequence into (first, stop) runs whose sizes add up to about `budget`."""
    run_numbers = starts_of(sizes)[:-1] // budget
    cuts = [*np.flatnonzero(np.diff(run_numbers, prepend=-1)).tolist(), len(sizes)]
    return list(pairwise(cuts))


def grown(array: Array, length: int) -> Array:
    """`array` if it has `length` rows or more; otherwise a longer copy, filled up with zeros."""
    if len(array) >= length:
        return array
    longer = np.zeros((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
