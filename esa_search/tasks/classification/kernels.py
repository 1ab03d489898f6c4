"""The loops that compare texts with classes. They see only arrays."""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64
from esa_indexer.base.rows import Array
from esa_search.scoring.kernels import Sparse

GROUP = 4
"""Dense classes go through a term's concepts this many at a time, so that their sums stay in registers."""


@helper
def _dense_dots(concepts: Array, values: Array, dense: Array, dots: Array) -> None:
    for group in range(len(dense)):
        weights = dense[group].reshape(-1)
        a = b = c = d = 0.0
        for entry in range(len(concepts)):
            at, value = np.uint64(concepts[entry]) * np.uint64(GROUP), np.float64(values[entry])
            a += value * weights[at]
            b += value * weights[at + np.uint64(1)]
            c += value * weights[at + np.uint64(2)]
            d += value * weights[at + np.uint64(3)]
        first = GROUP * group
        dots[first], dots[first + 1], dots[first + 2], dots[first + 3] = a, b, c, d


@helper
def _sparse_dots(concepts: Array, values: Array, sparse: Sparse, dots: Array) -> None:
    starts, classes, weights = sparse
    dots[:] = 0.0
    for entry in range(len(concepts)):
        concept, value = concepts[entry], np.float64(values[entry])
        for at in range(np.uint64(starts[concept]), np.uint64(starts[concept + 1])):
            dots[classes[at]] += value * weights[at]


@Kernel
def class_dots(
    terms: Sparse, vectors: Sparse, dense: Array, sparse: Sparse, held: Array, term_dots: Array, dots: Array
) -> None:
    """Adds each text's dot product with each class to `dots`.

    The classes' weights are in `dense` (groups, concepts, GROUP) or else in `sparse`, by concept. A term's
    products are cached in a row of `term_dots`, and `held` says which term each row is for.
    """
    starts, numbers, weights = terms
    for text in range(len(dots)):
        for entry in range(starts[text], starts[text + 1]):
            term, weight = int64(numbers[entry]), weights[entry]
            row = term % len(held)
            if held[row] != term:
                first, stop = vectors[0][term], vectors[0][term + 1]
                if len(dense):
                    _dense_dots(vectors[1][first:stop], vectors[2][first:stop], dense, term_dots[row])
                else:
                    _sparse_dots(vectors[1][first:stop], vectors[2][first:stop], sparse, term_dots[row])
                held[row] = term
            for column in range(dots.shape[1]):
                dots[text, column] += weight * term_dots[row, column]
