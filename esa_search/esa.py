"""The object that users hold."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.errors import InputError
from esa_indexer.base.garbage import collector_paused
from esa_indexer.base.rows import Array, Rows, stack
from esa_indexer.base.threads import map_threads, worker_count
from esa_search.knowledge.fields import FieldSpec
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import locate
from esa_search.results.classification import Classification
from esa_search.results.concepts import Concept, ConceptList, Interpretation
from esa_search.results.explanation import Explanation
from esa_search.results.groups import Clustering
from esa_search.results.look_up import ConceptExplanation, Mention
from esa_search.results.matches import RelatedWord
from esa_search.scoring.attribution import explain, unknown_words
from esa_search.scoring.batches import CHUNK_CHARACTERS, pair_chunks, text_chunks, text_list
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import neighbours, relatedness_matrix
from esa_search.scoring.ranking import tracing
from esa_search.scoring.ranking.ranker import ConceptRanker, Cut
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.stop_words import check_stop_words
from esa_search.scoring.weighting import Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

MENTION_WEIGHT = 0.1
"""Nearly every word is some concept's name, so by default the least likely are no mentions."""
DUPLICATE_SCORE = 0.9
_RANKED_CHARACTERS = 200
"""A word has as many candidates as a text of this length, and a chunk's should fit in the processor's cache."""
Excluded = Iterable[Concept | str | int]


