"""Cross-language ESA (Potthast, Stein and Anderka 2008; Sorg and Cimiano 2008)."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from esa_indexer.base.checks import check_text
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import map_threads
from esa_search.esa import ESA
from esa_search.results.explanation import Explanation
from esa_search.scoring.attribution import explain, unknown_words
from esa_search.scoring.batches import pair_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import relatedness_matrix
from esa_search.scoring.recipe import Recipe
from esa_search.scoring.weighting import Weighting
from esa_search.tasks.cross_lingual.alignment import Alignment, align
from esa_search.tasks.cross_lingual.spreading import Spreader
from esa_search.tasks.cross_lingual.weighting import BorrowingWeighting

ALIGNED_DEFAULT = Recipe(
    saturation=10.0, length_slope=0.9, title_length_power=0.4, top_concepts=400, cut_share=0.8, idf_power=0.5
)
"""In place of the default. Two wikis' articles on a topic share their main words but not their length."""
_CACHE_BYTES = 256 << 20


class CrossLingualESA:
    """Compares a text in the language of `esa_a` with one in that of `esa_b`. Safe to share and to pickle.

    Args:
        alignment: Which concepts are the same: a two-column file of titles, a dict from the titles of
            `esa_a` to those of `esa_b`, pairs of titles, or a wiki's `langlinks.sql.gz`.
        recipe: For both sides. By default each has that of its `ESA`, with `ALIGNED_DEFAULT` for "default".
        spread: Lets a word reach the neighbours of its strongest concepts. The paper's weighting never does.
        languages: The two language codes, for a langlinks file and indexes that do not record theirs.
        delimiter, header, encoding, sheet: How a file of titles is read, as for `read_pairs`.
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
        delimiter: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> None:
        for esa in (esa_a, esa_b):
            if not isinstance(esa, ESA):
                raise InputError(f"CrossLingualESA takes two ESA objects, not {esa!r:.60}. Wrap it: ESA(index).")
        if languages is not None and (isinstance(languages, str) or len(languages) != 2):
            raise InputError(f'Give two codes, as in `languages=("en", "es")`, not {languages!r:.60}.')
        a, b = esa_a.knowledge, esa_b.knowledge
        self.languages = languages or (esa_a.language, esa_b.language)
        pairs = align(
            a, b, alignment, self.languages, delimiter=delimiter, header=header, encoding=encoding, sheet=sheet
        )
        self._esas, self._jobs = (esa_a, esa_b), esa_a.jobs
        weightings = [
            Weighting(knowledge.subset(ids), _recipe_for(esa) if recipe is None else Recipe.named(recipe), self._jobs)
            for esa, knowledge, ids in zip(self._esas, (a, b), pairs.T, strict=True)
        ]
        spreader = None
        if spread and all(one.recipe.weighting != "tfidf" for one in weightings):
            richer = max(weightings, key=lambda one: one.knowledge.lengths().sum())
            spreader = Spreader(Interpreter(richer, _CACHE_BYTES))
        self._a, self._b = (
            Interpreter(BorrowingWeighting(own, other, spreader, self._jobs), _CACHE_BYTES)
            for own, other in (weightings, weightings[::-1])
        )
        self._options: dict[str, Any] = {"recipe": recipe, "spread": spread, "languages": languages}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._options), (*self._esas, self.titles)

    def __len__(self) -> int:
        """The number of aligned concepts."""
        return self._a.size

    def __repr__(self) -> str:
        return f"<CrossLingualESA: {len(self):,} aligned concepts>"

    @property
    def titles(self) -> list[tuple[str, str]]:
        """Each aligned concept's title in both indexes."""
        return list(zip(self._a.catalogue.titles, self._b.catalogue.titles, strict=True))

    def relatedness(self, a: str, b: str) -> float:
        """In [0, 1]. A word that both indexes lack matches where their analyzers give the same term for it."""
        return self._pair_scores(([check_text(a)], [check_text(b)])).item()

    def relatedness_pairs(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """`relatedness` for each pair: shape (pairs,)."""
        return np.concatenate([np.zeros(0), *map_threads(self._pair_scores, pair_chunks(pairs), self._jobs)])

    def relatedness_matrix(self, texts: Iterable[str], others: Iterable[str]) -> Array:
        """`texts` are in the first language and `others` in the second: shape (texts, others)."""
        if others is None:
            raise InputError("Across languages, relatedness_matrix needs `others`, in the second language.")
        return relatedness_matrix(self._a, texts, self._b, others, self._jobs)

    def explain(self, a: str, b: str, k: int | None = 10) -> Explanation:
        """As `ESA.explain`. Concepts have the ids and titles of the first index."""
        return explain(self._a, a, self._b, b, k)

    def unknown_words(self, a: str, b: str) -> tuple[list[str], list[str]]:
        """Of each text, the words that evoke no aligned concept."""
        return unknown_words(self._a, a), unknown_words(self._b, b)

    def _pair_scores(self, pairs: tuple[list[str], list[str]]) -> Array:
        return self._a.vectors(pairs[0]).relatedness(self._b.vectors(pairs[1]))


def _recipe_for(esa: ESA) -> Recipe:
    return ALIGNED_DEFAULT if esa.recipe == Recipe() else esa.recipe
