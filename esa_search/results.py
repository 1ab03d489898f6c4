"""What a look-up returns."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from esa_indexer.rows import Array
from esa_search.batches import check_count

if TYPE_CHECKING:
    from esa_search.knowledge.catalogue import Catalogue


class Concept(NamedTuple):
    id: int
    """Its column in `ESA.transform`, and its place in `ESA.titles`."""
    title: str
    weight: float
    """In the text's concept vector, which has length 1."""
    url: str | None
    source: str | None


class ConceptList(list[Concept]):
    """Concepts, best first."""

    __slots__ = ()


class Interpretation:
    """A text's concept vector, of length 1 unless it is empty: `weights` for the concepts `ids`, best first."""

    def __init__(self, ids: Array, weights: Array, catalogue: "Catalogue", unknown: list[str]) -> None:
        best_first = np.lexsort((ids, -weights))
        self.ids, self.weights = ids[best_first], weights[best_first]
        self.unknown = unknown
        """The words that evoke no concept."""
        self._catalogue = catalogue

    def concepts(self, k: int = 10) -> ConceptList:
        k = check_count(k)
        return ConceptList(self._catalogue.concepts(self.ids[:k], self.weights[:k]))

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        top = ", ".join(f"{concept.title!r}: {concept.weight:.3f}" for concept in self.concepts(3))
        return f"<Interpretation of {len(self):,} concepts {{{top}}}, unknown={self.unknown}>"
