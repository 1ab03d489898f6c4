"""Lets a term's strongest concepts pass weight to those that their titles evoke.

Two wikis say different things under one title, so related words in two languages often land on neighbouring
concepts rather than on the same ones. Both languages spread along the same titles, and so meet.
"""

import re

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe

_SHARE = 0.5
"""The length of what is passed on, beside the term's own vector of length 1."""
_SPREADING_CONCEPTS = 20
_CONCEPTS_PER_TITLE = 64
_STRONGEST = Recipe(top_concepts=_SPREADING_CONCEPTS, cut_share=0)
_QUALIFIER = re.compile(r" \(.*")


class Spreader:
    """Interprets a title when it is first needed. Safe to share between threads."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        size = interpreter.base.size
        shape = size, min(_CONCEPTS_PER_TITLE, size)
        self._ids, self._weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        self._known = np.zeros(size, bool)

    def spread(self, vectors: Rows, recipe: Recipe) -> Rows:
        """Takes and gives rows of length 1, which `recipe` prunes."""
        from scipy.sparse import csr_matrix

        def matrix(rows: Rows, width: int = len(self._known)) -> csr_matrix:
            return csr_matrix((rows.values, rows.ids, rows.starts), shape=(rows.row_count, width))

        strongest = _STRONGEST.prune(vectors)
        used, places = np.unique(strongest.ids, return_inverse=True)
        passed = matrix(strongest._replace(ids=places), len(used)) @ matrix(self._title_vectors(used))
        passed.data = _SHARE * _unit(Rows(passed.indptr, passed.indices, passed.data)).values
        total = matrix(vectors) + passed
        total.sort_indices()  # or sums would depend on the other terms of the batch
        rows = Rows(total.indptr.astype(np.int64), total.indices.astype(np.uint32), total.data)
        return _unit(recipe.replace(cut_share=0).prune(rows))

    def _title_vectors(self, concepts: Array) -> Rows:
        if len(new := concepts[~self._known[concepts]]):
            titles = self._interpreter.base.catalogue.titles
            texts = self._interpreter.weigh([_QUALIFIER.sub("", titles[id]) for id in new.tolist()])
            ids, weights = self._interpreter.top(texts, _CONCEPTS_PER_TITLE)
            self._ids[new] = ids
            self._weights[new] = weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-300)
            self._known[new] = True
        starts = np.arange(len(concepts) + 1) * self._ids.shape[1]
        return Rows(starts, self._ids[concepts].ravel(), self._weights[concepts].ravel())


def _unit(rows: Rows) -> Rows:
    return rows._replace(values=rows.values / np.repeat(np.sqrt(rows.sums(rows.values**2)), rows.sizes))
