"""Reads blocks of postings that stock Whoosh pickled.

Unpickling a value for each posting is slow, so the numbers are cut out of the pickle's usual shapes.
C's unpickler sees only what a pattern has shown to be numbers.
"""

import io
import pickle
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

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


class StockBlock(NamedTuple):
    deltas: "array[int]"
    counts: bytes
    """Big-endian uint32."""
    last_doc: int


def read_blocks(blocks: Iterable[memoryview]) -> Iterator[StockBlock]:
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
