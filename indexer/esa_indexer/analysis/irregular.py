"""Finds the stretches of a text in which more than its letters and digits may matter to our analyzer.

The counter passes those on as they are written, and cuts all else at punctuation and lower-cases it, at a hundred times
the speed. So this must miss nothing that `tokenizer.py` looks at; flagging too much only costs time.
"""

from functools import lru_cache

import numpy as np

from esa_indexer.analysis.tokenizer import LONGEST_NAME, LONGEST_TAG, NUMBERED, PARTICLES, PREFIXES
from esa_indexer.base.jit import Kernel, helper, int64
from esa_indexer.base.rows import Array

_LOWER, _UPPER, _DIGIT, _WIDE = 1, 2, 4, 8
_ASCII_LETTER = _LOWER | _UPPER
_HYPHEN, _DOT, _AMPERSAND, _LESS, _GREATER, _SEMICOLON, _SPACE = b"-.&<>; "
_HASH, _COLON, _SLASH, _PLUS, _APOSTROPHE = b"#:/+'"
_OPENING, _CLOSING = tuple(b'("$'), tuple(b',.)"%')
_PADDING = 16
_STOP_WORD, _PREFIX, _PARTICLE, _NUMBERED = 1, 2, 4, 8
_SLOTS = 1021

_KINDS = np.zeros(256, np.uint8)
for _kind, (_first, _last) in {_LOWER: b"az", _UPPER: b"AZ", _DIGIT: b"09", _WIDE: b"\x80\xfe"}.items():
    _KINDS[_first : _last + 1] = _kind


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
    suspects = np.zeros(len(padded), np.bool_)
    _mark_suspects(padded, suspects, steps=4 * len(data))
    places = np.flatnonzero(suspects)
    bounds = np.empty(2 * len(places), np.int64)
    count = _find(padded, places, _KINDS, listed, bounds, steps=50 * len(places)) if len(places) else 0
    return bounds[:count] - _PADDING


@helper
def _within(byte: int, first: int, last: int) -> bool:
    return (byte >= first) & (byte <= last)


@Kernel
def _mark_suspects(data: Array, suspects: Array) -> None:
    """A first, coarse look at each byte with its neighbours. Without branches, the compiler takes 32 at a time."""
    for offset in range(len(data) - 2 * _PADDING):
        at = offset + _PADDING
        third, second, last, byte, following = data[at - 3], data[at - 2], data[at - 1], data[at], data[at + 1]
        after_letter = _within(last, 97, 122) | _within(last, 65, 90) | (last >= 0x80)
        before_upper, before_lower = _within(following, 65, 90), _within(following, 97, 122)
        before_word = before_upper | before_lower | _within(following, 48, 57) | (following >= 0x80)
        is_capital = _within(byte, 65, 90) & (
            _within(last, 97, 122)  # camelCase
            | (before_upper & ((last < 48) | _within(last, 58, 64) | (last > 90)))  # WHO
            | ((last == _SPACE) & (second == 101) & (third == 104))  # The Who
            | ((last == _SPACE) & _within(second, 97, 122) & ((byte == 65) | (byte == 73)) & (before_lower ^ True))
        )
        is_mark = (
            (((byte == _HYPHEN) | (byte == _HASH)) & after_letter)
            | (((byte == _DOT) | (byte == _AMPERSAND) | (byte == _LESS)) & (before_word | (following == _HASH)))
            | (((byte == _COLON) | (byte == _LESS)) & (following == _SLASH))
            | ((byte == _HASH) & (_within(following, 48, 57) | (following == 120)))
            | ((byte == _PLUS) & (following == _PLUS))
        )
        is_wide_mark = (
            ((byte == 0xC2) & (following == 0xAD))  # the soft hyphen
            | ((second == 0xE2) & (last == 0x80) & _within(byte, 0x90, 0x91))  # Unicode's hyphens
            | (((byte == _APOSTROPHE) | ((byte == 0x99) & (last == 0x80))) & _within(following, 0xD0, 0xD1))  # м'ясо
        )
        suspects[at] = is_capital | is_mark | is_wide_mark


@Kernel
def _find(data: Array, suspects: Array, kinds: Array, listed: Array, bounds: Array) -> int:
    count, done = 0, _PADDING
    for at in suspects:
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
