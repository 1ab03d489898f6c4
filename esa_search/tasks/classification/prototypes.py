"""A class's vector from its examples: their mean, widened by the index's words that lie nearest to it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import map_threads
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.classes import (
    Classes,
    blocks,
    entries_per_class,
    joined,
    sparse_rows,
    strongest,
    unit_classes,
)
from esa_search.tasks.classification.least_squares import matrix

_WORDS_PER_CONCEPT = 250_000
"""A term is in the vocabulary if one concept has it for so many words of the corpus: some 16,000 terms."""
_CONCEPTS_COMPARED = 3_000
_NEAREST_WORDS = 500
_WIDENING = 1.5
"""The weight of the nearest words, where that of the examples is 1."""
_FULL_WIDENING_AT = 5_000
"""In concepts. Among a few documents, words meet by chance, so the widening fades out."""


def prototypes(interpreter: Interpreter, texts: Sequence[str], truth: Array, class_count: int, threads: int) -> Classes:
    """`truth` is each text's class. A class none of whose texts has a known word gets an empty row."""
    size, background = interpreter.base.size, interpreter.weigher.background()
    by_class, starts = np.argsort(truth, kind="stable"), starts_of(np.bincount(truth))
    vocabulary = _Vocabulary(interpreter, background)
    widening = _WIDENING * min(size / _FULL_WIDENING_AT, 1)

    def widened(block: range) -> Rows:
        members = by_class[starts[block.start] : starts[block.stop]]
        means = _unit(_sums(interpreter, [texts[member] for member in members], truth[members] - block.start))
        weights = means + widening * _unit(vocabulary.nearest(means))
        return strongest(sparse_rows(weights), entries_per_class(class_count))

    return unit_classes(joined(map_threads(widened, blocks(class_count, size), threads)), background)


class _Vocabulary:
    """The vectors of the index's commoner terms."""

    def __init__(self, interpreter: Interpreter, background: Array) -> None:
        base = interpreter.base
        parts = interpreter.weigher.term_vectors(base.terms(base.lengths().sum() / _WORDS_PER_CONCEPT))
        nothing = sparse_rows(np.zeros((1, 0)))  # an index may have no common term
        self._by_term = matrix(joined([nothing, *(part.vectors for part in parts)]), base.size)
        self._by_concept = self._by_term.T.tocsr()
        self._direction = _unit(background[None])[0].astype(np.float32)
        self._leans = self._by_term @ self._direction

    def nearest(self, vectors: Array) -> Array:
        """For each dense row, a weighted sum of the terms that are most like it, the background aside."""
        tops = matrix(strongest(sparse_rows(vectors), _CONCEPTS_COMPARED), vectors.shape[1])
        likeness = (tops @ self._by_concept).toarray() - np.outer(tops @ self._direction, self._leans)
        words = strongest(sparse_rows(np.maximum(likeness, 0) ** 2), _NEAREST_WORDS)
        return (matrix(words, len(self._leans)) @ self._by_term).toarray()


def _sums(interpreter: Interpreter, texts: list[str], groups: Array) -> Array:
    """The sum of each group's unit vectors, as a dense row."""
    size = interpreter.base.size
    sums, first = np.zeros((groups.max() + 1, size), np.float32), 0
    for chunk in text_chunks(texts):
        places = np.arange(len(chunk))
        members = csr_matrix(
            (np.ones(len(chunk), np.float32), (groups[first + places], places)), (len(sums), len(chunk))
        )
        part = (members @ matrix(interpreter.vectors(interpreter.weigh(chunk)), size)).tocoo()
        sums[part.row, part.col] += part.data
        first += len(chunk)
    return sums


def _unit(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / (lengths + (lengths == 0))
