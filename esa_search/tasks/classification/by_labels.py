"""Classification without examples: a text gets the label whose words evoke the same concepts."""

from collections.abc import Iterable, Mapping
from itertools import chain
from weakref import WeakKeyDictionary

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Rows
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.classes import Classes, entries_per_class, joined, strongest, unit_classes
from esa_search.tasks.classification.labels import checked, pairs_of
from esa_search.tasks.classification.products import ClassProducts
from esa_search.tasks.classification.result import Classification, classifications
from esa_search.tasks.classification.scorer import Scorer

__all__ = ["Classification", "classify", "label_scorer"]

_DAMPING = 0.7
"""A power on a label's weights. A few words have a few towering concepts, and a topic is wider than those."""
_LABEL_CHARACTERS_AT_ONCE = 1 << 14
_latest: WeakKeyDictionary[Interpreter, tuple[list[tuple[str, str]], ClassProducts]] = WeakKeyDictionary()
"""Programs classify batch after batch with the same labels, so the work on the last ones is kept."""


def classify(
    interpreter: Interpreter,
    texts: Iterable[str],
    labels: Iterable[str] | Mapping[str, str],
    refine: bool,
    k: int,
    threads: int,
) -> list[Classification]:
    labels = checked(pairs_of(labels))
    unlabelled = list(chain.from_iterable(text_chunks(texts))) if refine else []
    scorer = label_scorer(interpreter, labels, unlabelled, threads)
    return list(chain.from_iterable(classifications(scorer, list(labels), unlabelled if refine else texts, k)))


def label_scorer(interpreter: Interpreter, labels: dict[str, str], unlabelled: list[str], threads: int) -> Scorer:
    """For names with their descriptions, refined on the `unlabelled` texts if there are any."""
    earlier, products = _latest.get(interpreter, (None, None))
    if products is None or earlier != list(labels.items()):
        products = ClassProducts(_label_classes(interpreter, labels), interpreter.base.size)
        _latest[interpreter] = list(labels.items()), products
    if unlabelled:
        from esa_search.tasks.classification.refinement import refined

        products = ClassProducts(refined(interpreter, products.classes, unlabelled), interpreter.base.size)
    return Scorer(interpreter, products, threads)


def _label_classes(interpreter: Interpreter, labels: dict[str, str]) -> Classes:
    def vectors(chunk: list[str]) -> Rows:
        return strongest(interpreter.vectors(interpreter.weigh(chunk)), entries_per_class(len(labels)))

    texts = (f"{name}\n{description}".replace("_", " ") for name, description in labels.items())
    weights = joined(map(vectors, text_chunks(texts, _LABEL_CHARACTERS_AT_ONCE)))
    if not weights.sizes.all():
        raise InputError(
            f"The index knows no word of the label {list(labels)[weights.sizes.argmin()]!r:.60}. "
            "Describe it in other words, or use a larger index."
        )
    return unit_classes(weights._replace(values=weights.values**_DAMPING), interpreter.weigher.background())
