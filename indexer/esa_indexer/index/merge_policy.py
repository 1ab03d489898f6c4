"""Which segments to merge, so that updates stay quick and queries visit few segments."""

from collections.abc import Sequence

from esa_indexer.index.whoosh_format.toc import SegmentEntry

GROWTH = 6
"""A segment is left alone while it has over this many times the documents of all newer ones."""
SMALLEST = 32
"""Up to this many documents, merging costs less than another segment would."""
MOST_DELETED_SHARE = 0.25
LARGEST_BYTES = 512 << 20
"""A merge works in memory."""


def first_to_merge(entries: Sequence[SegmentEntry], sizes: Sequence[int], new_docs: int, new_size: int) -> int:
    """The segments from this place on are merged with the new documents. Only neighbours are, which keeps the order."""
    first, docs, size = len(entries), new_docs, new_size
    while first and entries[first - 1].live_count <= max(GROWTH * docs, SMALLEST):
        docs, size = docs + entries[first - 1].live_count, size + sizes[first - 1]
        if size > LARGEST_BYTES:
            break
        first -= 1
    return first


def is_wasteful(entry: SegmentEntry) -> bool:
    return len(entry.deleted) > MOST_DELETED_SHARE * entry.doc_count
