"""Compares every text of one batch with every text of another."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from esa_indexer.errors import InputError
from esa_indexer.parallel import map_threads
from esa_indexer.rows import Array
from esa_search.batches import text_chunks
from esa_search.scoring.interpreter import Columns, Interpreter
from esa_search.scoring.kernels import LANES

LARGEST_MATRIX = 2_000_000_000
"""In scores, of 8 bytes each."""
_COLUMN_CHARACTERS = 2 << 20
_ROWS_AT_ONCE = 4 * LANES


def relatedness_matrix(
    interpreter: Interpreter, texts: Iterable[str], other_interpreter: Interpreter, others: Iterable[str] | None,
    threads: int,
) -> Array:  # fmt: skip
    """The two interpreters must number their concepts alike."""
    rows = [text for chunk in text_chunks(texts) for text in chunk]
    columns = rows if others is None else [text for chunk in text_chunks(others) for text in chunk]
    if len(rows) * len(columns) > LARGEST_MATRIX:
        raise InputError(
            f"A matrix of {len(rows):,} x {len(columns):,} is over the limit of {LARGEST_MATRIX:,} scores. "
            "Compare the texts in parts."
        )
    scores = np.empty((len(rows), len(columns)))
    # The rows go through the columns' postings again and again, so they should be the fewer.
    if len(rows) <= len(columns):
        _fill(scores, interpreter, rows, other_interpreter, columns, threads)
    else:
        _fill(scores.T, other_interpreter, columns, interpreter, rows, threads)
    return scores


def _fill(
    scores: Array, interpreter: Interpreter, rows: list[str], other_interpreter: Interpreter, others: list[str],
    threads: int,
) -> None:  # fmt: skip
    def fill_rows(first_column: int, columns: Columns, first: int) -> None:
        texts = interpreter.weigh(rows[first : first + _ROWS_AT_ONCE], with_leans=True)
        block = interpreter.matrix_scores(texts, columns)
        scores[first : first + len(block), first_column : first_column + block.shape[1]] = block

    def prepare(chunk: list[str]) -> Columns:
        return other_interpreter.columns(other_interpreter.weigh(chunk, with_leans=True))

    first_column = 0
    for columns in map_threads(prepare, text_chunks(others, _COLUMN_CHARACTERS), threads):
        for _ in map_threads(
            partial(fill_rows, first_column, columns), range(0, len(rows), _ROWS_AT_ONCE), threads
        ):
            pass
        first_column += len(columns.lengths)
