"""Adapts labels to unlabelled texts, by self-training on those that they classify most confidently."""

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.class_vectors import NO_CLASS, ClassScores, ClassVectors
from esa_search.tasks.classification.ridge import RidgeRegression, sample

MOST_REFINED_LABELS = 1_000
_ROUNDS = 5
_CONFIDENT_SHARE = 0.7
_PRIOR_WEIGHT = 0.3
_ALPHA = 0.3


def refined(interpreter: Interpreter, labels: ClassVectors, texts: list[str]) -> ClassVectors:
    if (count := len(labels.projections)) > MOST_REFINED_LABELS:
        raise InputError(
            f"{count:,} labels are over the limit of {MOST_REFINED_LABELS:,} for refining. Classify without it."
        )
    regression = RidgeRegression(interpreter.vectors([texts[position] for position in sample(texts, count)]))
    classes = labels
    for _ in range(_ROUNDS):
        # Each round starts from the labels as they were given, so that they cannot drift off to other topics.
        classes = regression.fit(labels, _most_confident(regression.scores(classes)), _PRIOR_WEIGHT, _ALPHA)
    return classes


def _most_confident(scores: ClassScores) -> Array:
    """The chosen classes, with `NO_CLASS` for those texts of each class that have the smallest margins."""
    second, first = np.partition(scores.by_class, -2, axis=1)[:, -2:].T
    margins, confident = first - second, scores.chosen.copy()
    for chosen in np.unique(confident):
        members = np.flatnonzero(scores.chosen == chosen)
        confident[members[margins[members] < np.quantile(margins[members], 1 - _CONFIDENT_SHARE, method="lower")]] = (
            NO_CLASS
        )
    return confident
