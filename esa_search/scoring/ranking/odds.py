"""The kernel that lets the senses of each name compete, and then gives every candidate its log odds."""

import math

import numpy as np

from esa_indexer.base.jit import Kernel, float64, helper, uint64
from esa_indexer.base.rows import Array
from esa_search.knowledge.name_claims import ADJECTIVE, BARE_TITLE, GIVEN, SYNONYM, USED, WHOLE_TITLE
from esa_search.knowledge.name_words import ACRONYM, CAPITAL, NUMBER, STOCK_WORD, STOP_WORD
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS, SHARED_SIGNALS

_NEAR_COPY = [*CONCEPT_SIGNALS].index("near_copy")
_USUAL_CONFIRMATION = 2.0
_LEAST_NOUN_SHARE = 0.03
_EARLY_WORDS = 8
_SHORT_TEXT = 2.0  # in `text_length`


@Kernel
def weigh_odds(
    words: tuple, phrases: Array, senses: Array, model: tuple, by_candidate: tuple, by_reading: tuple, order: Array
) -> None:
    """Fills the signals and log odds. `order` gets each text's candidates, best first."""
    starts, candidates, signals = by_candidate
    readings, sense_signals = by_reading
    matrix = signals.view(np.float32).reshape(len(signals), model[1].shape[1])
    sense_matrix = sense_signals.view(np.float32).reshape(len(readings), model[0].shape[1])
    for at in range(len(readings)):
        candidate = candidates[readings[at]["candidate"]]
        candidate["longest_name"] = max(candidate["longest_name"], phrases[readings[at]["phrase"]]["content_words"])
    first = 0
    while first < len(readings):
        phrase, links = phrases[readings[first]["phrase"]], 0.0
        stop = first + phrase["sense_count"]
        for at in range(first, stop):
            links += float64(senses[readings[at]["sense"]]["links"])
        for at in range(first, stop):
            reading, sense = readings[at], senses[readings[at]["sense"]]
            known, candidate = signals[reading["candidate"]], candidates[reading["candidate"]]
            _describe_name(sense_signals[at], phrase, words[1][phrase["first"]], sense)
            _describe_sense(sense_signals[at], phrase, sense, links, reading, known, candidate)
            reading["share"] = math.exp(_dot(sense_matrix, at, model[0], 0))
        _share_out(phrase, readings, first, stop, candidates)
        first = stop
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1]):
            candidate = candidates[at]
            if candidate["reading"] >= 0:
                reading = readings[candidate["reading"]]
                phrase = phrases[reading["phrase"]]
                signals[at]["inside"], candidate["is_named"] = phrase["is_inside"], not phrase["is_inside"]
                if candidate["is_named"]:
                    for signal in range(SHARED_SIGNALS):
                        matrix[at, signal] = sense_matrix[candidate["reading"], signal]
                    _describe_mention(signals[at], phrase, reading, candidate, words[1], words[0][text])
            candidate["log_odds"] = _dot(matrix, at, model[1], candidate["is_named"])
            order[at] = at
        own = order[starts[text] : starts[text + 1]]
        _sort(own, candidates)
        _lower_near_copies(own, candidates, signals, readings, model[1])
        _sort(own, candidates)


@helper
def _dot(signals: Array, row: int, weights: Array, weight_row: int) -> float:
    total = 0.0
    for signal in range(signals.shape[1]):
        total += signals[row, signal] * weights[weight_row, signal]
    return total


@helper
def _describe_name(signals: np.void, phrase: np.void, word: np.void, sense: np.void) -> None:
    claim, is_proper, is_common = sense["claim"], sense["case"] > 0, sense["case"] < 0
    is_one_word, longer_by = phrase["stop"] - phrase["first"] == 1, phrase["length"] - sense["length"]
    signals["whole_title"], signals["bare_title"] = claim == WHOLE_TITLE and longer_by >= 0, claim == BARE_TITLE
    signals["given_name"], signals["synonym"], signals["adjective"] = (
        claim == GIVEN,
        claim == SYNONYM,
        claim == ADJECTIVE,
    )
    kind = word["kind"]
    if sense["is_lemma"]:
        as_noun = float64(word["noun_share"]) if is_one_word and phrase["case"] <= 0 else 1.0
        signals["lemma_share"] = math.log(min(float64(sense["own_uses"]) / 100, 1.0) * max(as_noun, _LEAST_NOUN_SHARE))
    else:
        signals["own_share"], signals["own_uses"] = sense["own_share"], math.log1p(float64(sense["own_uses"]))
        signals["head_noun"] = claim == USED and is_common
    signals["link_share"] = math.sqrt(sense["link_share"])
    signals["same_form"] = sense["form"] == phrase["form"]
    signals["derived_form"] = sense["form"] != phrase["form"] and longer_by > 0
    signals["changed_proper_name"] = is_proper and longer_by != 0 and claim != ADJECTIVE
    signals["proper_name"] = is_proper
    signals["capital_for_proper"] = is_proper and phrase["case"] > 0
    signals["lower_for_proper"] = is_proper and phrase["case"] < 0
    signals["capital_for_common"] = is_common and phrase["case"] > 0
    is_bare = is_one_word and longer_by <= 0
    signals["opening_for_common"] = is_common and is_bare and phrase["case"] == 0 and kind & CAPITAL != 0
    signals["acronym_for_word"] = is_one_word and kind & ACRONYM != 0 and not sense["is_acronym"]


