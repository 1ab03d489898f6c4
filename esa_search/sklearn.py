"""Concept vectors in scikit-learn's pipelines. Needs the extra `sklearn`."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from esa_indexer.base.checks import check_count
from esa_indexer.base.extras import require
from esa_indexer.base.rows import Array, stack
from esa_indexer.base.threads import map_threads
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.recipe import Recipe
from esa_search.tasks.classification.by_examples import ESAClassifier
from esa_search.tasks.classification.estimator import IndexEstimator
from esa_search.tasks.classification.features import check_levels, features

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

__all__ = ["ESAClassifier", "ESAVectorizer"]


class ESAVectorizer(IndexEstimator, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns texts into a sparse matrix with a column per concept, where `TfidfVectorizer` has one per word.

    Args:
        index: An `ESA`, or whatever `ESA` opens.
        k: How many concepts each context keeps; all for None.
        levels: The contexts: one or more of "sentence", "paragraph" and "document". All three with k=10 is
            the feature generation of Gabrilovich and Markovitch.
        recipe: As for `ESA`. None means the default, or that of the given `ESA`.
    """

    def __init__(
        self,
        index: Any = None,
        *,
        k: int | None = 1000,
        levels: str | Iterable[str] = "document",
        recipe: str | Recipe | None = None,
    ) -> None:
        self.index, self.k, self.levels, self.recipe = index, k, levels, recipe

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learns nothing from the texts. It notes the index's concepts, to refuse another index later."""
        self._settings()
        if isinstance(X, str | bytes):
            next(text_chunks(X))  # refuses it
        self._remember(self._esa().interpreter)
        return self

    def transform(self, X: Iterable[str]) -> "csr_matrix":
        """A float32 row of norm 1 per text, or an empty one: shape (texts, concepts)."""
        interpreter = self._interpreter()
        chunks = map_threads(partial(features, interpreter, *self._settings()), text_chunks(X), self._esa().jobs)
        matrix = stack(chunks).to_csr(interpreter.size)
        matrix.sort_indices()  # libsvm and others count on it
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The concepts' titles. One that several concepts share is followed by the id, as in "bank #17"."""
        titles = self._interpreter().catalogue.titles
        counts = Counter(titles)
        return np.array([f"{title} #{id}" if counts[title] > 1 else title for id, title in enumerate(titles)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _settings(self) -> tuple[int | None, list[str]]:
        return None if self.k is None else check_count(self.k), check_levels(self.levels)
