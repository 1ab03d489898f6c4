"""Tells the HTML in a Markdown file from tags that its prose only names.

CommonMark passes both on as HTML, so "put the <script> tag last" would hide the rest of the file, and
Optional<T> would lose its T. Every "<" that opens no real markup is therefore masked while the file is parsed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from esa_indexer.sources.documents.html_text import UNSEEN

_MASK = "\ufdd0"  # A noncharacter, which Unicode reserves for such use.
_TAG = re.compile(
    r"""(?<![`\\])<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9.-]*+)
    (?P<attributes>(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>`]++))?)*+)\s*+/?>""",
    re.X,
)
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.S)
_OPENING_BRACKET = re.compile(r"\\?<")
_PROSE = re.compile(r"[ ,.:;]++\w")
_HIDING = UNSEEN | {"title"}
_NEEDS_END_TAG = _HIDING | {"h1", "pre", "textarea", "xmp", "plaintext", "noembed", "noframes"}
_BREAKS = ("br", "hr", "wbr")


def mask_prose_tags(source: str) -> str:
    markup = {match.start() for match in (*_real_tags(source), *_COMMENT.finditer(source))}
    return _OPENING_BRACKET.sub(lambda bracket: "<" if bracket.start() in markup else _MASK, source)


def unmask(text: str) -> str:
    return text.replace(_MASK, "<")


def _real_tags(source: str) -> Iterator[re.Match[str]]:
    """Pairs of start and end tags, and the lone tags that can hide nothing."""
    unclosed: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _TAG.finditer(source):
        name = tag["name"].lower()
        if not tag["closes"]:
            unclosed[name].append(tag)
        elif unclosed[name]:
            start = unclosed[name].pop()
            if name not in _HIDING or _hides_on_purpose(start):
                yield from (start, tag)
    for name, tags in unclosed.items():
        if name not in _NEEDS_END_TAG:
            yield from (tag for tag in tags if name in _BREAKS or _has_plain_attributes(tag))


def _hides_on_purpose(start: re.Match[str]) -> bool:
    """Not so in "open with <script> and close with </script>"."""
    before = start.string[max(start.start() - 80, 0) : start.start()].rpartition("\n")[2].strip()
    stands_apart = not before or before.endswith(">")
    is_followed_by_prose = _PROSE.match(start.string, start.end())
    return not is_followed_by_prose and (stands_apart or "=" in start["attributes"])


def _has_plain_attributes(tag: re.Match[str]) -> bool:
    return "=" in tag["attributes"] and not re.search(r"\shidden\b|headerlink", tag["attributes"], re.I)
