"""Takes a relatedness score apart."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import corrected_length, cosine
from esa_search.scoring.words import TextWords

if TYPE_CHECKING:
    from pandas import DataFrame

_WORDS_PER_CONCEPT = 5


class SharedConcept(NamedTuple):
    id: int
    title: str
    contribution: float
    """Its part of the score."""
    words_a: tuple[str, ...]
    """The words of the first text that evoke it, strongest first."""
    words_b: tuple[str, ...]
    url: str | None
    source: str | None


@dataclass(frozen=True)
class Explanation:
    """`score` is the sum of the concepts' contributions, `rest` and `background`."""

    score: float
    concepts: list[SharedConcept]
    rest: float
    """What the shared concepts that are not listed contribute."""
    rest_count: int
    background: float
    """What any two texts would share, taken off; never positive."""
    unknown_a: list[str]
    unknown_b: list[str]

    def remainder(self) -> list[tuple[str, float]]:
        """The named parts of the score other than the listed concepts."""
        rest = [(f"({self.rest_count:,} more shared concepts)", self.rest)] if self.rest_count else []
        return rest + ([("(background: what any two texts share)", self.background)] if self.background else [])

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return vars(self) | {"concepts": [concept._asdict() for concept in self.concepts]}

    def to_frame(self) -> "DataFrame":
        """A row per concept, then rows without an id for the remainder: `contribution` sums to the score."""
        from esa_search.results.display import frame

        others = [(None, name, part, (), (), None, None) for name, part in self.remainder()]
        return frame([*self.concepts, *others], SharedConcept._fields)

    def _repr_html_(self) -> str:
        from esa_search.results.display import explanation_html

        return explanation_html(self)


class Evidence:
    """One text's concept vector, and the words that each weight comes from."""

    def __init__(self, interpreter: Interpreter, text: str) -> None:
        texts = interpreter.weigh([text], with_leans=True)
        self.words = TextWords(interpreter.base.analyzers.analyzer, text, texts)
        vectors = texts.vectors.take(texts.terms.ids)
        self._parts = Rows(vectors.starts, vectors.ids, vectors.values * np.repeat(texts.terms.values, vectors.sizes))
        self.ids, places = np.unique(vectors.ids, return_inverse=True)
        self.weights = np.bincount(places, self._parts.values, len(self.ids))
        self.lean = texts.leans
        self.length = corrected_length(np.square(self.weights).sum(), self.lean)

    def parts_of(self, concepts: Array) -> Rows:
        """A row per term of the text: what it adds to the weights of these concepts."""
        return self._parts.where(np.isin(self._parts.ids, concepts))

    def words_for(self, concepts: Array) -> list[tuple[str, ...]]:
        """For each concept, the words that give it most of its weight, strongest first."""
        parts = self.parts_of(concepts)
        words: dict[int, dict[str, None]] = {concept: {} for concept in concepts.tolist()}
        order = np.argsort(-parts.values, kind="stable")
        for concept, term in zip(parts.ids[order].tolist(), parts.row_numbers()[order].tolist(), strict=True):
            words[concept][self.words.of_terms[term]] = None
        return [tuple(words[concept])[:_WORDS_PER_CONCEPT] for concept in concepts.tolist()]


def explain(interpreter: Interpreter, a: Evidence, b: Evidence, k: int | None) -> Explanation:
    """`interpreter` names the concepts."""
    shared, in_a, in_b = np.intersect1d(a.ids, b.ids, assume_unique=True, return_indices=True)
    products = a.weights[in_a] * b.weights[in_b]
    score = cosine(products.sum(), a.lean, a.length, b.lean, b.length).item()
    contributions = products / (a.length * b.length)
    order = np.argsort(-contributions, kind="stable")
    listed, rest = order[:k], order[k:] if k else order[:0]
    ids = shared[listed]
    concepts = [
        SharedConcept(concept.id, concept.title, concept.weight, words_a, words_b, concept.url, concept.source)
        for concept, words_a, words_b in zip(
            interpreter.base.catalogue.concepts(ids, contributions[listed]),
            a.words_for(ids),
            b.words_for(ids),
            strict=True,
        )
    ]
    # Where the correction would make the score negative, only as much of it counts as brings the score to 0.
    background = min(score - float(contributions.sum()), 0.0) if a.lean * b.lean else 0.0
    return Explanation(
        score, concepts, float(contributions[rest].sum()), len(rest), background, a.words.unknown, b.words.unknown
    )