class _Settings(NamedTuple):
    options: OpenOptions
    recipe: Recipe
    jobs: int | None
    cache_mb: int
    stop_words: tuple[str, ...]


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
        stop_words: Words and phrases to ignore in every text, such as a news agency's name.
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
        stop_words: Iterable[str] = (),
        jobs: int | None = None,
        cache_mb: int = 512,
    ) -> None:
        options = OpenOptions(locate(index, index_name, trust), field, title_field, analyzer)
        cache_mb = check_count(cache_mb, "cache_mb")
        self.__setstate__((options, Recipe.named(recipe), jobs, cache_mb, check_stop_words(stop_words)))

    def __getstate__(self) -> tuple[Any, ...]:
        return tuple(self._settings)

    def __setstate__(self, settings: tuple[Any, ...]) -> None:
        self._settings = _Settings(*settings)
        self.jobs = worker_count(self._settings.jobs)
        self._use(KnowledgeBase(self._settings.options))

    def _use(self, knowledge: KnowledgeBase) -> None:
        """`knowledge` and `interpreter` are for this package's own use."""
        weighting, settings = Weighting(knowledge, self.recipe, self.jobs), self._settings
        interpreter = Interpreter(weighting, settings.cache_mb << 20, settings.stop_words)
        # Each call reads one of these once, so a refresh on another thread cannot change the index under it.
        self.interpreter, self._ranker = interpreter, ConceptRanker(interpreter, self.jobs)
        self.knowledge = knowledge

    def __len__(self) -> int:
        """The number of concepts."""
        return self.knowledge.size

    def __repr__(self) -> str:
        return f"<ESA on {self.knowledge.index}: {len(self):,} concepts, recipe {self.recipe}>"

    @property
    def recipe(self) -> Recipe:
        return self._settings.recipe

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

    def concepts(
        self, text: str, k: int = 10, *, min_weight: float = 0.0, exclude: Excluded = (), level: int | None = None
    ) -> ConceptList:
        """The `k` concepts that fit a text best, best first; fewer if it evokes fewer.

        Under the default recipe a weight estimates how likely a reader is to accept the concept, so that `min_weight`
        leaves out guesses. `exclude` has the titles, keys or ids of concepts that are not wanted.
        `level` rolls a vocabulary's concepts up to that level of its hierarchy, where 1 is the top.
        """
        ranker = self._ranker
        return _top_concepts(ranker, ranker.cut(k, min_weight, exclude, level), [check_text(text)])[0]

    def mentions(self, text: str, *, min_weight: float = MENTION_WEIGHT, exclude: Excluded = ()) -> list[Mention]:
        """The names in a text, in its order, each with the concept that it most likely means. None overlap."""
        ranker = self._ranker
        return tracing.mentions(ranker, check_text(text), ranker.cut(1, min_weight, exclude))

    def explain_concepts(
        self, text: str, k: int = 10, *, min_weight: float = 0.0, exclude: Excluded = ()
    ) -> list[ConceptExplanation]:
        """For each of `concepts`: its name in the text, the words that evoke it, and the reasons for its weight."""
        if self.recipe.ranking != "model":
            raise InputError(
                f"The recipe {self.recipe} ranks by the concept vector alone, so it has no reasons to give."
            )
        ranker = self._ranker
        return tracing.explain_concepts(ranker, check_text(text), ranker.cut(k, min_weight, exclude))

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

    def concepts_batch(
        self,
        texts: Iterable[str],
        k: int = 10,
        *,
        min_weight: float = 0.0,
        exclude: Excluded = (),
        level: int | None = None,
    ) -> list[ConceptList]:
        """`concepts` for each text."""
        ranker = self._ranker
        cut = ranker.cut(k, min_weight, exclude, level)
        is_ranked, characters = self.recipe.ranking == "model", max(CHUNK_CHARACTERS * 100 // max(cut.k, 100), 1)
        given = text_list(texts)
        chunks = list(text_chunks(distinct := [*dict.fromkeys(given)], characters, _RANKED_CHARACTERS * is_ranked))
        if chunks and is_ranked:
            ranker.load_names()  # or each thread would
        with collector_paused():
            found = chain.from_iterable(map_threads(partial(_top_concepts, ranker, cut), chunks, self.jobs))
            if len(distinct) == len(given):
                return [*found]
            return [*map(ConceptList, map(dict(zip(distinct, found, strict=True)).__getitem__, given))]

    def relatedness_pairs(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """`relatedness` for each pair: shape (pairs,)."""
        scores = map_threads(partial(_pair_scores, self.interpreter), pair_chunks(pairs), self.jobs)
        return np.concatenate([np.zeros(0), *scores])

    def relatedness_matrix(self, texts: Iterable[str], others: Iterable[str] | None = None) -> Array:
        """`relatedness` of each text to each of `others`, by default the texts themselves: shape (texts, others)."""
        interpreter = self.interpreter
        return relatedness_matrix(interpreter, texts, interpreter, others, self.jobs)

    def neighbours(self, texts: Iterable[str], k: int = 5, others: Iterable[str] | None = None) -> tuple[Array, Array]:
        """The positions of each text's `k` most related among `others`, and their scores: each of shape (texts, k).

        Without `others` they are among the texts, but never the text itself. A row is best first, and ends in -1
        with a score of 0 where fewer than `k` are related at all.
        """
        return neighbours(self.interpreter, texts, others, check_count(k), self.jobs)

    def duplicates(self, texts: Iterable[str], min_score: float = DUPLICATE_SCORE) -> list[list[int]]:
        """Groups of the positions of texts that say nearly the same. A text with no duplicate is in none."""
        from esa_search.tasks.groups.duplicates import duplicates

        return duplicates(self.interpreter, texts, min_score, self.jobs)

    def cluster(self, texts: Iterable[str], k: int | None = None) -> Clustering:
        """The texts in `k` named groups by theme, or in as many as suit them."""
        from esa_search.tasks.groups.clustering import cluster

        return cluster(self._ranker, texts, None if k is None else check_count(k), self.jobs)

    def transform(self, texts: Iterable[str], k: int | None = None) -> "csr_matrix":
        """A float32 row of norm 1 per text, or an empty one: shape (texts, concepts). `titles` names the columns.

        With `k`, a row has only its `k` strongest concepts.
        """
        interpreter, chunks, k = self.interpreter, list(text_chunks(texts)), None if k is None else check_count(k)

        def rows_of(chunk: list[str]) -> Rows:
            rows = interpreter.vectors(chunk).strongest(k)
            return rows.unit() if k else rows

        return stack(map_threads(rows_of, chunks, self.jobs), sum(map(len, chunks))).to_csr(interpreter.size)

    def embed(self, texts: Iterable[str], dimensions: int = 512) -> Array:
        """A dense float32 row of norm 1 per text, or zeros for one without words: shape (texts, dimensions).

        Vectors can be compared across runs, as long as the index and the recipe stay the same.
        """
        from esa_search.tasks.embedding import embed

        return embed(self.interpreter, texts, check_count(dimensions, "dimensions"), self.jobs)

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


def _top_concepts(ranker: ConceptRanker, cut: Cut, texts: list[str]) -> list[ConceptList]:
    return ranker.interpreter.catalogue.concept_lists(ranker.top(texts, cut))


def _pair_scores(interpreter: Interpreter, pairs: tuple[list[str], list[str]]) -> Array:
    firsts, seconds = pairs
    vectors = interpreter.vectors(firsts + seconds)
    return vectors[: len(firsts)].relatedness(vectors[len(firsts) :])
