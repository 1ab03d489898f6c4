"""The loops that compare texts with classes. They see only arrays."""

import numpy as np

from esa_indexer.base.jit import Kernel, helper, int64
from esa_indexer.base.rows import Array

Sparse = tuple[Array, Array, Array]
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
    products are kept for the next text in a row of `term_dots`, and `held` says which term has each row.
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


@Kernel
def largest_products(
    texts: Sparse, classes: Sparse, chosen: Array, order: Array, spread: Array, ids: Array, products: Array
) -> None:
    """Fills a row of zeros per text with the concepts where its weight times its chosen class's is largest.

    `order` lists the texts, class by class. `spread` has a zero for each concept.
    """
    first = stop = 0
    current, last = -1, ids.shape[1] - 1
    for text in order:
        if chosen[text] != current:
            spread[classes[1][first:stop]] = 0.0
            current = chosen[text]
            first, stop = classes[0][current], classes[0][current + 1]
            spread[classes[1][first:stop]] = classes[2][first:stop]
        best, best_ids = products[text], ids[text]
        for entry in range(np.uint64(texts[0][text]), np.uint64(texts[0][text + 1])):
            concept = texts[1][entry]
            product = texts[2][entry] * spread[np.uint64(concept)]
            if product < best[last] or product == 0:
                continue
            at = last + 1
            while at > 0 and (product, -int64(concept)) > (best[at - 1], -best_ids[at - 1]):
                if at <= last:
                    best[at], best_ids[at] = best[at - 1], best_ids[at - 1]
                at -= 1
            if at <= last:
                best[at], best_ids[at] = product, concept
