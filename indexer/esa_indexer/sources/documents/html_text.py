"""The heading of an HTML page and the words that its reader sees."""

from collections import Counter
from collections.abc import Mapping

from esa_indexer.sources.formats import DocumentFormat

UNSEEN = frozenset({"script", "style", "template", "noscript", "nav", "svg", "select", "iframe"})
# Every other tag ends a word, as a cell or a line break does.
INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong "  # noqa: SIM905
    "sub sup time tt u var wbr".split()
)


def read_html(markup: str) -> tuple[str, str]:
    """The page's title, which is empty if it names none, and its text."""
    from lxml import etree

    if not markup.strip():
        return "", ""
    parser = etree.HTMLParser(target=_TextCollector(), encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode())
    return parser.close()


class _TextCollector:
    """Collects text from the parser's events, because lxml's tree drops elements that are nested too deeply."""

    def __init__(self) -> None:
        self._words: list[str] = []
        self._open: Counter[str] = Counter()
        self._stack: list[tuple[str, int]] = []
        self._titles: dict[str, str] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in UNSEEN or "hidden" in attributes or "headerlink" in attributes.get("class", ""):
            tag = "unseen"
        elif tag not in INLINE:
            self._words.append("\n")
        self._open[tag] += 1
        self._stack.append((tag, len(self._words)))

    def end(self, _: str) -> None:
        tag, start = self._stack.pop()
        self._open[tag] -= 1
        if tag in ("title", "h1") and not self._titles.get(role := self._role(tag)):
            self._titles[role] = "".join(self._words[start:]).strip()
        if tag == "title":
            del self._words[start:]
        if tag != "unseen" and tag not in INLINE:
            self._words.append("\n")

    def data(self, text: str) -> None:
        if not self._open["unseen"]:
            self._words.append(text.replace("\n", " "))

    def close(self) -> tuple[str, str]:
        roles = ("article heading", "heading", "title", "banner")
        title = next(filter(None, map(self._titles.get, roles)), "")
        lines = (" ".join(line.split()) for line in "".join(self._words).split("\n"))
        return title, "\n".join(filter(None, lines))

    def _role(self, tag: str) -> str:
        if tag == "title":
            return tag
        if self._open["main"] or self._open["article"]:
            return "article heading"
        # A heading in the page's own header is often the name of the site.
        return "banner" if self._open["header"] else "heading"


HTML = DocumentFormat(name="HTML", suffixes=(".html", ".htm", ".xhtml"), parse=read_html)
