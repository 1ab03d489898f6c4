"""Scores texts against classes, and names the concepts behind a choice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from esa_indexer.base.rows import Array
from esa_indexer.base.threads import Pool, map_threads
from esa_search.results.classification import Classification
from esa_search.results.concepts import ConceptList
from esa_search.scoring.batches import CHUNK_CHARACTERS, text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.vectors import Vectors
from esa_search.tasks.classification import kernels
from esa_search.tasks.classification.class_vectors import NO_CLASS, ClassScores, ClassVectors

_CLASSES_AT_FULL_CHUNKS = 500
_MOST_DENSE_CELLS = 8_000_000
_TERM_DOTS_PER_THREAD = 8_000_000
_MOST_TERMS_HELD = 1 << 17
Result = TypeVar("Result")


class _TermDots:
    """One thread's cache of terms' dot products with the classes."""

    def __init__(self, width: int) -> None:
        rows = min(_TERM_DOTS_PER_THREAD // width, _MOST_TERMS_HELD)
        self.held, self.dots = np.empty(rows, np.int32), np.empty((rows, width))
        self.counter: object = None
        """What numbered the terms in `held`."""


class ClassDots:
    """A text's dot product with a class is the sum of its terms'. Safe to share between threads."""

    def __init__(self, classes: ClassVectors, concept_count: int) -> None:
        self.classes, weights = classes, classes.weights
        groups = -(-weights.row_count // kernels.GROUP)
        self._width = groups * kernels.GROUP
        self._caches = Pool(partial(_TermDots, self._width))
        dense = self._width * concept_count <= _MOST_DENSE_CELLS
        self._dense = np.zeros((groups * dense, concept_count, kernels.GROUP), np.float32)
        self._sparse = weights.between(0, 0) if dense else weights.transposed(concept_count)
        if dense:
            group, place = np.divmod(weights.row_numbers(), kernels.GROUP)
            self._dense[group, weights.ids, place] = weights.values

    def scores(self, texts: Vectors) -> ClassScores:
        dots = np.zeros((len(texts), self.classes.weights.row_count))
        with self._caches.borrow() as cached:
            if cached.counter is not texts.counter:
                cached.counter, cached.held[:] = texts.counter, -1
            kernels.class_dots(
                tuple(texts.terms), tuple(texts.term_vectors), self._dense, tuple(self._sparse),
                cached.held, cached.dots, dots,
                steps=int(texts.term_vector_sizes().sum()) * self._width,
            )  # fmt: skip
        return self.classes.scores(dots, texts.residuals(with_unknown=False))


class Scorer:
    """Safe to share between threads. A text's scores do not depend on the other texts."""

    def __init__(self, interpreter: Interpreter, dots: ClassDots, labels: Sequence[Any], threads: int) -> None:
        self.interpreter, self._dots, self._threads = interpreter, dots, threads
        self._labels = np.fromiter([*labels, None], object)  # NO_CLASS counts from the end
        self._characters = CHUNK_CHARACTERS * _CLASSES_AT_FULL_CHUNKS // max(len(labels), _CLASSES_AT_FULL_CHUNKS)

    def map(self, function: Callable[[list[str], ClassScores], Result], texts: Iterable[str]) -> Iterator[Result]:
        """`function` of each chunk of `texts` and its scores, in order."""

        def score(chunk: list[str]) -> Result:
            return function(chunk, self._dots.scores(self.interpreter.vectors(chunk)))

        return map_threads(score, text_chunks(texts, self._characters), self._threads)

    def classify(self, texts: Iterable[str], k: int, explain_now: bool = False) -> Iterator[list[Classification]]:
        """The results, a chunk at a time. `explain_now` finds their concepts at once, on all threads."""

        def results(chunk: list[str], scores: ClassScores) -> list[Classification]:
            by_class, chosen = scores
            best = by_class[np.arange(len(chunk)), chosen].clip(0, 1) * (chosen != NO_CLASS)
            concepts = cache(partial(self._deciding_concepts, chunk, chosen, k))
            if explain_now:
                concepts()
            return list(map(Classification, self._labels[chosen], best.tolist(), repeat(concepts), range(len(chunk))))

        return self.map(results, texts)

    def _deciding_concepts(self, texts: list[str], chosen: Array, k: int) -> list[ConceptList]:
        """Per text, the `k` concepts where its weight times its chosen class's is largest."""
        found: dict[int, ConceptList] = {}
        if k:
            vectors = self.interpreter.vectors(texts)
            for number in set(chosen.tolist()) - {NO_CLASS}:
                members = np.flatnonzero(chosen == number)
                top = vectors[members].top_k(k, self._dots.classes.dense(range(number, number + 1), vectors.width)[0])
                found.update(zip(members.tolist(), self.interpreter.catalogue.concept_lists(top), strict=True))
        return [found.get(text) or ConceptList() for text in range(len(texts))]
