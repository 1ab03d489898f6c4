"""Numbers the distinct words of UTF-8 text, without making a Python object for each."""

from collections.abc import Iterable

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64, read_only, uint64
from esa_indexer.base.rows import Array, grown

END_OF_TEXT = b"\0\xff\0"  # a word of a byte that never occurs in UTF-8
_END_KEY = 0xFF
_SPACE = 32
_KEY_BYTES = 12  # up to here a key is the word itself, so its bytes need not be compared
_SCATTER = -7046029254386353131  # 2**64 divided by the golden ratio
_NUMBER_BITS = 31
_NOWHERE = np.zeros(0, np.int64)


def make_byte_map(separators: Iterable[int], fold_case: bool = False) -> Array:
    """A table for `scan` that maps separators to 0. If the space is one, so are U+2000 to U+203F (dashes, quotes)."""
    every_byte = bytes(range(256))
    byte_map = np.array(bytearray(every_byte.lower() if fold_case else every_byte), np.uint8)
    byte_map[list(separators)] = 0
    return byte_map


AS_WRITTEN = make_byte_map([0])


class WordTable:
    """Words are numbered from 0 as they first appear. *Packed* words are UTF-8 bytes, each ended by a NUL."""

    def __init__(self, capacity: int = 1024) -> None:
        self.size = 0
        self._slots = np.zeros((2 << (capacity - 1).bit_length(), 2), np.int64)
        self._starts = np.zeros(len(self._slots) // 2 + 1, np.int64)
        self._packed = np.zeros(0, np.uint8)

    @property
    def bytes_used(self) -> int:
        return self._slots.nbytes + self._starts.nbytes + int(self._starts[self.size])

    def scan(self, data: bytes, byte_map: Array = AS_WRITTEN, verbatim: Array = _NOWHERE) -> Array:
        """The number of each word in `data`, and -1 for each END_OF_TEXT. `data` ends in a separator.

        `verbatim` has the starts and ends, in turn, of stretches that are each one word as they stand.
        """
        length = len(data)
        text, edges = np.empty(length + _KEY_BYTES + 4, np.uint8), np.empty(length + 1, np.uint32)
        count = _split(np.frombuffer(data, np.uint8), byte_map, verbatim, text, edges, steps=length)
        numbers = np.empty(count, np.int32)
        self._packed = grown(self._packed, self._starts[self.size] + length)
        done = 0
        while True:
            done, self.size = _number(
                text, edges, done, self._slots, self._packed, self._starts, self.size, numbers, steps=4 * length
            )
            if done == len(numbers):
                return numbers
            self._enlarge()

    def packed_from(self, first: int) -> bytes:
        return self._packed[self._starts[first] : self._starts[self.size]].tobytes()

    def packed(self, numbers: Array) -> bytes:
        return _pick(self._packed, self._starts, numbers)

    def _enlarge(self) -> None:
        larger = WordTable(self.size * (4 if self.size < 1 << 20 else 2))
        larger.scan(self.packed_from(0))
        self._slots, self._starts = larger._slots, larger._starts


def pack_words(words: Iterable[bytes]) -> bytes:
    return b"\0".join([*words, b""])


def unpack_words(packed: bytes) -> list[bytes]:
    return packed.split(b"\0")[:-1]


def pick_words(packed: Array, numbers: Array) -> bytes:
    """Some of the packed words, packed again."""
    return _pick(packed, np.append(0, np.flatnonzero(packed == 0) + 1), numbers)


def _pick(packed: Array, starts: Array, numbers: Array) -> bytes:
    firsts, stops = starts[numbers], starts[numbers + 1]
    picked = np.empty((stops - firsts).sum(), np.uint8)
    _copy_spans(read_only(packed), firsts, stops, picked, steps=len(picked))
    return picked.tobytes()


@Kernel
def _copy_spans(source: Array, firsts: Array, stops: Array, out: Array) -> None:
    written = 0
    for span in range(len(firsts)):
        for position in range(uint64(firsts[span]), uint64(stops[span])):
            out[uint64(written)] = source[position]
            written += 1


@Kernel
def _split(data: Array, byte_map: Array, verbatim: Array, text: Array, edges: Array) -> int:
    """Maps `data` into `text`, and fills `edges` with each word's start and end. Returns the number of words.

    A branch at the ends of words would be mispredicted, so every position is written and only edges are kept.
    """
    count, was_inside = uint64(0), False
    blank_until = done = 0
    for stretch in range(0, len(verbatim) + 1, 2):
        start = verbatim[stretch] if stretch < len(verbatim) else len(data)
        for position in range(uint64(done), uint64(start)):
            if data[position] == 0xE2 and data[int64(position) + 1] == 0x80 and byte_map[_SPACE] == 0:
                blank_until = int64(position) + 3
            byte = byte_map[data[position] if int64(position) >= blank_until else np.uint8(0)]
            text[position], edges[count] = byte, position
            count += uint64((byte != 0) != was_inside)
            was_inside = byte != 0
        if stretch < len(verbatim):
            done = verbatim[stretch + 1]
            for position in range(start, done):
                text[position] = data[position]
            edges[count], was_inside = start, True
            count += uint64(1)
    return int(count) // 2


@helper
def _load(text: Array, start: int, length: int) -> int:
    """Up to 8 bytes as a number. The compiler makes one read of them."""
    value = int64(0)
    for byte in range(8):
        value |= int64(text[uint64(start + byte)]) << 8 * byte
    return value & (int64(1) << 4 * length << 4 * length) - 1


@Kernel
def _number(
    text: Array, edges: Array, done: int, slots: Array, packed: Array, starts: Array, size: int, numbers: Array
) -> tuple[int, int]:
    """Looks each word up in a hash table with linear probing, and adds the new ones.

    A slot is two int64: the word's first 8 bytes; then 32 bits for its next 4 bytes or, if it is longer, for a hash
    of the rest, 1 bit that says which, and 31 bits for its number.
    Stops when the table is full. Returns how many words are done, and the table's size.
    """
    mask = len(slots) - 1
    for word in range(done, len(numbers)):
        first = int64(edges[uint64(2 * word)])
        length = int64(edges[uint64(2 * word + 1)]) - first
        head = _load(text, first, min(length, 8))
        tail = _load(text, first + 8, min(max(length - 8, 0), _KEY_BYTES - 8)) << 1
        if head == _END_KEY:
            numbers[word] = -1
            continue
        if size + 1 == len(starts):
            return word, size
        mixed = head * _SCATTER
        if length > _KEY_BYTES:
            for position in range(first + 8, first + length):
                mixed = (mixed + text[position]) * _SCATTER
            tail = (mixed >> 32 & 0xFFFFFFFF) << 1 | 1
        slot = uint64(((mixed ^ mixed >> 32) + tail) * _SCATTER >> 32 & mask)
        while slots[slot, 0] != 0:
            if slots[slot, 0] == head and (slots[slot, 1] ^ tail << _NUMBER_BITS) >> _NUMBER_BITS == 0:
                if length <= _KEY_BYTES:
                    break
                start, same = starts[slots[slot, 1] & (1 << _NUMBER_BITS) - 1], 8
                while same < length and packed[start + same] == text[first + same]:
                    same += 1
                if same == length and packed[start + same] == 0:
                    break
            slot = uint64(int64(slot) + 1 & mask)
        if slots[slot, 0] == 0:
            start = starts[size]
            for offset in range(length + 1):
                packed[start + offset] = text[first + offset]
            slots[slot, 0], slots[slot, 1] = head, tail << _NUMBER_BITS | size
            size += 1
            starts[size] = start + length + 1
        numbers[uint64(word)] = slots[slot, 1] & (1 << _NUMBER_BITS) - 1
    return len(numbers), size
