"""Compares every text of one batch with every text of another."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows
from esa_indexer.base.threads import map_threads
from esa_search.scoring import kernels
from esa_search.scoring.batches import text_chunks, text_list
from esa_search.scoring.cosine import relatedness
from esa_search.scoring.interpreter import Interpreter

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
    rows = text_list(texts)
    columns = rows if others is None else text_list(others)
    scores = zero_scores(len(rows), len(columns))
    for in_columns, right in _chunks(other_interpreter, columns, threads):
        by_concept = right.vectors.term_vectors.take(right.distinct).transposed(other_interpreter.size)
        for in_rows, left in _chunks(interpreter, rows, threads):
            _add_dots(scores[in_rows], in_columns.start, left, right, by_concept, threads)
            block = scores[in_rows, in_columns]
            for first in range(0, len(block), _ROWS_AT_ONCE):
                own = slice(first, first + _ROWS_AT_ONCE)
                block[own] = relatedness(block[own], left.residuals.as_column(own), right.residuals)
    return scores


def zero_scores(rows: int, columns: int) -> Array:
    if rows * columns > LARGEST_MATRIX:
        raise InputError(
            f"A matrix of {rows:,} x {columns:,} is over the limit of {LARGEST_MATRIX:,} scores. "
            "Pass the texts in parts."
        )
    return np.zeros((rows, columns))


class _Operand:
    def __init__(self, interpreter: Interpreter, texts: list[str]) -> None:
        self.vectors = interpreter.vectors(texts)
        self.terms, self.distinct = self.vectors.factorised()
        self.residuals, self.unknown = self.vectors.residuals(), self.vectors.unknown()


def _chunks(interpreter: Interpreter, texts: list[str], threads: int) -> Iterator[tuple[slice, _Operand]]:
    first = 0
    for chunk in map_threads(partial(_Operand, interpreter), text_chunks(texts, _CHUNK_CHARACTERS), threads):
        yield slice(first, first + len(chunk.vectors)), chunk
        first += len(chunk.vectors)


def _add_dots(
    totals: Array, first_column: int, left: _Operand, right: _Operand, by_concept: Rows, threads: int
) -> None:
    def multiply(first: int) -> Array:
        terms = left.distinct[first : first + _ROWS_AT_ONCE]
        dots = np.empty((len(terms), len(right.vectors)))
        kernels.term_dots(
            tuple(left.vectors.term_vectors), terms, tuple(by_concept), tuple(right.terms),
            np.empty(len(right.distinct)), dots,
            steps=left.vectors.steps_for(len(terms)) + len(terms) * len(right.terms.ids),
        )  # fmt: skip
        return dots

    by_term = left.terms.transposed(len(left.distinct))
    firsts = range(0, len(left.distinct), _ROWS_AT_ONCE)
    for first, dots in zip(firsts, map_threads(multiply, firsts, threads), strict=True):
        own = by_term.between(first, first + len(dots))
        kernels.spread_dots(tuple(own), dots, totals, first_column, steps=len(own.ids) * dots.shape[1])
    if left.unknown and right.unknown:
        left.unknown.add_dots(right.unknown, totals, first_column)
