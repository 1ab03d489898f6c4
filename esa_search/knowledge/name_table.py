"""Every name of every concept, arranged so that a kernel can find them in a text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.garbage import collector_paused
from esa_indexer.base.jit import read_only
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.index.columns import EXAMPLES, SENSE
from esa_indexer.index.reader import Index
from esa_search.knowledge.centrality import centrality_and_repetition
from esa_search.knowledge.hierarchy import both_ways, relations
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.name_claims import SENSE_OF_NAME, TITLE_WORD, WHOLE_TITLE, Claims, read_claims

MOST_SENSES = 24
"""Of one name. Those that have the best claim to it are kept."""
CONCEPT = np.dtype(
    [
        ("prominence", np.float32),
        ("examples", np.float32),  # on a log scale
        ("centrality", np.float32),
        ("repetition", np.float32),
        ("refinement", np.float32),
        ("twin", np.int32),  # the word sense that means the same as an article; else the concept itself
        ("is_sense", np.bool_),
        ("is_spare", np.bool_),  # a word sense that is a twin, or no noun
    ],
    align=True,
)
_RECORDS = {"senses": SENSE_OF_NAME, "title_words": TITLE_WORD, "concepts": CONCEPT}
_MAIN_SENSE_PERCENT = 60
_TOP_SHARE_IF_FLAT = 0.3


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
    relative_starts: Array
    relatives: Array


def name_table(knowledge: KnowledgeBase) -> NameTable:
    """Made once for a commit. After an update, only the new segments' names are read."""
    with collector_paused():
        return _cached(knowledge, knowledge.index, NameTable, partial(_make_table, knowledge))


def _cached(knowledge: KnowledgeBase, index: Index, kind: Any, compute: Callable[[], Any]) -> Any:
    arrays = knowledge.cached_by_analyzer((kind.__name__, _RECORDS), lambda: compute()._asdict(), index)
    return kind(**{name: read_only(array.view(_RECORDS.get(name, array.dtype))) for name, array in arrays.items()})


def _make_table(knowledge: KnowledgeBase) -> NameTable:
    keys, senses, beginnings, title_sizes, title_words = _live_claims(knowledge)
    column = knowledge.catalogue.column
    concepts = with_sizes(_concepts(column(SENSE), senses), knowledge.lengths(), column(EXAMPLES))
    broader, related = relations(knowledge)
    # A flat classification's top entries are subjects, which the others refine. A thesaurus's few are mere headings.
    concepts["refinement"][broader[0]] = min(1, (1 - len(np.unique(broader[0])) / knowledge.size) / _TOP_SHARE_IF_FLAT)
    if knowledge.index.notes.is_vocabulary and not concepts["examples"].any():
        concepts["centrality"], concepts["repetition"] = centrality_and_repetition(knowledge)
    return NameTable(
        *_by_key(keys, senses, beginnings),
        starts_of(title_sizes),
        _weighted(title_words, knowledge.size),
        concepts,
        *both_ways(np.hstack([broader, related]), knowledge.size)[:2],
    )


def with_sizes(concepts: Array, lengths: Array, examples: Array) -> Array:
    """A copy of `CONCEPT`s, for texts of these lengths that hold so many examples."""
    concepts, lengths, is_sense = concepts.copy(), np.maximum(lengths, 1), concepts["is_sense"]
    typical = np.median(lengths if is_sense.all() else lengths[~is_sense])
    concepts["prominence"], concepts["examples"] = (
        np.clip(np.log(lengths / typical), -2, 3) * ~is_sense,
        np.log1p(examples),
    )
    return concepts


def _live_claims(knowledge: KnowledgeBase) -> Claims:
    """By the numbers of the concepts."""
    whole, parts, are_live = knowledge.index.whole, [], []
    for entry in whole.segments:
        segment = whole.with_segments([replace(entry, deleted=frozenset())])
        parts.append(_cached(knowledge, segment, Claims, partial(read_claims, knowledge, segment)))
        are_live.append(~np.isin(np.arange(entry.doc_count), [*entry.deleted]))
    keys, senses, beginnings, title_sizes, title_words = Claims.joined(parts)
    docs = np.flatnonzero(np.concatenate(are_live))[knowledge.index.doc_numbers]
    concepts = np.full(len(title_sizes), -1)
    concepts[docs] = np.arange(len(docs))
    firsts = starts_of([*map(len, are_live)])[:-1].repeat([len(part.keys) for part in parts])
    senses["concept"] = concepts[firsts + senses["concept"]]
    titles, kept = Rows(starts_of(title_sizes), title_words, title_words).take(docs), senses["concept"] >= 0
    return Claims(keys[kept], senses[kept], beginnings, titles.sizes, titles.values)


def _concepts(is_sense: Array, senses: Array) -> Array:
    concepts = np.zeros(len(is_sense), CONCEPT)
    concepts["is_sense"] = is_sense
    titles = senses[~is_sense[senses["concept"]] & (senses["claim"] == WHOLE_TITLE)]
    lemmas = senses[senses["is_lemma"] & (senses["own_uses"] >= _MAIN_SENSE_PERCENT)]
    _, of_articles, of_senses = np.intersect1d(titles["form"], lemmas["form"], return_indices=True)
    concepts["twin"] = np.arange(len(is_sense))
    concepts["twin"][titles["concept"][of_articles]] = twins = lemmas["concept"][of_senses]
    concepts["is_spare"] = is_sense
    concepts["is_spare"][senses["concept"]] = False
    concepts["is_spare"][twins] = True
    return concepts


def _by_key(keys: Array, senses: Array, beginnings: Array) -> tuple[Array, Array, Array, Array]:
    order = np.lexsort((senses["concept"], -senses["own_uses"], senses["claim"], -senses["links"], keys))
    keys = keys[order]
    kept = np.arange(len(keys)) - keys.searchsorted(keys) < MOST_SENSES
    distinct = np.unique(np.append(keys, beginnings))
    bits = max(len(distinct).bit_length(), 2)
    buckets = ((distinct >> 64 - bits) + (1 << bits - 1)).searchsorted(np.arange((1 << bits) + 1))
    starts = np.append(keys[kept].searchsorted(distinct), kept.sum())
    return buckets.astype(np.int32), distinct, starts.astype(np.int32), senses[order[kept]]


def _weighted(title_words: Array, concept_count: int) -> Array:
    """By idf among the titles."""
    _, numbers, counts = np.unique(title_words["key"], return_inverse=True, return_counts=True)
    title_words["weight"] = np.log1p(concept_count / counts[numbers])
    return title_words
