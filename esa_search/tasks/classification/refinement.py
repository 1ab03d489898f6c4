"""Adapts labels to unlabelled texts, by learning from the texts that they are surest of."""

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.classes import Classes
from esa_search.tasks.classification.least_squares import Examples, sample
from esa_search.tasks.classification.scorer import NO_CLASS, Scores

MOST_REFINED_LABELS = 1_000
_ROUNDS = 5
_SURE_SHARE = 0.7
_TRUST_IN_LABELS = 0.3
_RIDGE = 0.3


def refined(interpreter: Interpreter, labels: Classes, texts: list[str]) -> Classes:
    if (count := len(labels.leans)) > MOST_REFINED_LABELS:
        raise InputError(
            f"{count:,} labels are over the limit of {MOST_REFINED_LABELS:,} for refining. Classify without it."
        )
    examples = Examples(interpreter, [texts[place] for place in sample(texts, count)])
    classes = labels
    for _ in range(_ROUNDS):
        # Each round starts from the labels as they were given, so that they cannot drift off to other topics.
        classes = examples.fit(labels, _surest(examples.scores(classes)), _TRUST_IN_LABELS, _RIDGE)
    return classes


def _surest(scores: Scores) -> Array:
    """The chosen classes, but `NO_CLASS` for those texts of each that lead the runner-up by least."""
    second, first = np.partition(scores.by_class, -2, axis=1)[:, -2:].T
    leads, surest = first - second, scores.chosen.copy()
    for chosen in np.unique(surest):
        members = np.flatnonzero(scores.chosen == chosen)
        surest[members[leads[members] < np.quantile(leads[members], 1 - _SURE_SHARE, method="lower")]] = NO_CLASS
    return surest
