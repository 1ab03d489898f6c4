"""What the files of a directory list, whatever their format."""

from typing import NamedTuple

from esa_indexer.sources.source import Skipped


class Category(NamedTuple):
    key: str
    """What its sites call it: the path in DMOZ, a number in Curlie."""
    path: str
    description: str = ""
    """HTML."""


class ListedSite(NamedTuple):
    category_key: str
    url: str
    text: str


Entry = Category | ListedSite | Skipped
