"""What a template without a rule shows, judged by its arguments and by where the call stands."""

import re
from enum import Enum, auto
from functools import lru_cache

from esa_indexer.wikitext import template_names as names
from esa_indexer.wikitext.links import LAYOUT, Links
from esa_indexer.wikitext.prose import UNSPACED, has_words, is_about_the_page, reads_as_prose
from esa_indexer.wikitext.site import MEDIA_FILE
from esa_indexer.wikitext.template_rules import Arguments


class Place(Enum):
    """Where a call stands."""

    ABOVE_LEAD = auto()
    """On lines of its own before the first prose, where hatnotes, banners and infoboxes go."""
    BLOCK = auto()
    """On lines of its own further down."""
    LIST_ITEM = auto()
    """At the start of a list item, as in a bibliography."""
    SENTENCE = auto()
    """Where a sentence or a table would have a hole without it."""
    OTHER = auto()
    """Elsewhere in a line, such as attached to a word like a footnote's mark."""


class _Role(Enum):
    """What an argument's name says of its value."""

    UNNAMED = auto()
    TITLE = auto()
    TEXT = auto()
    IDENTIFIER = auto()
    BIBLIOGRAPHIC = auto()
    UNSEEN = auto()
    OTHER = auto()


_ROLES = {
    _Role.TITLE: names.TITLE,
    _Role.TEXT: names.TEXT,
    _Role.IDENTIFIER: names.IDENTIFIER,
    _Role.BIBLIOGRAPHIC: names.BIBLIOGRAPHIC,
    _Role.UNSEEN: names.UNSEEN,
}
_CONTEXT = 80
_LONGEST_NAME = 60
_MOST_ARGUMENTS_OF_A_NOTE = 3
_UNNAMED_PHRASE_WORDS = 5
_LIST_MARKS = re.compile(r":*[*#]+\s*")
_WORD_BEFORE = re.compile(rf"(?:[\w,;:)\]}}|\x80-\uffff]'* +['\"“«„]*|[(|]'*|\w['’]+|[{UNSPACED}、（「])$")
_WORD_AFTER = re.compile(rf"'*(?:,? +[\w\[(]|[{UNSPACED}])")
_LINE_ENDS = re.compile(r"[ \t]*+(?:\n|\{\{|$)")
_DATE_OR_CODE = re.compile(r"(?:\w+ ){0,2}(?:1[5-9]|20)\d\d[a-z]?|[^\s_]++_\S++")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-\w{2,8}){0,2}")
_NO_TEXT = re.compile(rf"{LAYOUT.pattern}|yes|true|false|auto|default|horizontal|vertical|red|green|blue|black|white")


def place_of(text: str, start: int, end: int, is_above_lead: bool) -> Place:
    """The place of the call `text[start:end]`."""
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    if not before.strip() or (before.startswith(("{{", "}}")) and before.rstrip().endswith("}}")):
        if _WORD_AFTER.match(text, end) and text.find("\n", start, end) < 0:
            return Place.SENTENCE
        if text.startswith((".", ","), end):
            return Place.OTHER
        return Place.ABOVE_LEAD if is_above_lead else Place.BLOCK
    if _LIST_MARKS.fullmatch(before):
        return Place.LIST_ITEM
    if _WORD_BEFORE.search(before[-8:]) or (before.endswith(". ") and not _LINE_ENDS.match(text, end)):
        return Place.SENTENCE
    return Place.OTHER


def show_unknown(values: Arguments, place: Place, is_infobox: bool, links: Links) -> str:
    """The text that takes the call's place. A box's text is set aside, and its other links are only counted."""
    filled = {name: value for name, written in values.items() if (value := written.strip())}
    if not is_infobox and _is_citation(filled, place):
        return ""
    unnamed = [value for name, value in filled.items() if name.isdigit()]
    is_box = place is Place.ABOVE_LEAD or place is Place.BLOCK
    if not is_box and len(unnamed) > 1 and _LANGUAGE_CODE.fullmatch(unnamed[0]):
        del filled[next(filter(str.isdigit, filled))]
        place = Place.SENTENCE
    elif place is Place.LIST_ITEM and len(unnamed) == len(filled) == 1 and not unnamed[0].islower():
        place = Place.SENTENCE
    # Any words will do where they fill a hole or describe a picture. Beside a date or a code, they only tag something.
    takes_phrases = any(map(MEDIA_FILE.search, unnamed)) or (
        place is Place.SENTENCE and not any(map(_DATE_OR_CODE.fullmatch, unnamed))
    )
    if place is Place.ABOVE_LEAD and not takes_phrases:
        # Titles and links here are a hatnote's.
        filled = {name: value for name, value in filled.items() if not name.isdigit() or reads_as_prose(value)}
    shown, linking = [], []
    for name, value in filled.items():
        role = _role(name)
        if role is _Role.UNSEEN and not is_infobox and len(filled) <= _MOST_ARGUMENTS_OF_A_NOTE:
            continue
        if role is not _Role.UNSEEN and _is_text(value, role, takes_phrases):
            if not (is_about_the_page(value) or links.leads_to_editors(value)):
                shown.append(value)
            elif not is_infobox:
                return ""
        elif "[[" in value:
            linking.append(value)
    if linking:
        links.count(" ".join(linking))
    if is_box:
        links.asides += shown
        return ""
    return " ".join(shown) if place is Place.SENTENCE or not shown else f" {' '.join(shown)} "


def _is_text(value: str, role: _Role, takes_phrases: bool) -> bool:
    """A few words are enough where the name, the place or markup shows that they are meant to be read."""
    is_meant = role in (_Role.TITLE, _Role.TEXT) or (
        role is _Role.UNNAMED and (takes_phrases or "[[" in value or value.startswith("*"))
    )
    if is_meant:
        is_text = has_words(value) and not _NO_TEXT.fullmatch(value)
    else:
        is_text = reads_as_prose(value, _UNNAMED_PHRASE_WORDS) if role is _Role.UNNAMED else reads_as_prose(value)
    return is_text and not MEDIA_FILE.search(value.partition("&#124;")[0])


def _is_citation(filled: Arguments, place: Place) -> bool:
    """Whether it names a work, and has no text of its own such as a summary."""
    # Above the lead, such details are those of the book or journal that the article is about.
    if place is Place.ABOVE_LEAD:
        return False
    roles = [_role(name) for name in filled]
    if place is Place.LIST_ITEM:
        names_a_work = len(roles) > 1 and roles.count(_Role.UNNAMED) < len(roles)
    else:
        names_a_work = _Role.IDENTIFIER in roles or (_Role.TITLE in roles and _Role.BIBLIOGRAPHIC in roles)
    texts = (value for role, value in zip(roles, filled.values(), strict=True) if role in (_Role.TEXT, _Role.UNNAMED))
    return names_a_work and not any(map(reads_as_prose, texts))


@lru_cache(maxsize=16384)
def _role(name: str) -> _Role:
    name = name[:_LONGEST_NAME].rstrip("0123456789 ").replace("_", " ").strip()
    if not name:
        return _Role.UNNAMED
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(name)), _Role.OTHER)
