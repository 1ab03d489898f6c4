"""What a search for documents or for related words returns."""

from typing import Any, NamedTuple

from esa_search.results.concepts import ConceptList


class Hit(NamedTuple):
    id: int
    """The document's place among the records that were indexed, from 0. One that replaces it inherits that."""
    title: str
    score: float
    concepts: ConceptList
    """The strongest that it shares with the query; a weight is the concept's part of their cosine."""
    words: tuple[str, ...]
    """The query's words that it has."""
    url: str | None
    source: str | None
    text: str
    key: str | None
    """The user's own id for it."""
    metadata: dict[str, Any]
    passage: str
    """The part of `text` that matched best; all of a short one."""


class RelatedWord(NamedTuple):
    word: str
    score: float
    concepts: tuple[str, ...]
    """The titles of the concepts that add most to the score."""
