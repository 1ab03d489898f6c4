"""The kernel that gathers each text's candidates, and what its terms say for each."""

import math

import numpy as np

from esa_indexer.base.jit import Kernel, float64, helper, uint64
from esa_indexer.base.rows import Array
from esa_search.knowledge.name_words import CAPITAL, STOCK_WORD, STOP_WORD

CANDIDATE = np.dtype(
    [
        ("concept", np.int32),
        ("title_term", np.int32),  # the weightiest of the text's terms that its title has, or -1
        ("reading", np.int32),  # the one that speaks most for it, or -1
        ("longest_name", np.int32),
        ("is_named", np.int32),
        ("qualifier_covered", np.float32),
        ("mentions", np.float32),
        ("claim", np.float32),
        ("log_odds", np.float64),
    ]
)
READING = np.dtype(
    [
        ("phrase", np.int32),
        ("sense", np.int32),
        ("candidate", np.int32),
        ("twin", np.int32),  # the candidate that is the concept's twin
        ("context_words", np.int32),
        ("context", np.float64),
        ("share", np.float64),  # of the phrase's probability
    ]
)
"""One sense of one phrase."""
_KEY, _PLACE = range(2)
_WEIGHT, _NORM, _RARITY, _VAGUENESS, _IN_NAME, _CASE = range(6)
_SCORE, _STRENGTH, _COVERAGE, _LARGEST, _VAGUE, _WORDS, _TF_SHARE = range(7)
_LEAST_TF_SHARE = 3e-4
_NOTHING = 1e-6


@Kernel
def gather_evidence(
    terms: tuple, vectors: tuple, tops: tuple, words: tuple, phrases: tuple, names: tuple, slots: Array, found: tuple
) -> int:
    """Fills `found`, and returns the number of readings. `slots` has a zero for each concept, before and after."""
    term_starts, numbers, weights, statistics = terms
    senses, title_starts, title_words, concepts, relative_starts, relatives = names
    starts, candidates, signals, readings = found
    read = 0
    for text in range(len(starts) - 1):
        own = slice(term_starts[text], term_starts[text + 1])
        table, facts = _describe_terms(numbers[own], weights[own], statistics, len(slots))
        _read_words(words[1], words[0][text], words[0][text + 1], table, facts)
        first = stop = starts[text]
        for top in range(tops[0][text], tops[0][text + 1]):
            stop = _propose(tops[1][top], candidates, first, stop, slots)
        evoked, first_reading = stop - first, read
        for number in range(phrases[0][text], phrases[0][text + 1]):
            phrase, bit = phrases[1][number], 0
            while phrase["senses"] >> bit and (bit or _locate(phrase, words[1], facts)):
                if phrase["senses"] >> bit & 1:
                    concept = senses[phrase["first_sense"] + bit]["concept"]
                    twin = concepts[concept]["twin"]
                    stop = _propose(twin, candidates, first, _propose(concept, candidates, first, stop, slots), slots)
                    reading, read = readings[read], read + 1
                    reading["phrase"], reading["sense"] = number, phrase["first_sense"] + bit
                    reading["candidate"], reading["twin"] = first + slots[concept] - 1, first + slots[twin] - 1
                bit += 1
        starts[text + 1] = stop
        values, sums = _add_up(numbers[own], facts, vectors, slots, stop - first)
        highest, text_length = _NOTHING, math.log1p(len(facts))
        for slot in range(1, stop - first + 1):
            highest = max(highest, float64(sums[slot, _SCORE]))
        if len(relatives):
            own_readings = readings[first_reading:read]
            _weigh_relatives(relative_starts, relatives, own_readings, candidates, signals, first, sums, highest, slots)
        for at in range(first, stop):
            concept, slot = candidates[at]["concept"], at - first + 1
            slots[concept] = 0
            _weigh_terms(signals[at], sums, slot, highest, concepts[concept])
            signals[at]["text_length"], signals[at]["vector_rank"] = text_length, math.log(min(slot, evoked + 1))
            signals[at]["few_words"] = 1 / max(len(facts), 1)
            signals[at]["broad_for_word"] = float64(signals[at]["prominence"]) / max(len(facts), 1) ** 2
            title = title_words[title_starts[concept] : title_starts[concept + 1]]
            _weigh_title(signals[at], candidates[at], title, values, slot, sums[slot, _STRENGTH], table, facts)
        for at in range(first_reading, read):
            reading = readings[at]
            for candidate in (reading["candidate"], reading["twin"]):
                _weigh_context(reading, phrases[1][reading["phrase"]], words[1], values, sums, candidate - first + 1)
    return read


