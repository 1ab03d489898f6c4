"""Picks the highest of many scores."""

import numpy as np

from esa_indexer.base.rows import Array


def best_places(scores: Array, k: int) -> list[int]:
    """The places of the `k` highest scores above 0, best first; of equal ones, the first."""
    # Partitioning is slow among many zeros, so first try whether the upper part holds enough.
    top = scores.max(initial=0)
    for share in (0.5, 0.1, 0):
        if len(places := np.flatnonzero(scores > share * top)) >= k:
            places = places[scores[places] >= np.partition(scores[places], -k)[-k]]
            break
    return [*places[np.argsort(-scores[places], kind="stable")[:k]].tolist()]
