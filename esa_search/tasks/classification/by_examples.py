"""Classification from examples."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

import numpy as np

from esa_indexer.base.checks import check_count
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_search.results.classification import Classification
from esa_search.scoring.batches import text_list
from esa_search.scoring.matrix import zero_scores
from esa_search.scoring.recipe import Recipe
from esa_search.tasks.classification.class_vectors import NO_CLASS
from esa_search.tasks.classification.estimator import IndexEstimator
from esa_search.tasks.classification.labels import numbered_classes
from esa_search.tasks.classification.prototypes import prototypes
from esa_search.tasks.classification.ridge import RidgeRegression, sample
from esa_search.tasks.classification.scorer import ClassDots, Scorer

_MOST_REGRESSED_CLASSES = 200
"""The regression takes time for classes x vocabulary, so more classes than this keep their prototypes."""
_PRIOR_WEIGHT = 1.0
_ALPHA = 1.0


class ESAClassifier(IndexEstimator):
    """Learns a concept vector per class, from as little as one text each. Works in scikit-learn's tools.

    Args:
        index: An `ESA`, or whatever `ESA` opens.
        recipe: As for `ESA`. None means the default, or that of the given `ESA`.

    Attributes:
        classes_: The classes, sorted, once it is fitted.
    """

    _scorer: Scorer | None = None

    def __init__(self, index: Any = None, *, recipe: str | Recipe | None = None) -> None:
        self.index, self.recipe = index, recipe

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """`X` are texts, and `y` their classes: strings or whole numbers."""
        texts = text_list(X)
        names, truth = numbered_classes(y, len(texts))
        esa = self._esa()
        interpreter = esa.interpreter
        classes = prototypes(interpreter, texts, truth, len(names), esa.jobs)
        if not classes.weights.sizes.all():
            unknown = names.item(classes.weights.sizes.argmin())
            raise InputError(
                f"The index knows no word in the examples of {unknown!r:.60}. Add examples, or use a larger index."
            )
        if len(names) <= _MOST_REGRESSED_CLASSES:
            drawn = sample(texts, len(names))
            regression = RidgeRegression(interpreter.vectors([texts[position] for position in drawn]))
            classes = regression.fit(classes, truth[drawn], _PRIOR_WEIGHT, _ALPHA)
        self._remember(interpreter)
        self._vectors, self._commonest, self._scorer = classes, np.bincount(truth).argmax(), None
        self.classes_ = names
        return self

    def predict(self, X: Iterable[str]) -> Array:
        """Each text's class: shape (texts,). A text that shares no concept with any gets the commonest."""
        chunks = self.scorer().map(lambda _, scores: scores.chosen, X)
        chosen = np.concatenate([np.zeros(0, np.int64), *chunks])
        return self.classes_[np.where(chosen == NO_CLASS, self._commonest, chosen)]

    def decision_function(self, X: Iterable[str]) -> Array:
        """Shape (texts, classes), higher for a better fit, and zeros for a text with no known word.

        For two classes the shape is (texts,), as in scikit-learn: the second's score less the first's.
        """
        scorer, texts = self.scorer(), text_list(X)
        scores, first = zero_scores(len(texts), len(self.classes_)), 0
        for chunk in scorer.map(lambda _, found: found.by_class, texts):
            scores[first : first + len(chunk)] = chunk
            first += len(chunk)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def classify(self, X: Iterable[str], k: int = 3) -> list[Classification]:
        """Like `predict`, with the score and `k` deciding concepts, and no label in place of a guess."""
        return list(chain.from_iterable(self.scorer().classify(X, check_count(k))))

    def score(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of texts whose class is predicted."""
        predicted, expected = self.predict(X), np.asarray(list(y))
        if predicted.shape != expected.shape or not len(expected):
            raise InputError(f"Scoring needs one class per text, not {expected.size:,} for {len(predicted):,}.")
        return float(np.average(predicted == expected, weights=sample_weight))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_scorer": None}

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self.get_params().items() if value is not None)
        return f"ESAClassifier({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(string=True, two_d_array=False),
        )

    def scorer(self) -> Scorer:
        """The fitted engine, for this package's own use."""
        if not hasattr(self, "classes_"):
            from esa_search.tasks.classification.not_fitted import NotFittedError

            raise NotFittedError("This ESAClassifier is not fitted yet. Call fit(texts, classes) first.")
        interpreter = self._interpreter()
        if self._scorer is None or self._scorer.interpreter is not interpreter:
            dots = ClassDots(self._vectors, interpreter.size)
            self._scorer = Scorer(interpreter, dots, self.classes_.tolist(), self._esa().jobs)
        return self._scorer
