"""The object that users hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from esa_indexer.base.rows import Array
from esa_indexer.base.threads import map_threads, worker_count
from esa_search.knowledge.base import KnowledgeBase, Reading
from esa_search.knowledge.fields import FieldSpec
from esa_search.knowledge.location import locate
from esa_search.results.concepts import ConceptList, Interpretation
from esa_search.scoring.batches import (
    CHUNK_CHARACTERS,
    check_count,
    check_text,
    collector_paused,
    pair_chunks,
    text_chunks,
)
from esa_search.scoring.evidence import Evidence, Explanation, explain
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import relatedness_matrix
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.stacking import stack
from esa_search.scoring.words import TextWords

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from esa_search.tasks.classification.result import Classification
    from esa_search.tasks.related.neighbours import RelatedWord

Result = TypeVar("Result")


class ESA:
    """Explicit Semantic Analysis on a Whoosh index. Safe to share between threads, to fork and to pickle.

    Args:
        index: A folder, the name of a wiki that was built by name, or an open Whoosh index.
            None means $ESA_INDEX, or else the starter.
        recipe: "default", "paper" or a `Recipe`.
        field: The field with the concepts' text; or several, as a list or a dict of name to weight.
        title_field: The stored field that names a concept.
        index_name: Which of a folder's indexes to open.
        analyzer: Used in place of the index's own, whose classes then need not be loaded.
        trust: Lets the index load its application's classes, which runs code.
        jobs: Threads for a batch; all cores by default.
        cache_mb: The bound on term vectors kept in memory.
    """

    def __init__(
        self,
        index: Any = None,
        recipe: str | Recipe = "default",
        *,
        field: FieldSpec = None,
        title_field: str | None = None,
        index_name: str | None = None,
        analyzer: Any = None,
        trust: bool = False,
        jobs: int | None = None,
        cache_mb: int = 512,
    ) -> None:
        reading = Reading(locate(index, index_name, trust), field, title_field, analyzer)
        self.__setstate__((reading, Recipe.named(recipe), jobs, check_count(cache_mb, "cache_mb")))

    def __getstate__(self) -> tuple[Reading, Recipe, int | None, int]:
        return self._settings

    def __setstate__(self, settings: tuple[Reading, Recipe, int | None, int]) -> None:
        self._settings = settings
        self.jobs = worker_count(settings[2])
        self._use(KnowledgeBase(settings[0]))

    def _use(self, base: KnowledgeBase) -> None:
        # Each call reads this once, so a refresh on another thread cannot change the index under it.
        self._interpreter = Interpreter(base, self.recipe, self.jobs, self._settings[3] << 20)

    def __len__(self) -> int:
        """The number of concepts."""
        return self._interpreter.base.size

    def __repr__(self) -> str:
        return f"<ESA on {self._interpreter.base.snapshot.files}: {len(self):,} concepts, recipe {self.recipe}>"

    @property
    def recipe(self) -> Recipe:
        return self._settings[1]

    @property
    def interpreter(self) -> Interpreter:
        """The engine on the current snapshot, for this package's own use."""
        return self._interpreter

    @property
    def titles(self) -> list[str]:
        """Every concept's title, by id."""
        return self._interpreter.base.catalogue.titles

    def info(self) -> dict[str, Any]:
        """What `esa info --json` prints."""
        from esa_search.knowledge.description import describe

        return describe(self._interpreter.base) | {"recipe": str(self.recipe)}

    def refresh(self) -> bool:
        """Move to the index's newest commit; True if it differs. Concept ids may change."""
        earlier = self._interpreter.base
        base = KnowledgeBase(earlier.reading, earlier)
        if changed := base.identity != earlier.identity:
            self._use(base)
        return changed

    def concepts(self, text: str, k: int = 10) -> ConceptList:
        """The `k` concepts that a text evokes most, best first; fewer if it evokes fewer."""
        return _top_concepts(self._interpreter, check_count(k), [check_text(text)])[0]

    def relatedness(self, a: str, b: str) -> float:
        """In [0, 1]; 0 if either text has no known word."""
        return _pair_scores(self._interpreter, [check_text(a), check_text(b)]).item()

    def explain(self, a: str, b: str, k: int | None = 10) -> Explanation:
        """The `k` shared concepts that add most to the score (all for None), and the words behind them."""
        interpreter = self._interpreter
        of_a, of_b = (Evidence(interpreter, check_text(text)) for text in (a, b))
        return explain(interpreter, of_a, of_b, k if k is None else check_count(k))

    def interpret(self, text: str) -> Interpretation:
        """The whole concept vector, and the words that the index does not know."""
        interpreter = self._interpreter
        _, ids, weights = interpreter.vectors(interpreter.weigh([check_text(text)]))
        return Interpretation(ids, weights, interpreter.base.catalogue.concepts, self.unknown_words(text))

    def unknown_words(self, text: str) -> list[str]:
        """The words that evoke no concept, as they were written. Stop words are not among them."""
        interpreter = self._interpreter
        texts = interpreter.weigh([check_text(text)])
        return [] if texts.terms.values.all() else TextWords(interpreter.base.analyzers.analyzer, text, texts).unknown

    def concepts_batch(self, texts: Iterable[str], k: int = 10) -> list[ConceptList]:
        """`concepts` for each text."""
        k = check_count(k)
        chunks = list(text_chunks(texts, max(CHUNK_CHARACTERS * 100 // max(k, 100), 1)))
        with collector_paused():
            return [one for chunk in self._map(partial(_top_concepts, self._interpreter, k), chunks) for one in chunk]

    def relatedness_pairs(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """`relatedness` for each pair: shape (pairs,)."""
        return np.concatenate([np.zeros(0), *self._map(partial(_pair_scores, self._interpreter), pair_chunks(pairs))])

    def relatedness_matrix(self, texts: Iterable[str], others: Iterable[str] | None = None) -> Array:
        """`relatedness` of each text to each of `others`, by default the texts themselves: shape (texts, others)."""
        return relatedness_matrix(self._interpreter, texts, self._interpreter, others, self.jobs)

    def transform(self, texts: Iterable[str]) -> "csr_matrix":
        """A float32 row of length 1 per text, or an empty one: shape (texts, concepts). `titles` names the columns."""
        interpreter = self._interpreter
        chunks = list(text_chunks(texts))
        vectors = self._map(lambda chunk: interpreter.vectors(interpreter.weigh(chunk)), chunks)
        return stack(vectors, interpreter.base.size, sum(map(len, chunks)))

    def classify(
        self, texts: Iterable[str], labels: Sequence[str] | Mapping[str, str], *, refine: bool = False, k: int = 3
    ) -> "list[Classification]":
        """The closest label for each text, with the `k` concepts that decided it.

        `labels` are names, or names with descriptions. `refine` adapts them to `texts`.
        """
        from esa_search.tasks.classification.by_labels import classify

        return classify(self._interpreter, texts, labels, refine, check_count(k), self.jobs)

    def related_words(self, text: str, k: int = 10) -> "list[RelatedWord]":
        """The index's words that are most related to a text, other than its own."""
        from esa_search.tasks.related.neighbours import related_words

        return related_words(self._interpreter, check_text(text), check_count(k))

    def related_concepts(self, concept: int | str, k: int = 10) -> ConceptList:
        """The concepts nearest to one, which is given by id or title."""
        from esa_search.tasks.related.neighbours import related_concepts

        return related_concepts(self._interpreter, concept, check_count(k))

    def concept_words(self, concept: int | str, k: int = 10) -> "list[RelatedWord]":
        """The words that evoke a concept most strongly."""
        from esa_search.tasks.related.neighbours import concept_words

        return concept_words(self._interpreter, concept, check_count(k))

    def _map(self, function: Callable[[list[str]], Result], chunks: Iterable[list[str]]) -> Iterator[Result]:
        return map_threads(function, chunks, self.jobs)


def _top_concepts(interpreter: Interpreter, k: int, texts: list[str]) -> list[ConceptList]:
    ids, weights = interpreter.top(interpreter.weigh(texts), k)
    found = weights > 0
    concepts = iter(interpreter.base.catalogue.concepts(ids[found], weights[found]))
    return [ConceptList(islice(concepts, count)) for count in found.sum(axis=1).tolist()]


def _pair_scores(interpreter: Interpreter, texts: list[str]) -> Array:
    return interpreter.pair_scores(interpreter.weigh(texts, with_leans=True))