@helper
def _describe_sense(
    signals: np.void,
    phrase: np.void,
    sense: np.void,
    links: float,
    reading: np.void,
    known: np.void,
    candidate: np.void,
) -> None:
    if phrase["content_words"] < 2 and not signals["whole_title"] and not known["word_sense"]:
        signals["confirmed"] = math.log1p(100 * reading["context"]) - _USUAL_CONFIRMATION
    signals["context"], signals["context_words"] = (
        math.sqrt(reading["context"]),
        math.log1p(float64(reading["context_words"])),
    )
    signals["commonness"] = math.log((float64(sense["links"]) + 1) / (links + 1) + 0.01)
    signals["word_sense"], signals["spare_sense"] = known["word_sense"], known["spare_sense"]
    signals["prominence"], signals["title_covered"] = known["prominence"], known["title_covered"]
    signals["qualifier_covered"] = candidate["qualifier_covered"]
    signals["named_in_full"] = candidate["longest_name"] > phrase["content_words"]


@helper
def _share_out(phrase: np.void, readings: Array, first: int, stop: int, candidates: Array) -> None:
    """From odds to shares. Each candidate keeps the reading that speaks most for it."""
    total = 0.0
    for at in range(first, stop):
        total += readings[at]["share"]
    for at in range(first, stop):
        odds, candidate = readings[at]["share"], candidates[readings[at]["candidate"]]
        readings[at]["share"] = share = odds / total
        claim = np.float32(0 if phrase["is_inside"] else odds * share * phrase["content_words"] ** 4 + 1e-30)
        if candidate["reading"] < 0 or claim > candidate["claim"]:
            candidate["reading"], candidate["claim"] = at, claim
        candidate["mentions"] += np.float32(0 if phrase["is_inside"] else share)


@helper
def _describe_mention(
    signals: np.void, phrase: np.void, reading: np.void, candidate: np.void, words: Array, first_word: int
) -> None:
    signals["sense"], signals["mentions"] = (
        math.log(reading["share"] + 1e-4),
        math.log(max(float64(candidate["mentions"]), 1.0)),
    )
    signals["early"] = 1 / math.sqrt(1 + (phrase["first"] - first_word) / _EARLY_WORDS)
    before = phrase["first"] - first_word
    if before == 0 or (before == 1 and words[first_word]["kind"] & STOP_WORD):
        signals["opens"] = max(float64(signals["text_length"]) - _SHORT_TEXT, 0.0)
    signals["rarity"], signals["lower_case"] = phrase["rarity"], phrase["case"] < 0
    signals["beside_capital"] = phrase["is_beside_capital"]
    if phrase["content_words"] == 1:
        word = words[phrase["stop"] - 1]
        signals["stock_word"], signals["number"] = word["kind"] & STOCK_WORD != 0, word["kind"] & NUMBER != 0
        if phrase["case"] <= 0:
            signals["everyday_word"], signals["not_a_noun"] = (
                word["commonness"],
                -math.log(max(float64(word["noun_share"]), _LEAST_NOUN_SHARE)),
            )


@helper
def _sort(order: Array, candidates: Array) -> None:
    """By insertion: the lists are short and partly in order, and it compiles in a fraction of the time of numpy's."""
    keys = np.empty(len(order))
    for start in range(len(order)):
        moved, at = order[start], start
        key = candidates[moved]["log_odds"]
        while at > 0 and keys[uint64(at - 1)] < key:
            keys[uint64(at)], order[uint64(at)] = keys[uint64(at - 1)], order[uint64(at - 1)]
            at -= 1
        keys[at], order[at] = key, moved


@helper
def _lower_near_copies(order: Array, candidates: Array, signals: Array, readings: Array, weights: Array) -> None:
    """After Kenya, "History of Kenya" adds little, and "Economy of Kenya" then less still."""
    term_count = 0
    for at in order:
        term_count = max(term_count, candidates[at]["title_term"] + 1)
    above = np.zeros(term_count, np.int64)
    for at in order:
        candidate = candidates[at]
        if candidate["title_term"] >= 0:
            has_own_name = candidate["is_named"] and readings[candidate["reading"]]["share"] > 0.5
            is_covered = candidate["reading"] < 0 and not signals[at]["title_partial"] and not signals[at]["word_sense"]
            if not (has_own_name or is_covered):
                signals[at]["near_copy"] = math.log1p(float64(above[candidate["title_term"]]))
                candidate["log_odds"] += signals[at]["near_copy"] * weights[candidate["is_named"], _NEAR_COPY]
            above[candidate["title_term"]] += 1
