"""The loops that add up term vectors. They see only arrays.

`terms` is (starts, term numbers, weights), a row per text; `vectors` is (starts, concepts, weights), a row per term.
`sums` has a zero for each concept before and after, and its length is a multiple of `SWEPT_AT_ONCE`.
"""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64, uint64
from esa_indexer.base.rows import Array

Sparse = tuple[Array, Array, Array]
"""A `Rows` as a plain tuple."""
LANES, LINE = 32, 8
"""So many texts meet another at once, in the processor's vector registers."""
_ROUNDING = 1e-13
SWEPT_AT_ONCE, _SWEPT_PER_VISIT = 128, 6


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
def _is_dense(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> bool:
    """Whether going through all sums in order is quicker than visiting those that the text touches."""
    count = 0
    for term in _entries(terms, text):
        count += vectors[0][terms[1][term] + 1] - vectors[0][terms[1][term]]
    return count * _SWEPT_PER_VISIT > len(sums)


@helper
def _clear(terms: Sparse, text: int, vectors: Sparse, sums: Array) -> float:
    """Returns the squared norm of what was there."""
    concepts, square = vectors[1], 0.0
    if _is_dense(terms, text, vectors, sums):
        squares = np.zeros(min(SWEPT_AT_ONCE, len(sums)))  # one sum would fix the order, and so forbid vectorising
        for first in range(0, len(sums), SWEPT_AT_ONCE):
            for lane in range(len(squares)):
                value, sums[uint64(first + lane)] = sums[uint64(first + lane)], 0.0
                squares[lane] += value * value
        for value in squares:
            square += value
        return square
    for term in _entries(terms, text):
        for entry in _entries(vectors, terms[1][term]):
            value = sums[concepts[entry]]
            sums[concepts[entry]] = 0.0
            square += value * value
    return square


@helper
def _is_worse(score: float, id: int, other_score: float, other_id: int) -> bool:
    return (score < other_score) | ((score == other_score) & (id > other_id))


@helper
def _sift(ids: Array, scores: Array, size: int, id: int, score: float) -> None:
    """Replace the root of a heap that has its worst on top."""
    at, child = uint64(0), uint64(1)
    while child < uint64(size):
        other = min(child + uint64(1), uint64(size - 1))
        child += uint64(_is_worse(scores[other], ids[other], scores[child], ids[child]))
        if not _is_worse(scores[child], ids[child], score, id):
            break
        ids[at], scores[at] = ids[child], scores[child]
        at, child = child, child + child + uint64(1)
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
def term_dots(terms: Array, vectors: Sparse, by_concept: Sparse, dots: Array) -> None:
    """Fills a row of zeros for each of `terms`. `by_concept` has, per concept, the other terms that evoke it."""
    for row in range(len(terms)):
        _add(vectors, terms[row], by_concept, dots[row])


@helper
def _lane_dots(rows: Sparse, row: int, table: Array, dots: Array) -> None:
    """Of a row with each column of `table`. The compiler would unroll a loop of fixed length, and not vectorise it."""
    for lane in range(len(dots)):
        dots[lane] = 0.0
    for entry in _entries(rows, row):
        id, value = rows[1][entry], np.float64(rows[2][entry])
        for lane in range(len(dots)):
            dots[lane] += value * table[id, lane]


@helper
def _dots_by_gram(left: tuple, right: tuple, first: int, count: int, by_text: Array, by_term: Array) -> None:
    """From the terms' dot products, where these were kept."""
    (terms, vectors, gram_rows, _), (_, by_concept, gram) = left, right
    for lane in range(count):
        dots = by_text[lane % LINE]
        dots[:] = 0.0
        for entry in _entries(terms, first + lane):
            term, weight = terms[1][entry], terms[2][entry]
            if gram_rows[term] >= 0:
                row = gram[gram_rows[term]]
                for other in range(len(row)):
                    dots[other] += weight * row[other]
            else:
                for own in _entries(vectors, term):
                    part = weight * vectors[2][own]
                    for other in _entries(by_concept, vectors[1][own]):
                        dots[by_concept[1][other]] += part * by_concept[2][other]
        if lane % LINE == LINE - 1 or lane == count - 1:  # a whole line of the processor's cache at a time
            start = lane - lane % LINE
            for term in range(by_text.shape[1]):
                for own in range(LINE):
                    by_term[term, uint64(start + own)] = by_text[own, term]


@helper
def _dots_by_concepts(left: tuple, right: tuple, first: int, count: int, sums: Array, by_term: Array) -> None:
    """From the texts' concept vectors, which is quicker where texts are long."""
    _, terms, weights = by_concept = right[1]
    by_term[:] = 0.0
    for lane in range(count):
        _add(left[0], first + lane, left[1], sums[:, lane])
    own = np.zeros(sums.shape[1])
    for concept in range(len(sums)):
        is_any = False
        for lane in range(len(own)):
            own[lane], sums[concept, lane] = sums[concept, lane], 0.0
            is_any |= own[lane] != 0
        if is_any:
            for entry in _entries(by_concept, concept):
                term, weight = terms[entry], np.float64(weights[entry])
                for lane in range(len(own)):
                    by_term[term, lane] += weight * own[lane]


@helper
def _fill_lanes(left: tuple, right: tuple, first: int, count: int, scratch: Array, by_term: Array) -> None:
    """`by_term` gets a column for each of these texts: its dot products with the terms on the right."""
    (terms, _, gram_rows, same) = left
    if len(gram_rows):
        _dots_by_gram(left, right, first, count, scratch, by_term)
    else:
        _dots_by_concepts(left, right, first, count, scratch, by_term)
    for lane in range(count):
        for entry in _entries(terms, first + lane):
            if same[terms[1][entry]] >= 0:
                by_term[same[terms[1][entry]], lane] += terms[2][entry]


@Kernel
def all_cosines(left: tuple, right: tuple, scratch: tuple, first: int, scores: Array) -> None:
    """Fills a row for each text on the left from `first` on, with a column for each on the right."""
    cosines = np.zeros(scratch[1].shape[1])
    for row in range(0, len(scores), LANES):
        count = min(LANES, len(scores) - row)
        _fill_lanes(left, right, first + row, count, scratch[0], scratch[1])
        for text in range(scores.shape[1]):
            _lane_dots(right[0], text, scratch[1], cosines)
            for lane in range(count):
                scores[row + lane, text] = cosines[lane]


@Kernel
def nearest(
    left: tuple, right: tuple, scratch: tuple, first: int, is_one_batch: bool, least: float, ids: Array, scores: Array
) -> None:
    """Likewise, but a row is a heap of the best above `least`. It starts with scores of 0."""
    cosines = np.zeros(scratch[1].shape[1])
    for row in range(0, len(scores), LANES):
        count, thresholds = min(LANES, len(scores) - row), np.full(LANES, np.inf)
        thresholds[:count] = max(least, 0.0)
        _fill_lanes(left, right, first + row, count, scratch[0], scratch[1])
        for text in range(len(right[0][0]) - 1):
            _lane_dots(right[0], text, scratch[1], cosines)
            is_any = False
            for lane in range(len(cosines)):
                is_any |= cosines[lane] > thresholds[lane]
            for lane in range(count if is_any else 0):
                if cosines[lane] > thresholds[lane] and not (is_one_batch and text == first + row + lane):
                    _sift(ids[row + lane], scores[row + lane], scores.shape[1], text, cosines[lane])
                    # A later text must be better by more than rounding, so that the first of equal ones wins.
                    thresholds[lane] = max(least, scores[row + lane, 0] + _ROUNDING)
