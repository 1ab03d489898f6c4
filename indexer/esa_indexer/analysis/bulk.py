"""Runs an analyzer of ours on many words at once, as the lines of one text. That is ten times as fast as Whoosh."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, compress, count
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
import Stemmer
from whoosh import analysis
from whoosh.analysis.analyzers import CompositeAnalyzer  # whoosh3 does not export it from `analysis`

from esa_indexer.analysis.irregular import listed_words
from esa_indexer.analysis.tokenizer import PATTERN_MARK
from esa_indexer.base.rows import Array

_FORMAT_1_PATTERN_START = "[^\\W_\u3005"
_OUR_STEPS = {
    False: re.compile("Stem Charset Lowercase (Substitution IntraWord )?Stop (PyStemmer )?"),
    True: re.compile(
        "Charset (Substitution )+Stem Stem Charset Lowercase (Substitution )?IntraWord Stop (Substitution )+"
        "(PyStemmer )?(Charset )?"
    ),
}
"""By whether the analyzer is newer than format 1. Any other filter might look at more than a token, or a line."""
_END_OF_GROUP = "\x1e"
_PLAIN, _WIDE, _IRREGULAR = range(3)
"""A word is its own token; or needs only the steps for letters outside ASCII; or needs all."""
_KIND_OF_BYTE = np.where(np.arange(256) < 0x80, _IRREGULAR, _WIDE).astype(np.uint8)
_KIND_OF_BYTE[list(b"\0abcdefghijklmnopqrstuvwxyz0123456789")] = _PLAIN
_KIND_OF_BYTE[0xE2] = _IRREGULAR  # starts Unicode's hyphens and quotes
_NOT_ASCII = re.compile("[^\0-\x7f]+")

Step = Callable[[str], str]
Fallback = Callable[["BulkAnalyzer", Sequence[str], Sequence[str]], dict[int, list[str]]]
"""Given words and their terms: by position, the terms to use in place of some of them."""


class QueryAnalyzer(NamedTuple):
    """An index's analyzer, and what to do about the words that the index lacks. For `TermCounter` and spans."""

    analyzer: Any
    fallback: Fallback


def bulk_analyzer(analyzer: Any) -> "BulkAnalyzer | None":
    """None for an analyzer that is not ours, or has been changed."""
    analyzer, fallback = analyzer if isinstance(analyzer, QueryAnalyzer) else (analyzer, None)
    tokenizer, *filters = analyzer.items if type(analyzer) is CompositeAnalyzer else [analyzer]
    if type(tokenizer) is not analysis.RegexTokenizer or tokenizer.gaps:
        return None
    pattern, steps = tokenizer.expression.pattern, "".join(f"{_kind(step)} " for step in filters)
    is_ours = pattern.startswith((PATTERN_MARK, _FORMAT_1_PATTERN_START))
    return (
        BulkAnalyzer(tokenizer, filters, fallback)
        if is_ours and _OUR_STEPS[pattern.startswith(PATTERN_MARK)].fullmatch(steps)
        else None
    )


