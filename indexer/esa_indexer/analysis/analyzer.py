"""The analyzer of the indexes that we build. It is made of stock parts, so stock Whoosh can load it."""

import re
import unicodedata
from functools import cache, partial
from typing import Any

from whoosh import analysis

from esa_indexer.analysis.languages import DOTLESS_I, UNSPACED, stemmer_name, stop_words

LONGEST_TERM = 64
_SOFT_HYPHEN = "\u00ad"
_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u3096"
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_SOUTHEAST_ASIAN = "\u0e01-\u0e30\u0e32\u0e40-\u0e46\u0e81-\u0eb0\u0eb2\u0ec0-\u0ec6\u1000-\u102a\u1780-\u17b3"


def make_analyzer(language: str) -> Any:
    """Words of letters and digits, normalised, lower-cased, stopped and stemmed."""
    marks = _combining_marks()
    letter = f"[^\\W_{_HAN}{_HIRAGANA}{_KATAKANA}]"
    han = f"[{_HAN}]+" if language in UNSPACED else f"[{_HAN}]"
    kana = f"[{_HIRAGANA}\u3099\u309a]+|[{_KATAKANA}\u3099\u309a]+"  # with their voicing marks
    word = f"{letter}+(?:[{marks}{_SOFT_HYPHEN}]+{letter}*)*|{han}|{kana}"
    # Whoosh has no filter for Unicode's normal forms, but its StemFilter applies any function.
    normalise = analysis.StemFilter(partial(unicodedata.normalize, "NFKC"), cachesize=0)
    respell = analysis.CharsetFilter(_respellings(language))
    analyzer = analysis.RegexTokenizer(word) | normalise | respell | analysis.LowercaseFilter()
    if language in UNSPACED:
        # Most words are one or two characters long: take each character and each neighbouring pair.
        character = f"[{_HAN}{_HIRAGANA}{_SOUTHEAST_ASIAN}][{marks}]*+"
        analyzer |= analysis.SubstitutionFilter(f"({character})(?=({character}))", r"\1 \1\2 ")
        analyzer |= analysis.IntraWordFilter(" ", splitnums=False)
    analyzer |= analysis.StopFilter(stop_words(language), minsize=1, maxsize=LONGEST_TERM)
    if stemmer := stemmer_name(language):
        analyzer |= analysis.PyStemmerFilter(stemmer)
    return analyzer


def _respellings(language: str) -> dict[int, str | None]:
    """For `str.translate`, before lower-casing."""
    changes: dict[str, str | None] = {_SOFT_HYPHEN: None, "İ": "i"}  # Python would leave the dot as a mark
    if language in DOTLESS_I:
        changes["I"] = "ı"
    if language == "en":  # where accents are optional: café is cafe
        changes |= zip("ÆæŒœßØøŁłĐđı", ["ae", "ae", "oe", "oe", "ss", *"oolldd", "i"], strict=True)
        for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
            if (bare := unicodedata.normalize("NFD", letter)[0]).isascii():
                changes[letter] = bare
    return str.maketrans(changes)


@cache
def _combining_marks() -> str:
    """Ranges for a character class. `\\w` leaves these out, and would cut Hindi words at every vowel."""
    characters = "".join(map(chr, range(0x300, 0x10000)))
    kinds = "".join(kind[0] for kind in map(unicodedata.category, characters))
    return "".join(f"{characters[run.start()]}-{characters[run.end() - 1]}" for run in re.finditer("M+", kinds))
