"""Compares every text of one batch with every text of another."""

from collections.abc import Iterable, Iterator

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, transposed
from esa_indexer.base.threads import map_threads
from esa_search.scoring import kernels
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Columns, Interpreter
from esa_search.scoring.recipe import cosine

LARGEST_MATRIX = 2_000_000_000
"""In scores, of 8 bytes each."""
_CHUNK_CHARACTERS = 1 << 20
_ROWS_AT_ONCE = 128


def relatedness_matrix(
    interpreter: Interpreter,
    texts: Iterable[str],
    other_interpreter: Interpreter,
    others: Iterable[str] | None,
    threads: int,
) -> Array:
    """The two interpreters must number their concepts alike."""
    rows = [text for chunk in text_chunks(texts) for text in chunk]
    columns = rows if others is None else [text for chunk in text_chunks(others) for text in chunk]
    if len(rows) * len(columns) > LARGEST_MATRIX:
        raise InputError(
            f"A matrix of {len(rows):,} x {len(columns):,} is over the limit of {LARGEST_MATRIX:,} scores. "
            "Compare the texts in parts."
        )
    scores = np.zeros((len(rows), len(columns)))
    for first_column, chunk in _chunks(other_interpreter, columns, threads):
        by_concept = transposed(chunk.texts.vectors.take(chunk.distinct), other_interpreter.base.size)
        for first_row, row_chunk in _chunks(interpreter, rows, threads):
            block = scores[first_row : first_row + len(row_chunk.lengths)]
            _add_dots(block, first_column, interpreter, row_chunk, chunk, by_concept, threads)
            _to_cosines(block[:, first_column : first_column + len(chunk.lengths)], row_chunk, chunk)
    return scores


def _chunks(interpreter: Interpreter, texts: list[str], threads: int) -> Iterator[tuple[int, Columns]]:
    def prepare(chunk: list[str]) -> Columns:
        return interpreter.columns(interpreter.weigh(chunk, with_leans=True))

    first = 0
    for chunk in map_threads(prepare, text_chunks(texts, _CHUNK_CHARACTERS), threads):
        yield first, chunk
        first += len(chunk.lengths)


def _add_dots(
    totals: Array,
    first_column: int,
    interpreter: Interpreter,
    rows: Columns,
    columns: Columns,
    by_concept: Rows,
    threads: int,
) -> None:
    def multiply(first: int) -> Array:
        terms = rows.distinct[first : first + _ROWS_AT_ONCE]
        dots = np.empty((len(terms), len(columns.lengths)))
        kernels.term_dots(
            tuple(rows.texts.vectors), terms, tuple(by_concept), tuple(columns.texts.terms),
            np.empty(len(columns.distinct)), dots,
            steps=interpreter.steps_for(len(terms)) + len(terms) * len(columns.texts.terms.ids),
        )  # fmt: skip
        return dots

    by_term = transposed(rows.texts.terms, len(rows.distinct))
    firsts = range(0, len(rows.distinct), _ROWS_AT_ONCE)
    for first, dots in zip(firsts, map_threads(multiply, firsts, threads), strict=True):
        own = by_term.between(first, first + len(dots))
        kernels.spread_dots(tuple(own), dots, totals, first_column, steps=len(own.ids) * dots.shape[1])


def _to_cosines(dots: Array, rows: Columns, columns: Columns) -> None:
    for first in range(0, len(dots), _ROWS_AT_ONCE):
        own = slice(first, first + _ROWS_AT_ONCE)
        leans, lengths = rows.texts.leans[own, None], rows.lengths[own, None]
        dots[own] = cosine(dots[own], leans, lengths, columns.texts.leans, columns.lengths)
