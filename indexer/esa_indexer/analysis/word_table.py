"""Numbers the distinct words of UTF-8 text, without making a Python object for each."""

from collections.abc import Iterable

import numpy as np

from esa_indexer.jit import Kernel, frozen
from esa_indexer.rows import Array, grown

END_OF_TEXT = b"\xff"  # never occurs in UTF-8
_END_BYTE = END_OF_TEXT[0]
_EXACT_KEY_BYTES = 7  # up to here a key is the word itself, so the spelling need not be compared
_SCATTER = -7046029254386353131  # 2**64 divided by the golden ratio


def make_byte_map(separators: Iterable[int], fold_case: bool = False) -> Array:
    """What each byte counts as; 0 separates words."""
    every_byte = bytes(range(256))
    byte_map = np.array(bytearray(every_byte.lower() if fold_case else every_byte), np.uint8)
    byte_map[[*separators, _END_BYTE]] = 0
    return byte_map


AS_WRITTEN = make_byte_map(())


class WordTable:
    """Words are numbered from 0 as they first appear. A *spelling* is words that each end in a NUL byte."""

    def __init__(self, capacity: int = 1024) -> None:
        self.size = 0
        self._slots = np.zeros((2 << (capacity - 1).bit_length(), 2), np.int64)
        self._starts = np.zeros(len(self._slots) // 2 + 1, np.int64)
        self._spelling = np.zeros(0, np.uint8)

    @property
    def bytes_used(self) -> int:
        return self._slots.nbytes + self._starts.nbytes + int(self._starts[self.size])

    def scan(self, data: bytes, byte_map: Array = AS_WRITTEN) -> Array:
        """The number of each word in `data`, and -1 for each END_OF_TEXT. `data` ends in a separator."""
        source = np.frombuffer(data, np.uint8)
        self._spelling = grown(self._spelling, self._starts[self.size] + len(data))
        numbers = np.empty(len(data), np.int32)
        position = written = 0
        while True:
            position, written, self.size = _scan(
                source, position, byte_map, self._slots, self._spelling, self._starts, self.size,
                numbers, written, steps=len(data) - position,
            )  # fmt: skip
            if position == len(data):
                return numbers[:written]
            self._double()

    def spelling_from(self, first: int) -> bytes:
        return self._spelling[self._starts[first] : self._starts[self.size]].tobytes()

    def spelling_of(self, numbers: Array) -> bytes:
        return _pick(self._spelling, self._starts, numbers)

    def _double(self) -> None:
        larger = WordTable(len(self._slots))
        larger.scan(self.spelling_from(0))
        self._slots, self._starts = larger._slots, larger._starts


def spell(words: Iterable[bytes]) -> bytes:
    return b"\0".join([*words, b""])


def split_spelling(spelling: bytes) -> list[bytes]:
    return spelling.split(b"\0")[:-1]


def pick_words(spelling: Array, numbers: Array) -> bytes:
    """The spelling of some of a spelling's words."""
    return _pick(spelling, np.append(0, np.flatnonzero(spelling == 0) + 1), numbers)


def _pick(spelling: Array, starts: Array, numbers: Array) -> bytes:
    firsts, stops = starts[numbers], starts[numbers + 1]
    picked = np.empty((stops - firsts).sum(), np.uint8)
    _copy_spans(frozen(spelling), firsts, stops, picked, steps=len(picked))
    return picked.tobytes()


@Kernel
def _copy_spans(source: Array, firsts: Array, stops: Array, out: Array) -> None:
    written = 0
    for span in range(len(firsts)):
        for position in range(firsts[span], stops[span]):
            out[written] = source[position]
            written += 1


@Kernel
def _scan(
    data: Array, position: int, byte_map: Array, slots: Array, spelling: Array, starts: Array, size: int,
    numbers: Array, written: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Open addressing; a slot is (key, start of spelling << 28 | number). Stops when the table is full."""
    mask = len(slots) - 1
    while position < len(data):
        byte = byte_map[data[position]]
        if byte == 0:
            if data[position] == _END_BYTE:
                numbers[written] = -1
                written += 1
            position += 1
            continue
        if size + 1 == len(starts):
            break
        first = position
        key = np.int64(0)
        while byte != 0:
            key = key * 257 + byte
            position += 1
            byte = byte_map[data[position]]
        length = position - first
        key = key * 4 + (3 if length > _EXACT_KEY_BYTES else 1)
        slot = (key * _SCATTER >> 32) & mask
        while slots[slot, 0] != 0:
            if slots[slot, 0] == key:
                if length <= _EXACT_KEY_BYTES:
                    break
                start = slots[slot, 1] >> 28
                same = 0
                while same < length and spelling[start + same] == byte_map[data[first + same]]:
                    same += 1
                if same == length and spelling[start + same] == 0:
                    break
            slot = (slot + 1) & mask
        if slots[slot, 0] == 0:
            start = starts[size]
            for offset in range(length + 1):
                spelling[start + offset] = byte_map[data[first + offset]]
            slots[slot, 0] = key
            slots[slot, 1] = start << 28 | size
            size += 1
            starts[size] = start + length + 1
        numbers[written] = slots[slot, 1] & (1 << 28) - 1
        written += 1
    return position, written, size
