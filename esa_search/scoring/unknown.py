"""Terms that the index lacks. In relatedness each is a dimension of its own, at right angles to all concepts."""

from typing import NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array


class UnknownTerms(NamedTuple):
    """The uses of unknown terms in a batch, text by text.

    Sums run in the order of a text's words, since the terms' numbers depend on earlier calls.
    """

    texts: Array
    numbers: Array
    weights: Array
    text_count: int
    counter: TermCounter

    def squared_norms(self) -> Array:
        return self.sums(self.weights * self.weights)

    def sums(self, values: Array) -> Array:
        """Per text, of one value for each use."""
        return np.bincount(self.texts, values, self.text_count)

    def products(self, others: "UnknownTerms") -> Array:
        """Each weight times that of the same term in the text at the same position in `others`."""
        theirs, products = self._numbered_alike(others), np.zeros(len(self.numbers))
        if not set(self.numbers.tolist()).isdisjoint(theirs.numbers.tolist()):  # spares most single pairs the sorting
            own_keys, their_keys = (one.texts << 32 | one.numbers for one in (self, theirs))
            _, in_own, in_theirs = np.intersect1d(own_keys, their_keys, assume_unique=True, return_indices=True)
            products[in_own] = self.weights[in_own] * theirs.weights[in_theirs]
        return products

    def _numbered_alike(self, others: "UnknownTerms") -> "UnknownTerms":
        """`others` in our numbers, perhaps without the terms that none of our texts has."""
        if others.counter is self.counter:
            return others
        own = dict(zip(self.counter.terms(self.numbers), self.numbers.tolist(), strict=True))
        numbers = np.array([own.get(term, -1) for term in others.counter.terms(others.numbers)])
        kept = numbers >= 0
        return UnknownTerms(
            others.texts[kept], numbers[kept].astype(np.uint32), others.weights[kept], others.text_count, self.counter
        )
