"""Turns texts into weighted terms, and keeps those terms' vectors in memory."""

import os
import threading
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows, grown
from esa_search.scoring.term_vectors import Weigher

_BYTES_PER_ENTRY = 8
_BYTES_PER_TERM = 24


class Texts(NamedTuple):
    """Texts as sums of term vectors. They stay valid whatever the cache does next."""

    terms: Rows
    """A row per text: the numbers of its terms, and their weights (0 for an unknown term)."""
    vectors: Rows
    """A row per term number."""
    leans: Array
    """Per text, its dot product with the scaled background; zeros unless that was asked for."""
    counter: TermCounter
    """Spells the term numbers."""


class _Contents:
    """Arrays that are only ever appended to or replaced, so that kernels can read them outside the lock."""

    def __init__(self, weigher: Weigher) -> None:
        self.counter = TermCounter(weigher.base.analyzers.analyzer)
        self.vectors = Rows(np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32))
        self.strengths = np.zeros(0)
        self.leans = np.zeros(0)
        self.word_count = self.term_count = self.lean_count = 0

    @property
    def bytes_used(self) -> int:
        entries = int(self.vectors.starts[self.term_count])
        return self.counter.bytes_used + _BYTES_PER_ENTRY * entries + _BYTES_PER_TERM * self.term_count

    def add_new_terms(self, weigher: Weigher) -> None:
        terms = self.counter.terms(np.arange(self.term_count, self.counter.term_count))
        for new, strengths in weigher.term_vectors(terms) if terms else ():
            first, stop = self.term_count, self.term_count + new.row_count
            start = self.vectors.starts[first]
            end = start + len(new.ids)
            starts, ids, values = self.vectors
            starts, ids, values = self.vectors = Rows(grown(starts, stop + 1), grown(ids, end), grown(values, end))
            starts[first + 1 : stop + 1], ids[start:end], values[start:end] = (
                start + new.starts[1:],
                new.ids,
                new.values,
            )
            self.strengths = grown(self.strengths, stop)
            self.strengths[first:stop] = strengths
            self.term_count = stop
        self.word_count = self.counter.word_count

    def add_new_leans(self, background: Array) -> None:
        new = self.vectors.between(self.lean_count, self.term_count)
        self.leans = grown(self.leans, self.term_count)
        self.leans[self.lean_count : self.term_count] = new.sums(new.values * background[new.ids])
        self.lean_count = self.term_count


class VectorCache:
    """Safe to share between threads. It starts afresh after the call that takes it past `most_bytes`."""

    def __init__(self, weigher: Weigher, most_bytes: int) -> None:
        self._weigher, self._most_bytes = weigher, most_bytes
        self._lock = threading.Lock()
        self._contents: _Contents | None = None
        self._background: Array | None = None
        _caches.add(self)

    def weigh(self, texts: Sequence[str], with_leans: bool = False) -> Texts:
        recipe = self._weigher.recipe
        with_leans = with_leans and recipe.background > 0
        with self._lock:
            # Taken out while it changes, so that an interruption cannot leave it half updated.
            contents, self._contents = self._contents or _Contents(self._weigher), None
            starts, terms, counts = contents.counter.count(texts)
            full = False
            if contents.counter.word_count > contents.word_count:
                contents.add_new_terms(self._weigher)
                full = contents.bytes_used > self._most_bytes
            if with_leans and contents.lean_count < contents.term_count:
                if self._background is None:
                    self._background = self._weigher.background()
                contents.add_new_leans(self._background)
            vectors, strengths, term_leans = contents.vectors, contents.strengths, contents.leans
            self._contents = None if full else contents
        weighted = Rows(starts, terms, recipe.text_weights(counts) * strengths.take(terms))
        leans = weighted.sums(weighted.values * term_leans.take(terms)) if with_leans else np.zeros(len(texts))
        return Texts(weighted, vectors, leans, contents.counter)


def _unlock_in_child() -> None:
    """The thread that held a lock does not exist after a fork."""
    for cache in _caches:
        cache._lock = threading.Lock()


_caches: weakref.WeakSet[VectorCache] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)
