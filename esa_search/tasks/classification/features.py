"""A text's concepts as features for a learner."""

from collections.abc import Iterable

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Rows, from_entries
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.classification.contexts import LEVELS


def check_levels(levels: str | Iterable[str]) -> list[str]:
    given = list(levels) if isinstance(levels, Iterable) and not isinstance(levels, str) else [levels]
    if not given or not all(isinstance(level, str) and level in LEVELS for level in given):
        raise InputError(f"levels must be one or more of {', '.join(map(repr, LEVELS))}, not {levels!r:.60}.")
    return [level for level in LEVELS if level in given]


def features(interpreter: Interpreter, k: int | None, levels: list[str], texts: list[str]) -> Rows:
    """A row of norm 1 per text, or an empty one: the sum of its contexts' top `k` concepts."""
    whole = levels == ["document"]
    return (
        interpreter.vectors(texts).strongest(k) if whole else _sum_over_contexts(interpreter, k, levels, texts)
    ).unit()


def _sum_over_contexts(interpreter: Interpreter, k: int | None, levels: list[str], texts: list[str]) -> Rows:
    # A text of one sentence is also a paragraph and a document, but is one context.
    contexts = [dict.fromkeys(part.strip() for level in levels for part in LEVELS[level](text)) for text in texts]
    owners = np.repeat(np.arange(len(texts)), [len(own) for own in contexts])
    sums, first = Rows(np.zeros(len(texts) + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0)), 0
    for chunk in text_chunks(part for own in contexts for part in own):
        top = interpreter.vectors(chunk).strongest(k)
        sums = from_entries(
            np.concatenate([sums.row_numbers(), owners[first + top.row_numbers()]]),
            np.concatenate([sums.ids, top.ids]),
            np.concatenate([sums.values, top.values]),
            len(texts),
        )
        first += len(chunk)
    return sums
