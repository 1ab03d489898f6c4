"""Tagging with a vocabulary.

`python -m benchmarks.subjects` rewrites its table in docs/accuracy.md, and `python -m benchmarks.subjects fit` fits the
weights with which a vocabulary without examples is ranked.
"""

import json
import random
import sys
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import index_of, records
from benchmarks.fit_ranking import READER_OFFSET
from benchmarks.harness import DATA, WORK, write_accuracy_table
from esa_indexer.io.file_options import AUTOMATIC
from esa_indexer.sources.vocabularies.examples import read_examples
from esa_search import ESA, build, evaluate_tagging
from esa_search.knowledge.subjects import subject_finder
from esa_search.scoring.ranking.fitting import Choices, all_right, calibrated, fit, side_bounds
from esa_search.scoring.ranking.model import FILE, VOCABULARY_FILE, Model, fitted_model
from esa_search.scoring.ranking.parts import PartWeights
from esa_search.scoring.ranking.ranker import ConceptRanker
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS
from esa_search.tasks.indexing.learning import example_choices, subject_rows

FOLDER = DATA / "subjects"
NAMES = {"stw": "STW", "yso": "YSO", "attack": "ATT&CK", "esco": "ESCO"}
_MOST_TUNING_TEXTS = 3_000
_PENALTY = 0.002


def vocabulary(name: str) -> Path:
    return next((FOLDER / name).glob("vocabulary.*"))


def tuning_texts(name: str) -> list[dict[str, Any]]:
    files = FOLDER / name / "tune.jsonl.xz", FOLDER / name / "examples.jsonl.xz"
    rows = [row for file in files if file.exists() for row in records(file)]
    return random.Random(0).sample(rows, min(len(rows), _MOST_TUNING_TEXTS))


def opened(name: str, model: Model) -> ESA:
    esa = ESA(index_of(f"subjects-{name}", vocabulary(name)))
    esa._ranker = ConceptRanker(esa.interpreter, esa.jobs, model)
    return esa


@cache
def lesson(name: str) -> Choices:
    esa, examples = opened(name, fitted_model(FILE)), read_examples(tuning_texts(name), AUTOMATIC)
    subjects = subject_rows(subject_finder(esa.knowledge), examples)
    return example_choices(esa._ranker, [text for text, _ in examples], subjects, _MOST_TUNING_TEXTS)


def fit_model(names: list[str]) -> Model:
    """From the weights for Wikipedia, which also decide where the vocabularies teach nothing."""
    start, bounds = fitted_model(FILE), [side_bounds(side) for side, _ in CONCEPT_SIGNALS.values()] * 2
    lessons = [*map(lesson, names)]
    concepts = fit(
        [(one, 1 / len(lessons)) for one in lessons], all_right, bounds, start.concepts, _PENALTY, start.concepts
    )
    return calibrated(start._replace(concepts=concepts), lessons, READER_OFFSET)


def with_part_weights(model: Model) -> Model:
    """STW alone has long texts. A still stronger opening would hide the subjects of the other parts."""
    models = [model._replace(parts=PartWeights(*both)) for both in product((0.25, 0.5, 1.0), (0.0, 1.0, 2.0))]
    return models[np.argmax([evaluate_tagging(opened("stw", one), tuning_texts("stw")).ndcg for one in models])]


def figure(name: str, esa: ESA, texts: list[dict[str, Any]]) -> str:
    result = evaluate_tagging(esa, texts)
    return f"{result.r_precision if name == 'esco' else result.ndcg:.3f}"


def table() -> tuple[list[str], list[Any]]:
    rows = []
    for name, title in NAMES.items():
        test, examples = records(FOLDER / name / "test.jsonl.xz"), FOLDER / name / "examples.jsonl.xz"
        unseen = fit_model([other for other in NAMES if other != name])._replace(
            parts=fitted_model(VOCABULARY_FILE).parts
        )
        row = [title, f"{len(test):,}", figure(name, opened(name, unseen), test)]
        for given in None, examples:
            if given and not given.exists():
                row.append("")
                continue
            folder = WORK / "indexes" / f"subjects-{name}-test"
            build(vocabulary(name), folder, examples=given, overwrite=True)
            row.append(figure(name, ESA(folder), test))
        rows.append(row)
    return ["Vocabulary", "Test texts", "No examples, weights fitted without it", "No examples", "With examples"], rows


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        VOCABULARY_FILE.write_text(json.dumps(with_part_weights(fit_model([*NAMES])).by_name(), indent=2) + "\n")
    else:
        write_accuracy_table("subjects", *table())
