"""Internal links, file links with their captions, and external links."""

import html
import re

from esa_indexer.wikitext.inline import strip_emphasis
from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.site import EDITORS_NAMESPACES, LinkKind, Site
from esa_indexer.wikitext.syntax import LINK_TARGET, PLAIN_LINK, arguments, external_link_label

_EXTERNAL = re.compile(rf"\[((?:[a-zA-Z]{{2,9}}+:)?//|mailto:|news:)((?>(?:[^\[\]\n]++|{PLAIN_LINK})*))\]")
_REMARK = r"\[[^\[\]]*+\](?!\](?!\]))"
_LABEL = rf"(?>(?:[^\[\]\n]++|\n(?!\n)|{_REMARK})*)"
_CAPTION = rf"(?>(?:[^\[\]]++|\[\[{LINK_TARGET}(?:\|{_LABEL})?\]\]|{_REMARK}|\](?!\])|\[(?!\[))*)"
# A link with a prefix may be a file, whose caption may hold links and bracketed remarks.
_PREFIXED = re.compile(rf"\[\[([^\[\]|:\n]*+:[^\[\]|\n]*+)\s*+(?:\|({_CAPTION}))?\]\]")
_TRAIL = "[a-zß-öø-ÿа-џ]*+"
_LINK = re.compile(rf"\[\[({LINK_TARGET})(?:\|({_LABEL}))?\]\]({_TRAIL})")
_UNCLOSED_FILE = re.compile(r"\[\[[^\[\]|:\n]++:[^\[\]|\n]++\|(?:[\w=.]*+\|)*+")

_FRAMES = re.compile(
    "thumb|thumbnail|frame|framed|enframed|mini|miniatur|gerahmt|vignette|cadre|miniatura|miniaturadeimagen|"
    "miniaturadaimagem|marco|min|riquadro|мини|миниатюра|міні|サムネイル|缩略图|縮圖|섬네일",
    re.I,
)
LAYOUT = re.compile(
    r"(?:\d*+x)?\d++ ?(?:px|пкс)+|upright[ \d.]*|left|right|cent(?:er|re|ro|ré)|none|border|"
    "frameless|baseline|middle|sub|super|top|text-top|bottom|text-bottom|links|rechts|zentriert|"
    "hochkant|rahmenlos|gauche|droite|redresse|izquierda|derecha|sinistra|destra|verticale|"
    "esquerda|direita|слева|справа|центр|左|右|",
    re.I,
)


class Links:
    """Resolves the links of one page, noting what it finds in `page`."""

    def __init__(self, site: Site, page: Page) -> None:
        self._site = site
        self._page = page
        self.asides: list[str] = []
        """Captions and the text of boxes, which follow the page's own."""

    def flatten(self, text: str) -> str:
        """Leave only links that hold no others: set captions aside, and keep external links' labels."""
        if "[" not in text:
            return text
        return _PREFIXED.sub(self._take_file, _EXTERNAL.sub(_label_of_external, text))

    def resolve(self, text: str) -> str:
        """Replace the links in flattened text by their labels."""
        parts = _LINK.split(text)
        normalise, links = self._site.normalise, self._page.links
        labels = []
        for target, label, trail in zip(parts[1::4], parts[2::4], parts[3::4], strict=True):
            if ":" in target:
                title, label = self._resolve_prefixed(target, label)
            else:
                title, label = normalise(target), label or target
            labels.append(label)
            if title:
                anchor = label + trail
                links.append((title, " ".join(html.unescape(anchor).split()) if "&" in anchor else anchor))
        parts[2::4] = labels
        del parts[1::4]
        text = "".join(parts)
        if "[[" in text or "]]" in text:
            self._page.malformed = True
            return _UNCLOSED_FILE.sub(" ", text).replace("[[", " ").replace("]]", " ")
        return text

    def count(self, text: str) -> None:
        """Note the links in flattened text that is not itself kept."""
        self.resolve(strip_emphasis(text))

    def leads_to_editors(self, text: str) -> bool:
        """Whether flattened text links to a talk, user or project page."""
        return any(self._site.namespace_of(link[1]) in EDITORS_NAMESPACES for link in _LINK.finditer(text))

    def noted(self) -> tuple[int, int]:
        return len(self._page.links), len(self.asides)

    def forget_since(self, noted: tuple[int, int]) -> None:
        """Take back the links and asides that have turned out to stand in something hidden."""
        del self._page.links[noted[0] :], self.asides[noted[1] :]

    def _resolve_prefixed(self, target: str, label: str | None) -> tuple[str, str]:
        """The title of the article, if it is one, and the visible label."""
        kind, name = self._site.classify(target)
        if kind is LinkKind.ARTICLE or kind is LinkKind.ELSEWHERE:
            return name if kind is LinkKind.ARTICLE else "", label or target.strip().removeprefix(":")
        if kind is LinkKind.CATEGORY and name:
            self._page.categories.append(name)
        return "", ""

    def _take_file(self, link: re.Match[str]) -> str:
        if self._site.split(link[1])[0] is not LinkKind.FILE:
            return link[0]
        is_framed = False
        candidates = []
        for name, value in arguments(link[2] or ""):
            value = value.strip()
            if _FRAMES.fullmatch(value if name is None else name):
                is_framed = True
            elif name is None:
                if not LAYOUT.fullmatch(value):
                    candidates.append(value)
            elif not (name.isalpha() and name.islower() and len(name) > 2):
                candidates.append(f"{name} = {value}")
        # Without a frame the caption is only a tooltip. A word before it is "thumb" in some other language.
        if len(candidates) > (0 if is_framed else 1):
            self.asides.append(" ".join(candidates[-1].split()))
        return " "


def _label_of_external(link: re.Match[str]) -> str:
    label = external_link_label(link[1] + link[2])
    return link[0] if label is None else label
