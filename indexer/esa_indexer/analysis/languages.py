"""What is known about each language."""

import re

import Stemmer

from esa_indexer.base.errors import InputError

STEMMERS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
UNSPACED = frozenset({"bo", "gan", "ja", "km", "lo", "lzh", "my", "th", "wuu", "yue", "zh"})
"""Languages that are written without spaces between words."""
DOTLESS_I = frozenset({"az", "tr"})
"""Languages in which I is the capital of ı."""
APOSTROPHE_IS_A_LETTER = frozenset({"be", "uk"})
ACCENTS_ARE_OPTIONAL = frozenset(
    {"bs", "ca", "cs", "es", "fr", "gl", "hr", "it", "lt", "lv", "pl", "pt", "ro", "sk", "sl"}
)
"""Languages that people often type without their accents, and can still read."""
COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "fy", "hu", "is", "lb", "nds", "nl", "nn", "no", "sv"})
"""Languages that write a compound as one word."""
HARDLY_INFLECTED = frozenset(
    {"ceb", "ht", "ig", "jv", "mg", "mi", "ms", "su", "sw", "tl", "vi", "war", "xh", "yo", "zu"}
)
"""Languages whose words vary little, or at their beginnings, so that cutting off their ends would not help."""
_OTHER_NAMES = {name: code for code, name in STEMMERS.items()} | {
    "simple": "en", "nb": "no", "chinese": "zh", "japanese": "ja", "korean": "ko", "thai": "th",
}  # fmt: skip
_ISO_639_2 = """
    ara:ar cat:ca ces:cs cze:cs dan:da deu:de ger:de ell:el gre:el eng:en epo:eo spa:es est:et eus:eu baq:eu fas:fa
    per:fa fin:fi fra:fr fre:fr gle:ga hin:hi hun:hu hye:hy arm:hy ind:id ita:it lit:lt nep:ne nld:nl dut:nl nor:no
    nob:no pol:pl por:pt ron:ro rum:ro rus:ru srp:sr sot:st swe:sv tam:ta tur:tr yid:yi zho:zh chi:zh jpn:ja kor:ko
    tha:th heb:he ukr:uk
"""
"""Libraries use these codes."""
_OTHER_NAMES |= {pair[:3]: pair[4:] for pair in _ISO_639_2.split()}
# Whoosh's English list lacks these function words, and the halves of contractions.
_MORE_ENGLISH_STOP_WORDS = """
    across ain almost along already also although among amongst another anybody anyone anything aren around cannot
    could couldn didn doesn eg either else etc even ever every everybody everyone everything hadn hasn haven however
    ie isn ll many may might much must neither nobody nothing often onto others per quite rather re several shall
    shouldn since somebody someone something still therefore though thus toward towards unless upon ve via wasn
    weren whatever whereas whether whichever whoever whose within without would wouldn yet
"""


def language_code(name: str) -> str:
    """The bare code for a name such as "en", "pt-BR" or "German"."""
    code = re.split("[-_]", name.strip().lower())[0]
    code = _OTHER_NAMES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"{name!r} is not a language. Give its code, such as en, de or zh.")
    return code


def stop_words(code: str) -> frozenset[str]:
    from whoosh.lang.stopwords import stoplists

    return frozenset([*stoplists.get(code, ()), *(_MORE_ENGLISH_STOP_WORDS.split() if code == "en" else ())])


def stemmer_name(code: str) -> str | None:
    name = STEMMERS.get(code)
    return name if name in Stemmer.algorithms() else None
