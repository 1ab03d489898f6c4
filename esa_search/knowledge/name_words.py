"""Cuts names and texts alike into words, keeping what the analyzer drops: order, capitals, stop words and pauses."""

import re
import struct
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import starmap
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from esa_indexer.analysis.tokenizer import HAN, HIRAGANA, SOFT_HYPHEN, combining_marks
from esa_indexer.analysis.word_analysis import word_analyser
from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.base.threads import Pool
from esa_search.knowledge.everyday import english_usage, is_stock_word

WORD = np.dtype(
    [
        ("key", np.int64),  # of its term, or of itself if it has none
        ("bare_key", np.int64),  # without what may be a prefix, as in Hebrew; else 0
        ("form", np.int64),  # of itself in lower case, and without an English plural's ending
        ("length", np.int32),
        ("kind", np.int32),
        ("noun_share", np.float32),
        ("commonness", np.float32),
        # These two are filled in for each text.
        ("case", np.int32),  # 1 for a telling capital, -1 for telling lower case, else 0
        ("place", np.int32),  # among the text's terms, or -1
    ]
)
LOWER, CAPITAL, ACRONYM, STOP_WORD, NUMBER, STOCK_WORD, PAUSE, FULL_STOP, LINE_BREAK = (1 << bit for bit in range(9))
"""The bits of a word's kind. A mark of punctuation is a word too: a pause, and perhaps one that capitals follow."""
_FULL_STOPS, _PAUSES = '.!?:\n"“«„|•—。！？¿¡(', ",;)[]/”»、，；"
_UNSPACED = f"{HAN}{HIRAGANA}\u0e01-\u0e30\u0e32\u0e40-\u0e46\u0e81-\u0eb0\u0ec0-\u0ec6\u1000-\u102a\u1780-\u17b3"
_MOST_BYTES, _BYTES_PER_ENTRY = 40 << 20, 150
_pack_word = struct.Struct("=qqqiiffii").pack


def key_of(term: bytes) -> int:
    return xxh3_64_intdigest(term) >> 1


@cache
def _pattern(is_ascii: bool) -> re.Pattern[str]:
    """Both find the same in ASCII, the first in half the time."""
    letter = "[A-Za-z0-9]" if is_ascii else f"[^\\W_{_UNSPACED}\u30a1-\u30ff]"
    marks = "" if is_ascii else f"(?:[{combining_marks()}{SOFT_HYPHEN}]++{letter}*+)*+"
    joint = (
        rf"(?<!{letter}{{2}})[-.](?={letter})"  # e-mail, U.K
        r"|(?<=[0-9])[.,](?=[0-9])|(?<=[A-Z])&(?=[A-Z])|\.(?=js\b)"
    )
    word = rf"{letter}++{marks}(?:(?=[-.,&])(?:{joint}){letter}++{marks})*+(?:\+\+|(?<=\b[CFcf])#|(?<=\b[A-Z])\.)?"
    others = "" if is_ascii else f"|[{_UNSPACED}][{combining_marks()}]*|[\u30a1-\u30fa\u30fc]+"
    return re.compile(rf"{word}|\.NET\b|[{re.escape(_FULL_STOPS + _PAUSES)}]|-(?= |\Z){others}")


def _singular(word: str) -> str:
    """Only for comparing: "boxes" and "box", or "cities" and "city", come out alike."""
    return word.removesuffix("s").removesuffix("e").removesuffix("i").removesuffix("y") if len(word) > 2 else word


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    return (word.span() for word in _pattern(text.isascii()).finditer(text))


class NameWords:
    """Describes each word once, and remembers what stood between two spaces. Safe to share between threads."""

    def __init__(self, analyzer: Any, is_english: bool) -> None:
        self._analysers, self._is_english = Pool(partial(word_analyser, analyzer)), is_english
        self._known: dict[str, bytes] = {"": b""}
        """By a word, or by all that stands between two spaces: the bytes of its `WORD`s."""
        self._bytes_used = 0

    def read(self, texts: Sequence[str]) -> Rows:
        """A row per text of its `WORD`s."""
        if self._bytes_used > _MOST_BYTES:
            self._known, self._bytes_used = {"": b""}, 0
        known, by_text = self._known, [text.split(" ") for text in texts]
        if new := set().union(*by_text).difference(known):
            self._learn([*new], known)
        records = [b"".join(map(known.__getitem__, own)) for own in by_text]
        words = np.frombuffer(bytearray().join(records), WORD)
        return Rows(starts_of([*map(len, records)]) // WORD.itemsize, words, words)

    def _learn(self, stretches: list[str], known: dict[str, bytes]) -> None:
        found = [
            [one] if one.isascii() and one.isalnum() else _pattern(one.isascii()).findall(one) for one in stretches
        ]
        if new := [*set().union(*found).difference(known)]:
            known.update(zip(new, self._describe(new), strict=True))
        records = [b"".join(map(known.__getitem__, own)) for own in found]
        known.update(zip(stretches, records, strict=True))
        self._bytes_used += sum(map(len, records)) + sum(map(len, stretches)) + _BYTES_PER_ENTRY * len(stretches)

    def _describe(self, new: list[str]) -> Iterator[bytes]:
        terms: list[list[str]] = [[] for _ in new]
        composed = [word if word.isascii() else unicodedata.normalize("NFC", word) for word in new]
        with self._analysers.borrow() as analyse:
            found, owners = analyse(composed)
        for term, owner in zip(found, owners.tolist(), strict=True):
            terms[owner].append(term)
        return starmap(_pack_word, map(self._description, composed, terms))

    def _description(self, word: str, terms: list[str]) -> tuple[float, ...]:
        if len(word) == 1 and not word.isalnum():
            return 0, 0, 0, 0, PAUSE if word in _PAUSES else PAUSE | FULL_STOP | LINE_BREAK * (word == "\n"), 0, 0, 0, 0
        lowered = word.lower().replace(".", "")
        if word.islower():
            kind = LOWER
        elif word.isupper():
            kind = CAPITAL | ACRONYM * (len(lowered) > 1)
        else:
            kind = NUMBER if word[0].isdigit() else CAPITAL * (word.lower() != word)
        term = max(terms, key=len, default=lowered)
        has_prefix = len(terms) == 2 and not word.isascii() and terms[0].endswith(terms[1])
        return (
            key_of(term.encode()),
            key_of(terms[1].encode()) if has_prefix else 0,
            key_of(_singular(lowered).encode()),
            len(lowered),
            kind | STOP_WORD * (not terms) | STOCK_WORD * (self._is_english and is_stock_word(lowered)),
            *(english_usage(lowered) if self._is_english else (1, 0)),
            0,
            0,
        )
