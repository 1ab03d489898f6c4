"""Finds the candidate that a title means, through redirects."""

import numpy as np

from esa_indexer.building.shard import Shard
from esa_indexer.rows import Array, Rows, from_entries

_LONGEST_REDIRECT_CHAIN = 5


class _KeyMap:
    """From title keys to numbers; the first of a repeated key wins."""

    def __init__(self, keys: Array) -> None:
        self._keys, self._numbers = np.unique(keys, return_index=True)

    def find(self, keys: Array) -> Array:
        if not len(self._keys):
            return np.full(len(keys), -1)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._numbers[places], -1)


class LinkResolver:
    def __init__(self, keys: Array, preferred: Array, redirects: Array) -> None:
        """`keys` has a title key per candidate. Among candidates of one title, links go to a `preferred` one."""
        candidates = np.argsort(~preferred, kind="stable")
        titles, by_source = _KeyMap(keys[candidates]), _KeyMap(redirects[:, 0])
        found = titles.find(redirects[:, 1])
        onward = by_source.find(redirects[:, 1])
        for _ in range(_LONGEST_REDIRECT_CHAIN):
            found = np.where((found < 0) & (onward >= 0), found[onward], found)
        self._names = _KeyMap(np.concatenate([keys[candidates], redirects[found >= 0, 0]]))
        self._candidates = np.concatenate([candidates, candidates[found[found >= 0]], [-1]])

    def targets(self, shard: Shard) -> Array:
        """The candidate that each of the shard's targets means, or -1."""
        return self._candidates[self._names.find(shard.targets)]

    def links(self, shard: Shard, first_candidate: int) -> Rows:
        """For each of the shard's pages, the other candidates that it links to, each once."""
        pages = shard.links.row_numbers()
        targets = self.targets(shard)[shard.links.ids]
        own = np.where(pages < len(shard.keys), first_candidate + pages, -1)
        real = (targets >= 0) & (targets != own)
        return from_entries(pages[real], targets[real], np.ones(real.sum(), np.uint32), shard.links.row_count)
