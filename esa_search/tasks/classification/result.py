"""What classifying a text returns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import Any

import numpy as np

from esa_search.results.concepts import ConceptList
from esa_search.tasks.classification.scorer import NO_CLASS, Scorer, Scores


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


def classifications(
    scorer: Scorer, labels: Sequence[Any], texts: Iterable[str], k: int, explain_now: bool = False
) -> Iterator[list[Classification]]:
    """The results, a chunk at a time. `explain_now` finds the concepts at once, on all threads."""
    names = np.fromiter([*labels, None], object)  # NO_CLASS counts from the end

    def results(chunk: list[str], scores: Scores) -> list[Classification]:
        by_class, chosen = scores
        best = by_class[np.arange(len(chunk)), chosen].clip(0, 1) * (chosen != NO_CLASS)
        concepts = cache(partial(scorer.deciding_concepts, chunk, chosen, k))
        if explain_now:
            concepts()
        return list(map(Classification, names[chosen], best.tolist(), repeat(concepts), range(len(chunk))))

    return scorer.map(results, texts)
