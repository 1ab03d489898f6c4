"""What classifying a text returns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from esa_search.results.concepts import ConceptList


class Classification:
    """A text's label, with its score and the concepts that decided it.

    `label` is None, and `score` 0, if no concept of the text speaks for any label.
    """

    __slots__ = ("_concepts", "_row", "label", "score")

    def __init__(self, label: Any, score: float, concepts: Callable[[], list[ConceptList]], row: int) -> None:
        self.label, self.score, self._concepts, self._row = label, score, concepts, row

    @property
    def concepts(self) -> ConceptList:
        """Best first. A weight is the concept's weight in the text times its weight in the label.

        They are found when first read, together with those of the neighbouring texts.
        """
        return self._concepts()[self._row]

    def as_dict(self) -> dict[str, Any]:
        concepts = [concept._asdict() for concept in self.concepts]
        return {"label": self.label, "score": self.score, "concepts": concepts}

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the concepts themselves, and so needs neither the text nor the index."""
        return Classification, (self.label, self.score, partial(list, [self.concepts]), 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Classification) and self.as_dict() == other.as_dict()

    def __repr__(self) -> str:
        titles = [concept.title for concept in self.concepts]
        return f"Classification(label={self.label!r}, score={self.score:.3f}, concepts={titles})"
