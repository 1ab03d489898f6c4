"""Reads postings: blocks in the layout of `block_writer` as arrays, all others through `stock_blocks`."""

import io
import re
import struct
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.index.whoosh_format.block_writer import BLOCK_OVERHEAD, MAGIC
from esa_indexer.index.whoosh_format.pickles import load_plain
from esa_indexer.index.whoosh_format.stock_blocks import counts_in, read_blocks
from esa_indexer.index.whoosh_format.term_table import TermEntry

_match_fixed_head = re.compile(rb"....\x80\x02\(J....J....G.{8}K\0K.K.t\.\x80\x03\([KMJ]", re.DOTALL).match
_unpack_count_and_last = struct.Struct("<8xIxI").unpack_from
_unpack_size = struct.Struct("!i").unpack_from
_DELTAS_AT = 37
_STRIDES = {ord("K"): 2, ord("M"): 3, ord("J"): 5}
_UNPICKLED = 0  # in place of an opcode: the deltas are plain uint32
_DELTA_TYPES = {
    opcode: np.dtype([("opcode", "u1"), ("delta", f"<u{stride - 1}")]) for opcode, stride in _STRIDES.items()
} | {_UNPICKLED: np.dtype([("delta", "=u4")])}


class PostingsBlock(NamedTuple):
    size: int
    last_doc: int
    opcode: int
    deltas: Any
    counts: Any
    """Big-endian uint32. Taken from the values, since the weights have boosts multiplied in."""


def fixed_blocks(data: memoryview, entry: TermEntry) -> list[PostingsBlock] | None:
    """A term's blocks, or None unless they all have the fixed-width layout."""
    if entry.inline:
        return None
    blocks = []
    for start, end in _block_bounds(data, entry):
        if not _match_fixed_head(data, start):
            return None
        size, last_doc = _unpack_count_and_last(data, start)
        opcode = data[start + _DELTAS_AT]
        deltas_end = start + _DELTAS_AT + size * _STRIDES[opcode]
        if end - start != 4 + BLOCK_OVERHEAD + size * (_STRIDES[opcode] + _STRIDES.get(data[deltas_end + 2], 0) + 4):
            return None
        deltas, counts = data[start + _DELTAS_AT : deltas_end], data[end - 2 - 4 * size : end - 2]
        blocks.append(PostingsBlock(size, last_doc, opcode, deltas, counts))
    return blocks


def unpickled_blocks(data: memoryview, entries: Sequence[TermEntry]) -> Iterator[PostingsBlock]:
    """All of each term's postings as one block."""
    bounds = [_block_bounds(data, entry) for entry in entries]
    stock = read_blocks(data[start + 4 : end] for own in bounds for start, end in own)
    for entry, own in zip(entries, bounds, strict=True):
        deltas, counts, last_doc = array("I"), [], 0
        for block in islice(stock, len(own)):
            block.deltas[0] -= last_doc  # deltas restart in each block
            deltas += block.deltas
            counts.append(block.counts)
            last_doc = block.last_doc
            if len(deltas) > entry.doc_count:
                break
        if len(deltas) != entry.doc_count:
            raise ValueError("postings disagree with the term table")
        yield PostingsBlock(len(deltas), last_doc, _UNPICKLED, deltas.tobytes(), b"".join(counts))


def inline_block(term_table: memoryview, entry: TermEntry) -> PostingsBlock:
    docs, _, values = load_plain(io.BytesIO(term_table[entry.offset : entry.offset + entry.size]))
    deltas = array("I", [after - before for before, after in pairwise([0, *docs])])
    return PostingsBlock(len(docs), docs[-1], _UNPICKLED, deltas.tobytes(), counts_in(values, len(docs)))


def _block_bounds(data: memoryview, entry: TermEntry) -> list[tuple[int, int]]:
    start, stop = entry.offset + 4, entry.offset + entry.size
    if data[entry.offset : start] != MAGIC:
        raise ValueError("a term's postings are not where the term table says")
    bounds = []
    while start < stop:
        end = start + 4 + abs(_unpack_size(data, start)[0])
        if end == start + 4 or end > stop:
            raise ValueError("a block has a wrong size")
        bounds.append((start, end))
        start = end
    return bounds


def decode_blocks(blocks: Sequence[PostingsBlock], segments: Array) -> Rows:
    """A row of documents and counts per block. Many blocks at once, since most hold only a few postings.

    `segments` has a column per block: the number that its segment's documents start from, and how many there are.
    """
    sizes, last_docs, opcodes, delta_parts, count_parts = zip(*blocks, strict=True)
    starts = starts_of(sizes)
    docs = np.empty(starts[-1], np.uint32)
    opcode_of = np.repeat(np.array(opcodes, np.uint8), sizes)
    for opcode in set(opcodes):
        parts = [part for part, own in zip(delta_parts, opcodes, strict=True) if own == opcode]
        run = np.frombuffer(b"".join(parts), _DELTA_TYPES[opcode])
        if opcode != _UNPICKLED and (run["opcode"] != opcode).any():
            raise ValueError("a block has a wrong opcode")
        docs[opcode_of == opcode] = run["delta"]
    # One running sum, which wraps around, serves all blocks if each takes back the last one's last document.
    firsts, doc_counts = segments.astype(np.uint32)
    lasts = np.array(last_docs, np.uint32) + firsts
    docs[starts[:-1]] += firsts
    docs[starts[1:-1]] -= lasts[:-1]
    np.cumsum(docs, out=docs)
    counts = np.frombuffer(b"".join(count_parts), ">u4").astype(np.uint32)
    is_wrong = (docs[starts[1:] - 1] != lasts) | (lasts - firsts >= doc_counts)
    if len(counts) != len(docs) or is_wrong.any() or docs.max() > lasts.max():
        raise ValueError("a block disagrees with its header")
    if _UNPICKLED in opcodes and not counts.all():  # the other blocks' counts are checked by their totals
        raise ValueError("a block has a count of 0")
    return Rows(starts, docs, counts)
