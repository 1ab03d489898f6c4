"""A knowledge base cut down to the aligned concepts, and numbered as the alignment is."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from esa_indexer.base.rows import Array, Rows
from esa_search.knowledge.base import KnowledgeBase
from esa_search.knowledge.catalogue import Catalogue
from esa_search.results.concepts import Concept
from esa_search.scoring.recipe import Occurrences


class _AlignedCatalogue(Catalogue):
    """Takes aligned numbers, and gives concepts under the ids that their own index has for them."""

    def __init__(self, whole: Catalogue, ids: Array) -> None:
        self._whole, self._ids = whole, ids

    @cached_property
    def titles(self) -> list[str]:
        return self._whole.names(self._ids)[:, 0].tolist()

    def concepts(self, ids: Array, weights: Array) -> list[Concept]:
        return self._whole.concepts(self._ids[ids], weights)


class AlignedBase(KnowledgeBase):
    """Concept `i` is the whole base's `ids[i]`. Rarity, pruning and the background see only these."""

    def __init__(self, whole: KnowledgeBase, ids: Array) -> None:
        vars(self).update({name: value for name, value in vars(whole).items() if name != "links"})
        self._whole, self._ids, self.size = whole, ids, len(ids)
        self._numbers = np.full(whole.size, -1, np.int32)
        self._numbers[ids] = np.arange(len(ids))
        self.catalogue = _AlignedCatalogue(whole.catalogue, ids)

    @property
    def identity(self) -> Any:
        return self._whole.identity, xxhash.xxh3_128_hexdigest(self._ids.tobytes())

    def occurrences(self, terms: Sequence[bytes], with_names: bool) -> Occurrences:
        text, *names = self._whole.occurrences(terms, with_names)
        numbers = self._numbers[text.ids]
        kept = numbers >= 0
        return Occurrences(
            text._replace(ids=numbers.view(np.uint32)).where(kept),
            *(counts if counts is None else counts[kept] for counts in names),
        )

    @cached_property
    def links(self) -> Rows:
        links = self._whole.links.take(self._ids)
        numbers = self._numbers[links.ids]
        return links._replace(ids=numbers.view(np.uint32)).where(numbers >= 0)

    def _column(self, name: str) -> Array:
        return self._whole._column(name)[self._ids]
