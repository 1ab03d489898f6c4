"""What an index of ours records about itself.

The notes are plain data on the schema, so they are committed with it and survive stock Whoosh's later writes.
"""

from dataclasses import dataclass, field
from typing import Any

from esa_indexer.base.errors import BadIndexError

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Notes:
    format: int | None = None
    """None for another application's index."""
    language: str | None = None
    sources: dict[str, int] = field(default_factory=dict)
    """How many concepts each gave."""
    wikis: list[str] = field(default_factory=list)
    """Those of the sources that are wikis."""
    vocabularies: list[str] = field(default_factory=list)
    """And those that are vocabularies."""
    places: dict[str, str] = field(default_factory=dict)
    """The way to each of the sources that is a user's file or folder."""
    stems: dict[str, str] | None = None
    """What `record_stems` gave."""
    fields: dict[str, float] | None = None
    """The text fields and their weights, where these are not a build's: in a collection or an optimized copy."""
    title_words: bool = False
    """Whether the words of an optimized copy's titles count, as they did in its source."""
    collection: dict[str, Any] | None = None
    """For a collection: its knowledge base and recipe, and the Whoosh index that it follows."""
    revision: str | None = None
    """Differs after each update."""
    columns: dict[str, Any] = field(default_factory=dict)
    """The columns that the user chose in tables, which hold for tables that are added later."""
    ranking: dict[str, dict[str, float]] | None = None
    """The weights for ranking concepts, where they were fitted to the index's own examples."""

    @property
    def is_ours(self) -> bool:
        return self.format is not None

    @property
    def is_vocabulary(self) -> bool:
        return bool(self.vocabularies) and self.sources.keys() <= set(self.vocabularies)

    @property
    def is_build(self) -> bool:
        """Whether the index has all the fields that `build` writes."""
        return self.is_ours and self.fields is None


def attach_notes(schema: Any, notes: Notes) -> None:
    schema.esa = {name: value for name, value in vars(notes).items() if value} | {"format": FORMAT_VERSION}


def read_notes(schema: Any, where: str) -> Notes:
    stored = vars(schema).get("esa", {})
    if stored and stored["format"] > FORMAT_VERSION:
        raise BadIndexError(
            f"{where} has format {stored['format']}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade esa-search, or build the index again."
        )
    return Notes(**stored)
