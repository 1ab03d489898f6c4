"""Compares relatedness scores with human judgements."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy import stats

from esa_indexer.analysis.detection import other_language
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_search.esa import ESA
from esa_search.scoring.batches import text_chunks

_VALUES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Evaluation:
    """A correlation is None where it is undefined: with under two pairs, or scores that are all equal."""

    pairs: int
    coverage: float
    """The share of pairs in which both texts have a known word. The others count too."""
    spearman: float | None
    pearson: float | None
    spearman_interval: tuple[float, float] | None
    """95%, by a seeded percentile bootstrap over the pairs."""
    pearson_interval: tuple[float, float] | None
    scores: Array = field(repr=False, compare=False)
    other_language: str | None = None
    """The language of the first or second texts, if it is plainly not the index's. The figures then mean little."""


def evaluate(
    esa: ESA, pairs: Iterable[tuple[str, str]], judgements: Iterable[float], resamples: int = 1000
) -> Evaluation:
    """How well `esa` agrees with one human score per pair. `resamples=0` leaves out the intervals."""
    pairs = list(pairs)
    scores = esa.relatedness_pairs(pairs)
    human = np.array(list(judgements), float)
    if not pairs or human.shape != scores.shape or not np.isfinite(human).all():
        raise InputError(f"Give one finite score for each pair; there are {len(pairs)} pairs and {human.size} scores.")
    batches = map(esa.interpreter.vectors, text_chunks(text for pair in pairs for text in pair))
    known = np.concatenate([batch.terms.sums(batch.terms.values) > 0 for batch in batches])
    uncovered = np.count_nonzero(~known.reshape(-1, 2).all(axis=1))

    values: list[float | None] = [None, None]
    intervals: list[tuple[float, float] | None] = [None, None]
    if np.ptp(scores) and np.ptp(human):
        values = _correlations(scores, human).tolist()
        if resamples:
            intervals = [(low, high) for low, high in _bootstrap(scores, human, resamples).tolist()]
    firsts, seconds = (other_language(texts, esa.language, word_list=True) for texts in zip(*pairs, strict=True))
    coverage = 1 - int(uncovered) / len(pairs)
    return Evaluation(len(pairs), coverage, values[0], values[1], intervals[0], intervals[1], scores, firsts or seconds)


def _correlations(a: Array, b: Array) -> Array:
    """Spearman's and Pearson's, along the last axis."""
    with warnings.catch_warnings(action="ignore"):  # a resample may be constant
        ranked = stats.pearsonr(stats.rankdata(a, axis=-1), stats.rankdata(b, axis=-1), axis=-1)
        return np.array([ranked.statistic, stats.pearsonr(a, b, axis=-1).statistic])


def _bootstrap(scores: Array, human: Array, resamples: int) -> Array:
    random = np.random.default_rng(0)
    step = max(_VALUES_AT_ONCE // len(scores), 1)
    draws = (
        random.integers(len(scores), size=(min(step, resamples - done), len(scores)))
        for done in range(0, resamples, step)
    )
    correlations = np.concatenate([_correlations(scores[draw], human[draw]) for draw in draws], axis=1)
    return np.nanpercentile(correlations, [2.5, 97.5], axis=1).T
