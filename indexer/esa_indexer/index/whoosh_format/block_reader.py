"""Reads the postings that have the layout of `block_writer`, as arrays."""

from typing import Any

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64, uint64
from esa_indexer.base.rows import Array
from esa_indexer.index.whoosh_format.block_writer import BLOCK_OVERHEAD, HEAD, MAGIC
from esa_indexer.index.whoosh_format.checksums import CheckedFile, mark_read
from esa_indexer.index.whoosh_format.term_table import DOC_COUNT, IS_INLINE, OFFSET, SIZE, TOTAL_WEIGHT, big_endian

_MAGIC_NUMBER = int.from_bytes(MAGIC)
_FIXED_PLACES = np.flatnonzero(ord(".") != HEAD)[4:]
_COUNT_AT, _LAST_DOC_AT, _DELTAS_AT = 8, 13, len(HEAD)
_READ, _OTHER_LAYOUT, _DAMAGED = range(3)
_STEPS_PER_TERM = 60


def read_fixed(file: CheckedFile, entries: Array, places: Array, first_doc: int, doc_count: int, out: Any) -> Array:
    """Writes each term's documents and counts into `out`, from its place. Returns the terms that have another layout.

    The segment has `doc_count` documents, which are numbered from `first_doc`.
    """
    data, states = file.bytes, np.zeros(len(entries), np.uint8)
    words = np.ndarray(max(len(data) - 3, 0), "<u4", data, strides=(1,))
    _read_terms(
        data, words, file.pages, entries, places, first_doc, doc_count, *out, states,
        steps=_STEPS_PER_TERM * len(entries), least_steps=200,
    )  # fmt: skip
    file.check_read()
    if (worst := states.max()) == _DAMAGED:
        raise ValueError("postings disagree with the term table")
    return states.nonzero()[0] if worst else places[:0]


@Kernel
def _read_terms(
    data: Array,
    words: Array,
    pages: tuple,
    entries: Array,
    places: Array,
    first_doc: int,
    doc_count: int,
    docs: Array,
    counts: Array,
    states: Array,
) -> None:
    """`words` has four bytes from each position of `data`. Postings are read by slices, which are quick uncompiled."""
    weight = np.zeros(1, np.float32)
    for term in range(len(entries)):
        entry, place, total = entries[term], places[term], 0
        start, stop, last_place = entry[OFFSET] + 4, entry[OFFSET] + entry[SIZE], place + entry[DOC_COUNT]
        if not entry[DOC_COUNT] or entry[IS_INLINE]:
            states[term] = _OTHER_LAYOUT if entry[DOC_COUNT] else _READ
            continue
        states[term] = _DAMAGED
        if not 4 <= start < stop <= len(data) or big_endian(data, start - 4, 4) != _MAGIC_NUMBER:
            continue
        mark_read(pages, start - 4, stop)
        while start < stop:
            size, delta_stride, count_stride = _layout(data, words, start, stop)
            if not size or place + size > last_place:
                break
            deltas = start + _DELTAS_AT + 1
            tfs = deltas + size * delta_stride + 2
            own_docs = np.cumsum(words[deltas : tfs - 2 : delta_stride] & _mask(delta_stride))
            if own_docs[-1] != words[start + _LAST_DOC_AT] or own_docs[-1] >= doc_count:
                break
            np.add(own_docs, uint64(first_doc), docs[place : place + size])
            own_counts = counts[place : place + size]
            np.bitwise_and(words[tfs : tfs + size * count_stride : count_stride], _mask(count_stride), own_counts)
            start += 4 + BLOCK_OVERHEAD + size * (delta_stride + count_stride + 4)
            place, total = place + size, total + int64(own_counts.sum())
        weight[0] = total
        if start == stop and place == last_place and weight.view(np.uint32)[0] == entry[TOTAL_WEIGHT]:
            states[term] = _READ
        elif start < stop and not size:
            states[term] = _OTHER_LAYOUT


@helper
def _layout(data: Array, words: Array, start: int, stop: int) -> tuple[int, int, int]:
    """A block's number of postings, and the strides of its deltas and counts. Zeros unless it has our layout."""
    if start + 4 + BLOCK_OVERHEAD > stop:
        return 0, 0, 0
    for at in _FIXED_PLACES:
        if data[start + at] != HEAD[at]:
            return 0, 0, 0
    size, delta_stride = int64(words[start + _COUNT_AT]), _stride(data[start + _DELTAS_AT])
    count_opcode_at = start + _DELTAS_AT + size * delta_stride + 2
    count_stride = _stride(data[count_opcode_at]) if count_opcode_at < stop else 0
    length = BLOCK_OVERHEAD + size * (delta_stride + count_stride + 4)
    written = big_endian(data, start, 4)  # negative on the last block
    if not (delta_stride and count_stride) or start + 4 + length > stop or min(written, (1 << 32) - written) != length:
        return 0, 0, 0
    return size, delta_stride, count_stride


@helper
def _stride(opcode: int) -> int:
    return 2 if opcode == 75 else 3 if opcode == 77 else 5 if opcode == 74 else 0  # K, M and J


@helper
def _mask(stride: int) -> np.uint32:
    return np.uint32((1 << 8 * (stride - 1)) - 1)
