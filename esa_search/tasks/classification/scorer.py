"""Scores texts against classes, and names the concepts behind a choice."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from esa_indexer.base.rows import Array
from esa_indexer.base.threads import map_threads
from esa_search.results.concepts import ConceptList
from esa_search.scoring.batches import CHUNK_CHARACTERS, text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification import kernels
from esa_search.tasks.classification.products import ClassProducts

NO_CLASS = -1
_CLASSES_AT_FULL_CHUNKS = 500
_DECIMALS = 12
Result = TypeVar("Result")


class Scores(NamedTuple):
    by_class: Array
    """Shape (texts, classes); zeros for a text with no known word."""
    chosen: Array
    """Per text, the best of the classes that some concept of it speaks for, or `NO_CLASS`."""


class Scorer:
    """Safe to share between threads. A text's scores do not depend on the other texts."""

    def __init__(self, interpreter: Interpreter, products: ClassProducts, threads: int) -> None:
        self.interpreter, self._products, self._threads = interpreter, products, threads
        self._classes, self._count = products.classes, len(products.classes.leans)

    def map(self, function: Callable[[list[str], Scores], Result], texts: Iterable[str]) -> Iterator[Result]:
        """`function` of each chunk of `texts` and its scores, in order."""
        characters = CHUNK_CHARACTERS * _CLASSES_AT_FULL_CHUNKS // max(self._count, _CLASSES_AT_FULL_CHUNKS)
        return map_threads(
            lambda chunk: function(chunk, self._scores(chunk)), text_chunks(texts, characters), self._threads
        )

    def deciding_concepts(self, texts: list[str], chosen: Array, k: int) -> list[ConceptList]:
        """Per text, the `k` concepts that speak most for its chosen class."""
        if not k:
            return [ConceptList() for _ in texts]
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
        dots, lengths = self._products.dots(texts), self.interpreter.lengths(texts)
        scores = (dots - texts.leans[:, None] * self._classes.leans) / (lengths + (lengths == 0))[:, None]
        # Rounded, so that the order of the sums cannot break a tie.
        return Scores(scores.round(_DECIMALS, out=scores), choose(scores, dots))


def choose(scores: Array, dots: Array) -> Array:
    """The background correction alone is no evidence, so a class needs a positive dot product."""
    supported = dots > 0
    return np.where(supported.any(axis=1), np.where(supported, scores, -np.inf).argmax(axis=1), NO_CLASS)
