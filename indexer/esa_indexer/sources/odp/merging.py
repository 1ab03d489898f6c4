"""Merges small categories into their parents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from esa_indexer.sources.odp.database import CategoryContents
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


def merge_small(categories: Iterable[CategoryContents]) -> Iterator[Branch | Skipped]:
    """Needs parents before their children. Only the current category and its ancestors are held in memory."""
    ancestors: list[Branch] = []
    for category in categories:
        while ancestors and ancestors[-1].path != category.path[: len(ancestors)]:
            yield _close(ancestors)
        ancestors += [Branch(category.path[: depth + 1]) for depth in range(len(ancestors), len(category.path))]
        descriptions = [category.description] if category.description else []
        ancestors[-1] = Branch(category.path, category.site_count, descriptions, category.texts)
    while ancestors:
        yield _close(ancestors)


def _close(ancestors: list[Branch]) -> Branch | Skipped:
    branch = ancestors.pop()
    if not ancestors:
        return branch if branch.site_count or branch.descriptions else Skipped("empty category")
    if branch.site_count >= MIN_SITES:
        return branch
    if not (branch.site_count or branch.descriptions):
        return Skipped("empty category")
    parent = ancestors[-1]
    parent.site_count += branch.site_count
    parent.descriptions += branch.descriptions
    parent.texts += [branch.path[-1].replace("_", " "), *branch.texts]
    return Skipped("small category, merged into its parent")