@helper
def _describe_terms(numbers: Array, weights: Array, statistics: Array, concept_count: int) -> tuple[Array, Array]:
    """A hash table of the text's terms, as keys and places from 1; and a row of facts for each."""
    size = 4
    while size < 3 * len(numbers):
        size *= 2
    table, facts = np.zeros((size, 2), np.int64), np.zeros((len(numbers), 6), np.float32)
    total = _NOTHING
    for weight in weights:
        total += weight
    for place in range(len(numbers)):
        known = statistics[numbers[place]]
        facts[place, _WEIGHT], facts[place, _NORM] = weights[place] / total, known["norm"]
        facts[place, _RARITY] = math.log1p(concept_count / max(float64(known["df"]), 1.0)) / math.log1p(concept_count)
        at = known["key"] & size - 1
        while table[at, _PLACE]:
            at = at + 1 & size - 1
        table[at, _KEY], table[at, _PLACE] = known["key"], place + 1
    return table, facts


@helper
def _place(key: int, table: Array) -> int:
    at = key & len(table) - 1
    while table[at, _PLACE] and table[at, _KEY] != key:
        at = at + 1 & len(table) - 1
    return table[at, _PLACE] - 1


@helper
def _read_words(words: Array, begin: int, end: int, table: Array, facts: Array) -> None:
    """Notes which terms say little, and which are part of a proper name, as in "Jerzy Szmajdzinski"."""
    for at in range(begin, end):
        word = words[at]
        word["place"] = place = _place(word["key"], table)
        if place >= 0:
            facts[place, _VAGUENESS] = (
                1 if word["kind"] & STOCK_WORD else (1 - word["noun_share"]) * (word["case"] <= 0)
            )
            facts[place, _CASE] += word["case"]
            if word["case"] > 0 and words[at - 1]["kind"] & (CAPITAL | STOP_WORD) == CAPITAL:
                facts[place, _IN_NAME] = 1
                if words[at - 1]["place"] >= 0:
                    facts[words[at - 1]["place"], _IN_NAME] = 1


@helper
def _locate(phrase: np.void, words: Array, facts: Array) -> bool:
    """False where the analyzer found no terms, as within a web address."""
    is_there = phrase["content_words"] == 0
    for at in range(phrase["first"], phrase["stop"]):
        if words[at]["place"] >= 0:
            is_there, phrase["rarity"] = True, max(phrase["rarity"], facts[words[at]["place"], _RARITY])
    word = words[phrase["first"]]
    if phrase["stop"] - phrase["first"] == 1 and word["kind"] & CAPITAL and word["place"] >= 0 and not phrase["case"]:
        # A headline's capital tells nothing, but the same word further down does.
        phrase["case"] = facts[word["place"], _CASE] > 0
        phrase["is_beside_capital"] |= facts[word["place"], _IN_NAME] > 0
    return is_there


@helper
def _propose(concept: int, candidates: Array, first: int, stop: int, slots: Array) -> int:
    if slots[concept]:
        return stop
    candidates[stop]["concept"], candidates[stop]["reading"], slots[concept] = concept, -1, stop - first + 1
    return stop + 1


@helper
def _weigh_relatives(
    starts: Array,
    relatives: Array,
    readings: Array,
    candidates: Array,
    signals: Array,
    first: int,
    sums: Array,
    highest: float,
    slots: Array,
) -> None:
    is_named = np.zeros(len(sums), np.int64)
    for at in range(len(readings)):
        is_named[readings[at]["candidate"] - first + 1] = 1
    for at in range(first, first + len(sums) - 1):
        concept, named, best = candidates[at]["concept"], 0, 0.0
        for relative in relatives[starts[concept] : starts[concept + 1]]:
            named, best = named + is_named[slots[relative]], max(best, float64(sums[slots[relative], _SCORE]))
        signals[at]["relatives_named"], signals[at]["relatives_evoked"] = math.log1p(float64(named)), best / highest
        signals[at]["relatives"] = math.log1p(float64(starts[concept + 1] - starts[concept]))


