"""Keeps the vectors of the terms that texts have used."""

import os
import threading
import weakref
from collections.abc import Sequence

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows, grown, runs
from esa_search.knowledge.name_words import key_of
from esa_search.scoring import kernels
from esa_search.scoring.weighting import Weighting

_BYTES_PER_ENTRY = 8
_BYTES_PER_TERM = 60
_BYTES_AT_ONCE = 1 << 21
_FIRST_ENTRIES, _FIRST_ENTRIES_PER_CONCEPT = 1 << 23, 200
"""Room that is never written takes no memory, and spares the copies of growing."""
TERM = np.dtype([("key", np.int64), ("norm", np.float32), ("df", np.float32)])


class CachedTerms:
    """By term number. The arrays are only appended to or replaced, so that kernels can read them outside the lock."""

    def __init__(self, weighting: Weighting) -> None:
        self._weighting = weighting
        self.counter = TermCounter(weighting.analyzer)
        self.vectors = Rows(np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32))
        self.tf_shares = np.zeros(0, np.float32)
        self.weights, self.projections = np.zeros(0), np.zeros(0)
        self.unknown_weights = np.zeros(0)
        """0 for a known term, as `weights` is for an unknown one."""
        self.statistics = np.zeros(0, TERM)
        self.uses: Array = np.zeros(0, np.float32)
        """By how many calls."""
        self.word_count = self.term_count = self.projection_count = 0

    @property
    def bytes_used(self) -> int:
        entries = int(self.vectors.starts[self.term_count])
        entry_bytes = _BYTES_PER_ENTRY * entries + self.tf_shares[:entries].nbytes
        return self.counter.bytes_used + entry_bytes + _BYTES_PER_TERM * self.term_count

    def add_new_terms(self) -> None:
        terms = self.counter.terms(np.arange(self.term_count, self.counter.term_count))
        self._make_room(self.counter.term_count)
        self.statistics["key"][self.term_count : self.counter.term_count] = [*map(key_of, terms)]
        for new, weights, norms, dfs, tf_shares in self._weighting.term_vectors(terms) if terms else ():
            own, is_known = slice(self.term_count, self.term_count + new.row_count), new.sizes > 0
            self.weights[own], self.unknown_weights[own] = weights * is_known, weights * ~is_known
            self.statistics["norm"][own], self.statistics["df"][own] = norms, dfs
            self._append(new, tf_shares)
        self.word_count = self.counter.word_count

    def most_used(self, most_bytes: int) -> "CachedTerms":
        """A new cache with as many terms as fit. Their uses are halved, so that a stream's past fades."""
        order = np.argsort(-self.uses[: self.term_count], kind="stable")
        sizes = self.vectors.sizes[order] * (_BYTES_PER_ENTRY + 4 * bool(len(self.tf_shares))) + 2 * _BYTES_PER_TERM
        numbers, kept = order[: np.cumsum(sizes).searchsorted(most_bytes)], CachedTerms(self._weighting)
        kept.counter.add_terms(self.counter.terms(numbers))
        kept.weights, kept.unknown_weights = self.weights[numbers], self.unknown_weights[numbers]
        kept.statistics, kept.uses = self.statistics[numbers], self.uses[numbers] / 2
        for first, stop in runs(sizes[: len(numbers)], _BYTES_AT_ONCE):
            shares = self.vectors._replace(values=self.tf_shares)
            own = numbers[first:stop]
            kept._append(self.vectors.take(own), shares.take(own).values if len(self.tf_shares) else None)
        return kept

    def _make_room(self, count: int) -> None:
        self.weights, self.unknown_weights = grown(self.weights, count), grown(self.unknown_weights, count)
        self.statistics, self.uses = grown(self.statistics, count), grown(self.uses, count)

    def _append(self, new: Rows, tf_shares: Array | None) -> None:
        first, stop = self.term_count, self.term_count + new.row_count
        starts, ids, values = self.vectors
        start, end = starts[first], starts[first] + len(new.ids)
        room = max(end, min(_FIRST_ENTRIES, _FIRST_ENTRIES_PER_CONCEPT * self._weighting.knowledge.size))
        starts, ids, values = self.vectors = Rows(grown(starts, stop + 1), grown(ids, room), grown(values, room))
        starts[first + 1 : stop + 1] = start + new.starts[1:]
        ids[start:end], values[start:end] = new.ids, new.values
        if tf_shares is not None:
            self.tf_shares = grown(self.tf_shares, room)
            self.tf_shares[start:end] = tf_shares
        self.term_count = stop

    def add_new_projections(self) -> None:
        first, stop = self.projection_count, self.term_count
        self.projections = grown(self.projections, stop)
        self.projections[first:stop] = self.vectors.between(first, stop).dots(self._weighting.background())
        self.projection_count = stop


class TermCache:
    """Safe to share between threads. A call that takes it past `most_bytes` evicts the terms that were used least."""

    def __init__(self, weighting: Weighting, most_bytes: int) -> None:
        self._weighting, self._most_bytes = weighting, most_bytes
        self._lock = threading.Lock()
        self._terms: CachedTerms | None = None
        _caches.add(self)

    def weigh(self, texts: Sequence[str]) -> tuple[Rows, CachedTerms]:
        """A row per text of its terms' numbers and tf weights, and the terms that those numbers stand for."""
        with self._lock:
            # Taken out while it changes, so that an interruption cannot leave it half updated.
            terms, self._terms = self._terms or CachedTerms(self._weighting), None
            starts, numbers, tfs = terms.counter.count(texts)
            if has_grown := terms.counter.word_count > terms.word_count:
                terms.add_new_terms()
            terms.uses[numbers] += 1
            is_full = has_grown and terms.bytes_used > self._most_bytes
            self._terms = terms.most_used(self._most_bytes // 2) if is_full else terms
        return Rows(starts, numbers, self._weighting.recipe.tf_weights(tfs)), terms

    def projections(self, texts: Rows, terms: CachedTerms) -> Array:
        """For rows of weighted terms. A look-up needs none, and so never waits for the background."""
        projections = np.zeros(texts.row_count)
        if self._weighting.recipe.background:
            if terms.projection_count < terms.term_count:
                with self._lock:
                    terms.add_new_projections()
            kernels.row_dots(tuple(texts), terms.projections, projections, steps=len(texts.ids))
        return projections


def _unlock_in_child() -> None:
    """The thread that held a lock does not exist after a fork."""
    for cache in _caches:
        cache._lock = threading.Lock()


_caches: weakref.WeakSet[TermCache] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)
