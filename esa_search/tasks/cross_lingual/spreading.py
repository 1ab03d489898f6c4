"""Lets a term's strongest concepts pass weight to those that their titles evoke.

Two wikis say different things under one title, so related words in two languages often land on neighbouring
concepts rather than on the same ones. Both languages spread along the same titles, and so meet.
"""

import re

import numpy as np

from esa_indexer.base.rows import Array, Rows, from_csr
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe

_SHARE = 0.5
"""The norm of what is passed on, beside the term's own unit vector."""
_SPREADING_CONCEPTS = 20
_CONCEPTS_PER_TITLE = 64
_STRONGEST = Recipe(top_concepts=_SPREADING_CONCEPTS, cut_share=0)
_QUALIFIER = re.compile(r" \(.*")


class Spreader:
    """Interprets a title when it is first needed. Safe to share between threads."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        size = interpreter.size
        shape = size, min(_CONCEPTS_PER_TITLE, size)
        self._ids, self._weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        self._known = np.zeros(size, bool)

    def spread(self, vectors: Rows, recipe: Recipe) -> Rows:
        """Takes unit vectors, and returns them spread, pruned by `recipe` and normalised again."""
        size, strongest = self._interpreter.size, _STRONGEST.prune(vectors)
        used, columns = np.unique(strongest.ids, return_inverse=True)
        passed = strongest._replace(ids=columns).to_csr(len(used)) @ self._title_vectors(used).to_csr(size)
        total = vectors.to_csr(size) + _SHARE * from_csr(passed).unit().to_csr(size)
        total.sort_indices()  # or sums would depend on the other terms of the batch
        return recipe.replace(cut_share=0).prune(from_csr(total)).unit()

    def _title_vectors(self, concepts: Array) -> Rows:
        width = self._ids.shape[1]
        if len(new := concepts[~self._known[concepts]]):
            titles = [_QUALIFIER.sub("", title) for title in self._interpreter.catalogue.titles_of(new)]
            top = self._interpreter.vectors(titles).top_k(width).unit()
            rows, ranks = np.nonzero(np.arange(width) < top.sizes[:, None])
            self._ids[new[rows], ranks], self._weights[new[rows], ranks] = top.ids, top.values
            self._known[new] = True
        starts = np.arange(len(concepts) + 1) * width
        return Rows(starts, self._ids[concepts].ravel(), self._weights[concepts].ravel())
