"""The loops that add up term vectors. They see only arrays.

`terms` is (starts, term numbers, weights), a row per text; `vectors` is (starts, concepts, weights), a row per term.
`sums` has a zero for each concept before and after, and only the concepts that a text touches are visited.
"""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64, uint64
from esa_indexer.base.rows import Array

Sparse = tuple[Array, Array, Array]
"""A `Rows` as a plain tuple."""


@helper
def _entries(rows: Sparse, row: int) -> range:
    return range(uint64(rows[0][row]), uint64(rows[0][row + 1]))  # unsigned indices need no wrap-around check


@helper
def _add(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> None:
    _, concepts, values = vectors
    for term in _entries(terms, text):
        weight = np.float64(terms[2][term])
        for entry in _entries(vectors, terms[1][term]):
            sums[concepts[entry]] += weight * values[entry]


@helper
def _dot(rows: Sparse, row: int, dense: Array) -> float:
    _, ids, values = rows
    dot = 0.0
    for entry in _entries(rows, row):
        dot += values[entry] * dense[ids[entry]]
    return dot


@helper
def _clear(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> float:
    """Returns the squared norm of what was there."""
    concepts = vectors[1]
    square = 0.0
    for term in _entries(terms, text):
        for entry in _entries(vectors, terms[1][term]):
            value = sums[concepts[entry]]
            sums[concepts[entry]] = 0.0
            square += value * value
    return square


@helper
def _sift(ids: Array, scores: Array, size: int, id: int, score: float) -> None:
    """Replace the root of a heap that has its worst on top. Of equal scores, the higher id is worse."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and (scores[child + 1], -ids[child + 1]) < (scores[child], -ids[child]):
            child += 1
        if (score, -id) <= (scores[child], -ids[child]):
            break
        ids[at], scores[at] = ids[child], scores[child]
        at = child
    ids[at], scores[at] = id, score


@Kernel
def top_concepts(
    terms: Sparse, vectors: Sparse, sums: Array, factors: Array | None, counts: Array, all_ids: Array, all_scores: Array
) -> None:
    """Fills a row of zeros per text with the largest entries of its unit vector times `factors`, best first."""
    concepts = vectors[1]
    for text in range(len(all_ids)):
        _add(terms, text, vectors, sums)
        k, ids, scores = counts[text], all_ids[text], all_scores[text]
        square, threshold = 0.0, 1e-300
        for term in _entries(terms, text):
            for entry in _entries(vectors, terms[1][term]):
                concept = concepts[entry]
                value = sums[concept]
                sums[concept] = 0.0
                square += value * value
                if factors is not None:
                    value *= factors[concept]
                if value >= threshold and (value > scores[0] or concept < ids[0]):
                    _sift(ids, scores, k, int64(concept), value)
                    threshold = max(threshold, scores[0])
        norm = np.sqrt(square) if square else 1.0
        for last in range(k - 1, -1, -1):
            worst_id, worst_score = ids[0], scores[0]
            _sift(ids, scores, last, ids[last], scores[last])
            ids[last], scores[last] = worst_id, worst_score / norm


@Kernel
def unit_vectors(terms: Sparse, vectors: Sparse, sums: Array, starts: Array, ids: Array, values: Array) -> None:
    """Fills a sparse row per text. `ids` and `values` have room for every entry that is touched, and one more."""
    concepts = vectors[1]
    for text in range(len(starts) - 1):
        _add(terms, text, vectors, sums)
        first = written = uint64(starts[text])
        square = 0.0
        for term in _entries(terms, text):
            for entry in _entries(vectors, terms[1][term]):
                concept = concepts[entry]
                value = sums[concept]
                sums[concept] = 0.0
                square += value * value
                # Always written and only sometimes kept: a branch here could not be predicted.
                ids[written], values[written] = concept, value
                written += uint64(value != 0)
        scale = np.float32(1 / np.sqrt(square) if square else 1.0)
        for entry in range(first, written):
            values[entry] *= scale
        starts[text + 1] = written


@Kernel
def pair_dots(
    terms: Sparse, vectors: Sparse, sums: Array, other_terms: Sparse, other_vectors: Sparse, dots: Array, squares: Array
) -> None:
    """Fills each text's dot product with the other text of its number, and a row of squared norms for each side."""
    for text in range(len(dots)):
        _add(terms, text, vectors, sums)
        dots[text] = 0.0
        for term in _entries(other_terms, text):
            dots[text] += other_terms[2][term] * _dot(other_vectors, other_terms[1][term], sums)
        squares[0, text] = _clear(terms, text, vectors, sums)
        _add(other_terms, text, other_vectors, sums)
        squares[1, text] = _clear(other_terms, text, other_vectors, sums)


@Kernel
def row_dots(rows: Sparse, dense: Array, dots: Array) -> None:
    for row in range(len(dots)):
        dots[row] = _dot(rows, row, dense)


@Kernel
def squared_norms(terms: Sparse, vectors: Sparse, sums: Array, squares: Array) -> None:
    for text in range(len(squares)):
        _add(terms, text, vectors, sums)
        squares[text] = _clear(terms, text, vectors, sums)


@Kernel
def term_dots(vectors: Sparse, terms: Array, by_concept: Sparse, others: Sparse, overlaps: Array, dots: Array) -> None:
    """Fills the dot product of each of `terms` with each of the texts `others`.

    `by_concept` has, per concept, the others' terms that evoke it. So two terms are multiplied once, however many
    texts have them, and only where they meet.
    """
    for row in range(len(terms)):
        overlaps[:] = 0.0
        _add(vectors, terms[row], by_concept, overlaps)
        for other in range(dots.shape[1]):
            dots[row, other] = _dot(others, other, overlaps)


@Kernel
def spread_dots(by_term: Sparse, dots: Array, totals: Array, first_column: int) -> None:
    """Adds each term's row of `dots`, weighted, to the `totals` of the texts that have the term."""
    _, texts, weights = by_term
    for term in range(len(dots)):
        row = dots[term]
        for entry in _entries(by_term, term):
            total, weight = totals[texts[entry], first_column:], weights[entry]
            for column in range(len(row)):
                total[column] += weight * row[column]


@Kernel
def add_rows(terms: Sparse, by_term: Sparse, totals: Array, first_column: int) -> None:
    """Adds to each text's `totals` the weighted sum of its terms' rows of `by_term`."""
    for text in range(len(totals)):
        _add(terms, text, by_term, totals[text, first_column:])
