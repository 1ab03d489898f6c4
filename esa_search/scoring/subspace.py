"""The leading eigenvectors of a matrix of dot products that is too large to make."""

from collections.abc import Callable
from typing import Any

import numpy as np

from esa_indexer.base.rows import Array, runs
from esa_indexer.base.threads import checkpoint, map_threads

_NEGLIGIBLE = 1e-9
_ENTRIES_AT_ONCE = 1 << 18


def leading_eigenvectors(multiply: Callable[[Array], Array], start: Array, rounds: int) -> tuple[Array, Array]:
    """By subspace iteration from the columns of `start`: the eigenvalues, largest first, and a column for each.

    There are fewer if the matrix's rank is lower.
    """
    basis = start
    for _ in range(rounds):
        product = multiply(basis).astype(np.float64)
        squares, turn = _above_zero(product.T @ product, _NEGLIGIBLE)
        basis = product @ (turn / np.sqrt(squares))
    values, turn = _above_zero(basis.T @ multiply(basis), _NEGLIGIBLE**0.5)
    return values, basis @ turn


def sparse_times(matrix: Any, dense: Array, threads: int) -> Array:
    """A CSR matrix's product with a dense one, in float32."""
    dense = np.ascontiguousarray(dense, np.float32)
    product = np.empty((matrix.shape[0], dense.shape[1]), np.float32)

    def multiply(run: tuple[int, int]) -> None:
        product[slice(*run)] = matrix[slice(*run)] @ dense

    for _ in map_threads(multiply, runs(np.diff(matrix.indptr) + 8, _ENTRIES_AT_ONCE), threads):
        checkpoint.get()()
    return product


def _above_zero(symmetric: Array, least_share: float) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(symmetric)
    kept = np.flatnonzero(values > least_share * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]
