"""Scores every document of a collection for weighted terms, from postings that it keeps in memory."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_indexer.index.reader import Index

_MOST_BYTES = 256 << 20
_BYTES_PER_TERM = 400


class WeightedPostings:
    """The postings of one field. Safe to share between threads; it starts afresh when it has grown too large."""

    def __init__(self, index: Index, field: str, weigh: Callable[[Rows], Array]) -> None:
        self._index, self._field, self._weigh = index, field, weigh
        self._known: dict[bytes, tuple[Array, Array]] = {}
        self._bytes_used = 0

    def of(self, terms: Sequence[bytes]) -> list[tuple[Array, Array]]:
        """Per term, the documents that have it, in rising order, and its weight in each."""
        if self._bytes_used > _MOST_BYTES:
            self._known, self._bytes_used = {}, 0
        known = self._known
        if new := [term for term in terms if term not in known]:
            rows = self._index.postings(self._field, new)
            docs, weights = rows.ids.astype(np.intp), self._weigh(rows)
            bounds = rows.starts.tolist()
            for term, start, end in zip(new, bounds, bounds[1:], strict=False):
                known[term] = docs[start:end], weights[start:end]
            self._bytes_used += docs.nbytes + weights.nbytes + _BYTES_PER_TERM * len(new)
        return [known[term] for term in terms]

    def scores(self, query: Mapping[bytes, float]) -> Array:
        scores = np.zeros(self._index.doc_count, np.float32)
        for (docs, weights), factor in zip(self.of(list(query)), query.values(), strict=True):
            np.add.at(scores, docs, weights * factor)
        return scores
