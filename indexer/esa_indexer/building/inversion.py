"""Turns documents' term counts into terms' postings."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from esa_indexer.base.jit import Kernel, read_only
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import map_threads
from esa_indexer.index.postings import FieldPostings


class SegmentPart(NamedTuple):
    """Some documents' term counts, with local term numbers, and where they go in a segment."""

    counts: Rows
    docs: Array
    """Per row, its document in the segment, in rising order; negative to leave the row out."""
    terms: Array
    """The terms of the kept rows, in rising order."""
    dfs: Array
    """For each of `terms`, its document frequency among the kept rows."""
    ranks: Array
    """For each of `terms`, its place in the sorted vocabulary; -1 to leave it out."""


def used_terms(counts: Rows, docs: Array, term_count: int) -> tuple[Array, Array]:
    """`SegmentPart.terms` and `SegmentPart.dfs`."""
    dfs = np.zeros(term_count, np.uint32)
    _count_docs(counts.starts, read_only(counts.ids), docs, dfs, steps=len(counts.ids))
    terms = np.flatnonzero(dfs > 0)
    return terms.astype(np.int32), dfs[terms]


def invert_rows(counts: Rows, vocabulary: Sequence[bytes], ranks: Array) -> FieldPostings:
    """For counts that have a row for every document of a segment. `ranks` is as in `SegmentPart`, for every term."""
    docs = np.arange(counts.row_count)
    terms, dfs = used_terms(counts, docs, len(ranks))
    part = SegmentPart(counts, docs, terms, dfs, ranks[terms].astype(np.int32))
    return invert([part].__iter__, vocabulary, counts.row_count, threads=1)


def invert(
    parts: Callable[[], Iterator[SegmentPart]], vocabulary: Sequence[bytes], doc_count: int, threads: int
) -> FieldPostings:
    """A counting sort. The parts, in document order, are gone through twice and never held together."""
    sizes = np.zeros(len(vocabulary) + 1, np.int64)  # the last place takes the terms that are left out
    for part in parts():
        sizes[part.ranks] += part.dfs
    next_free = starts_of(sizes[:-1])
    present = sizes[:-1] > 0
    starts = starts_of(sizes[:-1][present])
    docs, counts = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint32)
    lengths = np.zeros(doc_count, np.int64)

    def reserve(part: SegmentPart) -> tuple[SegmentPart, Array]:
        firsts = np.where(part.ranks >= 0, next_free[part.ranks], -1)
        next_free[part.ranks] += part.dfs
        return part, firsts

    def fill(reserved: tuple[SegmentPart, Array]) -> None:
        part, firsts = reserved
        places = np.full(part.terms.max(initial=0) + 1, -1)
        places[part.terms] = firsts
        rows, terms, values = part.counts
        _scatter(rows, read_only(terms), read_only(values), part.docs, places, docs, counts, lengths, steps=len(terms))

    for _ in map_threads(fill, map(reserve, parts()), threads):
        pass
    return FieldPostings(list(compress(vocabulary, present.tolist())), Rows(starts, docs, counts), lengths)


@Kernel
def _count_docs(starts: Array, terms: Array, row_docs: Array, dfs: Array) -> None:
    for row in range(len(row_docs)):
        if row_docs[row] >= 0:
            for entry in range(starts[row], starts[row + 1]):
                dfs[terms[entry]] += 1


@Kernel
def _scatter(
    starts: Array,
    terms: Array,
    values: Array,
    row_docs: Array,
    places: Array,
    docs: Array,
    counts: Array,
    lengths: Array,
) -> None:
    for row in range(len(row_docs)):
        doc = row_docs[row]
        if doc >= 0:
            length = 0
            for entry in range(starts[row], starts[row + 1]):
                place = places[terms[entry]]
                if place >= 0:
                    places[terms[entry]] = place + 1
                    docs[place], counts[place] = doc, values[entry]
                    length += int(values[entry])
            lengths[doc] = length
