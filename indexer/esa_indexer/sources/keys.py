"""A key names one document of its source."""

from collections.abc import Iterable
from typing import Any

from esa_indexer.base.checks import is_no_list
from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.sources.documents.records import clean_key
from esa_indexer.sources.source import Source


class KeyCheck:
    """Takes each source's keys in turn, in any number of parts."""

    def __init__(self) -> None:
        self._source: Source | None = None
        self._seen: set[str] = set()

    def check(self, source: Source, keys: Iterable[str | None]) -> None:
        if source is not self._source:
            self._source, self._seen = source, set()
        # A wiki has millions of pages, and its repeats are dropped by their titles.
        for key in filter(None, () if source.is_wiki else keys):
            if key in self._seen:
                raise SourceError(
                    f"The key {key!r:.200} stands twice in {source}. Give each document its own, "
                    "choose another column with `id_column`, or do without keys with `id_column=False`."
                )
            self._seen.add(key)


def keys_or_titles(names: Any) -> list[str]:
    """The keys or titles that a user gave. A result stands for its key, or else its title."""
    if is_no_list(names) or hasattr(names, "_fields"):
        raise InputError(f"Give a list of keys or titles, not a single {type(names).__name__}: [{names!r:.60}].")
    given = (name.key or name.title if hasattr(name, "key") and hasattr(name, "title") else name for name in names)
    return [clean_key(name) or "" for name in given]
