"""Terms that the index lacks. In relatedness each is a dimension of its own, at right angles to all concepts."""

from typing import NamedTuple

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows
from esa_search.scoring import kernels


class UnknownTerms(NamedTuple):
    """Those of a batch of texts. Sums run in the order of a text's words, since terms' numbers vary with the cache."""

    rows: Rows
    """A row per text: the terms' numbers, and their weights."""
    counter: TermCounter

    def squared_norms(self) -> Array:
        return self.rows.sums(self.rows.values**2)

    def shared(self, others: "UnknownTerms") -> Rows:
        """A row per text: the terms that the text at its position in `others` has too, and their weights' products."""
        own, theirs = self.rows, self._numbered_alike(others)
        keys = (rows.row_numbers() << 32 | rows.ids for rows in (own, theirs))
        _, in_own, in_theirs = np.intersect1d(*keys, assume_unique=True, return_indices=True)
        products = np.zeros(len(own.ids))
        products[in_own] = own.values[in_own] * theirs.values[in_theirs]
        return own._replace(values=products).where(products > 0)

    def add_dots(self, others: "UnknownTerms", totals: Array, first_column: int) -> None:
        """Adds each text's dot products with all `others` to its row of `totals`."""
        own, theirs = self.rows, self._numbered_alike(others)
        if len(own.ids) and len(theirs.ids):
            by_term = theirs.transposed(int(max(own.ids.max(), theirs.ids.max())) + 1)
            steps = own.row_count + int(by_term.sizes[own.ids].sum())
            kernels.add_rows(tuple(own), tuple(by_term), totals, first_column, steps=steps)

    def _numbered_alike(self, others: "UnknownTerms") -> Rows:
        """The rows of `others` in our numbers, perhaps without the terms that none of our texts has."""
        if others.counter is self.counter:
            return others.rows
        numbers = dict(zip(self.counter.terms(self.rows.ids), self.rows.ids.tolist(), strict=True))
        ids = np.array([numbers.get(term, -1) for term in others.counter.terms(others.rows.ids)], np.int64)
        return others.rows._replace(ids=ids.astype(np.uint32)).where(ids >= 0)
