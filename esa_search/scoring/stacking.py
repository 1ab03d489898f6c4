"""Joins chunks of sparse rows into one scipy matrix."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from esa_indexer.base.rows import Rows, grown, starts_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_HEADROOM = 1.25  # room that is never written takes no memory
_MOST_RESERVED = 1 << 29


def stack(chunks: Iterable[Rows], width: int, row_count: int = 0) -> "csr_matrix":
    """Given the `row_count` to come, it reserves room once, so that the result is not held twice."""
    from scipy.sparse import csr_matrix

    sizes, ids, values = [np.zeros(0, np.int64)], np.zeros(0, np.int32), np.zeros(0, np.float32)
    end = rows_done = 0
    for chunk in chunks:
        start, end, rows_done = end, end + len(chunk.ids), rows_done + chunk.row_count
        if end > len(ids):
            room = max(end, min(int(_HEADROOM * end * row_count / rows_done), _MOST_RESERVED))
            ids, values = grown(ids, room), grown(values, room)
        ids[start:end], values[start:end] = chunk.ids, chunk.values
        sizes.append(chunk.sizes)
    ids.resize(end, refcheck=False)
    values.resize(end, refcheck=False)
    return csr_matrix((values, ids, starts_of(np.concatenate(sizes))), shape=(rows_done, width))
