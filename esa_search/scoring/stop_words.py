"""The words and phrases that a user wants ignored, beyond the language's own stop words."""

import re
from collections.abc import Iterable
from itertools import groupby
from unicodedata import normalize

from esa_indexer.analysis.tokenizer import HAN, HIRAGANA
from esa_indexer.base.checks import check_text, is_no_list
from esa_indexer.base.errors import InputError

_LETTER = f"[^\\W_{HAN}{HIRAGANA}\u30a1-\u30ff\u0e00-\u0eff]"
"""Of a script that has spaces between its words."""


def check_stop_words(words: Iterable[str]) -> tuple[str, ...]:
    if is_no_list(words):
        raise InputError(f"stop_words must be a list of words or phrases, not {words!r:.40}.")
    return tuple(sorted({" ".join(check_text(word, "A stop word").split()) for word in words} - {""}))


class StopWords:
    """They match whole words, in any letter case."""

    def __init__(self, words: tuple[str, ...]) -> None:
        # Python tries alternatives one by one, so they are grouped by first letter; the longest must come first.
        forms = {form for word in words for form in (normalize("NFC", word), normalize("NFD", word))}
        ordered = sorted(forms, key=lambda word: (word[0].lower(), -len(word)))
        groups = (
            f"(?={re.escape(own[0][0])})(?:{'|'.join(map(_pattern, own))})"
            for own in ([*group] for _, group in groupby(ordered, lambda word: word[0].lower()))
        )
        self._pattern = re.compile("|".join(groups), re.IGNORECASE)

    def blank(self, text: str) -> str:
        """Of the same length, so that places in the text stay. The comma keeps a name from running across."""
        return self._pattern.sub(lambda word: ",".ljust(len(word[0])), text)


def _pattern(word: str) -> str:
    before = f"(?<!{_LETTER})" * bool(re.match(_LETTER, word[0]))
    after = f"(?!{_LETTER}|[\u0300-\u036f])" * bool(re.match(_LETTER, word[-1]))
    return before + r"\s+".join(map(re.escape, word.split())) + after
