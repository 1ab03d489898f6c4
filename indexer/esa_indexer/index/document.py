"""What an index is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Document:
    """A named text, which becomes a concept if the selection keeps it."""

    title: str
    text: str
    url: str | None = None
    links: Sequence[tuple[str, str]] | None = None
    """(target title, anchor text) pairs; None where the source has no links."""
    categories: Sequence[str] = ()
    page_id: int | None = None
    """The wiki's own number for the page, by which its language links name it."""
    lead: str | None = None
    """The opening words, for a text that is a bag of words and so has no beginning."""
    disambiguation: bool = False
    """The page's own markup says that it is a disambiguation page."""
    malformed: bool = False
    """The markup was broken, and the text is what could be saved."""
    key: str | None = None
    """The user's own id, by which the document is replaced or removed."""
    aliases: Sequence[str] = ()
    """Its other names."""
    metadata: Mapping[str, Any] | None = None
    examples: int = 0
    """How many labelled texts its text includes."""
    names: Mapping[str, int] | None = None
    """Names that its source marks, such as those in bold, each with its number of uses or 0."""

    def all_metadata(self) -> dict[str, Any]:
        return {**(self.metadata or {}), **({"categories": list(self.categories)} if self.categories else {})}
