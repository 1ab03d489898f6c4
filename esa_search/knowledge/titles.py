"""Finds concepts by title, as people and Wikimedia's files write titles."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property


class TitleFinder:
    def __init__(self, titles: Sequence[str]) -> None:
        self._exact = dict(zip(reversed(titles), range(len(titles) - 1, -1, -1), strict=True))

    def find(self, title: str) -> int | None:
        """The first concept of that title, or else the first that differs only in case or spacing."""
        exact = self._exact.get(title.replace("_", " ")) if title not in self._exact else self._exact[title]
        return self._loose.get(_loosely(title)) if exact is None else exact

    def find_exactly(self, title: str) -> int | None:
        """For titles from a wiki, where Red Meat is not Red meat."""
        return self._exact.get(title.replace("_", " "))

    @cached_property
    def _loose(self) -> dict[str, int]:
        return {_loosely(title): id for title, id in sorted(self._exact.items(), key=lambda item: -item[1])}


def _loosely(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.replace("_", " ").casefold().split()))
