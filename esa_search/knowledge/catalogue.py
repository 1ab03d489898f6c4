"""The concepts' names, decoded when they are first asked for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from esa_indexer.base.array_file import unpack_strings
from esa_indexer.base.rows import Array
from esa_indexer.index.schema import SOURCE, TITLE, URL
from esa_indexer.index.whoosh_format.snapshot import Snapshot
from esa_search.results.concepts import Concept


class Catalogue:
    def __init__(self, snapshot: Snapshot, summaries: Sequence[Mapping[str, Array]]) -> None:
        self._snapshot, self._summaries = snapshot, summaries
        self._names = np.empty((snapshot.doc_count, 3), object)  # title, URL, source
        self._decoded = np.zeros(snapshot.doc_count, bool)

    @cached_property
    def titles(self) -> list[str]:
        return self.names(np.arange(len(self._names)))[:, 0].tolist()

    def concepts(self, ids: Array, weights: Array) -> list[Concept]:
        titles, urls, sources = self.names(ids).T.tolist()
        values = zip(ids.tolist(), titles, weights.tolist(), urls, sources, strict=True)
        return list(map(tuple.__new__, repeat(Concept), values))  # thrice as fast as calling the class

    def names(self, ids: Array) -> Array:
        """A row of title, URL and source for each concept."""
        decoded = self._decoded[ids]
        if not decoded.all():
            self._decode(np.unique(ids[~decoded]).astype(np.int64))
        return self._names[ids]

    def _decode(self, ids: Array) -> None:
        snapshot = self._snapshot
        by_segment = np.split(ids, np.searchsorted(ids, snapshot.firsts[1:-1]))
        for own, summary, live, first in zip(
            by_segment, self._summaries, snapshot.live_docs, snapshot.firsts, strict=False
        ):
            titles, urls, sources = (unpack_strings(summary, name, live[own - first]) for name in (TITLE, URL, SOURCE))
            self._names[own, 0] = [title or f"Document {id}" for id, title in zip(own.tolist(), titles, strict=True)]
            self._names[own, 1] = [url or None for url in urls]
            self._names[own, 2] = [source or None for source in sources]
        self._decoded[ids] = True
