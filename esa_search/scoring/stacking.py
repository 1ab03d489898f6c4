"""Joins chunks of sparse rows into one scipy matrix."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from esa_indexer.rows import Rows, starts_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def stack(chunks: Iterable[Rows], width: int) -> "csr_matrix":
    from scipy.sparse import csr_matrix

    sizes, ids, values = [np.zeros(0, np.int64)], np.zeros(0, np.int32), np.zeros(0, np.float32)
    end = 0
    for chunk in chunks:
        start, end = end, end + len(chunk.ids)
        # Resizing in place remaps a large array's pages, so the result is never held twice.
        ids.resize(end, refcheck=False)
        values.resize(end, refcheck=False)
        ids[start:], values[start:] = chunk.ids, chunk.values
        sizes.append(chunk.sizes)
    starts = starts_of(np.concatenate(sizes))
    return csr_matrix((values, ids, starts), shape=(len(starts) - 1, width))
