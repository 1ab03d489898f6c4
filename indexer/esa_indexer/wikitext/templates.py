"""Template calls: those that show their arguments become text, and the rest are cut."""

import re
from dataclasses import dataclass
from functools import lru_cache

from esa_indexer.wikitext.links import Links
from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.syntax import arguments
from esa_indexer.wikitext.template_rules import DISAMBIGUATION, Arguments, Rule, rule_for

MAX_DEPTH = 8
"""Each level parses the text of those inside it again, so levels above this show their text unparsed."""

_BRACES = re.compile(r"\{\{+|\}\}+")
_NAME = re.compile(r"\s*+(?:(?i:template|subst):)?([^|{}:]{0,100}+(?::|\|?))")


@dataclass(slots=True)
class _Opening:
    braces: int
    """How many of this run of braces are still open."""
    piece: int
    """Where the text after the run starts in the output."""
    depth: int = 0
    """How deeply visible templates nest inside it."""


def expand_templates(text: str, page: Page, links: Links) -> str:
    """Replace each call, innermost first. Braces pair up as in MediaWiki's preprocessor."""
    pieces: list[str] = []
    stack: list[_Opening] = []
    position = 0
    while True:
        # Between templates, `find` skips prose much faster than a pattern can.
        start = position if stack else text.find("{{", position)
        run = _BRACES.search(text, start) if start >= 0 else None
        if run is None:
            break
        pieces.append(text[position : run.start()])
        position = run.end()
        if run[0][0] == "{":
            stack.append(_Opening(len(run[0]), len(pieces)))
        else:
            _close(len(run[0]), stack, pieces, page, links)
    pieces.append(text[position:])
    text = "".join(pieces)
    if stack or "}}" in text:
        page.malformed = True
        return text.replace("}}", " ")
    return text


def _close(braces: int, stack: list[_Opening], pieces: list[str], page: Page, links: Links) -> None:
    while braces >= 2 and stack:
        opening = stack[-1]
        paired = min(braces, opening.braces, 3)
        braces -= paired
        opening.braces -= paired
        head = _NAME.match(pieces[opening.piece])
        assert head
        rule, is_disambiguation = _look_up(head[1]) if paired == 2 else (_default_of_parameter, False)
        if rule is None:
            page.disambiguation |= is_disambiguation
            pieces[opening.piece :] = [""]
            opening.depth = 0
        elif opening.depth < MAX_DEPTH:
            source = "".join(pieces[opening.piece :])[head.end() :]
            shown = _apply(rule, links.flatten(source))
            # An equals sign must not name an argument of the template around this one.
            pieces[opening.piece :] = [shown.replace("=", "&#61;") if len(stack) > 1 else shown]
            opening.depth += 1
        else:
            page.malformed = True
            pieces[opening.piece] = pieces[opening.piece][head.end() :] if opening.braces < 2 else ""
        if opening.braces < 2:
            stack.pop()
            if stack and stack[-1].depth < opening.depth:
                stack[-1].depth = opening.depth
    if braces:
        pieces.append("}" * braces)


@lru_cache(maxsize=8192)
def _look_up(written: str) -> tuple[Rule | None, bool]:
    name = " ".join(written.removesuffix("|").replace("_", " ").lower().split())
    return rule_for(name), DISAMBIGUATION.fullmatch(name) is not None


def _default_of_parameter(values: Arguments) -> str:
    """{{{name|default}}}: an article is given no parameters."""
    return values.get("1", "")


def _apply(rule: Rule, source: str) -> str:
    values: dict[str, str] = {}
    unnamed = 0
    for name, value in arguments(source) if source else ():
        if name is None:
            unnamed += 1
        values[str(unnamed) if name is None else name.lower()] = value
    return rule(values)
