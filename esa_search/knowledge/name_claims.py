"""Reads from a segment's columns which names its concepts claim, and on what grounds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis.names import decode_names, split_title, tidy_names
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, divide
from esa_indexer.index.columns import ALIASES, ANCHORS, NAMES, SENSE, TITLE
from esa_indexer.index.reader import Index
from esa_search.knowledge.everyday import english_names
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.name_words import ACRONYM, CAPITAL, LOWER, PAUSE, STOP_WORD, NameWords

MOST_WORDS = 12
MIXER = -7046029254386353131
"""A name's key is the sum of its words' keys, each times the power of this that is its position."""
SENSE_OF_NAME = np.dtype(
    [
        ("form", np.int64),
        ("concept", np.int32),
        ("length", np.int16),
        ("claim", np.int8),
        ("case", np.int8),  # 1 for a proper name, -1 for a common noun, 0 where nothing shows which
        ("is_acronym", np.bool_),
        ("has_pause", np.bool_),
        ("has_content", np.bool_),  # a word that is no stop word
        ("is_lemma", np.bool_),
        ("own_uses", np.float32),
        ("own_share", np.float32),  # of the uses of the concept's commonest name
        ("links", np.float32),
        ("link_share", np.float32),  # of the links to the concept
    ],
    align=True,
)
TITLE_WORD = np.dtype([("key", np.int64), ("weight", np.float32), ("is_qualifier", np.bool_)], align=True)
WHOLE_TITLE, BARE_TITLE, GIVEN, USED, LINKED, SYNONYM, ADJECTIVE = range(7)
"""The claims of a concept to a name, strongest first."""
_ByTitle = dict[str, list[str]]
_CONCEPTS_AT_ONCE = 20_000


class Claims(NamedTuple):
    keys: Array
    senses: Array
    """A `SENSE_OF_NAME` for each of `keys`."""
    beginnings: Array
    """The keys of the names' first word, first two words, and so on."""
    title_sizes: Array
    title_words: Array

    @classmethod
    def joined(cls, parts: "list[Claims]") -> "Claims":
        return cls(*(np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in zip(*parts, strict=True)))


def read_claims(knowledge: KnowledgeBase, segment: Index) -> Claims:
    def column(name: str, docs: Array | None) -> Array:
        return segment.column(name, docs, knowledge.fields.names)

    reader, is_sense, parts = NameWords(knowledge.analyzer, False), column(SENSE, None), []
    # A sense's title only describes it. It has its lemmas, or, if it is no noun, no name. Format 1 has no lemmas.
    is_described = is_sense & any(column(NAMES, np.flatnonzero(is_sense)))
    derived = english_names() if knowledge.may_be_english else ({}, {})
    with progress_bar("Reading names, once", segment.doc_count, " concepts") as advance:
        for first in range(0, segment.doc_count, _CONCEPTS_AT_ONCE):
            docs = np.arange(first, min(first + _CONCEPTS_AT_ONCE, segment.doc_count))
            titles = [*map(split_title, column(TITLE, docs))]
            rows = zip(docs.tolist(), titles, *(column(name, docs) for name in (ALIASES, NAMES, ANCHORS)), strict=True)
            claims = [
                (name, (doc, claim, uses))
                for doc, title, aliases, names, anchors in rows
                for name, claim, uses in _claims(
                    ("", "") if is_described[doc] else title, aliases, names, anchors, *derived
                )
            ]
            numbers = np.array([numbers for _, numbers in claims], np.int64).reshape(-1, 3).T
            keys, senses, beginnings = _senses(reader.read([name for name, _ in claims]), *numbers)
            senses["is_lemma"] = is_sense[senses["concept"]] & (senses["claim"] == USED)
            title_words = _title_words(reader.read([part for title in titles for part in title]))
            parts.append(Claims(keys, senses, beginnings, *title_words))
            advance(len(docs))
    return Claims.joined(parts)


