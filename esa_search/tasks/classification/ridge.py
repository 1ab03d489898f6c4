"""Ridge regression that moves class vectors so that they tell labelled texts apart."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from esa_indexer.base.rows import Array, Rows, divide, from_dense, stack
from esa_indexer.base.threads import checkpoint
from esa_indexer.base.top_k import top_k_by_row
from esa_search.scoring.cosine import Residuals
from esa_search.scoring.vectors import Vectors
from esa_search.tasks.classification.class_vectors import ClassScores, ClassVectors, blocks, entries_per_class

_MOST_TEXTS = 50_000
_MOST_CHARACTERS = 20_000_000
_MOST_SCORES = 10_000_000
_STEPS = 6
"""Of conjugate gradients. Stopping this early keeps the fit from overfitting."""
_BALANCE = 0.4
"""At 0 each text has the same weight, and at 1 each class."""


def sample(texts: Sequence[str], class_count: int) -> Array:
    """The positions of as many texts as a fit can hold. Drawn by content, so their order plays no part."""
    keys = np.array([xxh3_64_intdigest(text.encode(errors="replace")) for text in texts], np.uint64)
    drawn = np.argsort(keys, kind="stable")[: min(_MOST_TEXTS, _MOST_SCORES // class_count)]
    sizes = np.array([len(texts[position]) for position in drawn], np.int64)
    return drawn[np.cumsum(sizes) - sizes < _MOST_CHARACTERS]


class RidgeRegression:
    """The design matrix, texts x concepts, is held as the product of texts x terms and terms x concepts."""

    def __init__(self, texts: Vectors) -> None:
        (terms, distinct), (projections, norms) = texts.factorised(), texts.residuals(with_unknown=False)
        self._terms = terms.over(norms).to_csr(len(distinct), np.float32)
        self._vectors = texts.term_vectors.take(distinct.astype(np.int64)).to_csr(texts.width)
        self._residuals = Residuals(divide(projections, norms), np.ones(len(texts)))

    def scores(self, classes: ClassVectors) -> ClassScores:
        size = self._vectors.shape[1]
        dots = np.hstack([self._times(classes.dense(block, size).T) for block in self._blocks(classes)])
        return classes.scores(dots, self._residuals)

    def fit(self, prior: ClassVectors, truth: Array, prior_weight: float, alpha: float) -> ClassVectors:
        """`prior`, plus the change that brings each text's scores nearest to 1 for its class and 0 for the others.

        Texts whose `truth` is `NO_CLASS` are left out. The prior is first scaled so that the standard deviation of
        its scores is `prior_weight` times that of those targets. `alpha` is the penalty on the change.
        """
        count, size, used = len(prior.projections), self._vectors.shape[1], truth >= 0
        scores = self.scores(prior).by_class
        scores -= scores.mean(axis=1, keepdims=True)
        if not scores[used].any():
            return prior
        targets = (truth[:, None] == np.arange(count)) - 1 / count
        scale = prior_weight * targets[used].std() / scores[used].std()
        sample_weight = used / np.bincount(truth[used], minlength=count).clip(1)[truth] ** _BALANCE
        sample_weight = (sample_weight / sample_weight[used].mean()).astype(np.float32)[:, None]

        def moved(block: range) -> Rows:
            residuals = targets[:, block] / scale - scores[:, block]
            change = self._solve(residuals.astype(np.float32), sample_weight, alpha)
            return top_k_by_row(from_dense(prior.dense(block, size) + change.T), entries_per_class(count))

        weights = stack(map(moved, self._blocks(prior)))
        # One divisor for all, since the classes' norms are part of what was learned.
        largest = float(weights.norms().max())
        return ClassVectors(weights._replace(values=weights.values / largest), prior.projections / largest)

    def _solve(self, targets: Array, sample_weight: Array, alpha: float) -> Array:
        """Conjugate gradients on all columns at once; scipy's would read the matrices again for each."""
        direction = residual = self._transposed_times(sample_weight * targets)
        solution, square = np.zeros_like(residual), _column_dots(residual, residual)
        for _ in range(_STEPS):
            product = self._transposed_times(sample_weight * self._times(direction)) + alpha * direction
            step = divide(square, _column_dots(direction, product)).astype(np.float32)
            solution += step * direction
            residual = residual - step * product
            square, earlier = _column_dots(residual, residual), square
            direction = residual + divide(square, earlier).astype(np.float32) * direction
        return solution

    def _blocks(self, classes: ClassVectors) -> list[range]:
        return list(blocks(len(classes.projections), max(self._vectors.shape)))

    def _times(self, by_concept: Array) -> Array:
        checkpoint.get()()
        return self._terms @ (self._vectors @ by_concept)

    def _transposed_times(self, by_text: Array) -> Array:
        return self._vectors.T @ (self._terms.T @ by_text)


def _column_dots(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b, dtype=np.float64)
