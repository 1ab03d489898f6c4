"""A vocabulary's broader and related entries, by the numbers of the concepts."""

from functools import lru_cache

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, from_entries, starts_of
from esa_indexer.index.columns import KEY, METADATA, SOURCE
from esa_indexer.index.metadata import decode_metadata
from esa_search.knowledge.knowledge_base import KnowledgeBase


def relations(knowledge: KnowledgeBase) -> tuple[Array, Array]:
    """Pairs of a concept and a broader one, and of a concept and a related one: each of shape (2, pairs)."""
    column = knowledge.catalogue.column
    pairs: dict[str, list[tuple[int, int]]] = {"broader": [], "related": []}
    if vocabularies := knowledge.index.notes.vocabularies:
        sources, keys = column(SOURCE).tolist(), column(KEY).tolist()
        numbers = {key: number for number, key in enumerate(zip(sources, keys, strict=True))}
        for number, (source, stored) in enumerate(zip(sources, column(METADATA), strict=True)):
            metadata = decode_metadata(stored) if source in vocabularies else {}
            for name, own in pairs.items():
                own += [(number, numbers[source, key]) for key in metadata.get(name, ()) if (source, key) in numbers]
    broader, related = (np.array(own, np.int64).reshape(-1, 2).T for own in pairs.values())
    return broader, related


def both_ways(pairs: Array, size: int) -> Rows:
    """A row per concept, of those that it is paired with."""
    return from_entries(pairs.ravel(), pairs[::-1].ravel(), np.ones(pairs.size), size)


class Hierarchy:
    """A concept's level is its shortest way up, where one with no broader entry has level 1."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        (children, parents), _ = relations(knowledge)
        if not len(children):
            raise InputError(
                f"{knowledge.index} has no broader entries, which `level` needs. Build it from a vocabulary."
            )
        self._parents = from_entries(children, parents, np.ones(len(children)), knowledge.size)
        below = from_entries(parents, children, np.ones(len(children)), knowledge.size)
        self._levels = np.zeros(knowledge.size, np.int64)
        tops = np.flatnonzero(self._parents.sizes == 0)
        while not self._levels.all():
            self._number_from(tops, below)
            tops = np.array([self._in_loop(at) for at in np.flatnonzero(self._levels == 0)[:1].tolist()], np.int64)
        self._ancestors = lru_cache(1 << 16)(self._find_ancestors)

    def rolled_up(self, ranked: Rows, level: int) -> Rows:
        """Each concept gives way to its ancestors at `level`, which get the weight of their best descendant."""
        sizes: list[int] = []
        ids: list[int] = []
        weights: list[float] = []
        for row in range(ranked.row_count):
            _, own, values = ranked.between(row, row + 1)
            best: dict[int, float] = {}
            for concept, weight in zip(own.tolist(), values.tolist(), strict=True):
                for ancestor in self._ancestors(concept, level):
                    best.setdefault(ancestor, weight)
            sizes.append(len(best))
            ids += best
            weights += best.values()
        return Rows(starts_of(sizes), np.array(ids, np.int64), np.array(weights))

    def _number_from(self, concepts: Array, below: Rows) -> None:
        level = 0
        while len(concepts):
            self._levels[concepts] = level = level + 1
            children = np.unique(below.take(concepts).ids).astype(np.int64)
            concepts = children[self._levels[children] == 0]

    def _in_loop(self, concept: int) -> int:
        """A loop has no top, so one of its members stands in."""
        seen = set()
        while concept not in seen:
            seen.add(concept)
            concept = int(self._parents.ids[self._parents.starts[concept]])
        return concept

    def _find_ancestors(self, concept: int, level: int) -> list[int]:
        found, seen, waiting = [], {concept}, [concept]
        for one in waiting:
            if self._levels[one] <= level:
                found.append(one)
            else:
                new = [parent for parent in self._parents.between(one, one + 1).ids.tolist() if parent not in seen]
                seen.update(new)
                waiting += new
        return found
