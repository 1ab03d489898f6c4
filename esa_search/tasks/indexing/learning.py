"""Fits the ranking of concepts to a vocabulary's own examples."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from esa_indexer.base.errors import SourceError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows
from esa_indexer.index.reader import Index
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.sources.vocabularies.examples import Example
from esa_search.esa import ESA
from esa_search.knowledge.subjects import subject_finder
from esa_search.scoring.ranking.fitting import Choices, all_right, calibrated, concept_choices, fit, side_bounds
from esa_search.scoring.ranking.model import Model
from esa_search.scoring.ranking.parts import part_bounds
from esa_search.scoring.ranking.ranker import ConceptRanker, model_for
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS

BuildWith = Callable[[list[Example], Path], Path]
"""Builds the vocabulary with these examples in a folder."""
_FOLDS, _MOST_HELD_BACK, _MOST_PARTS = 5, 3_000, 4_000
_PENALTY = 0.3
"""Divided by the number of examples, so that a few of them move the weights less."""


def fit_ranking(index: Path, build_with: BuildWith, examples: list[Example], progress: bool) -> str:
    """Stores the fitted weights in the index if they help. Returns a note on the outcome."""
    lessons = _held_back_choices(build_with, examples, progress)
    model, before, after = _learn(model_for(Index(index).notes), lessons, min(len(examples), _MOST_HELD_BACK))
    if after <= before:
        return "Fitting the ranking did not help on held-back examples, so it stays as it is."
    with IndexUpdater(index, 1) as writer:
        writer.commit(writer.base.schema, replace(writer.base.notes, ranking=model.by_name()), ())
    return "The ranking is fitted to the examples, since that helped on held-back ones."


def example_choices(ranker: ConceptRanker, examples: Sequence[Example], most_parts: int) -> Choices:
    """Each part of a long text stands for all its subjects."""
    finder = subject_finder(ranker.interpreter.knowledge)
    parts = [(text[start:end], subjects) for text, subjects in examples for start, end in part_bounds(text)]
    parts = parts[:: len(parts) // (most_parts + 1) + 1]
    found, right = ranker.candidates([text for text, _ in parts]), [finder.find(subjects) for _, subjects in parts]
    pairs = zip(found.ranked.row_numbers().tolist(), found.candidates["concept"].tolist(), strict=True)
    return concept_choices(found, np.array([concept in right[part] for part, concept in pairs], float))


def _held_back_choices(build_with: BuildWith, examples: list[Example], progress: bool) -> list[Choices]:
    """Two for each fold. An example is ranked on an index without it, as its own words would give its subjects away."""
    shuffled = random.Random(0).sample(examples, len(examples))
    size = min(-(-len(examples) // _FOLDS), _MOST_HELD_BACK)
    firsts = range(0, min(len(examples), _MOST_HELD_BACK), size)
    lessons: list[Choices] = []
    with (
        TemporaryDirectory(prefix="esa-examples-") as folder,
        progress_bar("Fitting the ranking", len(firsts), " folds", progress) as advance,
    ):
        for first in firsts:
            try:
                index = build_with(shuffled[:first] + shuffled[first + size :], Path(folder, "index"))
            except SourceError:  # no example with a known subject is left
                continue
            ranker, held_back = ConceptRanker(ESA(index).interpreter, 1), shuffled[first : first + size]
            lessons += (example_choices(ranker, held_back[at::2], _MOST_PARTS // (2 * len(firsts))) for at in (0, 1))
            advance(1)
    return lessons


def _learn(default: Model, lessons: list[Choices], example_count: int) -> tuple[Model, float, float]:
    """Also nDCG without and with fitting, where each half of the lessons is scored by a fit to the other."""
    bounds = [side_bounds(side) for side, _ in CONCEPT_SIGNALS.values()] * 2
    halves = [[one for one in half if one.grades.values.any()] for half in (lessons[::2], lessons[1::2])]
    if not all(halves):
        return default, 0.0, 0.0

    def fitted(own: list[Choices], start: Array) -> Array:
        weighted = [(one, 1 / len(own)) for one in own]
        return fit(weighted, all_right, bounds, start, _PENALTY / example_count, default.concepts)

    by_half = [fitted(half, default.concepts) for half in halves]
    before = np.mean([_ndcg(one, default.concepts) for half in halves for one in half])
    after = np.mean([_ndcg(one, weights) for half, weights in zip(halves, by_half[::-1], strict=True) for one in half])
    everything = halves[0] + halves[1]
    model = default._replace(concepts=fitted(everything, np.mean(by_half, axis=0)))
    return calibrated(model, everything), float(before), float(after)


def _ndcg(choices: Choices, weights: Array) -> float:
    """Among the candidates, of the texts that have a right one."""
    signals, grades = choices
    rows = grades.row_numbers()

    def dcg(scores: Array) -> Array:
        order = np.lexsort((-scores, rows))
        first = Rows(grades.starts, order, grades.values[order]).heads(10)
        return first.sums(first.values / np.log2(np.arange(len(first.ids)) - first.starts[:-1].repeat(first.sizes) + 2))

    best = dcg(grades.values)
    return float(np.mean(dcg(signals @ weights.ravel().astype(np.float32))[best > 0] / best[best > 0]))
