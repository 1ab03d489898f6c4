"""The loops that compare texts with classes. They see only arrays."""

import numpy as np

from esa_indexer.jit import Kernel, helper
from esa_indexer.rows import Array

Sparse = tuple[Array, Array, Array]


@helper
def _term_dots(vectors: Sparse, term: int, dense: Array, sparse: Sparse, dots: Array) -> None:
    starts, concepts, values = vectors
    dots[:] = 0.0
    for entry in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
        concept, value = concepts[entry], np.float64(values[entry])
        if len(dense):
            for column in range(len(dots)):
                dots[column] += value * dense[concept, column]
        else:
            for at in range(np.uint64(sparse[0][concept]), np.uint64(sparse[0][concept + 1])):
                dots[sparse[1][at]] += value * sparse[2][at]


@Kernel
def class_dots(
    terms: Sparse, vectors: Sparse, dense: Array, sparse: Sparse, held: Array, term_dots: Array, dots: Array
) -> None:
    """Adds each text's dot product with each class to `dots`.

    The classes' weights have a row per concept, in `dense` or, if that is empty, in `sparse`. A term's products are
    kept for the next text in one row of `term_dots`, and `held` says which term each row now belongs to.
    """
    starts, numbers, weights = terms
    for text in range(len(dots)):
        for entry in range(starts[text], starts[text + 1]):
            term, weight = np.int64(numbers[entry]), weights[entry]
            row = term % len(held)
            if held[row] != term:
                _term_dots(vectors, term, dense, sparse, term_dots[row])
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
            while at > 0 and (product, -np.int64(concept)) > (best[at - 1], -best_ids[at - 1]):
                if at <= last:
                    best[at], best_ids[at] = best[at - 1], best_ids[at - 1]
                at -= 1
            if at <= last:
                best[at], best_ids[at] = product, concept
