"""For each language, the rewritings that bring the spellings and inflections of a lower-case word together.

Each is a pattern and its replacement, for a text with one token on a line.
"""

import unicodedata
from functools import cache

from esa_indexer.analysis.languages import APOSTROPHE_IS_A_LETTER, DOTLESS_I, HARDLY_INFLECTED, UNSPACED, stemmer_name
from esa_indexer.analysis.tokenizer import HAN, HIRAGANA, SOFT_HYPHEN, combining_marks

_SOUTHEAST_ASIAN = "\u0e01-\u0e30\u0e32\u0e40-\u0e46\u0e81-\u0eb0\u0eb2\u0ec0-\u0ec6\u1000-\u102a\u1780-\u17b3"
_HEBREW_POINTS = [*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7]
_KEPT_LETTERS = 6

# A rule may also change words that have one spelling, such as "contour". That does no harm, since it always does.
_AMERICAN_SPELLING = [
    (r"our(?:(?<=[a-z]{3}our)|(?<=\bodour))(?=(?:s|ed|ers?|ing|ites?|abl[ey]|ful|less|ists?|al|hoods?|ly|y)?\b)", "or"),
    (
        r"is(?=(?:e[sdr]?|ers|ing|ations?|ational|able)\b)(?<=[a-z]{3}is)"
        r"(?<![aouvw]is)(?<!pris|adis|ecis|ncis|rcis|xcis|emis|rmis|omis|rtis|ctis|chis|rris)",
        "iz",
    ),
    (r"lys(?=e[sdr]?\b|ing\b)", "lyz"),
    (r"tre(?<=[a-z]{2}tre)(?=s?\b)", "ter"),
    (r"bre(?<=[ai]bre)(?=s?\b)|bre(?<=sombre)", "ber"),
    (r"enc(?:(?<=defenc|offenc)|(?<=licenc)|(?<=pretenc))", "ens"),
    (r"ae(?=m[aio]|d[io]|ol|col|sthe|val|ces|cal|sium)", "e"),
    (r"oe(?:(?=strog|soph|dema|uvr)|(?<=foe)(?=t)|(?<=rrhoe)|(?<=homoe))", "e"),
    (r"logu(?:e(?=s?\b)|(?=ed\b|ing\b))", "log"),
    (r"gramme(?=s?\b)", "gram"),
    *(
        (rf"{british}(?<![a-z]{british}){ending}", american)
        for british, american, ending in (
            ("grey", "gray", r"(?=(?:s|ed|er|ish)?\b)"), ("tyre", "tire", r"(?=s?\b)"), ("plough", "plow", ""),
            ("mould", "mold", ""), ("sulph", "sulf", ""), ("sceptic", "skeptic", ""), ("aluminium", "aluminum", ""),
            ("jewellery", "jewelry", ""), ("judgement", "judgment", ""), ("aeroplane", "airplane", ""),
            ("pyjama", "pajama", ""), ("practis", "practic", ""), ("centred", "centered", ""), ("meagre", "meager", ""),
            ("maneuvr", "maneuver", ""), ("moustach", "mustach", ""), ("yoghurt", "yogurt", ""),
            ("artefact", "artifact", ""),
        )
    ),
]  # fmt: skip
# The words that are kept from the stemmer must lose their plural some other way.
_ENGLISH_PLURALS = [
    (r"s\b(?:(?<=[a-z]{3}(?:er|or|al|ic)s)|(?<=[a-z]{2}(?:ion|ing|ent|ant|ive|ism|ist|ate)s)|(?<=[ae]nces))", ""),
    (r"ities\b", "ity"),
]
_KOREAN_PARTICLES = (
    "에서|에게|으로|부터|까지|보다|처럼|한테|께서|이나|이다|입니다|합니다|했다|한다|하다|하는|하고|된다|되다|"
    "은|는|을|를|이|가|의|에|와|과|도|만|로|들"
)
_KOREAN = [
    (rf"(?<=[가-힣]{{2}})(?:{_KOREAN_PARTICLES}){{1,4}}\b", ""),
    (r"(?<=[가-힣])(?:은|는|을|를|에서|에게|으로)\b", ""),  # after one syllable, only those that seldom end a word
]
# A first letter may be a prefix or the word's own, so both readings are kept.
_HEBREW = [(r"\b(?:[וש]?[הבלמכ]|מה|[וש])([א-ת]{3,})\b", r"\g<0> \1")]
_VOWELS = "aeiouyāēīūаеєиіїоуъыэюяаьйѝ"
_CUT_SHORT = [
    (rf"(?<=[^\W\d]{{3}})[{_VOWELS}]{{1,2}}(?:[mvhsвмхт][{_VOWELS}]{{0,2}})?\b", ""),
]


def character_changes(language: str) -> dict[int, str | None]:
    """For `str.translate`, before lower-casing."""
    changes: dict[str, str | None] = {SOFT_HYPHEN: None, "İ": "i"}  # Python would leave the dot as a mark
    if language in DOTLESS_I:
        changes["I"] = "ı"
    if language in ("en", "fr"):
        changes |= zip("ÆæŒœ", ["ae", "ae", "oe", "oe"], strict=True)
    if language in APOSTROPHE_IS_A_LETTER:
        changes["\u02bc"] = None
    if language == "he":
        changes |= dict.fromkeys(map(chr, _HEBREW_POINTS))
    # In English, accents mean nothing to the stemmer: café is cafe.
    return str.maketrans(changes) | (without_accents() if language == "en" else {})


@cache
def without_accents() -> dict[int, str | None]:
    changes = dict(zip("ßØøŁłĐđı", ["ss", *"oolldd", "i"], strict=True))
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        if (bare := unicodedata.normalize("NFD", letter)[0]).isascii():
            changes[letter] = bare
    return {ord(letter): bare for letter, bare in changes.items()}


def splittings(language: str) -> list[tuple[str, str]]:
    """Those that can make several words of one. They come before the stop list."""
    if language in UNSPACED:
        # Most words are one or two characters long: take each character and each neighbouring pair.
        character = f"[{HAN}{HIRAGANA}{_SOUTHEAST_ASIAN}][{combining_marks()}]*+"
        return [(f"({character})(?=({character}))", r"\1 \1\2 ")]
    stress_marks = ("[\u0300\u0301](?<=[аеєиіїоуъыэюяѐѝё].)", "")
    return _HEBREW if language == "he" else [stress_marks] * (language != "en")


def respellings(language: str) -> list[tuple[str, str]]:
    """Those that come just before the stemmer, or stand in for one."""
    if language in ("en", "ko", "he"):
        return {"en": [*_AMERICAN_SPELLING, *_ENGLISH_PLURALS], "ko": _KOREAN, "he": []}[language]
    if stemmer_name(language) or language in UNSPACED | HARDLY_INFLECTED:
        return []
    return [*_CUT_SHORT, (rf"(?m)^([^\d\n]{{{_KEPT_LETTERS}}})[^\d\n]+$", r"\1")]
