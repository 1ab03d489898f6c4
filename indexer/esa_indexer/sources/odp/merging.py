"""Merges small categories into their parents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from esa_indexer.sources.odp.directory import Listing
from esa_indexer.sources.source import Skipped

MIN_SITES = 5
"""With some 20 words a site, this is near the 100 words that a Wikipedia article needs."""


@dataclass
class Branch:
    """A category with all that was merged into it."""

    path: tuple[str, ...]
    site_count: int = 0
    descriptions: list[str] = field(default_factory=list)
    """HTML."""
    texts: list[str] = field(default_factory=list)


def merge_small(listings: Iterable[Listing]) -> Iterator[Branch | Skipped]:
    """Takes parents before their children, and holds only the line from the top to the current category."""
    line: list[Branch] = []
    for listing in listings:
        while line and line[-1].path != listing.path[: len(line)]:
            yield _close(line)
        line += [Branch(listing.path[: depth + 1]) for depth in range(len(line), len(listing.path))]
        descriptions = [listing.description] if listing.description else []
        line[-1] = Branch(listing.path, listing.site_count, descriptions, listing.texts)
    while line:
        yield _close(line)


def _close(line: list[Branch]) -> Branch | Skipped:
    branch = line.pop()
    if not line:
        return branch if branch.site_count or branch.descriptions else Skipped("empty category")
    if branch.site_count >= MIN_SITES:
        return branch
    if not (branch.site_count or branch.descriptions):
        return Skipped("empty category")
    parent = line[-1]
    parent.site_count += branch.site_count
    parent.descriptions += branch.descriptions
    parent.texts += [branch.path[-1].replace("_", " "), *branch.texts]
    return Skipped("small category, merged into its parent")
