"""Finds known terms for a word that the index lacks: in other accents, as its parts, or within its compounds."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import compress, takewhile

import numpy as np

from esa_indexer.analysis.bulk import BulkAnalyzer
from esa_indexer.analysis.languages import COMPOUNDING, UNSPACED
from esa_indexer.analysis.spelling import without_accents
from esa_indexer.index.columns import ALIASES, TITLE
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT

SHORTEST_PART = 4
"""A shorter one is too often there by chance, as "kit" and "ten" are in "kitten"."""
MOST_COMPOUNDS = 8
_ENGLISH_AFFIXES = {"non", "up", "out", "off"}
_LINKING_LETTERS = "", "s", "n", "e", "es", "en"
_CONCEPTS_PER_DF = 2_000
"""A large index knows nearly every real word, so only its commoner terms are searched through."""
_CONCEPTS_PER_PART_DF = 500
_LONGEST_ENDING = 3
_FIRST_PART = "banant"


class Fallback:
    """For an index that `build` wrote. What it gives for a word depends on the index alone."""

    def __init__(self, index: Index) -> None:
        self._index, self._language = index, index.notes.language

    def __call__(self, analyzer: BulkAnalyzer, words: Sequence[str], terms: Sequence[str]) -> dict[int, list[str]]:
        if self._language in UNSPACED:
            return {}
        places = [place for place, word in enumerate(words) if len(word) >= SHORTEST_PART - 1 and word.isalpha()]
        known = self._known([terms[place] for place in places])
        places = [place for place in places if terms[place] not in known]
        if not places:
            return {}
        readings = {place: self._readings(words[place], terms[place]) for place in places}
        parts = list({part for own in readings.values() for reading in own for part in reading})
        stems = dict(zip(parts, analyzer.stems(parts), strict=True))
        known = self._common([*{*stems.values()}])
        found = {}
        for place, own in readings.items():
            stemmed = ([stems[part] for part in reading if part not in analyzer.stop_words] for reading in own)
            whole = next((reading for reading in stemmed if reading and known.issuperset(reading)), None)
            if (
                others := self._with_other_accents(words[place], terms[place])
                or whole
                or self._compounds_of(analyzer, words[place], terms[place])
            ):
                found[place] = others
        return found

    def _readings(self, word: str, term: str) -> list[tuple[str, ...]]:
        """Other words that it may stand for, likeliest first."""
        is_english, bare = self._language == "en", _bare(word)
        links = _LINKING_LETTERS if self._language in COMPOUNDING else ("",)
        affixes = _ENGLISH_AFFIXES if is_english else ()
        compounds: list[tuple[str, ...]] = [
            (first, word[cut:])
            for cut in _middle_first(len(word))
            if len(word) - cut >= SHORTEST_PART or word[cut:] in affixes
            for link in links
            if word.endswith(link, 0, cut)
            if len(first := word[: cut - len(link)]) >= SHORTEST_PART or first in affixes
        ]
        if is_english:
            return compounds
        # A stemmer does not know an ending that has lost its accents, and so leaves some of it.
        cuts = range(1, min(_LONGEST_ENDING + 1, len(term) - SHORTEST_PART)) if word.isascii() else ()
        return [(bare,), *compounds, *((term[:-cut],) for cut in cuts)]

    def _with_other_accents(self, word: str, term: str) -> list[str]:
        """Without its accents, a word's end may have been taken for an inflection, so less is cut off first."""
        stems = [*(_bare(word)[:stop] for stop in range(len(word), len(term), -1)), _bare(term)]
        return (
            [self._by_bare_form[stem] for stem in stems if stem in self._by_bare_form][:1]
            if self._language != "en"
            else []
        )

    def _compounds_of(self, analyzer: BulkAnalyzer, word: str, term: str) -> list[str]:
        if self._language not in COMPOUNDING or len(term) < SHORTEST_PART:
            return []
        # A stemmer takes more off a long word, so the word is stemmed as the end of one.
        ending = analyzer.stems([_FIRST_PART + word])[0].removeprefix(_FIRST_PART)
        ending = ending if len(ending) >= SHORTEST_PART else term
        backwards = (one[::-1] for one in _starting_with(self._backwards, ending[::-1]))
        compounds = {one for one in _starting_with(self._forwards, term) if len(one) - len(term) >= SHORTEST_PART - 1}
        compounds |= {one for one in backwards if len(one) - len(ending) >= SHORTEST_PART - 1}
        return sorted(compounds, key=lambda one: (-self._dfs[one], one))[:MOST_COMPOUNDS]

    def _known(self, terms: list[str]) -> set[str]:
        known: set[str] = set()
        for field in TEXT, TITLE, ALIASES:
            if terms := [term for term in terms if term not in known]:
                known.update(compress(terms, self._index.has(field, [term.encode() for term in terms]).tolist()))
        return known

    def _common(self, terms: list[str]) -> set[str]:
        """A rare word is part of a longer one mostly by chance, and would outweigh the rest of a text."""
        encoded, least = [term.encode() for term in terms], max(self._index.doc_count / _CONCEPTS_PER_PART_DF, 1)
        dfs = np.maximum(*(self._index.dfs(field, encoded, exact=True) for field in (TEXT, TITLE)))
        return set(compress(terms, (dfs >= least).tolist()))

    @cached_property
    def _dfs(self) -> dict[str, int]:
        least = max(self._index.doc_count / _CONCEPTS_PER_DF, 1)
        terms = sorted({*self._index.terms(TEXT, least), *self._index.terms(TITLE, least)})
        dfs = np.maximum(*(self._index.dfs(field, terms, exact=True) for field in (TEXT, TITLE)))
        return {term.decode(): df for term, df in zip(terms, dfs.tolist(), strict=True) if df >= least}

    @cached_property
    def _by_bare_form(self) -> dict[str, str]:
        """The commonest term that has each."""
        return {_bare(term): term for term in sorted(self._dfs, key=self._dfs.__getitem__)}

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(self._dfs)

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(term[::-1] for term in self._dfs)


@cache
def _middle_first(length: int) -> list[int]:
    return sorted(range(2, length - 1), key=lambda cut: abs(2 * cut - length))


def _bare(word: str) -> str:
    return word if word.isascii() else word.translate(without_accents())


def _starting_with(words: list[str], start: str) -> list[str]:
    following = map(words.__getitem__, range(bisect_left(words, start), len(words)))
    return list(takewhile(lambda word: word.startswith(start), following))
