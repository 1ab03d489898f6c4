"""The analyzer of the indexes that we build. It is made of stock parts, so stock Whoosh can load it."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from importlib.resources import files
from typing import Any

from whoosh import analysis
from whoosh.analysis.analyzers import CompositeAnalyzer  # whoosh3 does not export it from `analysis`

from esa_indexer.analysis.languages import ACCENTS_ARE_OPTIONAL, stemmer_name, stop_words
from esa_indexer.analysis.spelling import character_changes, respellings, splittings, without_accents
from esa_indexer.analysis.tokenizer import LINE_BREAK, NAME_MARK, WORD_BREAKS, token_pattern, token_rewritings

LONGEST_TERM = 64
_LONGEST_ACRONYM = 4


def make_analyzer(language: str) -> Any:
    """docs/words.md says what it does."""
    steps = [
        analysis.RegexTokenizer(token_pattern(language)),
        analysis.CharsetFilter(str.maketrans("\r\n\u2010\u2011", f"{LINE_BREAK * 2}--")),
        *_substitutions(token_rewritings(language)),
        # Whoosh has no filters for these, but its StemFilter applies any function.
        analysis.StemFilter(html.unescape, cachesize=0),
        analysis.StemFilter(partial(unicodedata.normalize, "NFKC"), cachesize=0),
        analysis.CharsetFilter(character_changes(language)),
        analysis.LowercaseFilter(),
        *_substitutions(splittings(language)),
        _word_splitter(),
        analysis.StopFilter(stop_words(language), minsize=1, maxsize=LONGEST_TERM),
        *_substitutions([(NAME_MARK, ""), *respellings(language)]),
    ]
    if stemmer := stemmer_name(language):
        # A stop word gets this far only as a name, and ITS is no plural of IT.
        names = [word for word in stop_words(language) if len(word) <= _LONGEST_ACRONYM]
        steps.append(analysis.PyStemmerFilter(stemmer, [*names, *(unstemmed_words() if language == "en" else ())]))
    if language in ACCENTS_ARE_OPTIONAL:  # after the stemmer, which needs them
        kept = [ord("ñ")] * (language in ("es", "gl"))  # año is not ano
        changes = {code: bare for code, bare in without_accents().items() if chr(code).islower() and code not in kept}
        steps.append(analysis.CharsetFilter(changes))
    return CompositeAnalyzer(*steps)


def unstemmed_words() -> list[str]:
    """English words whose stem belongs to an unrelated word, as that of "animation" does to "animal"."""
    lines = files(__package__).joinpath("unstemmed.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def _substitutions(rules: Iterable[tuple[str, str]]) -> list[Any]:
    return [analysis.SubstitutionFilter(pattern, replacement) for pattern, replacement in rules]


def _word_splitter() -> Any:
    splitter = analysis.IntraWordFilter(WORD_BREAKS, splitnums=False)
    # These list every letter in Unicode, which takes longer to compile than an index takes to open.
    splitter.possessive = splitter.boundary = re.compile("(?!)")
    return splitter
