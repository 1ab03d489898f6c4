"""What a search for documents or for related words returns."""

from typing import NamedTuple

from esa_search.results.concepts import ConceptList


class Hit(NamedTuple):
    id: int
    """The document's place among the records that were indexed, from 0."""
    title: str
    score: float
    concepts: ConceptList
    """The strongest that it shares with the query; a weight is the concept's part of their cosine."""
    words: tuple[str, ...]
    """The query's words that it has."""
    url: str | None
    source: str | None
    text: str


class RelatedWord(NamedTuple):
    word: str
    score: float
    concepts: tuple[str, ...]
    """The titles of the concepts that add most to the score."""
