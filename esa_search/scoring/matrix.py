"""Compares every text of one batch with every text of another.

Two texts' dot product is a weighted sum of their terms' dot products. Those of the terms that recur are kept, where
that costs less than going through the texts' concept vectors.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.jit import Kernel
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, runs, side_by_side
from esa_indexer.base.threads import Pool, checkpoint, map_threads
from esa_search.scoring import kernels
from esa_search.scoring.batches import text_list
from esa_search.scoring.cosine import clipped
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.vectors import Vectors

LARGEST_MATRIX = 2_000_000_000
"""In scores, of 8 bytes each."""
_LANE_COST = 5
"""Of one step for all lanes, against one for a single text."""
_GRAM_BYTES, _GRAM_BYTES_PER_TEXT = 1 << 30, 1 << 15
_TEXTS_AT_ONCE, _TERMS_AT_ONCE = 8 * kernels.LANES, 20_000


class Operand:
    """A batch as weighted terms, scaled so that dot products are cosines.

    The background is one more term, which like an unknown one has no vector and meets only itself.
    """

    def __init__(self, vectors: Vectors, threads: int) -> None:
        self.concept_count = vectors.width
        terms, distinct = vectors.factorised(with_unknown=True)
        parts = [vectors[slice(*run)] for run in runs(terms.sizes + 1, _TERMS_AT_ONCE)]
        projections, norms = map(np.concatenate, zip(*map_threads(Vectors.residuals, parts, threads), strict=True))
        background = Rows(np.arange(len(vectors) + 1), np.full(len(vectors), len(distinct), np.uint32), projections)
        self.terms = side_by_side([terms, background]).over(norms)
        starts, concepts, weights = vectors.term_vectors.take(distinct)
        self.term_vectors = Rows(np.append(starts, starts[-1]), concepts, weights)
        unknown = np.flatnonzero(starts[1:] == starts[:-1])
        self.without_vector: dict[bytes | None, int] = {None: len(distinct)}
        self.without_vector.update(zip(vectors.counter.terms(distinct[unknown]), unknown.tolist(), strict=True))

    def __len__(self) -> int:
        return self.terms.row_count


class AllPairs:
    """Both batches must number their concepts alike."""

    def __init__(self, rows: Operand, columns: Operand, threads: int) -> None:
        self._rows, self._columns, self._threads = rows, columns, threads
        (starts, terms, weights), vectors, width = columns.terms, columns.term_vectors, columns.term_vectors.row_count
        same = np.full(rows.term_vectors.row_count, -1)
        same[[*rows.without_vector.values()]] = [columns.without_vector.get(term, -1) for term in rows.without_vector]
        kept, costs, by_gram = _plan_gram(rows, columns)
        by_concepts = _LANE_COST * (len(vectors.ids) + columns.concept_count) * -(-len(rows) // kernels.LANES)
        by_concept = vectors.transposed(columns.concept_count)
        if uses_gram := by_gram < by_concepts:
            gram_rows = np.full(len(same), -1)
            gram, gram_rows[kept] = self._gram(kept, costs, by_concept), np.arange(len(kept))
        else:
            gram_rows, gram = kept[:0], np.zeros((0, width))
        less_background = starts, terms, np.where(terms == width - 1, -weights, weights)
        self._left = tuple(rows.terms), tuple(rows.term_vectors), gram_rows, same
        self._right = less_background, tuple(by_concept), gram
        shape = (kernels.LINE, width) if uses_gram else (columns.concept_count, kernels.LANES)
        self._scratch = Pool(lambda: (_aligned_zeros(*shape), _aligned_zeros(width, kernels.LANES)))
        self._steps_per_text = len(terms) + len(vectors.ids) + width * (1 + len(rows.terms.ids) // len(rows))

    def fill(self, scores: Array) -> None:
        def fill_rows(own: slice) -> None:
            self._run(kernels.all_cosines, own, scores[own])
            scores[own] = clipped(scores[own])

        self._by_rows(fill_rows)

    def nearest(self, k: int, min_score: float = 0.0) -> tuple[Array, Array]:
        """Shape (rows, k), best first; -1 and 0 where no more are above 0. In one batch, none is its own nearest."""
        ids, scores = np.full((len(self._rows), k), -1), np.zeros((len(self._rows), k))

        def find(own: slice) -> None:
            self._run(kernels.nearest, own, self._rows is self._columns, min_score - 1e-12, ids[own], scores[own])
            found = clipped(scores[own])
            order = np.lexsort((ids[own], -found))
            scores[own] = found = np.take_along_axis(found, order, 1)
            ids[own] = np.where(found > 0, np.take_along_axis(ids[own], order, 1), -1)

        self._by_rows(find)
        return ids, scores

    def _gram(self, terms: Array, costs: Array, by_concept: Rows) -> Array:
        """These terms' dot products with the columns' terms."""
        gram = np.zeros((len(terms), self._columns.term_vectors.row_count))
        vectors = tuple(self._rows.term_vectors), tuple(by_concept)

        def multiply(first: int) -> None:
            own = slice(first, first + _TEXTS_AT_ONCE)
            kernels.term_dots(terms[own], *vectors, gram[own], steps=int(costs[terms[own]].sum()))

        for _ in map_threads(multiply, range(0, len(terms), _TEXTS_AT_ONCE), self._threads):
            checkpoint.get()()
        return gram

    def _run(self, kernel: Kernel, rows: slice, *arguments: Any) -> None:
        steps = self._steps_per_text * max(len(arguments[-1]), kernels.LANES)
        with self._scratch.borrow() as scratch:
            kernel(self._left, self._right, scratch, rows.start, *arguments, steps=steps)

    def _by_rows(self, work: Callable[[slice], None]) -> None:
        count = len(self._rows)
        blocks = (slice(first, first + _TEXTS_AT_ONCE) for first in range(0, count, _TEXTS_AT_ONCE))
        with progress_bar("Comparing", count, " texts") as advance:
            for done, _ in enumerate(map_threads(work, blocks, self._threads)):
                checkpoint.get()()
                advance(min(_TEXTS_AT_ONCE, count - done * _TEXTS_AT_ONCE))


def _plan_gram(rows: Operand, columns: Operand) -> tuple[Array, Array, float]:
    """The terms whose dot products are most worth keeping, what each term's cost, and the cost of all rows then."""
    vectors, width = rows.term_vectors, columns.term_vectors.row_count
    terms_by_concept = np.bincount(columns.term_vectors.ids, minlength=columns.concept_count)
    costs = vectors.sums(terms_by_concept.take(vectors.ids)) + vectors.sizes
    uses = np.bincount(rows.terms.ids, minlength=len(costs))
    savings = uses * (costs - width // 2) - costs - 2 * width
    room = min(_GRAM_BYTES, _GRAM_BYTES_PER_TEXT * (len(rows) + len(columns))) // (8 * width)
    kept = np.argsort(-savings, kind="stable")[: min(room, np.count_nonzero(savings > 0))]
    return kept, costs, uses @ costs - savings[kept].sum() + len(rows) * width


def _aligned_zeros(rows: int, columns: int) -> Array:
    """A vector register loads best from the start of a line of the processor's cache."""
    room = np.zeros(rows * columns + kernels.LINE)
    first = -room.ctypes.data // 8 % kernels.LINE
    return room[first : first + rows * columns].reshape(rows, columns)


def all_pairs(
    interpreter: Interpreter, texts: list[str], other_interpreter: Interpreter, others: list[str] | None, threads: int
) -> AllPairs:
    """Neither list may be empty. Without `others`, the texts are compared with one another."""
    rows = Operand(interpreter.vectors(texts), threads)
    if others is None and other_interpreter is interpreter:
        return AllPairs(rows, rows, threads)
    return AllPairs(rows, Operand(other_interpreter.vectors(others or texts), threads), threads)


def relatedness_matrix(
    interpreter: Interpreter,
    texts: Iterable[str],
    other_interpreter: Interpreter,
    others: Iterable[str] | None,
    threads: int,
) -> Array:
    rows, columns = text_list(texts), None if others is None else text_list(others)
    scores = zero_scores(len(rows), len(rows if columns is None else columns))
    if scores.size:
        all_pairs(interpreter, rows, other_interpreter, columns, threads).fill(scores)
    return scores


def neighbours(
    interpreter: Interpreter, texts: Iterable[str], others: Iterable[str] | None, k: int, threads: int
) -> tuple[Array, Array]:
    rows, columns = text_list(texts), None if others is None else text_list(others)
    scores = zero_scores(len(rows), k)
    ids = np.full(scores.shape, -1)
    if rows and (count := min(k, len(rows if columns is None else columns))):
        ids[:, :count], scores[:, :count] = all_pairs(interpreter, rows, interpreter, columns, threads).nearest(count)
    return ids, scores


def zero_scores(rows: int, columns: int) -> Array:
    if rows * columns > LARGEST_MATRIX:
        raise InputError(
            f"A matrix of {rows:,} x {columns:,} is over the limit of {LARGEST_MATRIX:,} scores. "
            "Pass the texts in parts."
        )
    return np.zeros((rows, columns))
