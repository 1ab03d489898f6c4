"""Every name of every concept, arranged so that a kernel can find them in a text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis.names import decode_names, split_title, tidy_names
from esa_indexer.base.garbage import collector_paused
from esa_indexer.base.jit import read_only
from esa_indexer.base.rows import Array, Rows, divide, starts_of
from esa_indexer.index.columns import ALIASES, ANCHORS, NAMES, SENSE, TITLE
from esa_search.knowledge.everyday import english_names
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.name_words import ACRONYM, CAPITAL, LOWER, PAUSE, STOP_WORD, NameWords

MOST_WORDS = 12
MOST_SENSES = 24
"""Of one name. Those that have the best claim to it are kept."""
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
        ("is_lemma", np.bool_),
        ("own_uses", np.float32),
        ("own_share", np.float32),  # of the uses of the concept's commonest name
        ("links", np.float32),
        ("link_share", np.float32),  # of the links to the concept
    ],
    align=True,
)
TITLE_WORD = np.dtype([("key", np.int64), ("weight", np.float32), ("is_qualifier", np.bool_)], align=True)
CONCEPT = np.dtype(
    [
        ("prominence", np.float32),
        ("twin", np.int32),  # the word sense that means the same as an article; else the concept itself
        ("is_sense", np.bool_),
        ("is_spare", np.bool_),  # a word sense that is a twin, or no noun
    ],
    align=True,
)
WHOLE_TITLE, BARE_TITLE, GIVEN, USED, LINKED, SYNONYM, ADJECTIVE = range(7)
"""The claims of a concept to a name, strongest first."""
_MAIN_SENSE_PERCENT = 60
_ByTitle = dict[str, list[str]]
_CONCEPTS_AT_ONCE = 20_000


class NameTable(NamedTuple):
    buckets: Array
    """By a key's highest bits, where such keys start."""
    keys: Array
    """Of all names and their beginnings, rising."""
    sense_starts: Array
    senses: Array
    title_starts: Array
    title_words: Array
    concepts: Array


def name_table(knowledge: KnowledgeBase) -> NameTable:
    """Made from the index's columns, once for a commit."""

    def compute() -> dict[str, Array]:
        with collector_paused():
            table = _make_table(knowledge)
        return {name: array.view(np.uint8) if array.dtype.names else array for name, array in table._asdict().items()}

    records = {"senses": SENSE_OF_NAME, "title_words": TITLE_WORD, "concepts": CONCEPT}
    arrays = knowledge.cached_by_analyzer(("names", records), compute)
    table = NameTable(**{name: read_only(array) for name, array in arrays.items()})
    return table._replace(**{name: getattr(table, name).view(kind) for name, kind in records.items()})


def _make_table(knowledge: KnowledgeBase) -> NameTable:
    reader, column = NameWords(knowledge.analyzer, False), knowledge.catalogue.column
    is_sense = column(SENSE)
    senses_have_names = any(column(NAMES, np.flatnonzero(is_sense)))
    derived = english_names() if knowledge.may_be_english else ({}, {})
    keys, senses, beginnings, title_sizes, title_words = [], [], [], [], []
    for first in range(0, knowledge.size, _CONCEPTS_AT_ONCE):
        concepts = np.arange(first, min(first + _CONCEPTS_AT_ONCE, knowledge.size))
        titles = [split_title(title) for title in column(TITLE, concepts)]
        columns = (column(name, concepts) for name in (ALIASES, NAMES, ANCHORS))
        # A sense's title only describes it. It has its lemmas, or, if it is no noun, no name.
        named = (("", "") if senses_have_names and is_sense[first + at] else one for at, one in enumerate(titles))
        claims = [
            (concept, *claim)
            for concept, title, aliases, names, anchors in zip(concepts.tolist(), named, *columns, strict=True)
            for claim in _claims(title, aliases, names, anchors, *derived)
        ]
        if claims:
            owners, names, kinds, uses = zip(*claims, strict=True)
            own_keys, own_senses, own_beginnings = _senses(reader.read(names), *map(np.array, (owners, kinds, uses)))
            keys.append(own_keys)
            senses.append(own_senses)
            beginnings.append(own_beginnings)
        sizes, words = _title_words(reader.read([part for title in titles for part in title]))
        title_sizes.append(sizes)
        title_words.append(words)
    no_keys = np.zeros(0, np.int64)
    all_keys = np.concatenate([no_keys, *keys])
    all_senses = np.concatenate([np.zeros(0, SENSE_OF_NAME), *senses], dtype=SENSE_OF_NAME)
    all_senses["is_lemma"] = is_sense[all_senses["concept"]] & (all_senses["claim"] == USED)
    return NameTable(
        *_by_key(all_keys, all_senses, np.concatenate([no_keys, *beginnings])),
        starts_of(np.concatenate(title_sizes)),
        _weighted(np.concatenate(title_words, dtype=TITLE_WORD), knowledge.size),
        _concepts(knowledge.lengths(), is_sense, all_senses),
    )


