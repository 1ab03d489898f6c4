"""Template calls: each becomes what it shows, by a rule for its name or else by the look of its arguments."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from esa_indexer.wikitext.links import Links
from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.syntax import arguments
from esa_indexer.wikitext.template_names import DISAMBIGUATION, INFOBOX, SILENT
from esa_indexer.wikitext.template_rules import Arguments, Rule, rule_for
from esa_indexer.wikitext.unknown_templates import Place, place_of, show_unknown

MAX_DEPTH = 8
"""Each level parses the text of those inside it again, so at this depth the text is set aside."""

_BRACES = re.compile(r"\{\{+|\}\}+")
_NAME = re.compile(r"\s*+(?:(?i:template|subst):)?([^|{}:]{0,100}+[:|]?+)")
_UNNESTED_CALL = re.compile(rf"\{{\{{{_NAME.pattern}[^{{}}]*+\}}\}}")
# Half of an infobox's arguments are empty or figures, and are cut faster than they are parsed.
_WORDLESS_ARGUMENT = re.compile(r"\|[\w\s-]++=[\d\s.,-]*+(?=\||$)")
_LINE_OF_PROSE = re.compile(r"""\n(?:['"]*+[^\W_]|\[\[[^:|\]\n]*+[|\]])|'''""")


class _Kind(Enum):
    """What a template without a rule is, going by its name."""

    SILENT = auto()
    DISAMBIGUATION = auto()
    INFOBOX = auto()
    UNKNOWN = auto()


@dataclass(slots=True)
class _Opening:
    start: int
    """Where this run of braces starts in the page."""
    braces: int
    """How many of them are still open."""
    piece: int
    """Where the text after the run starts in the output."""
    noted: tuple[int, int]
    """What `Links` had noted by then."""
    depth: int = 0
    """How deeply visible templates nest inside it."""


class Templates:
    """Expands the calls of one page."""

    def __init__(self, text: str, page: Page, links: Links) -> None:
        self._text = text
        self._page = page
        self._links = links
        self._pieces: list[str] = []
        self._stack: list[_Opening] = []
        self._is_above_lead = _LINE_OF_PROSE.search("\n" + text) is not None

    def expand(self) -> str:
        """Replace each call, innermost first. Braces pair up as in MediaWiki's preprocessor."""
        text, pieces, stack = self._text, self._pieces, self._stack
        position = 0
        while True:
            # Between templates, `find` skips prose much faster than a pattern can.
            start = position if stack else text.find("{{", position)
            run = _BRACES.search(text, start) if start >= 0 else None
            if run is None:
                break
            start, end = run.span()
            pieces.append(text[position:start])
            if self._is_above_lead and not stack and _LINE_OF_PROSE.search("\n" + pieces[-1]):
                self._is_above_lead = False
            position = end
            if text[start] == "}":
                self._close(end - start, end)
            elif (call := _UNNESTED_CALL.match(text, start)) and _look_up(call[1]) is _Kind.SILENT:
                position = call.end()  # Most calls are such, and need no place on the stack.
            else:
                stack.append(_Opening(start, end - start, len(pieces), self._links.noted()))
        pieces.append(text[position:])
        text = "".join(pieces)
        if stack or "}}" in text:
            self._page.malformed = True
            return text.replace("}}", " ")
        return text

    def _close(self, braces: int, end: int) -> None:
        pieces, stack = self._pieces, self._stack
        while braces >= 2 and stack:
            opening = stack[-1]
            paired = min(braces, opening.braces, 3)
            braces -= paired
            opening.braces -= paired
            head = _NAME.match(pieces[opening.piece])
            assert head
            how = _look_up(head[1]) if paired == 2 else _default_of_parameter
            if how is _Kind.SILENT or how is _Kind.DISAMBIGUATION:
                self._page.disambiguation |= how is _Kind.DISAMBIGUATION
                self._links.forget_since(opening.noted)
                pieces[opening.piece :] = [""]
                opening.depth = 0
            else:
                shown = self._show(how, "".join(pieces[opening.piece :])[head.end() :], opening.start, end - braces)
                if opening.depth >= MAX_DEPTH:
                    self._links.asides.append(shown)
                    shown = ""
                # An equals sign must not name an argument of the template around this one.
                pieces[opening.piece :] = [shown.replace("=", "&#61;") if len(stack) > 1 else shown]
                opening.depth = opening.depth + 1 if shown else 0
            if opening.braces < 2:
                stack.pop()
                if stack and stack[-1].depth < opening.depth:
                    stack[-1].depth = opening.depth
        if braces:
            pieces.append("}" * braces)

    def _show(self, how: Rule | _Kind, source: str, start: int, end: int) -> str:
        source = self._links.flatten(source)
        if not isinstance(how, _Kind):
            return how(_values(source))
        place = place_of(self._text, start, end, self._is_above_lead)
        if place is Place.ABOVE_LEAD:
            source = _WORDLESS_ARGUMENT.sub("", source)
        return show_unknown(_values(source), place, how is _Kind.INFOBOX, self._links)


@lru_cache(maxsize=8192)
def _look_up(written: str) -> Rule | _Kind:
    name = " ".join(written.removesuffix("|").replace("_", " ").lower().split())
    if rule := rule_for(name):
        return rule
    if DISAMBIGUATION.fullmatch(name):
        return _Kind.DISAMBIGUATION
    if not written.endswith("|"):
        return _Kind.SILENT  # It has no arguments, or is a parser function.
    return _Kind.INFOBOX if INFOBOX.search(name) else _Kind.SILENT if SILENT.search(name) else _Kind.UNKNOWN


def _default_of_parameter(values: Arguments) -> str:
    """{{{name|default}}}: an article is given no parameters."""
    return values.get("1", "")


def _values(source: str) -> Arguments:
    values: dict[str, str] = {}
    unnamed = 0
    for name, value in arguments(source) if source else ():
        if name is None:
            unnamed += 1
        values[str(unnamed) if name is None else name.lower()] = value
    return values
