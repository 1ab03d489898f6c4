"""Cross-language ESA (Potthast, Stein and Anderka 2008; Sorg and Cimiano 2008)."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import map_threads
from esa_search.esa import ESA
from esa_search.scoring.batches import check_count, check_text, pair_chunks
from esa_search.scoring.evidence import Evidence, Explanation, explain
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import relatedness_matrix
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.term_vectors import Weigher
from esa_search.scoring.vector_cache import Texts
from esa_search.scoring.words import TextWords
from esa_search.tasks.cross_lingual.aligned_base import AlignedBase
from esa_search.tasks.cross_lingual.alignment import Alignment, align
from esa_search.tasks.cross_lingual.side import CACHE_BYTES, Side
from esa_search.tasks.cross_lingual.spreading import Spreader

ALIGNED_DEFAULT = Recipe(
    saturation=10.0, length_slope=0.9, title_length_power=0.4, top_concepts=400, cut_share=0.8, idf_power=0.5
)
"""In place of the default. Two wikis' articles on a topic share their main words but not their length."""
_CHUNK_CHARACTERS = 1 << 20  # large, since each chunk's term vectors are copied side by side


class CrossLingualESA:
    """Compares a text in the language of `esa_a` with one in that of `esa_b`. Safe to share and to pickle.

    Args:
        alignment: Which concepts are the same: a two-column file of titles, a dict from the titles of
            `esa_a` to those of `esa_b`, pairs of titles, or a wiki's `langlinks.sql.gz`.
        recipe: For both sides. By default each has that of its `ESA`, with `ALIGNED_DEFAULT` for "default".
        spread: Lets a word reach the neighbours of its strongest concepts. The paper's weighting never does.
        languages: The two language codes, for a langlinks file and indexes that do not record theirs.
    """

    def __init__(
        self,
        esa_a: ESA,
        esa_b: ESA,
        alignment: Alignment,
        *,
        recipe: str | Recipe | None = None,
        spread: bool = True,
        languages: tuple[str, str] | None = None,
    ) -> None:
        for esa in (esa_a, esa_b):
            if not isinstance(esa, ESA):
                raise InputError(f"CrossLingualESA takes two ESA objects, not {esa!r:.60}. Wrap it: ESA(index).")
        if languages is not None and (isinstance(languages, str) or len(languages) != 2):
            raise InputError(f'languages must be two codes, such as ("en", "es"), not {languages!r:.60}.')
        a, b = esa_a.interpreter.base, esa_b.interpreter.base
        pairs = align(a, b, alignment, languages or (a.notes.get("language"), b.notes.get("language")))
        recipes = [_recipe_for(esa) if recipe is None else Recipe.named(recipe) for esa in (esa_a, esa_b)]
        self._esas, self._jobs = (esa_a, esa_b), esa_a.jobs
        bases = AlignedBase(a, pairs[:, 0]), AlignedBase(b, pairs[:, 1])
        weighers = [Weigher(base, own, self._jobs) for base, own in zip(bases, recipes, strict=True)]
        spreader = None
        if spread and all(own.weighting != "tfidf" for own in recipes):
            richer = max(weighers, key=lambda weigher: weigher.base.lengths().sum())
            spreader = Spreader(Interpreter(richer.base, richer.recipe, self._jobs, CACHE_BYTES))
        self._a, self._b = (Side(own, other, spreader, self._jobs) for own, other in (weighers, weighers[::-1]))
        self._options: dict[str, Any] = {"recipe": recipe, "spread": spread}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._options), (*self._esas, self.titles)

    def __len__(self) -> int:
        """The number of aligned concepts."""
        return self._a.base.size

    def __repr__(self) -> str:
        return f"<CrossLingualESA: {len(self):,} aligned concepts>"

    @property
    def titles(self) -> list[tuple[str, str]]:
        """Each aligned concept's title in both indexes."""
        return list(zip(self._a.base.catalogue.titles, self._b.base.catalogue.titles, strict=True))

    def relatedness(self, a: str, b: str) -> float:
        """In [0, 1]; 0 if either text has no known word."""
        return self._pair_scores([check_text(a), check_text(b)]).item()

    def relatedness_pairs(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """`relatedness` for each pair: shape (pairs,)."""
        chunks = _merged(pair_chunks(pairs))
        return np.concatenate([np.zeros(0), *map_threads(self._pair_scores, chunks, self._jobs)])

    def relatedness_matrix(self, texts: Iterable[str], others: Iterable[str]) -> Array:
        """`texts` are in the first language and `others` in the second: shape (texts, others)."""
        if others is None:
            raise InputError("Across languages, relatedness_matrix needs `others`, in the second language.")
        return relatedness_matrix(self._a, texts, self._b, others, self._jobs)

    def explain(self, a: str, b: str, k: int | None = 10) -> Explanation:
        """As `ESA.explain`. Concepts have the ids and titles of the first index."""
        evidence = Evidence(self._a, check_text(a)), Evidence(self._b, check_text(b))
        return explain(self._a, *evidence, k=k if k is None else check_count(k))

    def unknown_words(self, a: str, b: str) -> tuple[list[str], list[str]]:
        """Of each text, the words that evoke no aligned concept."""
        first, second = (
            TextWords(side.base.analyzers.analyzer, text, side.weigh([check_text(text)])).unknown
            for side, text in ((self._a, a), (self._b, b))
        )
        return first, second

    def _pair_scores(self, texts: list[str]) -> Array:
        a, b = self._a.weigh(texts[::2], with_leans=True), self._b.weigh(texts[1::2], with_leans=True)
        return self._a.pair_scores(_interleaved(a, b))


def _recipe_for(esa: ESA) -> Recipe:
    return ALIGNED_DEFAULT if esa.recipe == Recipe() else esa.recipe


def _merged(chunks: Iterable[list[str]]) -> Iterable[list[str]]:
    texts: list[str] = []
    characters = 0
    for chunk in chunks:
        texts += chunk
        characters += sum(map(len, chunk)) + 16 * len(chunk)
        if characters >= _CHUNK_CHARACTERS:
            yield texts
            texts, characters = [], 0
    if texts:
        yield texts


def _interleaved(a: Texts, b: Texts) -> Texts:
    """The texts of `a` and of `b` in turn, over one table of term vectors."""
    (used_a, numbers_a), (used_b, numbers_b) = (np.unique(one.terms.ids, return_inverse=True) for one in (a, b))
    terms = _stacked(
        a.terms._replace(ids=numbers_a.astype(np.uint32)),
        b.terms._replace(ids=(numbers_b + len(used_a)).astype(np.uint32)),
    )
    order = np.arange(terms.row_count).reshape(2, -1).T.ravel()
    return a._replace(
        terms=terms.take(order),
        vectors=_stacked(a.vectors.take(used_a), b.vectors.take(used_b)),
        leans=np.append(a.leans, b.leans)[order],
    )


def _stacked(upper: Rows, lower: Rows) -> Rows:
    sizes = np.append(upper.sizes, lower.sizes)
    return Rows(starts_of(sizes), np.append(upper.ids, lower.ids), np.append(upper.values, lower.values))
