"""The loops that add up term vectors. They see only arrays.

`terms` is (starts, term numbers, weights), a row per text; `vectors` is (starts, concepts, weights), a row per term.
`sums` has a zero for each concept before and after, and only the concepts that a text touches are visited.
"""

import numpy as np

from esa_indexer.jit import Kernel, helper
from esa_indexer.rows import Array

Sparse = tuple[Array, Array, Array]
LANES = 16
"""How many texts `all_dots` takes through the postings at once, as one SIMD row."""


@helper
def _entries(rows: Sparse, row: int) -> range:
    return range(
        np.uint64(rows[0][row]), np.uint64(rows[0][row + 1])
    )  # unsigned indices need no wrap-around check


@helper
def _add(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> None:
    _, concepts, values = vectors
    for term in _entries(terms, text):
        weight = terms[2][term]
        for entry in _entries(vectors, terms[1][term]):
            sums[concepts[entry]] += weight * values[entry]


@helper
def _dot(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> float:
    _, concepts, values = vectors
    total = 0.0
    for term in _entries(terms, text):
        dot = 0.0
        for entry in _entries(vectors, terms[1][term]):
            dot += values[entry] * sums[concepts[entry]]
        total += terms[2][term] * dot
    return total


@helper
def _clear(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> float:
    """Returns the squared length of what was there."""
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
def top_concepts(terms: Sparse, vectors: Sparse, sums: Array, all_ids: Array, all_scores: Array) -> None:
    """Fills a row of zeros per text with its best concepts and their weights in its unit vector, best first."""
    concepts, k = vectors[1], all_ids.shape[1]
    for text in range(len(all_ids)):
        _add(terms, text, vectors, sums)
        ids, scores = all_ids[text], all_scores[text]
        square, bar = 0.0, 1e-300
        for term in _entries(terms, text):
            for entry in _entries(vectors, terms[1][term]):
                concept = concepts[entry]
                value = sums[concept]
                sums[concept] = 0.0
                square += value * value
                if value >= bar and (value > scores[0] or concept < ids[0]):
                    _sift(ids, scores, k, np.int64(concept), value)
                    bar = max(bar, scores[0])
        length = np.sqrt(square) if square else 1.0
        for last in range(k - 1, -1, -1):
            worst_id, worst_score = ids[0], scores[0]
            _sift(ids, scores, last, ids[last], scores[last])
            ids[last], scores[last] = worst_id, worst_score / length


@Kernel
def unit_vectors(
    terms: Sparse, vectors: Sparse, sums: Array, starts: Array, ids: Array, values: Array
) -> None:
    """Fills a sparse row per text. `ids` and `values` have room for every entry that is touched, and one more."""
    concepts = vectors[1]
    for text in range(len(starts) - 1):
        _add(terms, text, vectors, sums)
        first = written = np.uint64(starts[text])
        square = 0.0
        for term in _entries(terms, text):
            for entry in _entries(vectors, terms[1][term]):
                concept = concepts[entry]
                value = sums[concept]
                sums[concept] = 0.0
                square += value * value
                # Always written and only sometimes kept: a branch here could not be predicted.
                ids[written], values[written] = concept, value
                written += np.uint64(value != 0)
        scale = np.float32(1 / np.sqrt(square) if square else 1.0)
        for entry in range(first, written):
            values[entry] *= scale
        starts[text + 1] = written


@Kernel
def pair_dots(terms: Sparse, vectors: Sparse, sums: Array, dots: Array, squares: Array) -> None:
    """Texts 2i and 2i + 1 are a pair. Fills each pair's dot product and each text's squared length."""
    for pair in range(len(dots)):
        _add(terms, 2 * pair, vectors, sums)
        dots[pair] = _dot(terms, 2 * pair + 1, vectors, sums)
        squares[2 * pair] = _clear(terms, 2 * pair, vectors, sums)
        _add(terms, 2 * pair + 1, vectors, sums)
        squares[2 * pair + 1] = _clear(terms, 2 * pair + 1, vectors, sums)


@Kernel
def squared_lengths(terms: Sparse, vectors: Sparse, sums: Array, squares: Array) -> None:
    for text in range(len(squares)):
        _add(terms, text, vectors, sums)
        squares[text] = _clear(terms, text, vectors, sums)


@Kernel
def all_dots(
    terms: Sparse, vectors: Sparse, others: Sparse, other_vectors: Sparse, distinct: Array, lanes: Array,
    term_dots: Array, dots: Array, squares: Array,
) -> None:  # fmt: skip
    """Fills the dot product of each text with each of `others`, and each text's squared length.

    A text is multiplied once with each `distinct` term of the others, which number their terms by that array.
    """
    for first in range(0, len(dots), LANES):
        texts = min(LANES, len(dots) - first)
        for lane in range(texts):
            _add(terms, first + lane, vectors, lanes[:, lane])
        for term in range(len(distinct)):
            _multiply(other_vectors, distinct[term], lanes, term_dots[term])
        for other in range(dots.shape[1]):
            _multiply(others, other, term_dots, term_dots[-1])
            for lane in range(texts):
                dots[first + lane, other] = term_dots[-1, lane]
        for lane in range(texts):
            squares[first + lane] = _clear(terms, first + lane, vectors, lanes[:, lane])


@helper
def _multiply(rows: Sparse, row: int, dense: Array, out: Array) -> None:
    _, ids, values = rows
    for lane in range(len(out)):
        out[lane] = 0.0
    for entry in _entries(rows, row):
        id, value = ids[entry], np.float64(values[entry])
        for lane in range(len(out)):
            out[lane] += value * dense[id, lane]
