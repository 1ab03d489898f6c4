"""Wikis by name. Every command may ask whether a word is one, so nothing heavy is imported here."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from esa_indexer.base.errors import InputError

WIKIMEDIA = "https://dumps.wikimedia.org"
# Narrow on purpose: a mistyped folder such as "teamwiki" is a missing path, not a request to Wikimedia.
_WIKI_NAME = re.compile(
    r"(?:[a-z]{2,3}(?:_[a-z]+){0,2}|simple)wik(?:i|tionary|i(?:books|news|quote|source|versity|voyage))"
    r"|(?:commons|incubator|mediawiki|meta|nostalgia|sources|species|test|wikidata)wiki"
)


class Download(NamedTuple):
    """A dump that is about to be fetched. Sizes are in bytes."""

    folder: Path
    size: int
    missing: int


BuildCheck = Callable[[Download], None]
"""Raises if the build that follows a download could not succeed."""


def is_wiki_name(name: str) -> bool:
    """Whether `name` has the form of a Wikimedia database name, such as enwiki or dewiktionary."""
    return _WIKI_NAME.fullmatch(name) is not None


def fetch_dump(
    wiki: str, folder: Path, mirror: str | None = None, progress: bool = False, check_build: BuildCheck | None = None
) -> list[Path]:
    """Download what `folder` lacks of the newest complete dump. Returns its verified parts in page order."""
    if not is_wiki_name(wiki):
        raise InputError(f"{wiki!r} is not a wiki's name. Give one such as simplewiki, enwiki or dewiki.")
    from esa_indexer.sources.wiki.download.fetching import fetch

    return fetch(wiki, Path(folder), WIKIMEDIA if mirror is None else mirror, progress, check_build)
