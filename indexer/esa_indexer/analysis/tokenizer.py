"""What the analyzer takes for a token, and how it cuts a token into words while its capitals still show.

A token is generous: it runs on over hyphens and the like, and holds any context that a later step needs, since Whoosh's
filters see one token at a time. `irregular.py` must flag every place where more than letters and digits matter here.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from esa_indexer.analysis.languages import APOSTROPHE_IS_A_LETTER, UNSPACED

PATTERN_MARK = "(?#esa 2)"
NAME_MARK = "\x01"
"""Keeps a stop word that is written as a name."""
LINE_BREAK = "\x0b"
"""What a line break within a token becomes, so that tokens can be processed as the lines of one text."""
WORD_BREAKS = f" -'’\x02{LINE_BREAK}"
SOFT_HYPHEN = "\u00ad"
LONGEST_TAG = 1000
LONGEST_NAME = 8
HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HIRAGANA = "\u3041-\u3096"
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_HYPHEN = "[-\u2010\u2011]"

_TAG_NAMES = (
    "a|b|blockquote|body|br|center|code|div|em|font|h[1-6]|head|hr|html|i|iframe|img|li|link|meta|ol|p|pre|small|span|"
    "strong|sub|sup|table|tbody|td|th|thead|tr|u|ul"
)
# By their names, so that Optional<User> and "x <y and z> w" keep their words.
_TAG = f"(?:<|&lt;)/?(?i:{_TAG_NAMES})(?: [A-Za-z-]{{1,30}}=(?:(?!&[lg]t;)[^<>\\0]){{1,{LONGEST_TAG}}}+| ?/?)(?:>|&gt;)"
_URL = r"(?i:(?:https?|ftp)://|www\.(?=[a-z0-9]))[^\s\x00-\x1f<>\"\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]*"
_LETTER_ENTITY = "&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash|zlig);"
_OTHER_ENTITY = (
    "&(?:quot|[a-z]{2}quo|amp|apos|nbsp|[lg]t|[mn]dash|hellip|copy|reg|trade|bull|euro|pound);"
    "|&?#(?:[0-9]{1,7}|x[0-9A-Fa-f]{1,6});"
)

_JOINTS = (
    f"{_HYPHEN}(?=[^\\W_])",
    f"(?:(?<=[^\\W\\d_]{{2}}){_HYPHEN}|(?<={SOFT_HYPHEN})) ?\\r?\\n[ \\t]{{0,8}}(?=[^\\W\\d_A-Z])",  # photo-|synthesis
    r"(?<=[0-9])\.(?=[0-9])",  # 2.4
    rf"(?<=[A-Za-z])(?<![\w'’].)\.(?=(?i:[a-z]|sc|phil|eng){_END})",  # U.K., B.Sc.
    rf"(?<=(?i:ph|ed|sc|ll))(?<!\w..)\.(?=[A-Za-z]{_END})",  # Ph.D.
    rf"\.(?=(?i:js){_END})",  # Node.js
    rf"(?<=[A-Za-z])(?<![^\W_]{{4}})&(?:amp;)?(?=[A-Za-z]{{1,3}}{_END})(?![a-z]+;)",  # AT&T
    r"(?<=[A-Za-z])\+\+(?![A-Za-z+])",  # C++
    rf"(?<=[A-Ja-j])(?<![^\W_].)#{_END}",  # C#
    # Words in capitals stay together, so that none of them is taken for an acronym.
    r"(?<=[A-Z]{2})(?:[ \r\n]{1,2}(?:[AI] )?(?=[A-Z]{2})(?!(?i:www\.|[a-z]{3,5}:))|['’](?=[A-Z]))",
)
NUMBERED = "war|act|book|part|type|class|phase|stage|level|title|volume|chapter|division"
_AFTER_NUMBERED = "|".join(rf"(?<=\b(?i:{word}))" for word in NUMBERED.split("|"))
_AFTER_A_NAME = "|".join(f"(?<=[A-Z][a-z]{{{size}}})" for size in range(2, 11))
_ENGLISH_NAMES = (
    r"(?<=[a-z]) (?=A(?![\w'’&+#-]|\.\w| [A-Z]))",  # vitamin A
    rf"(?= I\b)(?<=[a-z])(?:(?:{_AFTER_NUMBERED}) (?!I['’][a-rt-z])"  # World War I
    rf"|(?:{_AFTER_A_NAME}) (?=I(?: of\b|['’]s|(?![ \r\n'’]))))",
    r"(?<=\b[Tt]he) (?=[A-Z][a-z]++(?! [A-Z]|[.:][\w/]))",  # The Who
)
_SELDOM_ACRONYMS = "THE|AND|NOT|FOR|YOU|ARE|WAS|BUT|THIS|THAT|WITH|VERY|ONLY|OF|TO|IN|ON|BY|MY|WE|NO|IF"

PREFIXES = "anti|bi|co|cyber|de|eco|inter|micro|mid|multi|non|off|on|over|post|pre|re|semi|sub|un|under|up"
PARTICLES = "back|down|in|off|on|out|over|up"


def token_pattern(language: str) -> str:
    letter = f"[^\\W_{HAN}{HIRAGANA}{_KATAKANA}]"
    word = f"{letter}++(?:[{combining_marks()}{SOFT_HYPHEN}]++{letter}*+)*+"
    han = f"[{HAN}]+" if language in UNSPACED else f"[{HAN}]"
    kana = f"[{HIRAGANA}\u3099\u309a]+|[{_KATAKANA}\u3099\u309a]+"  # with their voicing marks
    apostrophe = ["(?<=[\u0400-\u04ff])['’](?=[\u0400-\u047f])"] * (language in APOSTROPHE_IS_A_LETTER)
    joint = "|".join([*_JOINTS, *apostrophe])
    opening = "|".join(["#(?=[A-Za-z])", *(_ENGLISH_NAMES if language == "en" else ())])
    dot_net = rf"(?:(?<![\w.])\.(?i:net)|\.NET|(?<=(?i:asp|ado))\.[Nn]et){_END}"
    run = f"(?:{opening})?(?:(?:{word}|{_LETTER_ENTITY})(?:(?=[^ ]| [A-Z\\r\\n])(?:{joint}))?)++"
    return f"{PATTERN_MARK}{_URL}|{_TAG}|{_OTHER_ENTITY}|{dot_net}|{run}|{han}|{kana}"


def token_rewritings(language: str) -> list[tuple[str, str]]:
    """Patterns and their replacements, in order. Each token is a line, and any of `WORD_BREAKS` parts its words.

    Where it can, a pattern opens with a literal and then looks behind, which Python searches for ten times as fast.
    """
    year, last = rf"(?:1[0-9]|20)[0-9][0-9]s?{_END}", r"(?![\w-])"
    # Names such as YouTube and iPhone are short, and have two parts.
    is_identifier = r"(?=\w{0,40}[a-z][A-Z][a-z])(?:(?<=#)|(?=[a-z]{3}|\w{12}|(?:[A-Z][a-z]+){3}))"
    name = f" ([A-Z][a-z]{{0,{LONGEST_NAME - 1}}})|(?!(?:{_SELDOM_ACRONYMS})$)([A-Z]{{2,{LONGEST_NAME}}})"
    code = rf"(?<=[a-z]-)(?=[a-z]{{0,4}}[0-9])(?!(?<=[a-z]{{3}}-){year})"  # KX-TG1032, but not mid-1990s
    after_a_letter = rf"(?<![\w-]..)(?:(?<=e-)(?=[a-z])|(?<=[a-z]-)(?=[a-z]{{1,5}}s?{last}))"  # e-commerce, X-ray
    two_and_two = rf"(?<![\w-]...)(?<=[a-z][io]-)(?=[a-z]{{2}}{last})"  # Wi-Fi, co-op
    rewritings = [
        (rf"(?m)^(?:<|&lt;|(?:{_OTHER_ENTITY})$|(?i:[a-z]{{3,5}}://|www\.)).*", ""),
        (rf"[-{SOFT_HYPHEN}] ?{LINE_BREAK}+[ \t]*", ""),
        (r"\.(?<=[A-Za-z]\.)", ""),
        # The whole word stays, for those who write it in one case. Its copy is cut at the capitals.
        (rf"{_START}{is_identifier}([A-Za-z0-9]{{4,64}}){_END}", "\\1 \\1\x02"),
        (r"([A-Z])(?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]))(?=\w{0,64}+\x02)", r" \1"),
        (f"(?m)^(?:{name})$", NAME_MARK + r"\1\2"),
        _also_closed(
            [f"[a-z]{{{size}}}" for size in range(4, 10)], f"(?!{year})[0-9]+{_END}", keeps_right=False
        ),  # COVID-19
        (f"(?i)-(?:{code}|{after_a_letter}|{two_and_two})", ""),
        (r"\+\+", "++ "),  # C++11
        (r"(\.[0-9]++)(?=[^\W_])", r"\1 "),  # 3.5mm
        (r"[#vV](?<![^\W_].)(?:(?<=#)|(?=[0-9]+\.[0-9]))", ""),  # #hashtag, v2.4
    ]
    if language == "en":  # non-profit and sign-up are as often written closed
        prefixes = ["|".join(same) for _, same in groupby(sorted(PREFIXES.split("|"), key=len), len)]
        rewritings.append(_also_closed(prefixes, rf"[^\W\d_]{{3,}}{last}"))
        rewritings.append(_also_closed([f"[a-z]{{{size}}}" for size in range(3, 9)], f"(?:{PARTICLES}){last}"))
    if language in APOSTROPHE_IS_A_LETTER:
        rewritings.append(("['’](?<=[\u0400-\u04ff].)", ""))
    return rewritings


def _also_closed(lefts: Sequence[str], right: str, keeps_right: bool = True) -> tuple[str, str]:
    """Reads a hyphenated pair as its parts and as one word. Each of `lefts` has one length, for looking behind."""
    behind = "|".join(rf"(?<=(?<![\w-])({left})-)" for left in lefts)
    left_group, right_group = "".join(rf"\g<{n}>" for n in range(1, len(lefts) + 1)), rf"\g<{len(lefts) + 1}>"
    return f"(?i)-(?={right})(?:{behind})({right})", f" {right_group * keeps_right} {left_group}{right_group}"


@cache
def combining_marks() -> str:
    """Ranges for a character class. `\\w` leaves these out, and would cut Hindi words at every vowel."""
    characters = "".join(map(chr, range(0x300, 0x10000)))
    kinds = "".join(kind[0] for kind in map(unicodedata.category, characters))
    return "".join(f"{characters[run.start()]}-{characters[run.end() - 1]}" for run in re.finditer("M+", kinds))
