"""The object that users hold."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.garbage import collector_paused
from esa_indexer.base.rows import Array, stack
from esa_indexer.base.threads import map_threads, worker_count
from esa_search.knowledge.fields import FieldSpec
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import locate
from esa_search.results.classification import Classification
from esa_search.results.concepts import ConceptList, Interpretation
from esa_search.results.explanation import Explanation
from esa_search.results.matches import RelatedWord
from esa_search.scoring.attribution import explain, unknown_words
from esa_search.scoring.batches import CHUNK_CHARACTERS, pair_chunks, text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import relatedness_matrix
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.weighting import Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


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
        options = OpenOptions(locate(index, index_name, trust), field, title_field, analyzer)
        self.__setstate__((options, Recipe.named(recipe), jobs, check_count(cache_mb, "cache_mb")))

    def __getstate__(self) -> tuple[OpenOptions, Recipe, int | None, int]:
        return self._settings

    def __setstate__(self, settings: tuple[OpenOptions, Recipe, int | None, int]) -> None:
        self._settings = settings
        options, _, jobs, _ = settings
        self.jobs = worker_count(jobs)
        self._use(KnowledgeBase(options))

    def _use(self, knowledge: KnowledgeBase) -> None:
        """`knowledge` and `interpreter` are for this package's own use."""
        *_, cache_mb = self._settings
        # Each call reads this once, so a refresh on another thread cannot change the index under it.
        self.interpreter = Interpreter(Weighting(knowledge, self.recipe, self.jobs), cache_mb << 20)
        self.knowledge = knowledge

    def __len__(self) -> int:
        """The number of concepts."""
        return self.knowledge.size

    def __repr__(self) -> str:
        return f"<ESA on {self.knowledge.index}: {len(self):,} concepts, recipe {self.recipe}>"

    @property
    def recipe(self) -> Recipe:
        return self._settings[1]

    @property
    def language(self) -> str | None:
        """The code of the index's language; None for another application's index, which records none."""
        return self.knowledge.index.notes.language

    @property
    def titles(self) -> list[str]:
        """Every concept's title, by id."""
        return self.knowledge.catalogue.titles

    def info(self) -> dict[str, Any]:
        """What `esa info --json` prints."""
        return self.knowledge.describe() | {"recipe": str(self.recipe)}

    def refresh(self) -> bool:
        """Move to the index's newest commit; True if it differs. Concept ids may change."""
        options, earlier = self.knowledge.options, self.knowledge.index
        index = options.location.open(earlier)
        if changed := index.identity != earlier.identity:
            self._use(KnowledgeBase(options, index))
        return changed

    def concepts(self, text: str, k: int = 10) -> ConceptList:
        """The `k` concepts that a text evokes most, best first; fewer if it evokes fewer."""
        return _top_concepts(self.interpreter, check_count(k), [check_text(text)])[0]

    def relatedness(self, a: str, b: str) -> float:
        """In [0, 1]. Under the default recipe, a word that the index lacks acts as a concept of its own."""
        return _pair_scores(self.interpreter, ([check_text(a)], [check_text(b)])).item()

    def explain(self, a: str, b: str, k: int | None = 10) -> Explanation:
        """The `k` shared concepts that add most to the score (all for None), and the words behind them."""
        interpreter = self.interpreter
        return explain(interpreter, a, interpreter, b, k)

    def interpret(self, text: str) -> Interpretation:
        """The whole concept vector, and the words that the index does not know."""
        interpreter = self.interpreter
        _, ids, weights = interpreter.vectors([check_text(text)]).unit_rows()
        return Interpretation(ids, weights, interpreter.catalogue.concepts, unknown_words(interpreter, text))

    def unknown_words(self, text: str) -> list[str]:
        """The words that evoke no concept, as they were written. Stop words are not among them."""
        return unknown_words(self.interpreter, text)

    def concepts_batch(self, texts: Iterable[str], k: int = 10) -> list[ConceptList]:
        """`concepts` for each text."""
        k = check_count(k)
        chunks = list(text_chunks(texts, max(CHUNK_CHARACTERS * 100 // max(k, 100), 1)))
        with collector_paused():
            return list(
                chain.from_iterable(map_threads(partial(_top_concepts, self.interpreter, k), chunks, self.jobs))
            )

    def relatedness_pairs(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """`relatedness` for each pair: shape (pairs,)."""
        scores = map_threads(partial(_pair_scores, self.interpreter), pair_chunks(pairs), self.jobs)
        return np.concatenate([np.zeros(0), *scores])

    def relatedness_matrix(self, texts: Iterable[str], others: Iterable[str] | None = None) -> Array:
        """`relatedness` of each text to each of `others`, by default the texts themselves: shape (texts, others)."""
        interpreter = self.interpreter
        return relatedness_matrix(interpreter, texts, interpreter, others, self.jobs)

    def transform(self, texts: Iterable[str]) -> "csr_matrix":
        """A float32 row of norm 1 per text, or an empty one: shape (texts, concepts). `titles` names the columns."""
        interpreter, chunks = self.interpreter, list(text_chunks(texts))
        rows = map_threads(lambda chunk: interpreter.vectors(chunk).unit_rows(), chunks, self.jobs)
        return stack(rows, sum(map(len, chunks))).to_csr(interpreter.size)

    def classify(
        self, texts: Iterable[str], labels: Sequence[str] | Mapping[str, str], *, refine: bool = False, k: int = 3
    ) -> list[Classification]:
        """The closest label for each text, with the `k` concepts that decided it.

        `labels` are names, or names with descriptions. `refine` adapts them to `texts`.
        """
        from esa_search.tasks.classification.by_labels import classify

        return classify(self.interpreter, texts, labels, refine, check_count(k), self.jobs)

    def related_words(self, text: str, k: int = 10) -> list[RelatedWord]:
        """The index's words that are most related to a text, other than its own."""
        from esa_search.tasks.related.neighbours import related_words

        return related_words(self.interpreter, check_text(text), check_count(k))

    def related_concepts(self, concept: int | str, k: int = 10) -> ConceptList:
        """The concepts nearest to one, which is given by id or title."""
        from esa_search.tasks.related.neighbours import related_concepts

        return related_concepts(self.interpreter, concept, check_count(k))

    def concept_words(self, concept: int | str, k: int = 10) -> list[RelatedWord]:
        """The words that evoke a concept most strongly."""
        from esa_search.tasks.related.neighbours import concept_words

        return concept_words(self.interpreter, concept, check_count(k))


def _top_concepts(interpreter: Interpreter, k: int, texts: list[str]) -> list[ConceptList]:
    return interpreter.catalogue.concept_lists(interpreter.vectors(texts).top_k(k))


def _pair_scores(interpreter: Interpreter, pairs: tuple[list[str], list[str]]) -> Array:
    firsts, seconds = pairs
    vectors = interpreter.vectors(firsts + seconds)
    return vectors[: len(firsts)].relatedness(vectors[len(firsts) :])
