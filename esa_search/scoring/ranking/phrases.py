"""The kernel that finds the phrases of a text that are names of concepts."""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64
from esa_indexer.base.rows import Array, Rows
from esa_search.knowledge.name_claims import MIXER, MOST_WORDS, USED
from esa_search.knowledge.name_table import NameTable
from esa_search.knowledge.name_words import ACRONYM, CAPITAL, FULL_STOP, LINE_BREAK, LOWER, PAUSE, STOP_WORD

PHRASE = np.dtype(
    [
        ("form", np.int64),
        ("senses", np.int64),  # a bit for each sense of the name that the phrase can have
        ("first_sense", np.int32),
        ("sense_count", np.int32),
        ("first", np.int32),  # among the words of the batch
        ("stop", np.int32),
        ("length", np.int32),
        ("content_words", np.int32),
        ("case", np.int32),  # 1 for a telling capital, -1 for telling lower case, else 0
        ("rarity", np.float32),
        ("is_beside_capital", np.bool_),
        ("is_inside", np.bool_),  # of a longer name
    ],
    align=True,
)
_HEADLINE_WORDS, _OPENING_HEADLINE_WORDS = 3, 5
"""A line or sentence of so many words, all with capitals, is a headline. At a text's start it may run on."""


def find_phrases(words: Rows, table: NameTable) -> Rows:
    """A row per text of `PHRASE`s, by their first word and then shortest first."""
    starts = np.zeros(words.row_count + 1, np.int64)
    room = len(words.ids) + MOST_WORDS
    while True:
        phrases = np.zeros(room, PHRASE)
        if _find(words.starts, words.values, table[:4], starts, phrases, steps=20 * len(words.ids)):
            return Rows(starts, phrases[: starts[-1]], phrases[: starts[-1]])
        room *= 4


@Kernel
def _find(word_starts: Array, words: Array, table: tuple, starts: Array, phrases: Array) -> bool:
    """False if `phrases` is too short."""
    buckets, keys, sense_starts, senses = table
    bits = int(np.log2(len(buckets)))
    count = 0
    for text in range(len(starts) - 1):
        begin, end = word_starts[text], word_starts[text + 1]
        has_capitals = _read_case(words, begin, end)
        for first in range(begin, end):
            if count + 2 * MOST_WORDS > len(phrases):
                return False
            for first_key in (words[first]["key"], words[first]["bare_key"]):
                key, form, power, pauses = int64(0), int64(0), int64(1), 0
                for last in range(first, end if first_key else first):
                    if words[last]["kind"] & PAUSE:
                        pauses += not words[last]["kind"] & LINE_BREAK  # a wrapped line may break a name
                        if words[last - 1]["kind"] & PAUSE:
                            break
                        continue
                    power *= MIXER
                    key += power * (first_key if last == first else words[last]["key"])
                    form += power * words[last]["form"]
                    bucket = (key >> 64 - bits) + (1 << bits - 1)
                    name = buckets[bucket]
                    while name < buckets[bucket + 1] and keys[name] != key:
                        name += 1
                    if name == buckets[bucket + 1]:
                        break
                    if sense_starts[name] < sense_starts[name + 1]:
                        phrase = phrases[count]
                        phrase["form"], phrase["first"], phrase["stop"] = form, first, last + 1
                        _describe(phrase, words, begin, end)
                        _admit_senses(phrase, words, senses, sense_starts[name : name + 2], pauses, has_capitals)
                        count += phrase["senses"] != 0
        _mark_inner(phrases[starts[text] : count], senses)
        starts[text + 1] = count
    return True


@helper
def _read_case(words: Array, begin: int, end: int) -> bool:
    """Fills in what each word's first letter tells. Returns whether the writer uses capitals at all."""
    has_capitals, start, run = False, begin, 0  # the run is negative once a word of the sentence is in lower case
    for at in range(begin, end + 1):
        kind = words[at]["kind"] if at < end else FULL_STOP
        if kind & CAPITAL:
            has_capitals = True
            words[at]["case"] = at > begin and not words[at - 1]["kind"] & FULL_STOP
            run += run >= 0
        elif kind & FULL_STOP or kind & (LOWER | STOP_WORD) == LOWER:
            if run >= _HEADLINE_WORDS if kind & FULL_STOP else start == begin and run >= _OPENING_HEADLINE_WORDS:
                for earlier in range(start, at):
                    words[earlier]["case"] = 0
            start, run = at + 1, 0 if kind & FULL_STOP else -1
    for at in range(begin, end if has_capitals else begin):
        if words[at]["kind"] & LOWER:
            words[at]["case"] = -1
    return has_capitals


