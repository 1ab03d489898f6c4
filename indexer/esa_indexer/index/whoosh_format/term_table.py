"""The `.trm` file: an ordered hash table from (field, term) to the term's statistics and its postings' place."""

import hashlib
import io
import pickle
import zlib
from collections.abc import Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64
from esa_indexer.base.rows import Array, starts_of
from esa_indexer.index.whoosh_format.checksums import CheckedFile, mark_read
from esa_indexer.index.whoosh_format.pickles import load_plain

TERM_INFO = np.dtype([
    ("inline", "u1"), ("total_weight", ">f4"), ("doc_count", ">u4"), ("least_length", "u1"),
    ("greatest_length", "u1"), ("greatest_weight", ">f4"), ("first_doc", ">u4"), ("last_doc", ">u4"),
    ("offset", ">i8"), ("size", ">i4"),
])  # fmt: skip
_RECORD_HEAD = np.dtype([("key_size", ">i4"), ("value_size", ">i4"), ("field", ">u2")])
_SLOT = np.dtype([("hash", ">u4"), ("record", ">i8")])
_BUCKET = np.dtype([("offset", ">i8"), ("slots", ">i4")])
_BUCKETS = 256
_MAGIC = b"HSH3"
_HEADER_SIZE = 13
_LONGEST_OWN_EXTRAS = 1 << 14
_CRC = 1  # stock Whoosh writes MD5 and reads either; this one is five times as quick
_INLINE_POSTINGS_AT, _INFO_SIZE = 23, TERM_INFO.itemsize
DOC_COUNT, TOTAL_WEIGHT, IS_INLINE, OFFSET, SIZE = range(5)
"""The columns of a term's *entry*, which is all zeros if the term is missing.

The weight is the bits of a float32. Inline postings are a pickle in the term table, not blocks in the postings file.
"""
_STEPS_PER_TERM = 40


class TermTable:
    def __init__(self, file: CheckedFile) -> None:
        data, self._file = file.data, file
        file.check(0, _HEADER_SIZE)
        file.check(len(data) - 4, len(data))
        if data[:4] != _MAGIC:
            raise ValueError("it is no term table")
        self.data = data
        self._uses_crc = [False, True][data[4]]
        extras_start = len(data) - 4 - int.from_bytes(data[-4:])
        buckets_start = extras_start - _BUCKETS * _BUCKET.itemsize
        file.check(buckets_start, extras_start + _LONGEST_OWN_EXTRAS)
        buckets = np.frombuffer(data, _BUCKET, _BUCKETS, buckets_start)
        self._buckets = np.column_stack([buckets["offset"], buckets["slots"]]).astype(np.int64)
        # The small pickle of extras is followed by the position of every record.
        extras = load_plain(io.BytesIO(data[extras_start : extras_start + (1 << 20)]), "latin-1")
        position_type = np.dtype(f">{extras['indextype']}")
        count = extras["indexlen"]
        self._records = np.frombuffer(data, position_type, count, len(data) - 4 - count * position_type.itemsize)
        self._prefixes = {name: number.to_bytes(2) for name, number in extras["fieldmap"].items()}
        self.fields = frozenset(self._prefixes)

    def postings_end(self) -> int:
        """How long the postings file must be, at least."""
        if not len(self._records):
            return 0
        value = (record := int(self._records[-1])) + 8 + int.from_bytes(self.data[record : record + 4])
        if self.data[value]:
            return 0
        (info,) = np.frombuffer(self.data, TERM_INFO, 1, value)
        return int(info["offset"]) + int(info["size"])

    def find(self, field: str, terms: Sequence[bytes]) -> Array:
        """An entry for each term."""
        entries = np.zeros((len(terms), 5), np.int64)
        if (prefix := self._prefixes.get(field)) and terms:
            hashes = map(zlib.crc32, terms, repeat(zlib.crc32(prefix))) if self._uses_crc else _md5s(prefix, terms)
            keys = np.array([[*hashes], [*map(len, terms)]]), np.frombuffer(prefix + prefix.join(terms), np.uint8)
            file, steps = self._file, _STEPS_PER_TERM * len(terms)
            is_whole = _find(file.bytes, file.pages, self._buckets, *keys, entries, steps=steps, least_steps=200)
            file.check_read()
            if not is_whole:
                raise ValueError("it points past its end")
        return entries

    def terms(self, field: str, min_df: float = 0) -> list[bytes]:
        """The field's terms, in order, that stand in at least so many documents, deleted ones included."""
        if field not in self._prefixes:
            return []
        self._file.check_whole()
        records = self._records.astype(np.int64)
        records = records[self._numbers(records + 8, ">u2") == int.from_bytes(self._prefixes[field])]
        ends = records + 8 + self._numbers(records, ">i4")
        wanted = self._numbers(ends + 5, ">u4") >= min_df
        bounds = zip((records[wanted] + _RECORD_HEAD.itemsize).tolist(), ends[wanted].tolist(), strict=True)
        return [self.data[start:end].tobytes() for start, end in bounds]

    def _numbers(self, positions: Array, dtype: str) -> Array:
        at_every_byte = np.ndarray(len(self.data) - 3, dtype, self.data, strides=(1,))
        return at_every_byte[positions]


def _md5s(prefix: bytes, terms: Sequence[bytes]) -> list[int]:
    return [int.from_bytes(hashlib.md5(prefix + term, usedforsecurity=False).digest()[-4:]) for term in terms]


