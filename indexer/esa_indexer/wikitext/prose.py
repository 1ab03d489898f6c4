"""Whether a template's argument reads as language, judged by its shape and so without a dictionary."""

import re

from esa_indexer.wikitext.syntax import LINK_TARGET

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""The letters of scripts that put no spaces between words."""

_LINK = re.compile(rf"\[\[{LINK_TARGET}[^\[\]]*+\]\]")
# Two letters of an unspaced script count as a word. Vowel signs are no \w, so a word is told by what it lacks.
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<![^\s(\"'“«„])[^\W\d_][^\s\d_/=#:&(\"'{UNSPACED}]*+(?![\d_/=#]|:\S)")
_SENTENCE_END = re.compile(r"""(?:[.!?…।؟]['"”»“)]*+(?:\s*+$|\s++[^\Wa-z\d])|[。！？])""")
_STYLE = re.compile(r"\s*+[a-z-]++ ?: ?[^;:]++(?:;\s*+(?:$|[a-z-]++ ?:)|(?<=\dpx|\dem|\d\d%)$)")
_ABOUT_THE_PAGE = re.compile(
    r"\b(?:this (?:article|section|page)|redirects here|talk page|for other uses|cet article|cette (?:section|page)|"
    r"diese[rmns]? (?:artikel|abschnitt)|diskussionsseite|questa (?:voce|sezione|pagina)|este art[ií](?:culo|go)|"
    r"esta (?:sección|seção|página)|dit artikel|ten artykuł|эт(?:а|ой) стать[яеи]|тази статия)\b|"
    r"この(?:記事|項目)|本[条條]目"
)
_LEAST_WORDS = 4


def has_words(value: str) -> bool:
    """Whether there is more to it than numbers, codes and abbreviations."""
    return any((len(word) > 2 and not word.isupper()) or not word.isascii() for word in _words(value))


def reads_as_prose(value: str, phrase_words: int = 8) -> bool:
    """Whether it is a sentence or a phrase of `phrase_words`. Names and lists have few words in lower case."""
    if len(value) < 2 * _LEAST_WORDS or (value.isascii() and value.count(" ") < _LEAST_WORDS - 1):
        return False  # Most values end here, which is much faster than finding their words.
    words = _words(value)
    if len(words) < _LEAST_WORDS:
        return False
    small = sum(not word[0].isupper() for word in words)
    if _SENTENCE_END.search(value):
        return small >= 2
    return len(words) >= phrase_words and small >= phrase_words // 2


def is_about_the_page(value: str) -> bool:
    """Whether it speaks of the article rather than of its subject, as notes among editors do."""
    return _ABOUT_THE_PAGE.search(value.lower()) is not None


def _words(value: str) -> list[str]:
    return [] if _STYLE.match(value) else _WORD.findall(_LINK.sub(" Link ", value) if "[[" in value else value)
