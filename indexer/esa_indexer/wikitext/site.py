"""A wiki's rules for titles: how they are normalised and what their prefixes mean."""

import html
import re
import unicodedata
from collections.abc import Mapping
from enum import Enum, auto
from urllib.parse import unquote

from esa_indexer.wikitext import prefixes

EDITORS_NAMESPACES = range(1, 6)
FILE_NAMESPACE = 6
CATEGORY_NAMESPACE = 14

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|xcf|og[gav]|webm|wav|mp3|flac|mid|pdf|djvu)$", re.I)


class LinkKind(Enum):
    """What a link's target is."""

    ARTICLE = auto()
    FILE = auto()
    CATEGORY = auto()
    TRANSLATION = auto()
    ELSEWHERE = auto()


class Site:
    """`namespaces` maps local names to numbers; the English names work on every wiki."""

    def __init__(self, namespaces: Mapping[str, int] | None = None, capitalises: bool = True) -> None:
        self.capitalises = capitalises
        self._namespaces = {name.lower(): number for name, number in (namespaces or {}).items() if number}
        kinds = {FILE_NAMESPACE: LinkKind.FILE, CATEGORY_NAMESPACE: LinkKind.CATEGORY}
        self._kinds = {
            **dict.fromkeys(prefixes.LANGUAGES, LinkKind.TRANSLATION),
            **dict.fromkeys(prefixes.OTHER_SITES | prefixes.OTHER_NAMESPACES, LinkKind.ELSEWHERE),
            "file": LinkKind.FILE,
            "image": LinkKind.FILE,
            "category": LinkKind.CATEGORY,
            **{name: kinds.get(number, LinkKind.ELSEWHERE) for name, number in self._namespaces.items()},
        }

    def normalise(self, title: str) -> str:
        """The title as MediaWiki stores it, without any #section; equal titles name the same page."""
        # Most titles are plain, and these tests are much faster than a pattern.
        if not title.isascii() or "_" in title or "#" in title or "&" in title or "%" in title:
            title = unicodedata.normalize("NFC", html.unescape(unquote(title)))
            title = _DIRECTION_MARKS.sub("", title).partition("#")[0].replace("_", " ")
        title = " ".join(title.split())
        if self.capitalises and not title[:1].isupper():
            initial = title[:1].title()
            # "ß" has no one-letter capital, and MediaWiki leaves it alone.
            if len(initial) == 1:
                return initial + title[1:]
        return title

    def classify(self, target: str) -> tuple[LinkKind, str]:
        """What a link points to, and the normalised name."""
        kind, name = self.split(target)
        return kind, self.normalise(name)

    def split(self, target: str) -> tuple[LinkKind, str]:
        """What a link points to, and the name as written; a leading colon makes any link an ordinary one."""
        target = target.strip()
        is_escaped = target.startswith(":")
        target = target.removeprefix(":")
        prefix, colon, name = target.partition(":")
        kind = self._kinds.get(prefix.replace("_", " ").strip().lower()) if colon else None
        if kind is None:
            # Dumps do not list a namespace's aliases, such as "Bild", but a file's name gives it away.
            if not (colon and MEDIA_FILE.search(name)):
                return LinkKind.ARTICLE, target
            kind = LinkKind.FILE
        return LinkKind.ELSEWHERE if is_escaped else kind, name

    def namespace_of(self, title: str) -> int:
        """The namespace of a page's title, for dumps that do not state it."""
        prefix, colon, _ = title.partition(":")
        return self._namespaces.get(prefix.lower(), 0) if colon else 0


ANY_WIKI = Site()
