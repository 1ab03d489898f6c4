"""A key names one document of its source."""

from collections import defaultdict
from collections.abc import Iterable

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.source import Source


class KeyCheck:
    """Takes each source's keys in any number of parts."""

    def __init__(self) -> None:
        self._by_source: defaultdict[str, set[str]] = defaultdict(set)

    def check(self, source: Source, keys: Iterable[str | None]) -> None:
        seen = self._by_source[source.name]
        # A wiki has millions of pages, and its repeats are dropped by their titles.
        for key in filter(None, () if source.is_wiki else keys):
            if key in seen:
                raise repeated_key(key, source)
            seen.add(key)


def repeated_key(key: str, source: object) -> SourceError:
    return SourceError(
        f"The key {key!r:.200} stands twice in {source}. Give each document its own, "
        "choose another column with `id_column`, or do without keys with `id_column=False`."
    )
