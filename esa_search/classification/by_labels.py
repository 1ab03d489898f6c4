"""Classification without examples: a text gets the label whose words evoke the same concepts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from esa_indexer.errors import InputError
from esa_indexer.rows import Rows
from esa_search.batches import text_chunks
from esa_search.classification.classes import Classes, entries_per_class, joined, strongest, unit_classes
from esa_search.classification.labels import described
from esa_search.classification.result import Classification, classifications
from esa_search.classification.scorer import Scorer
from esa_search.scoring.interpreter import Interpreter

__all__ = ["Classification", "classify", "classify_in_chunks"]

_DAMPING = 0.7
"""A power on a label's weights. A few words have a few towering concepts, and a topic is wider than those."""
_LABEL_CHARACTERS_AT_ONCE = 1 << 14


def classify(
    interpreter: Interpreter, texts: Iterable[str], labels: Iterable[str] | Mapping[str, str], refine: bool, k: int,
    threads: int,
) -> list[Classification]:  # fmt: skip
    return list(chain.from_iterable(classify_in_chunks(interpreter, texts, labels, refine, k, threads)))


def classify_in_chunks(
    interpreter: Interpreter, texts: Iterable[str], labels: Iterable[str] | Mapping[str, str], refine: bool, k: int,
    threads: int, explain_now: bool = False,
) -> Iterator[list[Classification]]:  # fmt: skip
    """Streams, unless `refine` needs all the texts first."""
    descriptions = described(labels)
    classes = _label_classes(interpreter, descriptions)
    if refine:
        from esa_search.classification.refinement import refined

        texts = list(chain.from_iterable(text_chunks(texts)))
        classes = refined(interpreter, classes, texts)
    return classifications(Scorer(interpreter, classes, threads), list(descriptions), texts, k, explain_now)


def _label_classes(interpreter: Interpreter, descriptions: dict[str, str]) -> Classes:
    def vectors(chunk: list[str]) -> Rows:
        return strongest(interpreter.vectors(interpreter.weigh(chunk)), entries_per_class(len(descriptions)))

    weights = joined(map(vectors, text_chunks(descriptions.values(), _LABEL_CHARACTERS_AT_ONCE)))
    if not weights.sizes.all():
        raise InputError(
            f"The index knows no word of the label {list(descriptions)[weights.sizes.argmin()]!r:.60}. "
            "Describe it in other words, or use a larger index."
        )
    return unit_classes(weights._replace(values=weights.values**_DAMPING), interpreter.weigher.background())
