"""Markup within a line that needs no parsing, and the final tidying."""

import html
import re
from functools import lru_cache

from esa_indexer.wikitext.page import Page

_QUOTES = re.compile("''+")
_BOLD_IN_WORD = re.compile(r"'''(?<=\w''')(?=[\w\[])")
# Of four or six in a row, as in `L''''Italie'''`, one is an apostrophe.
_APOSTROPHE_AND_BOLD = re.compile(r"''''(?<=[\w\]]'''')(?=(?:'')?[\w\[])")
_LINE_WITH_BOLD = re.compile(r"^(?![|!{*#:;= ]).{0,200}?'''.{0,600}", re.MULTILINE)
_BOLD = re.compile(r"'''++(.+?)'''++")
_PLAIN_NAME = re.compile(r"\w[\w '’.,&+!-]{1,79}")
_OPENING = 3_000
_SWITCH = re.compile(r"__([^\W\d_a-z]{2,30}+(?:_[^\W\d_a-z]{1,30}+){0,4}|(?i:notoc|toc|forcetoc|noeditsection))__")
_DISAMBIGUATION_SWITCHES = frozenset(["DISAMBIG", "BEGRIFFSKLÄRUNG", "HOMONYMIE", "DESAMBIGUACION"])
# One pattern a scheme, as a pattern that starts with fixed text is searched for much faster.
_URLS = [
    re.compile(rf"""{scheme}(?:[^\s<>\[\]"|]*[^\s<>\[\]"|.,;:!?)])?""") for scheme in ("http://", "https://", "ftp://")
]
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
_decode = lru_cache(maxsize=4096)(html.unescape)
_VARIANTS = re.compile(r"-\{(?:([HT-]\|)|[A-Z]\|)?+(?:\s*+[a-z]{2}[a-z-]*+:)?+([^{};]*+)[^{}]*+\}-")
_INVISIBLE = "\u00ad\u200e\u200f\u2060\ufeff"
# Cutting a pronunciation leaves "(; born" or "()".
_EMPTIED_BRACKET = re.compile(r"\((?<=\s\()(?:[ ,;]*+\)|([ ,;]++))")
_SPACES = re.compile("   *")
_INDENT = re.compile(r"\n +")
_EMPTY_LINES = re.compile(r"\n\n\n+")


def escape_apostrophes(text: str) -> str:
    """This comes before tags and templates are cut, which would join the italics on either side into such a run."""
    return _APOSTROPHE_AND_BOLD.sub("&#39;'''", text)


def bold_names(text: str) -> list[str]:
    line = _LINE_WITH_BOLD.search(text[:_OPENING].partition("\n==")[0])
    bold = (tidy(_QUOTES.sub("", name)).strip(",") for name in _BOLD.findall(line[0])) if line else ()
    return [*filter(_PLAIN_NAME.fullmatch, bold)]


def strip_emphasis(text: str) -> str:
    """Remove the apostrophes of bold and italic text, balanced or not."""
    if _BOLD_IN_WORD.search(text):
        text = "\n".join([_keep_apostrophe(line) if "'''" in line else line for line in text.split("\n")])
    return _QUOTES.sub("", text)


def strip_switches(text: str, page: Page) -> str:
    """Remove behaviour switches such as __NOTOC__."""
    parts = _SWITCH.split(text)
    page.disambiguation |= not _DISAMBIGUATION_SWITCHES.isdisjoint(parts[1::2])
    return "".join(parts[::2])


def choose_variants(text: str) -> str:
    """Chinese and Serbian pages spell a word for each script, as -{zh-cn:a; zh-tw:b}-. Take the first."""
    return _VARIANTS.sub(lambda variants: "" if variants[1] else variants[2], text)


def tidy(text: str) -> str:
    """Drop bare URLs, decode entities and even out white space."""
    if "://" in text:
        for url in _URLS:
            text = url.sub("", text)
    text = _ENTITY.sub(lambda entity: _decode(entity[0]), text).replace("\u00a0", " ")
    for char in _INVISIBLE:
        if char in text:  # Much faster than a `replace` that finds nothing.
            text = text.replace(char, "")
    text = _EMPTIED_BRACKET.sub(lambda bracket: "(" if bracket[1] else "", text)
    text = _EMPTY_LINES.sub("\n\n", _INDENT.sub("\n", text))
    return _SPACES.sub(" ", text).strip()


def _keep_apostrophe(line: str) -> str:
    """In `''Titanic'''s` and `l'''amour''`, bold and italics are both odd, so one mark is an apostrophe."""
    lengths = [len(run) for run in _QUOTES.findall(line)]
    italics = sum(length == 2 or length >= 5 for length in lengths)
    bolds = sum(length >= 3 for length in lengths)
    return _BOLD_IN_WORD.sub("&#39;", line, count=1) if italics % 2 and bolds % 2 else line