@helper
def _add_up(numbers: Array, facts: Array, vectors: tuple, slots: Array, count: int) -> tuple[Array, Array]:
    """Each term's weighted entry for each candidate, and their sums. Slot 0 is no candidate's, and stays empty."""
    starts, concepts, entries, tf_shares = vectors
    values, sums = np.zeros((len(numbers), count + 1), np.float32), np.zeros((count + 1, 7), np.float32)
    hits = np.empty(count + 1, np.uint64)
    for place in range(len(numbers)):
        weight, norm, vagueness = facts[place, _WEIGHT], facts[place, _NORM], facts[place, _VAGUENESS]
        hit_count = uint64(0)
        for entry in range(uint64(starts[numbers[place]]), uint64(starts[numbers[place] + 1])):
            hits[hit_count] = entry  # without a branch, which could not be predicted
            hit_count += uint64(slots[concepts[entry]] != 0)
        for hit in range(hit_count):
            entry = hits[hit]
            slot, part = uint64(slots[concepts[entry]]), weight * entries[entry]
            values[place, slot] = part * norm
            sums[slot, _SCORE] += part
            sums[slot, _STRENGTH] += values[place, slot]
            sums[slot, _COVERAGE] += weight
            sums[slot, _LARGEST] = max(sums[slot, _LARGEST], part)
            sums[slot, _VAGUE] += part * vagueness
            sums[slot, _WORDS] += 1
            if len(tf_shares):
                sums[slot, _TF_SHARE] += weight * tf_shares[entry]
    return values, sums


@helper
def _weigh_terms(signals: np.void, sums: Array, slot: int, highest: float, concept: np.void) -> None:
    score = sums[slot, _SCORE]
    signals["base"], signals["score"] = 1, float64(score) / highest
    signals["strength"], signals["coverage"] = math.sqrt(sums[slot, _STRENGTH]), sums[slot, _COVERAGE]
    signals["one_word"] = sums[slot, _LARGEST] / score if score else np.float32(1)
    signals["vague_words"] = sums[slot, _VAGUE] / score if score else np.float32(0)
    signals["word_sense"], signals["spare_sense"] = concept["is_sense"], concept["is_spare"]
    signals["prominence"], signals["refinement"] = concept["prominence"], concept["refinement"]
    signals["centrality"], signals["repetition"] = concept["centrality"], concept["repetition"]
    if sums[slot, _TF_SHARE]:
        signals["tf_share"] = math.log1p(float64(sums[slot, _TF_SHARE]) / _LEAST_TF_SHARE)
    signals["examples"], signals["has_examples"] = concept["examples"], concept["examples"] > 0


@helper
def _weigh_title(
    signals: np.void,
    candidate: np.void,
    title: Array,
    values: Array,
    slot: int,
    strength: float,
    table: Array,
    facts: Array,
) -> None:
    name = name_found = in_name = qualifier = qualifier_found = 0.0
    beyond, best = float64(strength), -1
    for at in range(len(title)):
        place, weight = _place(title[at]["key"], table), float64(title[at]["weight"])
        if title[at]["is_qualifier"]:
            qualifier, qualifier_found = qualifier + weight, qualifier_found + weight * (place >= 0)
            continue
        name += weight
        if place >= 0:
            name_found, in_name = name_found + weight, in_name + weight * float64(facts[place, _IN_NAME])
            beyond -= float64(values[place, slot])
            best = place if best < 0 or facts[place, _WEIGHT] > facts[best, _WEIGHT] else best
    is_partial = 0 < name_found < name
    candidate["title_term"], candidate["qualifier_covered"] = best, qualifier_found / max(qualifier, _NOTHING)
    if not signals["word_sense"]:  # whose title only describes it
        signals["title_covered"], signals["title_partial"] = name_found / max(name, _NOTHING), is_partial
        signals["qualifier_missing"] = qualifier > 0 and qualifier_found == 0
    signals["in_other_name"] = in_name / name_found if is_partial else 0.0
    signals["beyond_title"] = math.sqrt(beyond) if beyond > _NOTHING else 0.0


@helper
def _weigh_context(reading: np.void, phrase: np.void, words: Array, values: Array, sums: Array, slot: int) -> None:
    """What the words outside a phrase give to one of its senses, or to its twin if that gets more."""
    context, count = float64(sums[slot, _STRENGTH]), int(sums[slot, _WORDS])
    for at in range(phrase["first"], phrase["stop"]):
        if words[at]["place"] >= 0 and values[words[at]["place"], slot]:
            context, count = context - float64(values[words[at]["place"], slot]), count - 1
    reading["context"] = max(reading["context"], context if context > _NOTHING else 0.0)
    reading["context_words"] = max(reading["context_words"], count)
