"""Comments, extension tags such as <ref>, and HTML."""

import re

from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.syntax import escape

_HIDDEN = (
    "ref|references|math|chem|ce|score|timeline|graph|hiero|mapframe|maplink|categorytree|inputbox|"
    "templatedata|templatestyles|includeonly|indicator|section|charinsert|dynamicpagelist|style|script"
)
_LITERAL = "nowiki|pre|source|syntaxhighlight"
_PICTURES = "gallery|imagemap"
_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|link|mark|meta|noinclude|onlyinclude|"
    "q|rb|ruby|s|samp|small|span|strike|strong|sub|sup|time|translate|tt|tvar|u|var|wbr"
)
_BREAKING = "br|dd|dt|li|rp|rt|rtc|td|th|tr"
_BLOCK = "blockquote|caption|center|div|dl|h[1-6]|hr|ol|p|poem|table|tbody|tfoot|thead|ul"

_EXTENSIONS = f"{_HIDDEN}|{_LITERAL}|{_PICTURES}"
# A ">" in a later paragraph does not end a tag.
_ATTRIBUTES = r"[^<>\n]*+(?>(?:\n(?!\n)[^<>\n]*+)*)>"
_OPENING = re.compile(rf"<(?:!--|({_EXTENSIONS})(?=[\s/>])({_ATTRIBUTES})?)", re.I | re.A)
_NEXT_OF_ITS_NAME = {
    name: re.compile(rf"<(?:(/){name}\s*>|{name}(?:\s[^<>]*+)?(?<!/)>)", re.I | re.A) for name in _EXTENSIONS.split("|")
}
_HTML = re.compile(rf"</?(?:{_INLINE}|({_BREAKING})|({_BLOCK})|({_EXTENSIONS}))(?=[\s/>]){_ATTRIBUTES}", re.I | re.A)
_UNFINISHED_ATTRIBUTES = re.compile(r"""(?:\s+\w+\s*=\s*(?:"[^"<\n]*"|[^\s<]*))*""")
_GALLERY_TITLE = re.compile(r'caption="([^"]*)"')
_UNDISPLAYED = re.compile(r"<(span|div) [^<>]{0,200}?display: ?none[^<>]{0,200}>[^<]*+</\1>")
_REST_OF_PARAGRAPH = re.compile(r".*(?:\n.+)*")
# By _HTML's group. A line break as an entity parts words without starting a line of markup.
_SEPARATORS = {None: "", 1: "&#10;", 2: "&#10;&#10;", 3: " "}
_LITERAL_NAMES = frozenset(_LITERAL.split("|"))


def strip_extensions(text: str, page: Page) -> str:
    """Cut comments and hidden tags, escape literal ones, and turn galleries into file links.

    As in MediaWiki this comes first and goes from left to right, since each hides the markup inside it.
    """
    kept = []
    position = 0
    last_comment_end = text.rfind("-->")
    while opening := _OPENING.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        name, attributes = opening.groups()
        if name is None:
            if position <= last_comment_end:
                position = text.index("-->", position) + 3
                if kept[-1].endswith("\n") and text.startswith("\n", position):
                    position += 1  # A comment on a line of its own does not end the paragraph.
            else:
                page.malformed = True
                position = _end_of(_REST_OF_PARAGRAPH, text, position)
        elif attributes is None:
            page.malformed = True
            position = _end_of(_UNFINISHED_ATTRIBUTES, text, position)
        elif not attributes.endswith("/>"):
            name = name.lower()
            # Stopping at the next opening tag keeps the scan linear, and saves the prose after an open one.
            following = _NEXT_OF_ITS_NAME[name].search(text, position)
            if following and following[1]:
                if name != "ref":
                    kept.append(_content(name, attributes, text[position : following.start()], page))
                position = following.end()
            else:
                page.malformed = True
                kept.append(" ")
        if name == "ref" and text[position : position + 1].isalnum():
            kept.append(" ")  # The footnote's mark parts the words around it.
    kept.append(text[position:])
    return "".join(kept)


def strip_html(text: str) -> str:
    """Remove the tags that MediaWiki allows; any other, as in `vector<int>`, is text."""
    return _HTML.sub(lambda tag: _SEPARATORS[tag.lastindex], _UNDISPLAYED.sub("", text))


def _content(name: str, attributes: str, inside: str, page: Page) -> str:
    if name == "nowiki":
        return escape(inside)
    if name in _LITERAL_NAMES:
        return f" {escape(inside.replace('<nowiki>', '').replace('</nowiki>', ''))} "
    if name not in ("gallery", "imagemap"):
        return " "
    lines = [line for line in strip_extensions(inside, page).split("\n") if "|" in line]
    if name == "imagemap":
        return "".join(f"[[File:{line}]]" for line in lines[:1])
    lines[:0] = [f"|{title}" for title in _GALLERY_TITLE.findall(attributes)]
    return "".join(f"[[File:{line.replace('|', '|thumb|', 1)}]]\n" for line in lines)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
