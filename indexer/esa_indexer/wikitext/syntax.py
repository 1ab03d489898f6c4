"""Parsing by mwparserfromhell's tokenizer, on input that cannot make it backtrack.

The tokenizer tries a construct and starts again if it does not close, which takes exponential time
when many are open at once. So it is given one balanced construct at a time, innermost first, in which
nothing else can open but plain links.
"""

import re
from collections.abc import Iterator

from mwparserfromhell.parser import CTokenizer, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

LINK_TARGET = r"[^\[\]{}<>|\n]++"
_LINK_AFTER_OPENING = rf"{LINK_TARGET}(?:\|[^\[\]]*+)?\]\]"
PLAIN_LINK = rf"\[\[{_LINK_AFTER_OPENING}"
"""A link with no other link inside."""

_ENTITIES = str.maketrans({char: f"&#{ord(char)};" for char in "[]{}<>|='!*#:;_"})
_OPENS_SOMETHING = re.compile(r"[\[\]{}<]")
_BRACE_OR_ANGLE = re.compile("[{}<]")
_LINK_OR_BRACKET = re.compile(rf"\[\[(?![\w+.-]*+:?//|mailto:|news:){_LINK_AFTER_OPENING}|[\[\]]")
_ENTITY_OR_MARKUP = re.compile(r"&#?\w+;|[\[\]{}<>|='!*#:;_]")
# Without line breaks there are no headings, lists or tables for the tokenizer to try.
_HIDDEN_NEWLINE = "\v"
_SOURCE = {
    tokens.WikilinkOpen: "[[",
    tokens.WikilinkSeparator: "|",
    tokens.WikilinkClose: "]]",
    tokens.HTMLEntityStart: "&",
    tokens.HTMLEntityNumeric: "#",
    tokens.HTMLEntityHex: "x",
    tokens.HTMLEntityEnd: ";",
}

Argument = tuple[str | None, str]
"""The name, if it has one, and the value."""


def escape(text: str) -> str:
    """Make markup literal until entities are decoded, which is the last step of rendering."""
    return _ENTITY_OR_MARKUP.sub(_escape_if_single, text)


def arguments(source: str) -> list[Argument]:
    """Parse the `a|b=c` of a template or a file link. Plain links stay as markup; bare URLs go."""
    found: list[Argument] = []
    name = None
    value: list[str] = []
    stream = _tokenize("{{_|", source, "}}")
    for token in stream:
        kind = type(token)
        if kind is tokens.Text:
            value.append(token["text"].replace(_HIDDEN_NEWLINE, "\n"))
        elif kind is tokens.TemplateParamSeparator or kind is tokens.TemplateClose:
            found.append((name, "".join(value)))
            name, value = None, []
        elif kind is tokens.TemplateParamEquals:
            name, value = "".join(value).strip(), []
        elif kind is tokens.ExternalLinkOpen:
            _skip_to(stream, tokens.ExternalLinkClose)
        else:
            value.append(_SOURCE.get(kind, ""))
    return found[1:]


def external_link_label(source: str) -> str | None:
    """The label in the `url label` between single brackets, or None if that is no link."""
    stream = _tokenize("[", source, "]")
    opening = next(stream)
    if type(opening) is not tokens.ExternalLinkOpen:
        return None
    _skip_to(stream, tokens.ExternalLinkSeparator)
    return "".join(token.get("text") or _SOURCE.get(type(token), "") for token in stream)


def _tokenize(opener: str, source: str, closer: str) -> Iterator[tokens.Token]:
    if _OPENS_SOMETHING.search(source):
        source = _LINK_OR_BRACKET.sub(_escape_if_single, _BRACE_OR_ANGLE.sub(_escape_if_single, source))
    source = source.replace("\n", _HIDDEN_NEWLINE)
    skip_italics = True
    return iter((CTokenizer or Tokenizer)().tokenize(opener + source + closer, 0, skip_italics))


def _skip_to(stream: Iterator[tokens.Token], kind: type) -> None:
    for token in stream:
        if type(token) is kind:
            return


def _escape_if_single(match: re.Match[str]) -> str:
    return match[0].translate(_ENTITIES) if len(match[0]) == 1 else match[0]
