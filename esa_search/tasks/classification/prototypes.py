"""A class's vector from its examples: their centroid, expanded by the index's terms that lie nearest to it."""

from collections.abc import Sequence

import numpy as np

from esa_indexer.base.rows import Array, Rows, from_dense, stack, starts_of, unit
from esa_indexer.base.threads import map_threads
from esa_indexer.base.top_k import top_k_by_row
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.cosine import residual_dots
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.class_vectors import ClassVectors, blocks, entries_per_class, unit_classes

_TOKENS_PER_DF = 250_000
"""Expansion draws on the terms with df >= the corpus's length / this: some 16,000."""
_CONCEPTS_COMPARED = 3_000
_NEAREST_TERMS = 500
_EXPANSION_WEIGHT = 1.5
"""The weight of the nearest terms, where that of the examples is 1."""
_FULL_EXPANSION_AT = 5_000
"""In concepts. Among a few documents, terms co-occur by chance, so the expansion fades out."""


def prototypes(
    interpreter: Interpreter, texts: Sequence[str], truth: Array, class_count: int, threads: int
) -> ClassVectors:
    """`truth` is each text's class. A class none of whose texts has a known word gets an empty row."""
    by_class, starts = np.argsort(truth, kind="stable"), starts_of(np.bincount(truth))
    expansion = _Expansion(interpreter)
    weight = _EXPANSION_WEIGHT * min(interpreter.size / _FULL_EXPANSION_AT, 1)

    def expanded(block: range) -> Rows:
        members = by_class[starts[block.start] : starts[block.stop]]
        centroids = unit(_sums(interpreter, [texts[member] for member in members], truth[members] - block.start))
        weights = centroids + weight * unit(expansion.nearest(centroids))
        return top_k_by_row(from_dense(weights), entries_per_class(class_count))

    weights = stack(map_threads(expanded, blocks(class_count, interpreter.size), threads))
    return unit_classes(weights, interpreter.background())


class _Expansion:
    def __init__(self, interpreter: Interpreter) -> None:
        self._by_term = interpreter.common_term_vectors(_TOKENS_PER_DF).to_csr(interpreter.size)
        self._by_concept = self._by_term.T.tocsr()
        self._background = unit(interpreter.background()).astype(np.float32)  # here it is removed in full
        self._projections = self._by_term @ self._background

    def nearest(self, vectors: Array) -> Array:
        """For each dense row, a weighted sum of the term vectors that are most like it."""
        tops = top_k_by_row(from_dense(vectors), _CONCEPTS_COMPARED).to_csr(vectors.shape[1], np.float32)
        dots = (tops @ self._by_concept).toarray()
        similarities = residual_dots(dots, (tops @ self._background)[:, None], self._projections)
        terms = top_k_by_row(from_dense(np.maximum(similarities, 0) ** 2), _NEAREST_TERMS)
        return (terms.to_csr(len(self._projections), np.float32) @ self._by_term).toarray()


def _sums(interpreter: Interpreter, texts: list[str], groups: Array) -> Array:
    """The sum of each group's unit vectors, as a dense row."""
    sums, first = np.zeros((groups.max() + 1, interpreter.size), np.float32), 0
    for chunk in text_chunks(texts):
        rows = interpreter.vectors(chunk).unit_rows()
        cells = np.repeat(groups[first : first + len(chunk)] * interpreter.size, rows.sizes) + rows.ids
        np.add.at(sums.reshape(-1), cells, rows.values)
        first += len(chunk)
    return sums
