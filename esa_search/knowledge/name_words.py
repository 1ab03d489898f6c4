"""Cuts names and texts alike into words, keeping what the analyzer drops: order, capitals, stop words and pauses."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from esa_indexer.analysis.tokenizer import HAN, HIRAGANA, SOFT_HYPHEN, combining_marks
from esa_indexer.analysis.word_analysis import terms_of_words
from esa_indexer.base.rows import Rows, grown, starts_of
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
_MOST_WORDS = 250_000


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
    return re.compile(rf"{word}|\.NET\b|[{re.escape(_FULL_STOPS + _PAUSES)}]|-(?= ){others}")


def _singular(word: str) -> str:
    """Only for comparing: "boxes" and "box", or "cities" and "city", come out alike."""
    return word.removesuffix("s").removesuffix("e").removesuffix("i").removesuffix("y") if len(word) > 2 else word


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    return (word.span() for word in _pattern(text.isascii()).finditer(text))


class NameWords:
    """Numbers the words as they are written, and describes each once. For one thread at a time."""

    def __init__(self, analyzer: Any, is_english: bool) -> None:
        self._analyzer, self._is_english = analyzer, is_english
        self._numbers: dict[str, int] = {}
        self.words = np.zeros(0, WORD)

    def read(self, texts: Sequence[str]) -> Rows:
        """A row per text: its words' numbers, and their `WORD`s."""
        if len(self._numbers) > _MOST_WORDS:
            self._numbers.clear()
        by_text = [_pattern(text.isascii()).findall(text) for text in texts]
        written = [*chain.from_iterable(by_text)]
        if new := [*set(written).difference(self._numbers)]:
            self._describe(new)
        numbers = np.fromiter(map(self._numbers.__getitem__, written), np.intp, len(written))
        return Rows(starts_of([*map(len, by_text)]), numbers, self.words.take(numbers))

    def _describe(self, new: list[str]) -> None:
        terms: list[list[str]] = [[] for _ in new]
        composed = [word if word.isascii() else unicodedata.normalize("NFC", word) for word in new]
        found, owners = terms_of_words(self._analyzer, composed)
        for term, owner in zip(found, owners.tolist(), strict=True):
            terms[owner].append(term)
        first, stop = len(self._numbers), len(self._numbers) + len(new)
        self.words = grown(self.words, stop)
        self.words[first:stop] = [*map(self._description, composed, terms)]
        self._numbers.update(zip(new, range(first, stop), strict=True))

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
