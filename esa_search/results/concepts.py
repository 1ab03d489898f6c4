"""What a look-up returns."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from esa_indexer.base.checks import check_count
from esa_indexer.base.rows import Array
from esa_indexer.index.metadata import decode_metadata
from esa_search.results.display import MOST_ROWS, frame, html_bar, html_key, html_link, html_table

if TYPE_CHECKING:
    from pandas import DataFrame


class _ConceptFields(NamedTuple):
    id: int
    """Its column in `ESA.transform`, and its place in `ESA.titles`."""
    title: str
    weight: float
    """From 0 to 1. In a ranked look-up, how likely a reader is to accept it; else its entry in a unit vector."""
    url: str | None
    source: str | None


class Concept(_ConceptFields):
    """A tuple of five fields. Like `os.stat_result`, it has further attributes that are not unpacked."""

    key: str | None = None
    """The user's own id for it."""
    stored_metadata = ""

    @property
    def metadata(self) -> dict[str, Any]:
        """The columns that the build was told to keep, and the categories."""
        return decode_metadata(self.stored_metadata)

    @property
    def broader(self) -> dict[str, str]:
        """In a vocabulary: its broader entries' titles, by key."""
        broader = self.metadata.get("broader")
        return broader if isinstance(broader, dict) else {}

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True), key=self.key, metadata=self.metadata)

    def _replace(self, **changes: Any) -> "Concept":
        changed = super()._replace(**changes)
        vars(changed).update(vars(self))
        return changed

    def __setattr__(self, name: str, value: Any) -> None:
        """All results for one concept share its attributes."""
        raise AttributeError(f"A Concept's {name} cannot be set.")

    def __repr__(self) -> str:
        return super().__repr__() if self.key is None else f"{super().__repr__()[:-1]}, key={self.key!r})"


class ConceptList(list[Concept]):
    """Concepts, best first."""

    __slots__ = ()

    def to_frame(self) -> "DataFrame":
        """A row per concept, with a column for each of its fields, and for keys and metadata if there are any."""
        more = [name for name in ("key", "metadata") if any(getattr(concept, name) for concept in self)]
        return frame(((*one, *(getattr(one, name) for name in more)) for one in self), (*Concept._fields, *more))

    def _repr_html_(self) -> str:
        return _html(self, len(self))


class Interpretation:
    """A text's concept vector, of norm 1 or empty: `weights` for the concepts `ids`, best first."""

    def __init__(
        self, ids: Array, weights: Array, make_concepts: Callable[[Array, Array], list[Concept]], unknown: list[str]
    ) -> None:
        best_first = np.lexsort((ids, -weights))
        self.ids, self.weights = ids[best_first], weights[best_first]
        self.unknown = unknown
        """The words that evoke no concept."""
        self._make_concepts = make_concepts

    def concepts(self, k: int = 10) -> ConceptList:
        k = check_count(k)
        return ConceptList(self._make_concepts(self.ids[:k], self.weights[:k]))

    def to_frame(self) -> "DataFrame":
        """A row for every concept of the vector, best first."""
        return self.concepts(len(self) or 1).to_frame()

    def _repr_html_(self) -> str:
        return _html(self.concepts(), len(self), self.unknown)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the concepts themselves, and so needs no index."""
        named = partial(_first_of, self._make_concepts(self.ids, self.weights))
        return Interpretation, (self.ids, self.weights, named, self.unknown)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        top = ", ".join(f"{concept.title!r}: {concept.weight:.3f}" for concept in self.concepts(3))
        return f"<Interpretation of {len(self):,} concepts {{{top}}}, unknown={self.unknown}>"


def _html(concepts: Sequence[Concept], total: int, unknown: Sequence[str] = ()) -> str:
    """`concepts` are the first of `total`."""
    shown = concepts[:MOST_ROWS]
    longest = max((concept.weight for concept in shown), default=0)
    rows = [
        (
            str(rank),
            html_link(one.title, one.url) + html_key(one.key),
            html_bar(one.weight, longest, 3),
            escape(one.source or ""),
        )
        for rank, one in enumerate(shown, 1)
    ]
    note = f"The first {len(shown)} of {total:,} concepts." if total > len(shown) else "" if rows else "No concepts."
    return html_table(("#", "Concept", "Weight", "Source"), rows, unknown, note)


def _first_of(concepts: list[Concept], ids: Array, weights: Array) -> list[Concept]:
    return concepts[: len(ids)]