@helper
def _describe(phrase: np.void, words: Array, begin: int, end: int) -> None:
    first, stop = phrase["first"], phrase["stop"]
    length = content_words = case = 0
    has_capital = False
    for at in range(first, stop):
        length += words[at]["length"]
        is_content = not words[at]["kind"] & (STOP_WORD | PAUSE)
        content_words += is_content
        has_capital |= is_content and words[at]["kind"] & CAPITAL != 0
        if words[at]["case"] > 0 or (is_content and words[at]["case"] < 0 and case == 0):
            case = words[at]["case"]
    case = max(case, 0) if has_capital else case
    phrase["length"], phrase["content_words"], phrase["case"] = length, content_words, case
    follows = first > begin and words[first - 1]["case"] > 0 and words[first]["kind"] & CAPITAL != 0
    precedes = stop < end and words[stop]["case"] > 0 and words[stop - 1]["kind"] & CAPITAL != 0
    phrase["is_beside_capital"], phrase["is_inside"], phrase["rarity"] = follows or precedes, False, 0


@helper
def _admit_senses(phrase: np.void, words: Array, senses: Array, bounds: Array, pauses: int, has_capitals: bool) -> None:
    admitted, count = 0, 0
    for number in range(bounds[1] - bounds[0]):
        sense = senses[bounds[0] + number]
        if (pauses == 0 or sense["has_pause"]) and _may_mean(phrase, sense, words, has_capitals):
            admitted, count = admitted | 1 << number, count + 1
    phrase["senses"], phrase["first_sense"], phrase["sense_count"] = admitted, bounds[0], count


@helper
def _may_mean(phrase: np.void, sense: np.void, words: Array, has_capitals: bool) -> bool:
    """Rules out what no context could save."""
    first, last, is_same = words[phrase["first"]], words[phrase["stop"] - 1], sense["form"] == phrase["form"]
    if not sense["has_content"]:  # neither "the who" nor "the WHO" is The Who
        return is_same and phrase["case"] > 0 and phrase["stop"] - phrase["first"] > 1 and not phrase["content_words"]
    if not phrase["content_words"]:
        return False
    if sense["is_acronym"]:  # "aid" is not AIDS, but "Nato" is NATO
        may_be_lowered = is_same and first["commonness"] < 1 and (phrase["case"] > 0 or not has_capitals)
        return (first["kind"] & ACRONYM != 0 or may_be_lowered) and phrase["length"] >= sense["length"]
    if sense["is_lemma"]:  # "cat sleep" is a noun, but not in "the cat sleeps"
        is_inflected = phrase["content_words"] > 1 and phrase["length"] > sense["length"]
        return is_same and phrase["length"] >= sense["length"] and not (is_inflected and last["noun_share"] < 0.75)
    if sense["claim"] == USED and phrase["content_words"] == 1:  # "new" is short neither for New York nor for new moon
        return phrase["case"] >= 0 if sense["case"] > 0 else first["noun_share"] > 0.25
    return True


@helper
def _mark_inner(phrases: Array, senses: Array) -> None:
    """In "the party" the film does not hide the party, but in "hot dog" the food hides the dog."""
    for outer in range(len(phrases)):
        phrase, is_likely, number = phrases[outer], False, 0
        while phrase["senses"] >> number:
            sense = senses[phrase["first_sense"] + number]
            is_likely |= phrase["senses"] >> number & 1 == 1 and (phrase["case"] >= 0 or sense["case"] <= 0)
            number += 1
        inner = outer
        while inner > 0 and phrases[inner - 1]["first"] == phrase["first"]:
            inner -= 1
        while is_likely and inner < len(phrases) and phrases[inner]["first"] < phrase["stop"]:
            other = phrases[inner]
            is_shorter = other["stop"] - other["first"] < phrase["stop"] - phrase["first"]
            has_less = other["content_words"] < phrase["content_words"]
            if is_shorter and other["stop"] <= phrase["stop"] and has_less:
                other["is_inside"] = True
            inner += 1
