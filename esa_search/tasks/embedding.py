"""Dense vectors of a fixed size, by a projection of the concept space that depends only on the index and recipe."""

import weakref
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import shake_128
from typing import NamedTuple

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, unit
from esa_indexer.base.top_k import top_k
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.subspace import leading_eigenvectors, sparse_times

MOST_DIMENSIONS = 2048
# A change to any of these, or to the method, makes the vectors that users have stored useless.
_TERMS, _CONCEPTS_PER_DF, _MOST_CONCEPTS = 10_000, 50_000, 100_000
_SPARE_DIMENSIONS, _ROUNDS = 64, 2
_OWN_DIRECTION = 0.3
"""Each term also has a random direction, which tells apart the rare ones that the projection cannot."""
_CHUNK_CHARACTERS = 1 << 22


class Projection(NamedTuple):
    rows: Array
    """By concept, its row of `directions`, or -1."""
    directions: Array


_projections: weakref.WeakKeyDictionary[Interpreter, Projection] = weakref.WeakKeyDictionary()


def embed(interpreter: Interpreter, texts: Iterable[str], dimensions: int, threads: int) -> Array:
    if dimensions > MOST_DIMENSIONS:
        raise InputError(f"dimensions can be {MOST_DIMENSIONS:,} at most, not {dimensions:,}. `transform` keeps all.")
    chunks = [*text_chunks(texts, _CHUNK_CHARACTERS)]
    embeddings, first = np.empty((sum(map(len, chunks)), dimensions), np.float32), 0
    if not chunks:
        return embeddings
    rows, directions = _projection(interpreter, dimensions, threads)
    with progress_bar("Embedding", len(embeddings), " texts") as advance:
        for chunk in chunks:
            vectors = interpreter.vectors(chunk)
            terms, distinct = vectors.factorised(with_unknown=True)
            by_term = vectors.term_vectors.take(distinct).renumbered(rows).to_csr(len(directions))
            by_term = unit(sparse_times(by_term, directions, threads))
            shares = np.where(by_term.any(axis=1, keepdims=True), _OWN_DIRECTION, 1).astype(np.float32)
            by_term += shares * _random_directions(vectors.counter.terms(distinct), dimensions)
            own = sparse_times(terms.to_csr(len(distinct), np.float32), by_term, threads)
            embeddings[first : (first := first + len(chunk))] = unit(own)
            advance(len(chunk))
    return embeddings


def _projection(interpreter: Interpreter, dimensions: int, threads: int) -> Projection:
    projection = _projections.get(interpreter)
    if projection is None or projection.directions.shape[1] != dimensions:
        compute = partial(_find_projection, interpreter, dimensions, threads)
        arrays = interpreter.knowledge.cached_by_analyzer(("projection", interpreter.recipe, dimensions), compute)
        projection = Projection(arrays["rows"], arrays["directions"].astype(np.float32))
        _projections[interpreter] = projection
    return projection


def _find_projection(interpreter: Interpreter, dimensions: int, threads: int) -> dict[str, Array]:
    """Onto the leading right singular vectors of the commonest terms' vectors."""
    terms, _ = interpreter.vocabulary.commonest(interpreter.size / _CONCEPTS_PER_DF, _TERMS)
    with progress_bar("Finding the projection, once", _ROUNDS + 3, " steps") as advance:
        vectors = interpreter.term_vectors(terms)
        concepts = np.sort(top_k(np.bincount(vectors.ids, vectors.values**2, interpreter.size), _MOST_CONCEPTS))
        rows = np.full(interpreter.size, -1, np.int32)
        rows[concepts] = np.arange(len(concepts))
        by_term = vectors.renumbered(rows).to_csr(len(concepts))
        by_concept = by_term.T.tocsr()
        advance(1)

        def multiply(basis: Array) -> Array:
            advance(1)
            return sparse_times(by_term, sparse_times(by_concept, basis, threads), threads)

        start = _random_directions(terms, dimensions + _SPARE_DIMENSIONS)
        values, basis = leading_eigenvectors(multiply, start, _ROUNDS)
        # In a large index the first is the background, which all texts share.
        kept = slice(1, dimensions + 1) if len(values) > dimensions else slice(None)
        values, basis = values[kept], basis[:, kept]
        # Rounding decides the eigenvectors' signs, and the order of equal ones. It cannot change this turn's result.
        left, _, right = np.linalg.svd(basis.T @ start[:, -dimensions:], full_matrices=False)
        directions = sparse_times(by_concept, basis / np.sqrt(values) @ (left @ right), threads)
    return {"rows": rows, "directions": directions.astype(np.float16)}


def _random_directions(terms: Sequence[bytes], dimensions: int) -> Array:
    """From a standard hash, since numpy's generators may change between releases."""
    size = -(-dimensions // 8)
    digests = np.frombuffer(b"".join([shake_128(term).digest(size) for term in terms]), np.uint8).reshape(-1, size)
    return (np.array([-1, 1], np.float32) / np.float32(dimensions**0.5))[np.unpackbits(digests, 1, dimensions)]
