"""Moves class vectors so that they tell labelled texts apart."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from xxhash import xxh3_64_intdigest

from esa_indexer.base.rows import Array, Rows
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.classes import Classes, blocks, entries_per_class, joined, sparse_rows, strongest
from esa_search.tasks.classification.scorer import Scores, choose

_MOST_TEXTS = 50_000
_MOST_CHARACTERS = 20_000_000
_MOST_SCORES = 10_000_000
_STEPS = 6
"""Stopping this early is what keeps the fit from learning each text by heart."""
_BALANCE = 0.4
"""At 0 each text has the same say, and at 1 each class."""


def sample(texts: Sequence[str], class_count: int) -> Array:
    """The places of as many texts as a fit can hold. Drawn by content, so their order plays no part."""
    keys = np.array([xxh3_64_intdigest(text.encode(errors="replace")) for text in texts], np.uint64)
    drawn = np.argsort(keys, kind="stable")[: min(_MOST_TEXTS, _MOST_SCORES // class_count)]
    sizes = np.array([len(texts[place]) for place in drawn], np.int64)
    return drawn[np.cumsum(sizes) - sizes < _MOST_CHARACTERS]


def matrix(rows: Rows, width: int) -> csr_matrix:
    return csr_matrix((rows.values, rows.ids, rows.starts), (rows.row_count, width), np.float32)


class Examples:
    """Texts as the product of texts x terms and terms x concepts, which is far smaller than their vectors."""

    def __init__(self, interpreter: Interpreter, texts: list[str]) -> None:
        weighed, distinct, lengths = interpreter.columns(interpreter.weigh(texts, with_leans=True))
        lengths = lengths + (lengths == 0)
        terms = weighed.terms
        self._terms = matrix(terms._replace(values=terms.values / np.repeat(lengths, terms.sizes)), len(distinct))
        self._vectors = matrix(weighed.vectors.take(distinct.astype(np.int64)), interpreter.base.size)
        self._leans = weighed.leans / lengths

    def scores(self, classes: Classes) -> Scores:
        size = self._vectors.shape[1]
        dots = np.hstack([self._dots(classes.dense(block, size).T) for block in self._blocks(classes)])
        scores = dots - self._leans[:, None] * classes.leans
        return Scores(scores, choose(scores, dots))

    def fit(self, prior: Classes, truth: Array, trust: float, ridge: float) -> Classes:
        """`prior`, plus what brings each text's scores nearest to 1 for its class and 0 for the others.

        Texts whose `truth` is `NO_CLASS` are left out. The prior is first scaled so that its scores vary
        `trust` times as much as those targets. `ridge` holds the change back, most where texts are few.
        """
        count, size, used = len(prior.leans), self._vectors.shape[1], truth >= 0
        scores = self.scores(prior).by_class
        scores -= scores.mean(axis=1, keepdims=True)
        if not scores[used].any():
            return prior
        targets = (truth[:, None] == np.arange(count)) - 1 / count
        scale = trust * targets[used].std() / scores[used].std()
        says = used / np.bincount(truth[used], minlength=count).clip(1)[truth] ** _BALANCE
        says = (says / says[used].mean()).astype(np.float32)[:, None]

        def moved(block: range) -> Rows:
            misses = targets[:, block] / scale - scores[:, block]
            change = self._solve(misses.astype(np.float32), says, ridge)
            return strongest(sparse_rows(prior.dense(block, size) + change.T), entries_per_class(count))

        weights = joined(map(moved, self._blocks(prior)))
        # One divisor for all, since the classes' lengths are part of what was learned.
        longest = float(np.sqrt(weights.sums(weights.values**2).max()))
        return Classes(weights._replace(values=weights.values / longest), prior.leans / longest)

    def _solve(self, targets: Array, says: Array, ridge: float) -> Array:
        """Conjugate gradients on all columns at once; scipy's would read the matrices again for each."""
        direction = residual = self._sums(says * targets)
        solution, square = np.zeros_like(residual), _column_dots(residual, residual)
        for _ in range(_STEPS):
            image = self._sums(says * self._dots(direction)) + ridge * direction
            step = _ratio(square, _column_dots(direction, image))
            solution += step * direction
            residual = residual - step * image
            square, earlier = _column_dots(residual, residual), square
            direction = residual + _ratio(square, earlier) * direction
        return solution

    def _blocks(self, classes: Classes) -> list[range]:
        return list(blocks(len(classes.leans), max(self._vectors.shape)))

    def _dots(self, by_concept: Array) -> Array:
        return self._terms @ (self._vectors @ by_concept)

    def _sums(self, by_text: Array) -> Array:
        return self._vectors.T @ (self._terms.T @ by_text)


def _column_dots(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b, dtype=np.float64)


def _ratio(above: Array, below: Array) -> Array:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0).astype(np.float32)