def _concepts(lengths: Array, is_sense: Array, senses: Array) -> Array:
    concepts = np.zeros(len(lengths), CONCEPT)
    lengths = np.maximum(lengths, 1)
    typical = np.median(lengths if is_sense.all() else lengths[~is_sense])
    concepts["is_sense"], concepts["prominence"] = is_sense, np.clip(np.log(lengths / typical), -2, 3) * ~is_sense
    titles = senses[~is_sense[senses["concept"]] & (senses["claim"] == WHOLE_TITLE)]
    lemmas = senses[senses["is_lemma"] & (senses["own_uses"] >= _MAIN_SENSE_PERCENT)]
    _, of_articles, of_senses = np.intersect1d(titles["form"], lemmas["form"], return_indices=True)
    concepts["twin"] = np.arange(len(lengths))
    concepts["twin"][titles["concept"][of_articles]] = twins = lemmas["concept"][of_senses]
    concepts["is_spare"] = is_sense
    concepts["is_spare"][senses["concept"]] = False
    concepts["is_spare"][twins] = True
    return concepts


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
    senses["case"] = np.sign(groups.sums(votes[order]))
    for count, share, claim in ("own_uses", "own_share", USED), ("links", "link_share", LINKED):
        senses[count] = groups.sums((uses * (claims == claim))[order])
        most = np.zeros(concepts.max(initial=0) + 1, np.float32)
        np.maximum.at(most, senses["concept"], senses[count])
        senses[share] = divide(senses[count], most[senses["concept"]])
    return keys[best], senses, np.unique(np.delete(beginnings, lasts))


def _by_key(keys: Array, senses: Array, beginnings: Array) -> tuple[Array, Array, Array, Array]:
    order = np.lexsort((-senses["own_uses"], senses["claim"], -senses["links"], keys))
    keys = keys[order]
    kept = np.arange(len(keys)) - keys.searchsorted(keys) < MOST_SENSES
    distinct = np.unique(np.append(keys, beginnings))
    bits = max(len(distinct).bit_length(), 2)
    buckets = ((distinct >> 64 - bits) + (1 << bits - 1)).searchsorted(np.arange((1 << bits) + 1))
    starts = np.append(keys[kept].searchsorted(distinct), kept.sum())
    return buckets.astype(np.int32), distinct, starts.astype(np.int32), senses[order[kept]]


def _title_words(parts: Rows) -> tuple[Array, Array]:
    """From each title's name and qualifier in turn: how many `TITLE_WORD`s each title has, and those."""
    parts = parts.where(parts.values["kind"] & (PAUSE | STOP_WORD) == 0)
    words = np.zeros(len(parts.ids), TITLE_WORD)
    words["key"], words["is_qualifier"] = parts.values["key"], parts.row_numbers() % 2
    return parts.sizes.reshape(-1, 2).sum(axis=1), words


def _weighted(title_words: Array, concept_count: int) -> Array:
    """By idf among the titles."""
    _, numbers, counts = np.unique(title_words["key"], return_inverse=True, return_counts=True)
    title_words["weight"] = np.log1p(concept_count / counts[numbers])
    return title_words
