"""Fits the weights of signals to judged texts, by a softmax within each choice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from scipy.optimize import lsq_linear, minimize
from scipy.special import expit

from esa_indexer.base.rows import Array, Rows
from esa_search.scoring.ranking.candidates import Candidates
from esa_search.scoring.ranking.model import Model
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS

LARGEST_WEIGHT = 9
CALIBRATED_RANKS = 10
_MOST_STEPS, _LEAST_GAIN = 100, 2e-4
Loss = Callable[[Array, Rows], tuple[float, Array]]
"""From each option's share of its choice, and the grades: the loss, and its slope by log odds."""


class Choices(NamedTuple):
    signals: Array
    grades: Rows
    """A row per choice, with a grade for each row of `signals`."""


def concept_choices(found: Candidates, grades: Array) -> Choices:
    """A choice for each text. The signals stand in two halves, as a `Model`'s two rows of weights do."""
    is_named, signals = found.candidates["is_named"][:, None] > 0, structured_to_unstructured(found.signals)
    return Choices(
        np.hstack([signals * ~is_named, signals * is_named]), Rows(np.unique(found.ranked.starts), grades, grades)
    )


def any_right(shares: Array, grades: Rows) -> tuple[float, Array]:
    """One right answer is enough."""
    right = grades.sums(shares * grades.values)
    return -np.log(right).sum(), shares - shares * grades.values / right.repeat(grades.sizes)


def all_right(shares: Array, grades: Rows) -> tuple[float, Array]:
    """Each right answer should get a share by its grade."""
    wanted = grades.over(grades.sums(grades.values)).values
    return float(-wanted @ np.log(shares)), shares * grades.sums(wanted).repeat(grades.sizes) - wanted


def side_bounds(side: int) -> tuple[float, float]:
    return -LARGEST_WEIGHT * (side <= 0), LARGEST_WEIGHT * (side >= 0)


def fit(
    lessons: Sequence[tuple[Choices, float]],
    loss: Loss,
    bounds: Sequence[tuple[float, float]],
    start: Array,
    penalty: float,
    centre: Array | float = 0.0,
) -> Array:
    """By Newton's method. Each lesson has a weight. The `penalty` is on the squared distance from `centre`."""
    lows, highs = np.array(bounds, float).T
    weights, centres = np.clip(start.ravel(), lows, highs), np.broadcast_to(np.ravel(centre), start.size)
    # Most signals never occur in one kind of index, and each would cost as much as those that do.
    used = np.flatnonzero(np.any([matrix.any(axis=0) for (matrix, _), _ in lessons], axis=0) & (lows < highs))
    rest = np.delete(np.arange(start.size), used)
    weights[rest] = np.clip(centres, lows, highs)[rest]
    parts = [
        (matrix.take(used, axis=1), matrix.take(rest, axis=1) @ weights[rest], grades, weight / grades.row_count)
        for (matrix, grades), weight in lessons
    ]

    def measure(own: Array) -> tuple[float, Array, Array]:
        """The loss, its slope, and the softmax's curvature."""
        away = own - centres[used]
        total, slope, curvature = penalty * away @ away, 2 * penalty * away, (2 * penalty + 1e-7) * np.eye(len(own))
        for matrix, fixed, grades, weight in parts:
            odds = np.exp(matrix @ own.astype(np.float32) + fixed)
            shares = odds / grades.sums(odds).repeat(grades.sizes)
            own_loss, by_odds = loss(shares, grades)
            counted = (shares * (grades.sums(grades.values) > 0).repeat(grades.sizes)).astype(np.float32)
            means = Rows(grades.starts, np.arange(len(odds)), counted).to_csr(len(odds)) @ matrix
            spread = (matrix - means.repeat(grades.sizes, axis=0)) * np.sqrt(counted)[:, None]
            total += weight * own_loss
            slope += weight * (by_odds.astype(np.float32) @ matrix)
            curvature += weight * (spread.T @ spread)
        return total, slope, curvature

    total, slope, curvature = measure(own := weights[used])
    for _ in range(_MOST_STEPS):
        root = np.linalg.cholesky(curvature)
        room = lows[used] - own, highs[used] - own
        step = lsq_linear(root.T, -np.linalg.solve(root, slope), room, "bvls").x
        while -slope @ step > _LEAST_GAIN and not (trial := measure(own + step))[0] < total:
            step /= 2
        if -slope @ step <= _LEAST_GAIN:
            break
        own, (total, slope, curvature) = own + step, trial
    weights[used] = own
    return weights.reshape(start.shape)


def calibrated(model: Model, lessons: Sequence[Choices], offset: float = 0.0) -> Model:
    """Scales and shifts the log odds to fit how often each text's first concepts were right. The order stays."""
    base, length = map([*CONCEPT_SIGNALS].index, ("base", "text_length"))
    parts = []
    for signals, grades in lessons:
        log_odds = signals @ model.concepts.ravel().astype(np.float32)
        order = np.lexsort((-log_odds, grades.row_numbers()))
        shown = Rows(grades.starts, order, order).heads(CALIBRATED_RANKS).ids
        lengths = signals[shown, length] + signals[shown, len(CONCEPT_SIGNALS) + length]
        ones = np.ones(len(shown))
        parts.append(np.column_stack([log_odds[shown], lengths, ones, grades.values[shown] > 0, ones / len(shown)]))
    inputs, are_right, shares = np.split(np.concatenate(parts), [3, 4], axis=1)

    def objective(line: Array) -> tuple[float, Array]:
        log_odds = inputs @ line[:, None]
        loss = (shares * (np.logaddexp(0, log_odds) - are_right * log_odds)).sum()
        return loss, (shares * (expit(log_odds) - are_right) * inputs).sum(axis=0)

    # The bounds hold where a few examples are all ranked right, and would give weights of 0 and 1.
    scale, by_length, shift = minimize(objective, [1, 0, 0], jac=True, bounds=[(0.3, 1.5), (-2, 2), (None, None)]).x
    concepts = model.concepts * scale
    concepts[:, length] += by_length
    concepts[:, base] += shift + offset
    return model._replace(concepts=concepts)
