"""What a look-up returns."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from esa_indexer.base.rows import Array
from esa_search.scoring.batches import check_count

if TYPE_CHECKING:
    from pandas import DataFrame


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

    def to_frame(self) -> "DataFrame":
        """A row per concept, with a column for each of its fields."""
        from esa_search.results.display import frame

        return frame(self, Concept._fields)

    def _repr_html_(self) -> str:
        from esa_search.results.display import concepts_html

        return concepts_html(self, len(self))


Namer = Callable[[Array, Array], list[Concept]]
"""Makes concepts of ids and weights."""


class Interpretation:
    """A text's concept vector, of length 1 or empty: `weights` for the concepts `ids`, best first."""

    def __init__(self, ids: Array, weights: Array, name: Namer, unknown: list[str]) -> None:
        best_first = np.lexsort((ids, -weights))
        self.ids, self.weights = ids[best_first], weights[best_first]
        self.unknown = unknown
        """The words that evoke no concept."""
        self._name = name

    def concepts(self, k: int = 10) -> ConceptList:
        k = check_count(k)
        return ConceptList(self._name(self.ids[:k], self.weights[:k]))

    def to_frame(self) -> "DataFrame":
        """A row for every concept of the vector, best first."""
        return self.concepts(len(self) or 1).to_frame()

    def _repr_html_(self) -> str:
        from esa_search.results.display import concepts_html

        return concepts_html(self.concepts(), len(self), self.unknown)

    def __reduce__(self) -> tuple[Any, ...]:
        """With its concepts' names in place of the index."""
        named = partial(_first_of, self._name(self.ids, self.weights))
        return Interpretation, (self.ids, self.weights, named, self.unknown)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        top = ", ".join(f"{concept.title!r}: {concept.weight:.3f}" for concept in self.concepts(3))
        return f"<Interpretation of {len(self):,} concepts {{{top}}}, unknown={self.unknown}>"


def _first_of(concepts: list[Concept], ids: Array, weights: Array) -> list[Concept]:
    return concepts[: len(ids)]
