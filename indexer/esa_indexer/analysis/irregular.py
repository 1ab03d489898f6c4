"""Finds the stretches of a text in which more than its letters and digits may matter to our analyzer.

The counter passes those on as they are written, and cuts all else at punctuation and lower-cases it, at a hundred times
the speed. So this must miss nothing that `tokenizer.py` looks at; flagging too much only costs time.
"""

import string
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from esa_indexer.analysis.tokenizer import LONGEST_NAME, LONGEST_TAG, NUMBERED, PARTICLES, PREFIXES
from esa_indexer.base.jit import Kernel, helper, int64, uint64
from esa_indexer.base.rows import Array

_LOWER, _UPPER, _DIGIT, _WIDE = 1, 2, 4, 8
_ASCII_LETTER = _LOWER | _UPPER
_HYPHEN, _DOT, _AMPERSAND, _LESS, _GREATER, _SEMICOLON, _SPACE = b"-.&<>; "
_OPENING, _CLOSING = tuple(b'("$'), tuple(b',.)"%')
_PADDING = 16
_STOP_WORD, _PREFIX, _PARTICLE, _NUMBERED = 1, 2, 4, 8
_SLOTS = 1021

_lower, _upper, _digits = (one.encode() for one in (string.ascii_lowercase, string.ascii_uppercase, string.digits))
_wide, _any = bytes(range(0x80, 0xFF)), bytes(range(256))
_letters = _lower + _upper + _wide
_SUSPECTS = (
    (_any, _lower, _upper, _any),  # camelCase
    (_any, _any.translate(None, _lower + _upper + _digits), _upper, _upper),  # WHO
    (_lower, b" ", b"AI", _any.translate(None, _lower)),  # vitamin A
    (b"e", b" ", _upper, _lower),  # The Who
    (_any, _letters, b"-", _any),
    (_any, _any, b".&<", _letters + _digits + b"#/"),
    (_any, _any, b"#+", b"x+" + _digits),
    (_any, _letters, b"#", _any),
    (_any, _any, b":", b"/"),
    (_any, _any, b"\xc2", b"\xad"),  # the soft hyphen
    (b"\xe2", b"\x80", b"\x90\x91", _any),  # Unicode's hyphens
    (_any, _wide, b"'", b"\xd0\xd1"),  # apostrophes within Cyrillic
    (b"\xe2", b"\x80", b"\x99", b"\xd0\xd1"),
)
"""The bytes that may stand two before, before, at and after an irregular place."""


def _table(bits: Iterable[tuple[int, bytes]]) -> Array:
    table = np.zeros(256, np.uint16)
    for bit, members in bits:
        table[list(members)] |= bit
    return table


_KINDS = _table([(_LOWER, _lower), (_UPPER, _upper), (_DIGIT, _digits), (_WIDE, _wide)])
_SUSPECT_BITS = np.array(
    [_table((1 << n, own) for n, own in enumerate(place)) for place in zip(*_SUSPECTS, strict=True)]
)


@lru_cache(8)
def listed_words(stop_words: frozenset[str]) -> Array:
    """The words that the tokenizer's rules name, as a hash table of `_key`s and roles."""
    table = np.zeros((_SLOTS + len(stop_words) + 100, 2), np.int64)
    lists = {_PREFIX: PREFIXES.split("|"), _PARTICLE: PARTICLES.split("|"), _NUMBERED: NUMBERED.split("|")}
    for role, words in (lists | {_STOP_WORD: sorted(stop_words)}).items():
        for word in filter(str.isascii, map(str.upper, words)):
            key = int.from_bytes(word.encode()[:LONGEST_NAME], "little")
            slot = key % _SLOTS
            while table[slot, 0] not in (0, key):
                slot += 1
            table[slot] = key, table[slot, 1] | role
    return table


def irregular_stretches(data: bytes, listed: Array) -> Array:
    """Starts and ends in turn, in rising order. `data` is UTF-8 and ends in a NUL."""
    padded = np.frombuffer(b"".join([bytes(_PADDING), data, bytes(_PADDING)]), np.uint8)
    bounds = np.empty(len(data) + 2, np.int64)
    return bounds[: _find(padded, _SUSPECT_BITS, _KINDS, listed, bounds, steps=len(data))] - _PADDING


@Kernel
def _find(data: Array, suspects: Array, kinds: Array, listed: Array, bounds: Array) -> int:
    count, done = 0, _PADDING
    two_before, before, here, after = suspects[0], suspects[1], suspects[2], suspects[3]
    for position in range(uint64(_PADDING - 2), uint64(len(data) - _PADDING)):
        one, two, three = uint64(position + uint64(1)), uint64(position + uint64(2)), uint64(position + uint64(3))
        if two_before[data[position]] & before[data[one]] & here[data[two]] & after[data[three]]:
            at = int64(two)
            neighbours, last = _reach(data, kinds, listed, at)
            if last >= 0 and (neighbours or last >= done):
                start, end = _stretch(data, at, neighbours, last, done)
                if count == 0 or start > done:
                    bounds[count] = start
                    count += 2
                bounds[count - 1] = done = max(end, done)
    return count


