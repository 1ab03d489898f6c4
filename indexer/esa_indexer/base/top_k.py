"""Picks the highest of many scores. Of equal ones, the lower id wins."""

import numpy as np

from esa_indexer.base.rows import Array, Rows


def top_k(scores: Array, k: int) -> Array:
    """The positions of the `k` highest scores above 0, best first."""
    # Partitioning is slow among many zeros, so first try whether the upper part holds enough.
    top = scores.max(initial=0)
    for share in (0.5, 0.1, 0):
        if len(positions := np.flatnonzero(scores > share * top)) >= k:
            positions = positions[_is_among_top(scores[positions], positions, k)]
            break
    return positions[np.argsort(-scores[positions], kind="stable")]


def top_k_by_row(rows: Rows, k: int) -> Rows:
    """Each row's `k` entries that are furthest from zero, left in their order."""
    kept = np.ones(len(rows.ids), bool)
    for row in np.flatnonzero(rows.sizes > k).tolist():
        entries = slice(rows.starts[row], rows.starts[row + 1])
        kept[entries] = _is_among_top(np.abs(rows.values[entries]), rows.ids[entries], k)
    return rows if kept.all() else rows.where(kept)


def _is_among_top(scores: Array, ids: Array, k: int) -> Array:
    cut = np.partition(scores, -k)[-k]
    kept = scores >= cut
    if surplus := np.count_nonzero(kept) - k:
        tied = np.flatnonzero(scores == cut)
        kept[tied[np.argsort(ids[tied])[-surplus:]]] = False
    return kept
