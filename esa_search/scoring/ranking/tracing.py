"""Traces ranked concepts back to the text: where it names them, and why they rank as they do."""

from collections.abc import Iterator

import numpy as np

from esa_indexer.base.rows import Array
from esa_search.knowledge.name_words import word_spans
from esa_search.results.look_up import ConceptExplanation, Mention, Reason
from esa_search.scoring.attribution import Attribution
from esa_search.scoring.ranking.candidates import Candidates
from esa_search.scoring.ranking.parts import weights_of
from esa_search.scoring.ranking.ranker import ConceptRanker, Cut
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS

_ROUNDING = 1e-6


def mentions(ranker: ConceptRanker, text: str, cut: Cut) -> list[Mention]:
    found: list[Mention] = []
    (blanked,) = ranker.interpreter.blanked([text])
    for bounds, candidates in ranker.by_part(text):
        spans = _word_spans(blanked, bounds)
        phrases, concepts, weights = _likeliest_senses(candidates)
        kept = np.flatnonzero((weights >= cut.min_weight) & ~np.isin(concepts, cut.excluded))
        is_taken, chosen = np.zeros(len(spans), bool), []
        for at in kept[np.argsort(-weights[kept], kind="stable")].tolist():
            if not (words := is_taken[phrases["first"][at] : phrases["stop"][at]]).any():
                words[:] = True
                chosen.append(at)
        own = np.array(sorted(chosen), np.int64)
        starts, ends = spans[phrases["first"][own], 0].tolist(), spans[phrases["stop"][own] - 1, 1].tolist()
        found += map(Mention, starts, ends, ranker.interpreter.catalogue.concepts(concepts[own], weights[own]))
    return found


def explain_concepts(ranker: ConceptRanker, text: str, cut: Cut) -> list[ConceptExplanation]:
    _, ids, weights = ranker.top([text], cut)
    concepts = ranker.interpreter.catalogue.concepts(ids, weights)
    words = Attribution(ranker.interpreter, text).words_for(ids)
    (blanked,) = ranker.interpreter.blanked([text])
    best: dict[int, tuple[float, str | None, list[Reason]]] = {}
    for bounds, candidates in ranker.by_part(text):
        for id, own in _reasons(ranker, text, _word_spans(blanked, bounds), candidates, ids):
            best[id] = max(own, best.get(id, own), key=lambda one: one[0])
    explanations = []
    for id, concept, own_words in zip(ids.tolist(), concepts, words, strict=True):
        log_odds = float(np.log(concept.weight) - np.log1p(-concept.weight))
        in_best_part, name, reasons = best.get(id, (0.0, None, []))
        if abs(rest := log_odds - in_best_part) > _ROUNDING:
            signal = (
                ("spread", "how many parts of the text have it, and which")
                if reasons
                else ("rest", "it is far down the vector")
            )
            reasons.append(Reason(*signal, rest))
        reasons.sort(key=lambda reason: -reason.contribution)
        explanations.append(ConceptExplanation(concept, log_odds, name, own_words, reasons))
    return explanations


def _word_spans(blanked: str, bounds: list[tuple[int, int]]) -> Array:
    """Of the words of these parts, in the whole text: shape (words, 2)."""
    spans = (np.array([*word_spans(blanked[start:end])], np.int64).reshape(-1, 2) for start, end in bounds)
    return np.concatenate([own + start for own, (start, _) in zip(spans, bounds, strict=True)])


def _likeliest_senses(found: Candidates) -> tuple[Array, Array, Array]:
    """The phrases that stand in no longer name, each with its concept and that concept's weight there."""
    readings = found.readings[np.lexsort((-found.readings["share"], found.readings["phrase"]))]
    readings = readings[np.diff(readings["phrase"], prepend=-1) != 0]
    readings = readings[~found.phrases.values["is_inside"][readings["phrase"]]]
    candidates = found.candidates[readings["candidate"]]
    # A concept that is clearly named elsewhere lends its weight to no doubtful phrase.
    doubt = np.minimum(readings["share"] / found.readings["share"][candidates["reading"]], 1)
    return found.phrases.values[readings["phrase"]], candidates["concept"], weights_of(candidates["log_odds"]) * doubt


def _reasons(
    ranker: ConceptRanker, text: str, spans: Array, found: Candidates, ids: Array
) -> Iterator[tuple[int, tuple[float, str | None, list[Reason]]]]:
    """For each of `ids` in each part: its log odds, its name, and the reasons."""
    for at in np.flatnonzero(np.isin(found.candidates["concept"], ids)).tolist():
        candidate, name = found.candidates[at], None
        if candidate["is_named"]:
            phrase = found.phrases.values[found.readings[candidate["reading"]]["phrase"]]
            name = text[spans[phrase["first"], 0] : spans[phrase["stop"] - 1, 1]]
        parts = (np.array(found.signals[at].tolist()) * ranker.model.concepts[candidate["is_named"]]).tolist()
        reasons = [
            Reason(signal, about.description, part)
            for (signal, about), part in zip(CONCEPT_SIGNALS.items(), parts, strict=True)
            if part
        ]
        yield int(candidate["concept"]), (float(candidate["log_odds"]), name, reasons)
