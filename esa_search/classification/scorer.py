"""Scores texts against classes, and names the concepts behind a choice."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from esa_indexer.parallel import map_threads
from esa_indexer.rows import Array, Rows, starts_of
from esa_search.batches import CHUNK_CHARACTERS, text_chunks
from esa_search.classification import kernels
from esa_search.classification.classes import Classes
from esa_search.results import ConceptList
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.vector_cache import Texts

NO_CLASS = -1
_MOST_DENSE_CELLS = 8_000_000
_TERM_DOTS_PER_THREAD = 8_000_000
_MOST_TERMS_HELD = 1 << 18
_CLASSES_AT_FULL_CHUNKS = 500
_DECIMALS = 12
Result = TypeVar("Result")


class Scores(NamedTuple):
    by_class: Array
    """Shape (texts, classes); zeros for a text with no known word."""
    chosen: Array
    """Per text, the best of the classes that some concept of it speaks for, or `NO_CLASS`."""


class _TermDots(NamedTuple):
    numbering: object
    """What gave the terms their numbers. The vector cache replaces it when it starts afresh."""
    held: Array
    dots: Array


class Scorer:
    """Safe to share between threads. A text's scores do not depend on the other texts."""

    def __init__(self, interpreter: Interpreter, classes: Classes, threads: int) -> None:
        self.interpreter, self._classes, self._threads = interpreter, classes, threads
        self._spares: list[_TermDots] = []
        weights, size = classes.weights, interpreter.base.size
        self._count = weights.row_count
        if self._count * size <= _MOST_DENSE_CELLS:
            self._dense, self._sparse = np.zeros((size, self._count), np.float32), weights.between(0, 0)
            self._dense[weights.ids, weights.row_numbers()] = weights.values
        else:
            self._dense, self._sparse = np.zeros((0, 0), np.float32), _transposed(weights, size)

    def map(self, function: Callable[[list[str], Scores], Result], texts: Iterable[str]) -> Iterator[Result]:
        """`function` of each chunk of `texts` and its scores, in order."""
        characters = CHUNK_CHARACTERS * _CLASSES_AT_FULL_CHUNKS // max(self._count, _CLASSES_AT_FULL_CHUNKS)
        return map_threads(
            lambda chunk: function(chunk, self._scores(chunk)), text_chunks(texts, characters), self._threads
        )

    def deciding_concepts(self, texts: list[str], chosen: Array, k: int) -> list[ConceptList]:
        """Per text, the `k` concepts that speak most for its chosen class."""
        interpreter = self.interpreter
        vectors, size = interpreter.vectors(interpreter.weigh(texts)), interpreter.base.size
        shape = len(texts), min(k, max(vectors.sizes.max(), 1))
        ids, products = np.zeros(shape, np.int64), np.zeros(shape)
        order = np.argsort(chosen)[np.count_nonzero(chosen == NO_CLASS) :]
        kernels.largest_products(
            tuple(vectors), tuple(self._classes.weights), chosen, order, np.zeros(size), ids, products,
            steps=len(vectors.ids),
        )  # fmt: skip
        found = products > 0
        concepts = iter(interpreter.base.catalogue.concepts(ids[found], products[found]))
        return [ConceptList(islice(concepts, count)) for count in found.sum(axis=1).tolist()]

    def _scores(self, chunk: list[str]) -> Scores:
        texts = self.interpreter.weigh(chunk, with_leans=True)
        dots, lengths = self._dots(texts), self.interpreter.lengths(texts)
        scores = (dots - texts.leans[:, None] * self._classes.leans) / (lengths + (lengths == 0))[:, None]
        # Rounded, so that the order of the sums cannot break a tie.
        return Scores(scores.round(_DECIMALS, out=scores), choose(scores, dots))

    def _dots(self, texts: Texts) -> Array:
        try:
            kept = self._spares.pop()
        except IndexError:
            kept = None
        if kept is None or kept.numbering is not texts.counter:
            rows = min(_TERM_DOTS_PER_THREAD // self._count, _MOST_TERMS_HELD)
            kept = _TermDots(texts.counter, np.full(rows, -1, np.int32), np.empty((rows, self._count)))
        dots = np.zeros((texts.terms.row_count, self._count))
        entries = np.diff(texts.vectors.starts[[texts.terms.ids, texts.terms.ids + 1]], axis=0).sum()
        kernels.class_dots(
            tuple(texts.terms), tuple(texts.vectors), self._dense, tuple(self._sparse), kept.held, kept.dots, dots,
            steps=int(entries) * self._count,
        )  # fmt: skip
        self._spares.append(kept)
        return dots


def choose(scores: Array, dots: Array) -> Array:
    """The background correction alone is no evidence, so only a class with a positive dot product can be chosen."""
    supported = dots > 0
    return np.where(supported.any(axis=1), np.where(supported, scores, -np.inf).argmax(axis=1), NO_CLASS)


def _transposed(rows: Rows, width: int) -> Rows:
    order = np.argsort(rows.ids, kind="stable")
    starts = starts_of(np.bincount(rows.ids, minlength=width))
    return Rows(starts, rows.row_numbers().astype(np.uint32)[order], rows.values[order])
