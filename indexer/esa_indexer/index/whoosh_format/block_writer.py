"""Writes postings as Whoosh blocks whose pickles have fixed-width opcodes, so they are arrays as well.

    W3Bl, and then per block:
    int32 size (negative on the last block)
    80 02 ( J<count> J<last doc> G<greatest weight> K<0> K<least length> K<greatest length> t .
    80 03 ( <op><doc delta>... t ( <op><tf>... t B<uint32 size><each tf as big-endian uint32> 87 .

Each run has one opcode: K (1 byte), M (2) or J (4).
"""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64, uint64
from esa_indexer.base.rows import Array, Rows
from esa_indexer.index.whoosh_format.term_table import TERM_INFO

BLOCK_POSTINGS = 65_536
MAGIC = b"W3Bl"
BLOCK_OVERHEAD = 43
"""The bytes of a block that are neither its size nor its postings."""
HEAD = np.frombuffer(b"\0\0\0\0\x80\x02(J....J....G........K\0K.K.t.\x80\x03(", np.uint8)
_MAGIC_NUMBER = int.from_bytes(MAGIC, "little")
_STATISTICS = ("total_weight", "greatest_weight", "least_length", "greatest_length", "offset")


def encode_blocks(postings: Rows, length_bytes: Array) -> tuple[Array, Array]:
    """The bytes for these terms, none of them empty, and their TERM_INFO with offsets into those bytes."""
    starts, docs, counts = postings
    blocks = postings.row_count + len(docs) // BLOCK_POSTINGS
    out = np.empty(14 * len(docs) + (BLOCK_OVERHEAD + 8) * blocks + 8, np.uint8)
    statistics = np.empty((postings.row_count, len(_STATISTICS)), np.int64)
    size = _encode(starts, docs, counts, length_bytes, HEAD, np.zeros(1), out, statistics, steps=4 * len(docs))
    infos = np.zeros(postings.row_count, TERM_INFO)
    for name, column in zip(_STATISTICS, statistics.T, strict=True):
        infos[name] = column
    infos["doc_count"], infos["first_doc"], infos["last_doc"] = (
        postings.sizes,
        docs[starts[:-1]],
        docs[starts[1:] - 1],
    )
    infos["size"] = np.diff(statistics[:, -1], append=size)
    return out[:size], infos


@helper
def _put(out: Array, at: int, value: int) -> None:
    """Four bytes, least first. A narrower number leaves zeros that the next write covers."""
    for byte in range(4):
        out[uint64(at + byte)] = (value >> 8 * byte) & 255


@helper
def _put_big_endian(out: Array, at: int, value: int) -> None:
    for byte in range(4):
        out[uint64(at + byte)] = (value >> 24 - 8 * byte) & 255


@helper
def _opcode_and_stride(greatest: int) -> tuple[int, int]:
    return (75, 2) if greatest < 1 << 8 else (77, 3) if greatest < 1 << 16 else (74, 5)


@Kernel
def _encode(
    starts: Array,
    docs: Array,
    counts: Array,
    length_bytes: Array,
    head: Array,
    as_float: Array,
    out: Array,
    statistics: Array,
) -> int:
    at = 0
    for term in range(len(starts) - 1):
        statistics[term, 4] = at
        _put(out, at, _MAGIC_NUMBER)
        at += 4
        first, stop = starts[term], starts[term + 1]
        total, top_count, shortest, longest = 0, 0, 255, 0
        for entry in range(first, stop):
            count, length = int64(counts[entry]), int64(length_bytes[docs[entry]])
            total, top_count = total + count, max(top_count, count)
            shortest, longest = min(shortest, length), max(longest, length)
        statistics[term, 0], statistics[term, 1] = total, top_count
        statistics[term, 2], statistics[term, 3] = shortest, longest
        as_float[0] = top_count
        float_bits = as_float.view(np.int64)[0]
        count_opcode, count_stride = _opcode_and_stride(top_count)

        for block in range(first, stop, BLOCK_POSTINGS):
            end = min(block + BLOCK_POSTINGS, stop)
            top_delta = int64(docs[block])
            for entry in range(block + 1, end):
                top_delta = max(top_delta, int64(docs[entry] - docs[entry - 1]))
            delta_opcode, delta_stride = _opcode_and_stride(top_delta)
            size = BLOCK_OVERHEAD + (end - block) * (delta_stride + count_stride + 4)
            for byte in range(len(head)):
                out[at + byte] = head[byte]
            _put_big_endian(out, at, -size if end == stop else size)
            _put(out, at + 8, end - block)
            _put(out, at + 13, int64(docs[end - 1]))
            _put_big_endian(out, at + 18, float_bits >> 32)
            _put_big_endian(out, at + 22, float_bits)
            out[at + 29], out[at + 31] = shortest, longest
            at += len(head)

            previous = 0
            for entry in range(block, end):
                out[at] = delta_opcode
                _put(out, at + 1, int64(docs[entry]) - previous)
                previous = int64(docs[entry])
                at += delta_stride
            out[at], out[at + 1] = 116, 40  # t (
            at += 2
            for entry in range(block, end):
                out[at] = count_opcode
                _put(out, at + 1, int64(counts[entry]))
                at += count_stride
            out[at], out[at + 1] = 116, 66  # t B
            _put(out, at + 2, 4 * (end - block))
            at += 6
            for entry in range(block, end):
                _put_big_endian(out, at, int64(counts[entry]))
                at += 4
            out[at], out[at + 1] = 135, 46  # 87 .
            at += 2
    return at