@helper
def _reach(data: Array, kinds: Array, listed: Array, at: int) -> tuple[int, int]:
    """How many neighbouring words matter here, and the last position that does; -1 if nothing is irregular."""
    byte = data[at]
    if kinds[byte] & _UPPER:
        if kinds[data[at - 1]] & _LOWER:
            return 0, at
        is_name = _roles(data, kinds, listed, at) & _STOP_WORD
        if is_name and byte == 73 and not kinds[data[at + 1]] & _ASCII_LETTER:  # most often the pronoun
            start = _word_start(data, kinds, at - 1)
            is_name = start < at - 9 or _roles(data, kinds, listed, start) & _NUMBERED or kinds[data[start - 1]] & _WIDE
            for position in range(start, at):
                is_name = is_name or kinds[data[position]] & _UPPER
        return (2, at) if is_name else (0, -1)
    if byte == _LESS or (byte == _AMPERSAND and data[at + 1] == 108 and data[at + 2] == 116):
        return 0, _tag_end(data, at)
    if byte in (_HYPHEN, 0xC2, 0x90, 0x91):
        end = after = at + (2 if byte == 0xC2 else 1)
        while end < after + 11 and 0 < data[end] <= _SPACE:
            end += 1
        if end > after:
            return 0, end if (data[after] < _SPACE or data[after + 1] < _SPACE) and data[end] > _SPACE else -1
        return 0, at if byte != 0xC2 and (byte != _HYPHEN or _may_join(data, kinds, listed, at)) else -1
    return 0, at


@helper
def _may_join(data: Array, kinds: Array, listed: Array, hyphen: int) -> bool:
    start = _word_start(data, kinds, hyphen)
    if hyphen - start <= 2 or _roles(data, kinds, listed, start) & _PREFIX or kinds[data[start - 1]] & _WIDE:
        return True
    for position in range(hyphen + 1, hyphen + 6):
        if kinds[data[position]] & (_DIGIT | _WIDE):
            return True
        if not kinds[data[position]]:
            break
    return bool(_roles(data, kinds, listed, hyphen + 1) & _PARTICLE)


@helper
def _word_start(data: Array, kinds: Array, end: int) -> int:
    """Of the ASCII letters before `end`, of which it goes back over twelve at most."""
    start = end
    while start > end - 12 and kinds[data[start - 1]] & _ASCII_LETTER:
        start -= 1
    return start


@helper
def _roles(data: Array, kinds: Array, listed: Array, start: int) -> int:
    """Of the word at `start`, in any letter case."""
    key = int64(0)
    for offset in range(LONGEST_NAME):
        if not kinds[data[start + offset]] & _ASCII_LETTER:
            break
        key |= int64(data[start + offset] & 0xDF) << 8 * offset
    slot = key % _SLOTS
    while listed[slot, 0] != 0 and listed[slot, 0] != key:
        slot += 1
    return int64(listed[slot, 1])


@helper
def _tag_end(data: Array, at: int) -> int:
    end = at + 1
    while end < at + 4 * LONGEST_TAG + 60 and data[end] != 0:
        is_escaped = data[end] == _AMPERSAND and data[end + 2] == 116 and data[end + 3] == _SEMICOLON
        if data[end] == _GREATER or (is_escaped and data[end + 1] == 103):
            return end
        if data[end] == _LESS or (is_escaped and data[end + 1] == 108):
            break
        end += 1
    return at if data[at] == _AMPERSAND else -1


@helper
def _stretch(data: Array, start: int, neighbours: int, end: int, done: int) -> tuple[int, int]:
    """From space to space, perhaps with a neighbour on each side; two if the first is one letter."""
    end = max(end, done - 1) if start < done - 64 else end  # spares a long run without spaces a second walk
    for word in range(neighbours + 1):
        if word < 2 or data[start + 1] <= _SPACE:
            while word and start > done and 0 < data[start - 1] <= _SPACE:
                start -= 1
            while start > done and data[start - 1] > _SPACE:
                start -= 1
        if word < 2 or data[end - 2] <= _SPACE:
            while word and 0 < data[end] <= _SPACE:
                end += 1
            while data[end] > _SPACE:
                end += 1
    # Without the punctuation around them, far fewer stretches are distinct.
    while not neighbours and data[end - 1] in _CLOSING:
        end -= 1
    while not neighbours and start > done and data[start] in _OPENING:
        start += 1
    return start, end
