"""Classification without examples: a text gets the label whose words evoke the same concepts."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress
from weakref import WeakKeyDictionary

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import stack
from esa_indexer.base.top_k import top_k_by_row
from esa_indexer.io.cells import shorten
from esa_search.results.classification import Classification
from esa_search.scoring.batches import text_chunks, text_list
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.vectors import Vectors
from esa_search.tasks.classification.class_vectors import ClassVectors, entries_per_class, unit_classes
from esa_search.tasks.classification.labels import checked, pairs_of
from esa_search.tasks.classification.refinement import refined
from esa_search.tasks.classification.scorer import ClassDots, Scorer

_DAMPING = 0.7
"""A power on a label's weights. A few words have a few dominant concepts, and a topic is wider than those."""
_LONG_LIST = 10
"""Among fewer labels, one that cannot be given would spoil the whole result, and is easily mended."""
_NAMED = 50
_LABEL_CHARACTERS_AT_ONCE = 1 << 14
_latest: WeakKeyDictionary[Interpreter, tuple[list[tuple[str, str]], ClassDots]] = WeakKeyDictionary()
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
    unlabelled = text_list(texts) if refine else []
    scorer = label_scorer(interpreter, labels, unlabelled, threads)
    return list(chain.from_iterable(scorer.classify(unlabelled if refine else texts, k)))


def label_scorer(interpreter: Interpreter, labels: dict[str, str], unlabelled: list[str], threads: int) -> Scorer:
    """For names with their descriptions, refined on the `unlabelled` texts if there are any."""
    labels = _known(interpreter, labels) if len(labels) >= _LONG_LIST else labels
    earlier, dots = _latest.get(interpreter, (None, None))
    if dots is None or earlier != list(labels.items()):
        dots = ClassDots(_label_vectors(interpreter, labels), interpreter.size)
        _latest[interpreter] = list(labels.items()), dots
    if unlabelled:
        dots = ClassDots(refined(interpreter, dots.classes, unlabelled), interpreter.size)
    return Scorer(interpreter, dots, list(labels), threads)


def _known(interpreter: Interpreter, labels: dict[str, str]) -> dict[str, str]:
    """Without those of which the index knows no word, which a warning names."""
    are_known = [size > 0 for chunk in _vectors(interpreter, labels) for size in chunk.terms.sums(chunk.terms.values)]
    known = dict(compress(labels.items(), are_known))
    if 2 <= len(known) < len(labels):
        unknown = [name for name in labels if name not in known]
        more = f" and {len(unknown) - _NAMED:,} more" * (len(unknown) > _NAMED)
        logging.getLogger(__name__).warning(
            "The index knows no word of these labels, so no text gets them: %s%s.",
            ", ".join(map(shorten, unknown[:_NAMED])),
            more,
        )
    return known if len(known) >= 2 else labels


def _vectors(interpreter: Interpreter, labels: dict[str, str]) -> Iterator[Vectors]:
    texts = (f"{name}\n{description}".replace("_", " ") for name, description in labels.items())
    return map(interpreter.vectors, text_chunks(texts, _LABEL_CHARACTERS_AT_ONCE))


def _label_vectors(interpreter: Interpreter, labels: dict[str, str]) -> ClassVectors:
    chunks = _vectors(interpreter, labels)
    weights = stack(top_k_by_row(chunk.unit_rows(), entries_per_class(len(labels))) for chunk in chunks)
    if not weights.sizes.all():
        raise InputError(
            f"The index knows no word of the label {list(labels)[weights.sizes.argmin()]!r:.60}. "
            "Describe it in other words, or use a larger index."
        )
    return unit_classes(weights._replace(values=weights.values**_DAMPING), interpreter.background())
