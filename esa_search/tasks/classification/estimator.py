"""What the estimators share: opening the index late, and leaving it out of copies and pickles."""

import copy
import inspect
from typing import Any, Self

from esa_indexer.base.errors import BadIndexError, InputError
from esa_search.esa import ESA
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe


class IndexEstimator:
    """scikit-learn's estimator protocol, without scikit-learn. Arguments are checked when they are used."""

    index: Any
    recipe: str | Recipe | None
    _opened: tuple[Any, Any, ESA] | None = None
    _checked: Interpreter | None = None
    _fitted_on: tuple[str, Recipe] | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - (names := self.get_params().keys()):
            raise InputError(f"{type(self).__name__} has no parameter {min(unknown)!r}. It has: {', '.join(names)}.")
        vars(self).update(params)
        return self

    def __sklearn_clone__(self) -> Self:
        """An unfitted twin. It shares an open `ESA`, and so its cache, where a deep copy would start cold."""
        params = self.get_params()
        index = params.pop("index")
        return type(self)(**{"index": index} | copy.deepcopy(params))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_opened", "_checked")}

    def _esa(self) -> ESA:
        index, recipe = self.index, self.recipe
        if isinstance(index, ESA):
            if recipe is not None and Recipe.named(recipe) != index.recipe:
                raise InputError(
                    f"The ESA object has the recipe {index.recipe}, not {recipe}. Pass its folder to vary the recipe."
                )
            return index
        if self._opened is None or self._opened[0] is not index or self._opened[1] != recipe:
            self._opened = index, recipe, ESA(index, "default" if recipe is None else recipe)
        return self._opened[2]

    def _remember(self, interpreter: Interpreter) -> None:
        self._checked, self._fitted_on = interpreter, _meaning_of_columns(interpreter)

    def _interpreter(self) -> Interpreter:
        """Refuses an index whose concept ids or weights mean something else than they did at fitting."""
        interpreter = self._esa().interpreter
        if self._fitted_on is not None and interpreter is not self._checked:
            if _meaning_of_columns(interpreter) != self._fitted_on:
                raise BadIndexError(
                    f"This {type(self).__name__} was fitted on other concepts or with another recipe than "
                    f"{self._esa().knowledge.index} has now. Fit it again."
                )
            self._checked = interpreter
        return interpreter


def _meaning_of_columns(interpreter: Interpreter) -> tuple[str, Recipe]:
    return interpreter.fingerprint(of_texts=False), interpreter.recipe
