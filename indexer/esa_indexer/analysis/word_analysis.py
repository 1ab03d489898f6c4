"""Analysing each distinct word once, for analyzers that look at no more than a word at a time.

A *word* here is what stands between spaces and punctuation, which no token can span. It may give any number of terms.
"""

import string
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import Stemmer
from whoosh import analysis

from esa_indexer.analysis.word_table import make_byte_map
from esa_indexer.base.rows import Array

_OUR_PATTERN_START = "[^\\W_\u3005"
_STOCK_PATTERNS = {r"\w+(\.?\w+)*", r"[\w\*]+(\.?[\w\*]+)*", r"\w+"}
_WORD_AT_A_TIME_FILTERS = {
    analysis.CharsetFilter, analysis.LowercaseFilter, analysis.PyStemmerFilter, analysis.StemFilter,
    analysis.StopFilter, analysis.StripFilter, analysis.SubstitutionFilter,
}  # fmt: skip


class WordAnalysis(NamedTuple):
    byte_map: Array
    analyse: Callable[[list[str]], tuple[list[str], list[int]]]
    """Gives the terms of all the words, and how many each word has."""


def terms_of(analyzer: Any, text: str) -> list[str]:
    """What `add_document` would index for `text`."""
    return [token.text for token in analyzer(text, mode="index") if not token.stopped]


def word_analysis(analyzer: Any) -> WordAnalysis | None:
    """None if the analyzer must see whole texts."""
    tokenizer, *filters = analyzer.items if type(analyzer) is analysis.CompositeAnalyzer else [analyzer]
    if type(tokenizer) is not analysis.RegexTokenizer or tokenizer.gaps:
        return None
    if tokenizer.expression.pattern.startswith(_OUR_PATTERN_START) and _are_our_filters(filters):
        bulk = _BulkAnalyzer(tokenizer, filters)
        return WordAnalysis(_separating_all_but("", fold_case=bulk.folds_ascii), bulk)
    if tokenizer.expression.pattern in _STOCK_PATTERNS and set(map(type, filters)) <= _WORD_AT_A_TIME_FILTERS:

        def analyse(words: list[str]) -> tuple[list[str], list[int]]:
            terms = [terms_of(analyzer, word) for word in words]
            return [term for group in terms for term in group], [*map(len, terms)]

        return WordAnalysis(_separating_all_but("._*", fold_case=False), analyse)
    return None


def _are_our_filters(filters: Sequence[Any]) -> bool:
    """`_BulkAnalyzer` would ignore a filter that someone has added to ours."""
    return [type(step).__name__.removesuffix("Filter") for step in filters] in (
        ["Stem", "Charset", "Lowercase", *pairing, "Stop", *stemming]
        for pairing in ([], ["Substitution", "IntraWord"])
        for stemming in ([], ["PyStemmer"])
    )


def _separating_all_but(punctuation: str, fold_case: bool) -> Array:
    kept = (string.ascii_letters + string.digits + punctuation).encode()
    return make_byte_map((byte for byte in range(128) if byte not in kept), fold_case)


class _BulkAnalyzer:
    """Runs our analyzer's steps on whole lists of words, ten times as fast as Whoosh's token stream."""

    def __init__(self, tokenizer: Any, filters: Sequence[Any]) -> None:
        steps = {type(step): step for step in filters}
        self._find_tokens = tokenizer.expression.findall
        self._normalise = steps[analysis.StemFilter].stemfn
        self._respellings = steps[analysis.CharsetFilter].charmap
        self.folds_ascii = ord("I") not in self._respellings
        """Whether lower-casing is all that happens to an ASCII word, so that the scan can do it."""
        self._pairs = steps.get(analysis.SubstitutionFilter)
        self._stop = steps[analysis.StopFilter]
        self._stem: Callable[[list[str]], list[str]] = list
        if analysis.PyStemmerFilter in steps:
            self._stem = Stemmer.Stemmer(steps[analysis.PyStemmerFilter].lang, 0).stemWords

    def __call__(self, words: list[str]) -> tuple[list[str], list[int]]:
        stops, longest = self._stop.stops, self._stop.max
        sizes = [1] * len(words)
        irregular: Sequence[int] = range(len(words))
        if self.folds_ascii:  # then most words are their own token
            irregular = [
                n for n, word in enumerate(words) if not word.isascii() or len(word) > longest or word in stops
            ]
        tokens: list[str] = []
        done = 0
        for number in irregular:
            kept = [token for token in self._tokens(words[number]) if 0 < len(token) <= longest and token not in stops]
            tokens += words[done:number]
            tokens += kept
            sizes[number], done = len(kept), number + 1
        return self._stem(tokens + words[done:]), sizes

    def _tokens(self, word: str) -> list[str]:
        tokens = [
            token
            if self.folds_ascii and token.isascii()
            else self._normalise(token).translate(self._respellings).lower()
            for token in self._find_tokens(word)
        ]
        if self._pairs is None:
            return tokens
        return self._pairs.pattern.sub(self._pairs.replacement, " ".join(tokens)).split(" ")
