"""Analysing each distinct word once, for analyzers that look at no more than a word at a time.

A *word* here is what stands between spaces and punctuation, which no token can span, or else an irregular stretch.
It may give any number of terms.
"""

import string
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from whoosh import analysis
from whoosh.analysis.analyzers import CompositeAnalyzer  # whoosh3 does not export it from `analysis`

from esa_indexer.analysis.bulk import bulk_analyzer
from esa_indexer.analysis.word_table import make_byte_map
from esa_indexer.base.rows import Array

_STOCK_PATTERNS = {r"\w+(\.?\w+)*", r"[\w\*]+(\.?[\w\*]+)*", r"\w+"}
_WORD_AT_A_TIME_FILTERS = {
    analysis.CharsetFilter, analysis.LowercaseFilter, analysis.PyStemmerFilter, analysis.StemFilter,
    analysis.StopFilter, analysis.StripFilter, analysis.SubstitutionFilter,
}  # fmt: skip


class WordAnalysis(NamedTuple):
    byte_map: Array
    analyse: Callable[[list[str]], tuple[list[str], Array]]
    """Gives the terms of all the words, in any order, and the position of each one's word."""
    listed: Array | None = None
    """For `irregular_stretches`; None if the analyzer has none."""


def terms_of(analyzer: Any, text: str) -> list[str]:
    """What `add_document` would index for `text`."""
    return [token.text for token in analyzer(text, mode="index") if not token.stopped]


def terms_of_words(analyzer: Any, words: list[str]) -> tuple[list[str], Array]:
    return word_analyser(analyzer)(words)


def word_analyser(analyzer: Any) -> Callable[[list[str]], tuple[list[str], Array]]:
    """As `WordAnalysis.analyse`, for any analyzer. Unlike a `TermCounter`, this never waits for numba."""

    def one_by_one(words: list[str]) -> tuple[list[str], Array]:
        terms = [terms_of(analyzer, word) for word in words]
        return [term for group in terms for term in group], np.arange(len(words)).repeat([*map(len, terms)])

    return bulk_analyzer(analyzer) or one_by_one


def word_analysis(analyzer: Any) -> WordAnalysis | None:
    """None if the analyzer must see whole texts."""
    if bulk := bulk_analyzer(analyzer):
        return WordAnalysis(_separating_all_but("", fold_case=bulk.folds_ascii), bulk, bulk.listed)
    tokenizer, *filters = analyzer.items if type(analyzer) is CompositeAnalyzer else [analyzer]
    if type(tokenizer) is not analysis.RegexTokenizer or tokenizer.gaps:
        return None
    if tokenizer.expression.pattern in _STOCK_PATTERNS and set(map(type, filters)) <= _WORD_AT_A_TIME_FILTERS:
        return WordAnalysis(_separating_all_but("._*", fold_case=False), word_analyser(analyzer))
    return None


def _separating_all_but(punctuation: str, fold_case: bool) -> Array:
    kept = (string.ascii_letters + string.digits + punctuation).encode()
    return make_byte_map((byte for byte in range(128) if byte not in kept), fold_case)
