"""Finds the candidate that a title means, through redirects."""

import numpy as np

from esa_indexer.base.rows import Array, Rows, from_entries
from esa_indexer.building.shard import Shard

_LONGEST_REDIRECT_CHAIN = 5


class _KeyMap:
    """From title keys to numbers; the first of a repeated key wins."""

    def __init__(self, keys: Array) -> None:
        self._numbers = np.argsort(keys, kind="stable").astype(np.int32)
        self._keys = keys[self._numbers]

    def find(self, keys: Array) -> Array:
        if not len(self._keys):
            return np.full(len(keys), -1)
        order = np.argsort(keys)  # searches in rising order stay in the processor's cache
        places = np.empty_like(order)
        places[order] = np.minimum(np.searchsorted(self._keys, keys[order]), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._numbers[places], -1)


def _follow(redirects: Array, titles: Array) -> Array:
    """For each redirect, the place in `titles` at which its chain ends; -1 for a loop or a missing page."""
    found = _KeyMap(titles).find(redirects[:, 1])
    onward = _KeyMap(redirects[:, 0]).find(redirects[:, 1])
    for _ in range(_LONGEST_REDIRECT_CHAIN - 1):
        found = np.where((found < 0) & (onward >= 0), found[onward], found)
    return found


class LinkResolver:
    def __init__(self, keys: Array, candidates: Array, redirects: Array) -> None:
        """`keys` has a key per candidate. Links go to the first of `candidates` with their title."""
        found = _follow(redirects, keys[candidates])
        self._names = _KeyMap(np.concatenate([keys[candidates], redirects[found >= 0, 0]]))
        self._candidates = np.concatenate([candidates, candidates[found[found >= 0]], [-1]], dtype=np.int32)

    def targets(self, shard: Shard) -> Array:
        """The candidate that each of the shard's targets means, or -1."""
        return self._candidates[self._names.find(shard.targets)]

    def links(self, shard: Shard, first_candidate: int) -> Rows:
        """For each of the shard's pages, the other candidates that it links to, each once."""
        pages = shard.links.row_numbers()
        targets = self.targets(shard)[shard.links.ids]
        own = np.where(pages < len(shard.title_keys), first_candidate + pages, -1)
        real = (targets >= 0) & (targets != own)
        return from_entries(pages[real], targets[real], np.ones(real.sum(), np.uint32), shard.links.row_count)
