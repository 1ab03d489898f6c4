"""Fits the weights of the ranking of concepts, and writes them into the package: `python -m benchmarks.fit_ranking`."""

import json
import random
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured as as_matrix

from benchmarks import judged
from benchmarks.data import CORPORA, REFERENCE, index_of, reference_index
from benchmarks.judged import SETS, Judged, article_titles, judged_set, within
from esa_indexer.analysis.names import decode_names
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_search import ESA
from esa_search.scoring.ranking.candidates import CandidateFinder, Candidates
from esa_search.scoring.ranking.fitting import (
    Choices,
    Loss,
    all_right,
    any_right,
    calibrated,
    concept_choices,
    fit,
    side_bounds,
)
from esa_search.scoring.ranking.model import FILE, Model
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS, SENSE_SIGNALS, Signal

SET_BY_HAND = {
    "senses": {"lemma_share": 0.6, "spare_sense": -4.0},
    "evoked": {
        "base": 0.0, "text_length": 0.0, "few_words": -1.5, "vague_words": -3.0, "in_other_name": -2.0, "inside": -3.0,
        "near_copy": -0.7, "word_sense": -1.0, "spare_sense": -4.0, "broad_for_word": 0.4,
    },
    "named": {
        "broad_for_word": 0.0,
        "few_words": 0.0, "sense": 1.0, "not_a_noun": -0.6, "stock_word": -2.5, "near_copy": -0.7, "lemma_share": 0.5,
        "spare_sense": -4.0, "capital_for_common": -1.8, "beside_capital": -1.3, "changed_proper_name": -0.9,
    },
}  # fmt: skip
"""The judged sets hardly teach these, as they reward any mention and have no word senses."""
READER_OFFSET = 1.0
"""In log odds. A judged set lists only some of the concepts that a reader accepts; docs/accuracy.md has the check."""
_PENALTY = 0.001


class Lesson(NamedTuple):
    """Some judged texts on one index."""

    index: str
    name: str
    most_texts: int
    weight: float


SENSE_LESSONS = [
    *(Lesson(index, name, 800, 0.4) for index in ("reference", "anchored", "starter") for name in SETS[1:]),
    Lesson("enwiki", "own sentences", 15_000, 6),
    Lesson("reference", "linked sentences", 8_000, 2),
]
CONCEPT_LESSONS = [
    *(Lesson("reference", name, 1_000, 1) for name in SETS),
    *(Lesson(index, name, 200, 0.15) for index in ("anchored", "starter") for name in SETS),
    Lesson("enwiki", "openings", 1_000, 1),
    Lesson("starter", "openings", 500, 0.15),
    Lesson("enwiki", "descriptions", 1_500, 1.2),
    Lesson("reference", "linked sentences", 1_500, 1.2),
]
_OTHER_TEXTS = {
    "own sentences": judged.own_sentences,
    "linked sentences": judged.linked_sentences,
    "openings": lambda: judged.openings(0),
    "descriptions": judged.descriptions,
}


@cache
def opened(index: str) -> tuple[ESA, CandidateFinder]:
    folders = {
        "reference": reference_index,
        "anchored": lambda: index_of("anchored", [*REFERENCE, judged.DUMP], select="wikipedia"),
        "enwiki": lambda: index_of("enwiki", CORPORA / "enwiki", select="wikipedia"),
        "starter": lambda: None,
    }
    esa = ESA(folders[index]())
    return esa, CandidateFinder(esa.knowledge)


@cache
def texts_of(lesson: Lesson) -> list[Judged]:
    """Where no article has a judged title, a word sense that is the main sense of that name stands in."""
    esa, _ = opened(lesson.index)
    articles, main_senses = article_titles(esa), {}
    for title, names in zip(esa.titles, esa.knowledge.catalogue.column("names"), strict=True):
        for name, percent in decode_names(names) if title not in articles else ():
            if percent > 50 and (wiki_title := name[0].upper() + name[1:]) not in articles:
                main_senses[wiki_title] = title
    texts = judged_set(lesson.name) if lesson.name in SETS else _OTHER_TEXTS[lesson.name]()
    renamed = (Judged(text, {main_senses.get(title, title): own[title] for title in own}) for text, own in texts)
    kept = within(set(esa.titles), renamed)
    return random.Random(0).sample(kept, min(len(kept), lesson.most_texts))


def candidates_of(lesson: Lesson, model: Model) -> tuple[Candidates, Array]:
    """Also each candidate's grade."""
    (esa, finder), judged_texts = opened(lesson.index), texts_of(lesson)
    texts, titles = [one.text for one in judged_texts], esa.titles
    found = finder.find(texts, esa.interpreter.vectors(texts), model)
    pairs = zip(found.ranked.row_numbers().tolist(), found.candidates["concept"].tolist(), strict=True)
    return found, np.array([judged_texts[text].grades.get(titles[concept], 0.0) for text, concept in pairs])


@cache
def sense_choices(lesson: Lesson) -> Choices:
    """The phrases of which some senses were judged right, and some not."""
    found, grades = candidates_of(lesson, Model(np.zeros((1, len(SENSE_SIGNALS))), np.zeros((2, len(CONCEPT_SIGNALS)))))
    phrases, sizes = np.unique(found.readings["phrase"], return_counts=True)
    rivals = Rows(starts_of(sizes), np.arange(sizes.sum()), (grades[found.readings["candidate"]] > 0) * 1.0)
    right = rivals.sums(rivals.values)
    rivals = rivals.take(np.flatnonzero((right > 0) & (right < sizes) & ~found.phrases.values["is_inside"][phrases]))
    return Choices(as_matrix(found.sense_signals[rivals.ids]), rivals)


def fit_by_kind(
    lessons: Sequence[tuple[Choices, float]],
    loss: Loss,
    signals: Mapping[str, Signal],
    kinds: Sequence[str],
    start: Array,
) -> Array:
    bounds = [
        (SET_BY_HAND[kind][name],) * 2 if name in SET_BY_HAND[kind] else side_bounds(side)
        for kind in kinds
        for name, (side, _) in signals.items()
    ]
    return fit(lessons, loss, bounds, start, _PENALTY)


def fit_model(without: str | None = None) -> Model:
    """Perhaps without having seen one judged set."""
    lessons = [(sense_choices(one), one.weight) for one in SENSE_LESSONS if one.name != without]
    senses = fit_by_kind(lessons, any_right, SENSE_SIGNALS, ["senses"], np.zeros((1, len(SENSE_SIGNALS))))
    model = Model(senses, np.zeros((2, len(CONCEPT_SIGNALS))))
    for _ in range(2):  # which concepts are near-copies depends on the order
        lessons = [
            (concept_choices(*candidates_of(one, model)), one.weight) for one in CONCEPT_LESSONS if one.name != without
        ]
        model = Model(senses, fit_by_kind(lessons, all_right, CONCEPT_SIGNALS, ["evoked", "named"], model.concepts))
    names = [name for name in SETS if name not in ("iitb", without)]  # iitb takes any mention for right
    shown = [concept_choices(*candidates_of(Lesson("reference", name, 1_000, 1), model)) for name in names]
    return calibrated(model, shown, READER_OFFSET)


if __name__ == "__main__":
    FILE.write_text(json.dumps(fit_model().by_name(), indent=2) + "\n")
