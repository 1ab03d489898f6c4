"""Template calls: those that show their arguments become text, and the rest are cut."""

import re
from dataclasses import dataclass

from esa_indexer.wikitext.links import Links
from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.syntax import arguments
from esa_indexer.wikitext.template_rules import DISAMBIGUATION, Rule, rule_for

MAX_DEPTH = 12
"""Visible templates nested deeper than this are cut, since each level parses the text of the next again."""

_BRACES = re.compile(r"\{\{+|\}\}+")
_NAME = re.compile(r"[^|{}:]{0,100}+:?")


@dataclass(slots=True)
class _Opening:
    braces: int
    """How many of this run of braces are still open."""
    piece: int
    """Where the text after the run starts in the output."""


def expand_templates(text: str, page: Page, links: Links) -> str:
    """Replace each call, innermost first. Braces pair up as in MediaWiki's preprocessor."""
    pieces: list[str] = []
    stack: list[_Opening] = []
    depths = [0]  # For each opening, how deeply visible templates nest inside it.
    position = 0
    while True:
        # Between templates, `find` skips prose much faster than a pattern can.
        start = position if stack else text.find("{{", position)
        run = _BRACES.search(text, start) if start >= 0 else None
        if run is None:
            break
        pieces.append(text[position : run.start()])
        position = run.end()
        braces = len(run[0])
        if run[0][0] == "{":
            stack.append(_Opening(braces, len(pieces)))
            depths.append(0)
            continue
        while braces >= 2 and stack:
            opening = stack[-1]
            paired = min(braces, opening.braces, 3)
            inside = "".join(pieces[opening.piece :])
            del pieces[opening.piece :]
            if depths[-1] >= MAX_DEPTH:
                page.malformed = True
                shown = ""
            else:
                # {{{1|default}}} is a parameter, and an article is given none.
                shown = inside.partition("|")[2] if paired == 3 else _expand(inside, page, links)
            pieces.append(shown)
            depths[-1] = depths[-1] + 1 if shown else 0
            braces -= paired
            opening.braces -= paired
            if opening.braces < 2:
                stack.pop()
                depth = depths.pop()
                depths[-1] = max(depths[-1], depth)
        pieces.append("}" * braces)
    pieces.append(text[position:])
    text = "".join(pieces)
    if stack or "}}" in text:
        page.malformed = True
        return text.replace("}}", " ")
    return text


def _expand(call: str, page: Page, links: Links) -> str:
    head = _NAME.match(call.lstrip())
    name = " ".join(head[0].replace("_", " ").lower().split()) if head else ""
    if name == "template:":
        return _expand(call.partition(":")[2], page, links) if call.count(":") < MAX_DEPTH else ""
    rule = rule_for(name)
    if rule is None:
        page.disambiguation |= DISAMBIGUATION.fullmatch(name) is not None
        return ""
    return _apply(rule, call.partition(":" if name.endswith(":") else "|")[2], links)


def _apply(rule: Rule, source: str, links: Links) -> str:
    values: dict[str, str] = {}
    unnamed = 0
    for name, value in arguments(links.flatten(source)) if source else ():
        if name is None:
            unnamed += 1
        values[str(unnamed) if name is None else name.lower()] = value
    # An equals sign must not name an argument of the template around this one.
    return rule(values).replace("=", "&#61;")
