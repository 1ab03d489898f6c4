"""Fits the ranking of concepts to a vocabulary's own examples."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from esa_indexer.base.jit import read_only
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import map_threads
from esa_indexer.index.columns import EXAMPLES
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.sources.vocabularies.examples import Example, SubjectFinder, added_text
from esa_search.esa import ESA
from esa_search.knowledge.name_table import name_table, with_sizes
from esa_search.knowledge.subjects import subject_finder
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.ranking.fitting import Choices, all_right, calibrated, concept_choices, fit, side_bounds
from esa_search.scoring.ranking.model import Model
from esa_search.scoring.ranking.parts import part_bounds
from esa_search.scoring.ranking.ranker import ConceptRanker, model_for
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS
from esa_search.scoring.weighting import Weighting
from esa_search.tasks.indexing.folds import WithoutExamples

_FOLDS, _MOST_HELD_BACK, _MOST_PARTS = 5, 3_000, 4_000
_CACHE_BYTES = 256 << 20
_PENALTY = 0.3
"""Divided by the number of examples, so that a few of them move the weights less."""


def fit_ranking(index: Path, examples: list[Example], jobs: int | None, progress: bool) -> str:
    """Stores the fitted weights in the index if they help. Returns a note on the outcome."""
    esa = ESA(index, jobs=jobs)
    lessons = _held_back_choices(esa, examples, progress)
    model, before, after = _learn(model_for(esa.knowledge.index.notes), lessons, min(len(examples), _MOST_HELD_BACK))
    if after <= before:
        return "Fitting the ranking did not help on held-back examples, so it stays as it is."
    with IndexUpdater(index, 1) as writer:
        writer.commit(writer.base.schema, replace(writer.base.notes, ranking=model.by_name()), ())
    return "The ranking is fitted to the examples, since that helped on held-back ones."


def subject_rows(finder: SubjectFinder, examples: Sequence[Example]) -> Rows:
    """A row per example, with a 1 for each of its concepts."""
    found = [sorted(finder.find(subjects)) for _, subjects in examples]
    concepts = np.fromiter(chain.from_iterable(found), np.int64)
    return Rows(starts_of([*map(len, found)]), concepts, np.ones(len(concepts), np.int64))


def example_choices(ranker: ConceptRanker, texts: Sequence[str], subjects: Rows, most_parts: int) -> Choices:
    """Each part of a long text stands for all its subjects."""
    parts = [(at, bounds) for at, text in enumerate(texts) for bounds in part_bounds(text)]
    parts = parts[:: len(parts) // (most_parts + 1) + 1]
    found = ranker.candidates([texts[at][start:end] for at, (start, end) in parts])
    concepts = found.candidates["concept"]
    right = subjects.take(np.array([at for at, _ in parts], np.int64))
    return concept_choices(found, right.values_at(Rows(found.ranked.starts, concepts, concepts)).astype(float))


def _held_back_choices(esa: ESA, examples: list[Example], progress: bool) -> list[Choices]:
    """Two for each fold. An example is ranked on the index without it, as its words would give its subjects away."""
    whole = esa.knowledge
    finder, names, counts = subject_finder(whole), name_table(whole), whole.catalogue.column(EXAMPLES)
    shuffled = random.Random(0).sample(range(len(examples)), len(examples))
    size = min(-(-len(examples) // _FOLDS), _MOST_HELD_BACK)
    folds = [shuffled[first : first + size] for first in range(0, min(len(examples), _MOST_HELD_BACK), size)]

    def choices(fold: list[int]) -> list[Choices]:
        subjects = subject_rows(finder, [examples[at] for at in fold])
        texts, most_parts = [examples[at].text for at in fold], _MOST_PARTS // (2 * len(folds))
        rest = WithoutExamples(whole, [*map(added_text, texts)], subjects)
        left = np.maximum(counts - np.bincount(subjects.ids, minlength=whole.size), 0)
        own_names = names._replace(concepts=read_only(with_sizes(names.concepts, rest.lengths(), left)))
        ranker = ConceptRanker(Interpreter(Weighting(rest, esa.recipe, 1), _CACHE_BYTES), 1, names=own_names)
        return [
            example_choices(ranker, texts[at::2], subjects.take(np.arange(at, len(fold), 2)), most_parts)
            for at in (0, 1)
        ]

    lessons: list[Choices] = []
    with progress_bar("Fitting the ranking", len(folds), " folds", progress) as advance:
        for own in map_threads(choices, folds, esa.jobs):
            lessons += own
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
