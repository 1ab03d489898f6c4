"""Reads blocks of postings that stock Whoosh pickled.

Unpickling a value for each posting is slow, so the numbers are cut out of the pickle's usual shapes.
C's unpickler sees only what a pattern has shown to be numbers.
"""

import io
import pickle
import re
import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.index.whoosh_format.pickles import inflate, load_plain

_BYTES_AT_ONCE = 1 << 18
_COUNT_OF_ONE = (1).to_bytes(4)
_match_head = re.compile(rb"\x80\x02\((?:K.|M..|J....){2}G.{8}K.K.K.t(?:q.)?\.", re.DOTALL).match
_match_deltas = re.compile(rb"\x80\x02\(?(?:K.|M..|J....)++[t\x85-\x87]", re.DOTALL).match
_match_no_values = re.compile(rb"N\x87q.\.", re.DOTALL).fullmatch
# Protocol 2 spells bytes as a call that encodes a string, which itself is in UTF-8.
_match_packed_counts = re.compile(
    rb"c_codecs\nencode\nq.X....(.*)q.X\x06\0\0\0latin1q.\x86q.Rq.\x87q.\.", re.DOTALL
).fullmatch
_POSITIONS_START = "\x80\x02]".encode()
_LONGEST_COUNT = 8
_unpack_size = struct.Struct("!i").unpack_from


class StockBlock(NamedTuple):
    deltas: "array[int]"
    counts: bytes
    """Big-endian uint32."""
    last_doc: int


class TermEntry(NamedTuple):
    doc_count: int
    total_weight: int
    is_inline: int
    offset: int
    size: int


def unpickled_terms(postings: memoryview, term_table: memoryview, entries: Sequence[TermEntry]) -> Iterator[StockBlock]:
    """All of each term's postings as one block."""
    bounds = [[] if entry.is_inline else _block_bounds(postings, entry) for entry in entries]
    stock = _read_blocks(postings[start + 4 : end] for own in bounds for start, end in own)
    for entry, own in zip(entries, bounds, strict=True):
        deltas, counts, last_doc = array("I"), [], 0
        for block in [_inline_block(term_table, entry)] if entry.is_inline else islice(stock, len(own)):
            block.deltas[0] -= last_doc  # deltas restart in each block
            deltas += block.deltas
            counts.append(block.counts)
            last_doc = block.last_doc
            if len(deltas) > entry.doc_count:
                break
        if len(deltas) != entry.doc_count:
            raise ValueError("postings disagree with the term table")
        yield StockBlock(deltas, b"".join(counts), last_doc)


def decoded(blocks: Sequence[StockBlock], doc_count: int) -> Rows:
    """A row of documents and counts per block. Many blocks at once, since most hold only a few postings."""
    deltas, count_parts, last_docs = zip(*blocks, strict=True)
    starts, lasts = starts_of([*map(len, deltas)]), np.array(last_docs, np.uint32)
    docs = np.frombuffer(bytearray().join(deltas), np.uint32)
    # One running sum, which wraps around, serves all blocks if each takes back the last one's last document.
    docs[starts[1:-1]] -= lasts[:-1]
    np.cumsum(docs, out=docs)
    counts = np.frombuffer(b"".join(count_parts), ">u4")
    if len(counts) != len(docs) or (docs[starts[1:] - 1] != lasts).any() or docs.max() >= doc_count:
        raise ValueError("a block disagrees with its header")
    if not counts.all():
        raise ValueError("a block has a count of 0")
    return Rows(starts, docs, counts)


def _inline_block(term_table: memoryview, entry: TermEntry) -> StockBlock:
    docs, _, values = load_plain(io.BytesIO(term_table[entry.offset : entry.offset + entry.size]))
    deltas = array("I", [after - before for before, after in pairwise([0, *docs])])
    return StockBlock(deltas, counts_in(values, len(docs)), docs[-1])


def _block_bounds(data: memoryview, entry: TermEntry) -> list[tuple[int, int]]:
    start, stop, bounds = entry.offset + 4, entry.offset + entry.size, []
    while start < stop:
        end = start + 4 + abs(_unpack_size(data, start)[0])
        if end == start + 4 or end > stop:
            raise ValueError("a block has a wrong size")
        bounds.append((start, end))
        start = end
    return bounds


def _read_blocks(blocks: Iterable[memoryview]) -> Iterator[StockBlock]:
    for group in _inflated_groups(blocks):
        all_counts = _counts_before_positions([data for data, _ in group])
        for (data, last_doc), found in zip(group, all_counts, strict=True):
            numbers = _match_deltas(data)
            deltas = pickle.loads(numbers[0] + pickle.STOP) if numbers else ()
            counts = found or _counts_without_positions(data, len(deltas))
            if not counts or len(counts) != 4 * len(deltas):
                deltas, _, values = load_plain(io.BytesIO(data))
                counts = counts_in(values, len(deltas))
            yield StockBlock(array("I", deltas), counts, last_doc)


def counts_in(values: Any, size: int) -> bytes:
    """From a block's unpickled values."""
    if isinstance(values, bytes):  # the Frequency format
        return values
    if not values or not values[0]:  # the Existence format
        return _COUNT_OF_ONE * size
    return b"".join([value[:4] for value in values])  # every format with positions starts with the count


def _inflated_groups(blocks: Iterable[memoryview]) -> Iterator[list[tuple[bytes, int]]]:
    """Each block's postings and last document: enough at once to spread numpy's cost per call."""
    group, size = [], 0
    for block in blocks:
        if head := _match_head(block):
            header, body = pickle.loads(head[0]), block[head.end() :]
        else:
            source = io.BytesIO(block)
            header, body = load_plain(source), block[source.tell() :]
        _, last_doc, _, compressed, _, _ = header
        data = inflate(body) if compressed else bytes(body)
        group.append((data, last_doc))
        size += len(data)
        if size > _BYTES_AT_ONCE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _counts_before_positions(bodies: list[bytes]) -> list[bytes]:
    """Per block, the counts that stand just before a pickled list of positions."""
    data = b"".join([bytes(_LONGEST_COUNT + 3), *bodies])
    four_bytes_at = np.ndarray(len(data) - 3, ">u4", data, strides=(1,))
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == _POSITIONS_START[-1]) - 3
    ends = ends[four_bytes_at[ends] == int.from_bytes(_POSITIONS_START)]
    counts = four_bytes_at[ends - 4]
    for at in np.flatnonzero(counts & 0x80808080).tolist():  # UTF-8 spells these bytes with two
        spelt = data[ends[at] - _LONGEST_COUNT : ends[at]].decode("utf-8", "ignore")
        counts[at] = int.from_bytes(spelt[-4:].encode("latin-1", "replace"))
    plausible = (counts > 0) & (counts < 1 << 24)  # formats with boosts have a float there
    packed = counts[plausible].tobytes()
    bounds = np.searchsorted(ends[plausible], [*accumulate(map(len, bodies), initial=_LONGEST_COUNT + 3)])
    return [packed[start:stop] for start, stop in pairwise((4 * bounds).tolist())]


def _counts_without_positions(data: bytes, size: int) -> bytes:
    if _POSITIONS_START in data:
        return b""
    if packed := _match_packed_counts(data, max(data.find(b"c_codecs"), 0)):
        return packed[1].decode().encode("latin-1")
    return _COUNT_OF_ONE * size if _match_no_values(data[-5:]) else b""