class BulkAnalyzer:
    """For one thread at a time."""

    def __init__(self, tokenizer: Any, filters: Sequence[Any], fallback: Fallback | None) -> None:
        kinds = [*map(_kind, filters)]
        lowering, stopping = kinds.index("Lowercase"), kinds.index("Stop")
        stemming = kinds.index("PyStemmer") if "PyStemmer" in kinds else len(kinds)
        self.tokens: re.Pattern[str] = tokenizer.expression
        self.folds_ascii = ord("I") not in filters[lowering - 1].charmap
        """Whether an ASCII word gives the same terms in lower case, so that the scan can lower it."""
        self.stop_words, self._longest, self._fallback = filters[stopping].stops, filters[stopping].max, fallback
        self.listed = listed_words(self.stop_words) if self.tokens.pattern.startswith(PATTERN_MARK) else None
        normalising = kinds.index("Stem")
        self._on_one_line, *rewriting = [*map(_step, filters[:normalising])] or [str]  # format 1 has none of these
        normalising_steps = [*map(_step, filters[normalising:stopping])]
        self._steps = {_WIDE: normalising_steps, _IRREGULAR: [*rewriting, *normalising_steps]}
        self._respelling = [*map(_step, filters[stopping + 1 : stemming])]
        self._stemmer = Stemmer.Stemmer(filters[stemming].lang, 0) if stemming < len(kinds) else None
        self._unstemmed: frozenset[str] = filters[stemming].ignore if self._stemmer else frozenset()
        self._after_stemming = [*map(_step, filters[stemming + 1 :])]

    def __call__(self, words: list[str]) -> tuple[list[str], Array]:
        return self.analyse(words)[1:]

    def analyse(self, words: list[str]) -> tuple[list[str], list[str], Array]:
        """Per term: the lower-case word that gave it, the term, and its position in `words`."""
        data = np.frombuffer("\0".join([*words, ""]).encode(errors="replace"), np.uint8)
        kinds = np.maximum.reduceat(_KIND_OF_BYTE.take(data), np.append(0, np.flatnonzero(data[:-1] == 0) + 1))
        found, owners = list(compress(words, (kinds == _PLAIN).tolist())), [np.flatnonzero(kinds == _PLAIN)]
        for kind in _WIDE, _IRREGULAR:
            if len(own := np.flatnonzero(kinds == kind)):
                more, places = self._words_of([*map(self.tokens.findall, map(words.__getitem__, own.tolist()))], kind)
                found += more
                owners.append(own[places])
        return self._with_terms(found, np.concatenate(owners))

    def analyse_tokens(self, tokens: Sequence[str]) -> tuple[list[str], list[str], Array]:
        """The same for what the tokenizer has already found, all in order."""
        return self._with_terms(*self._words_of([[token] for token in tokens], _IRREGULAR))

    def respelled(self, words: list[str]) -> list[str]:
        return _through(self._respelling, words)

    def stems(self, words: list[str]) -> list[str]:
        """For lower-case words that are no stop words."""
        words = self.respelled(words)
        stems = self._stemmer.stemWords(words) if self._stemmer else words
        for position in compress(count(), map(self._unstemmed.__contains__, words)):
            stems[position] = words[position]
        return _through(self._after_stemming, stems)

    def _words_of(self, groups: list[list[str]], kind: int) -> tuple[list[str], Array]:
        """From groups of tokens: their lower-case words, and the group of each."""
        text = self._on_one_line(f"\0{_END_OF_GROUP}\0".join(map("\0".join, groups))).replace("\0", "\n")
        for step in self._steps[kind]:
            text = step(text)
        sizes = [*map(methodcaller("count", "\n"), f"\n{text}".split(f"\n{_END_OF_GROUP}"))]
        return text.replace(f"\n{_END_OF_GROUP}", "").split("\n"), np.arange(len(sizes)).repeat(sizes)

    def _with_terms(self, words: list[str], owners: Array) -> tuple[list[str], list[str], Array]:
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        is_stop = np.fromiter(map(self.stop_words.__contains__, words), bool, len(words))
        kept = (sizes > 0) & (sizes <= self._longest) & ~is_stop
        words, owners = list(compress(words, kept.tolist())), owners[kept]
        terms = self.stems(words)
        if self._fallback and (others := self._fallback(self, words, terms)):
            groups = [others.get(position, [term]) for position, term in enumerate(terms)]
            places = np.arange(len(words)).repeat([*map(len, groups)])
            return [words[place] for place in places.tolist()], [*chain.from_iterable(groups)], owners[places]
        return words, terms, owners


def _kind(step: Any) -> str:
    return type(step).__name__.removesuffix("Filter")


def _step(step: Any) -> Step:
    """What a filter does to each token, done to each line."""
    match _kind(step):
        case "Substitution":
            return partial(step.pattern.sub, step.replacement)
        case "Charset":
            of_ascii = map(chr, filter(step.charmap.__contains__, range(128)))
            return partial(_translate, step.charmap, {old: old.translate(step.charmap) for old in of_ascii})
        case "IntraWord":
            return partial(re.compile(f"[{step.delims}]").sub, "\n")
        case "Lowercase":
            return str.lower
    function: Step = step.stemfn
    return function


def _translate(changes: dict[int, str | None], of_ascii: dict[str, str], text: str) -> str:
    """`str.translate` looks up every character of a text that has any outside ASCII."""
    for old, new in of_ascii.items():
        text = text.replace(old, new)
    return _NOT_ASCII.sub(lambda run: run[0].translate(changes), text)


def _through(steps: Sequence[Step], words: list[str]) -> list[str]:
    if not (steps and words):
        return words
    text = "\n".join(words)
    for step in steps:
        text = step(text)
    return text.split("\n")