@helper
def big_endian(data: Array, at: int, size: int) -> int:
    value = int64(0)
    for position in range(at, at + size):
        value = value << 8 | int64(data[position])
    return value


@Kernel
def _find(data: Array, pages: tuple, buckets: Array, hashes_and_sizes: Array, keys: Array, entries: Array) -> bool:
    """False if the table is damaged. A key is a field's two bytes and a term."""
    stop = 0
    for term in range(len(entries)):
        key_hash, start, stop = hashes_and_sizes[0, term], stop, stop + 2 + hashes_and_sizes[1, term]
        bucket, slots = buckets[key_hash & 255, 0], buckets[key_hash & 255, 1]
        for probe in range(key_hash >> 8, (key_hash >> 8) + slots):
            slot = bucket + probe % slots * 12
            if not 0 <= slot <= len(data) - 12:
                return False
            mark_read(pages, slot, slot + 12)
            record = big_endian(data, slot + 4, 8)
            if not record:
                break
            if big_endian(data, slot, 4) == key_hash:
                value = record + 8 + stop - start
                if not 0 < record < value <= len(data) - _INFO_SIZE:
                    return False
                mark_read(pages, record, value + _INFO_SIZE)
                is_same = big_endian(data, record, 4) == stop - start
                for at in range(start, stop):
                    is_same &= data[record + 8 + at - start] == keys[at]
                if is_same:
                    _read_entry(data, record, value, entries[term])
                    break
    return True


@helper
def _read_entry(data: Array, record: int, value: int, entry: Array) -> None:
    entry[IS_INLINE], entry[TOTAL_WEIGHT] = data[value] != 0, big_endian(data, value + 1, 4)
    entry[DOC_COUNT], rest = big_endian(data, value + 5, 4), value + _INLINE_POSTINGS_AT
    if entry[IS_INLINE]:
        entry[OFFSET], entry[SIZE] = rest, big_endian(data, record + 4, 4) - _INLINE_POSTINGS_AT
    else:
        entry[OFFSET], entry[SIZE] = big_endian(data, rest, 8), big_endian(data, rest + 8, 4)


def write_term_table(path: Path, fields: Mapping[str, tuple[Sequence[bytes], Array]]) -> None:
    """`fields` gives each field's sorted terms and their TERM_INFO records."""
    hashes, positions = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    with path.open("wb") as file:
        file.write((_MAGIC + bytes([_CRC])).ljust(_HEADER_SIZE, b"\0"))
        for number, (terms, infos) in enumerate(fields.values()):
            of_prefix = zlib.crc32(number.to_bytes(2))
            hashes.append(np.fromiter(map(zlib.crc32, terms, repeat(of_prefix)), np.int64, len(terms)))
            starts, records = _records(number, terms, infos)
            positions.append(file.tell() + starts[:-1])
            file.write(records.data)
        all_positions = np.concatenate(positions)
        file.write(_write_buckets(file, np.concatenate(hashes), all_positions).tobytes())
        fieldmap = {name: number for number, name in enumerate(fields)}
        extras = pickle.dumps({"fieldmap": fieldmap, "indextype": "q", "indexlen": len(all_positions)}, 2)
        extras += all_positions.astype(">i8").tobytes()
        file.write(extras + len(extras).to_bytes(4))


def _records(field_number: int, terms: Sequence[bytes], infos: Array) -> tuple[Array, Array]:
    """Head, term and TERM_INFO of each term, end to end."""
    part_sizes = np.empty((len(terms), 3), np.int64)
    part_sizes[:] = _RECORD_HEAD.itemsize, 0, TERM_INFO.itemsize
    part_sizes[:, 1] = np.fromiter(map(len, terms), np.int64, len(terms))
    heads = np.empty(len(terms), _RECORD_HEAD)
    heads["key_size"], heads["value_size"], heads["field"] = (part_sizes[:, 1] + 2, TERM_INFO.itemsize, field_number)
    part_of_byte = np.repeat(np.tile(np.arange(3, dtype=np.uint8), len(terms)), part_sizes.ravel())
    records = np.empty(len(part_of_byte), np.uint8)
    for part, data in enumerate([heads.tobytes(), b"".join(terms), infos.tobytes()]):
        records[part_of_byte == part] = np.frombuffer(data, np.uint8)
    return starts_of(part_sizes.sum(axis=1)), records


def _write_buckets(file: Any, hashes: Array, positions: Array) -> Array:
    """Writes each bucket's half-full table of linear probing, and returns the directory of them."""
    bucket_of = (hashes & 255).astype(np.uint8)
    by_bucket = np.split(np.argsort(bucket_of, kind="stable"), np.cumsum(np.bincount(bucket_of, minlength=_BUCKETS)))
    directory = np.empty(_BUCKETS, _BUCKET)
    for bucket, keys in enumerate(by_bucket[:_BUCKETS]):
        table = np.zeros(2 * len(keys), _SLOT)
        homes = (hashes[keys] >> 8) % max(len(table), 1)
        order = np.argsort(homes, kind="stable")
        # Taken in order of their home slots, each key lands at home or just after the key before it.
        rank = np.arange(len(keys))
        slots = np.maximum.accumulate(homes[order] - rank) + rank
        wrapped = slots >= len(table)
        if wrapped.any():
            slots[wrapped] = np.setdiff1d(np.arange(len(table)), slots, assume_unique=True)[: wrapped.sum()]
        table["hash"][slots], table["record"][slots] = hashes[keys[order]], positions[keys[order]]
        directory[bucket] = file.tell(), len(table)
        file.write(table.tobytes())
    return directory