def _claims(
    title: tuple[str, str], aliases: str, names: str, anchors: str, synonyms: _ByTitle, adjectives: _ByTitle
) -> Iterator[tuple[str, int, int]]:
    """Each name of one concept, with the kind of claim and the number of uses."""
    name, qualifier = title
    if name:
        yield name, BARE_TITLE if qualifier else WHOLE_TITLE, 0
        if name.startswith("The ") and name.count(" ") > 1:
            yield name.removeprefix("The "), BARE_TITLE, 0
        elif name.count(", ") == 1 and name.count(" ") < 6:  # Paris, Texas
            yield name.partition(", ")[0], BARE_TITLE, 0
    if not qualifier:
        yield from ((synonym, SYNONYM, 0) for synonym in synonyms.get(name, ()))
        yield from ((adjective, ADJECTIVE, 0) for adjective in adjectives.get(name, ()))
    if aliases:
        yield from ((alias, WHOLE_TITLE, 0) for alias in tidy_names(aliases.split("\n")))
    for other, uses in decode_names(names):
        yield other, USED if uses else GIVEN, uses
    for other, uses in decode_names(anchors):
        yield other, LINKED, uses


def _senses(read: Rows, concepts: Array, claims: Array, uses: Array) -> tuple[Array, Array, Array]:
    """Joins one concept's claims to the same name. Gives keys, their `SENSE_OF_NAME`s, and the keys of beginnings."""
    is_pause = read.values["kind"] & PAUSE != 0
    names = read.where(~is_pause)
    is_letter = (names.sums(names.values["length"]) < 2) & (names.sums(names.values["kind"] & (LOWER | CAPITAL)) > 0)
    fits = np.flatnonzero((names.sizes > 0) & (names.sizes <= MOST_WORDS) & ~(is_letter & (claims > BARE_TITLE)))
    has_pause = read.sums(is_pause) > 0
    names, concepts, claims, uses = names.take(fits), concepts[fits], claims[fits], uses[fits]
    words, firsts, lasts = names.values, names.starts[:-1], names.starts[1:] - 1
    places = np.arange(len(words)) - firsts.repeat(names.sizes)
    powers = np.cumprod(np.full(MOST_WORDS, MIXER))[places]
    sums = np.cumsum(words["key"] * powers)
    beginnings = sums - np.append(0, sums)[firsts].repeat(names.sizes)
    keys, kinds = beginnings[lasts], words["kind"]
    # A title's first letter is always a capital, and "of" or "the" within a name never is.
    shows_case = ~((places == 0) & (claims <= BARE_TITLE).repeat(names.sizes))
    has_capital = names.sums(shows_case & (kinds & CAPITAL != 0)) > 0
    has_lower = names.sums(shows_case & (kinds & (LOWER | STOP_WORD) == LOWER)) > 0
    votes = np.where(has_capital, 1, -1 * has_lower) * np.maximum(uses, 1)

    order = np.lexsort((-uses, claims, concepts, keys))
    is_best = np.append(True, (np.diff(keys[order]) != 0) | (np.diff(concepts[order]) != 0))[: len(order)]
    groups, best = Rows(np.append(np.flatnonzero(is_best), len(order)), order, order), order[is_best]
    senses = np.zeros(len(best), SENSE_OF_NAME)
    senses["concept"], senses["claim"], senses["has_pause"] = concepts[best], claims[best], has_pause[fits][best]
    senses["form"], senses["length"] = names.sums(words["form"] * powers)[best], names.sums(words["length"])[best]
    senses["is_acronym"] = ((names.sizes == 1) & (kinds[firsts] & ACRONYM != 0) | is_letter[fits])[best]
    senses["has_content"] = (names.sums(kinds & STOP_WORD == 0) > 0)[best]
    senses["case"] = np.sign(groups.sums(votes[order]))
    for count, share, claim in ("own_uses", "own_share", USED), ("links", "link_share", LINKED):
        senses[count] = groups.sums((uses * (claims == claim))[order])
        most = np.zeros(concepts.max(initial=0) + 1, np.float32)
        np.maximum.at(most, senses["concept"], senses[count])
        senses[share] = divide(senses[count], most[senses["concept"]])
    return keys[best], senses, np.unique(np.delete(beginnings, lasts))


def _title_words(parts: Rows) -> tuple[Array, Array]:
    """From each title's name and qualifier in turn: how many `TITLE_WORD`s each title has, and those."""
    parts = parts.where(parts.values["kind"] & (PAUSE | STOP_WORD) == 0)
    words = np.zeros(len(parts.ids), TITLE_WORD)
    words["key"], words["is_qualifier"] = parts.values["key"], parts.row_numbers() % 2
    return parts.sizes.reshape(-1, 2).sum(axis=1), words
