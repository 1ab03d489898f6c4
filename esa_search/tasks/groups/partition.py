"""Divides texts by theme: principal components, smoothed over the graph of neighbours, and then k-means."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.cluster.vq import ClusterError, kmeans2, vq

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, unit
from esa_indexer.base.threads import checkpoint
from esa_search.scoring.matrix import AllPairs, Operand
from esa_search.scoring.subspace import leading_eigenvectors, sparse_times
from esa_search.scoring.vectors import Vectors

MOST_CLUSTERS = 2_000
_MOST_CHOSEN, _CHOICES = 60, 24
_MOST_IN_GRAPH, _MOST_IN_TREE = 25_000, 3_000
"""Both take quadratic time, so a larger batch is represented by a sample."""
_COMPONENTS, _SPARE_COMPONENTS, _ROUNDS = 100, 30, 2
_NEIGHBOURS, _SMOOTHINGS, _K_MEANS_ROUNDS = 30, 3, 15
_OWN_SHARE = 0.01
"""Keeps texts that have the same neighbours apart, so that any number of clusters can be made."""


def partition(texts: Vectors, k: int | None, threads: int) -> tuple[Array, Array]:
    """Each text's cluster, and its distance from that cluster's centre. The texts must be distinct and have terms."""
    if len(texts) < 2:
        return np.zeros(len(texts), np.int64), np.zeros(len(texts))
    sample = _sample(len(texts), _MOST_IN_GRAPH)
    operand = Operand(texts[sample], threads)
    count = max(min(_NEIGHBOURS, int(len(sample) ** 0.5)), 2)
    graph = _graph(AllPairs(operand, operand, threads), count, len(sample))
    graph += graph.T
    points = _smoothed(_components(operand, threads), graph)
    centres = _centres(points, graph, k)
    if len(sample) < len(texts):
        everything = AllPairs(Operand(texts, threads), operand, threads)
        points = unit(_graph(everything, count, len(sample)) @ points)
    return vq(points, centres)


def _sample(count: int, most: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _graph(pairs: AllPairs, count: int, width: int) -> Any:
    ids, scores = pairs.nearest(count)
    edges = np.sqrt(scores[ids >= 0], dtype=np.float32), (np.nonzero(ids >= 0)[0], ids[ids >= 0])
    return sparse.csr_matrix(edges, (len(ids), width))


def _components(operand: Operand, threads: int) -> Array:
    """The texts' unit vectors, on their principal components."""
    vectors = operand.term_vectors.to_csr(operand.concept_count)[:-1]
    by_term = sparse.hstack([vectors, sparse.diags(np.diff(vectors.indptr) == 0, dtype=np.float32)], "csr")
    by_text = operand.terms.to_csr(operand.term_vectors.row_count, np.float32)[:, :-1]
    factors = by_text.T.tocsr(), by_term.T.tocsr(), by_term, by_text

    def multiply(basis: Array) -> Array:
        product = basis - basis.mean(axis=0)
        for factor in factors:
            product = sparse_times(factor, product, threads)
        return product - product.mean(axis=0)

    size = min(_COMPONENTS + _SPARE_COMPONENTS, len(operand))
    values, basis = leading_eigenvectors(multiply, np.random.default_rng(0).normal(size=(len(operand), size)), _ROUNDS)
    points = (basis * np.sqrt(values))[:, :_COMPONENTS].astype(np.float32)
    return unit(points) if len(values) else np.zeros((len(operand), 1), np.float32)


def _smoothed(points: Array, graph: Any) -> Array:
    closest = graph.max(axis=1).toarray().ravel()
    with_self, smoothed = graph + sparse.diags(closest + (closest == 0), dtype=np.float32), points
    for _ in range(_SMOOTHINGS):
        smoothed = unit(with_self @ smoothed)
    return unit(smoothed + np.float32(_OWN_SHARE) * points)


def _centres(points: Array, graph: Any, k: int | None) -> Array:
    """Ward's tree starts k-means, which so needs neither chance nor restarts. Without `k`, modularity chooses."""
    in_tree = points[_sample(len(points), _MOST_IN_TREE)]
    tree = linkage(in_tree, "ward")

    def centres(count: int) -> Array:
        labels = fcluster(tree, count, "maxclust")
        means = np.array([in_tree[labels == label].mean(axis=0) for label in np.unique(labels)])
        try:
            return kmeans2(points, means, _K_MEANS_ROUNDS, minit="matrix", missing="raise")[0]
        except ClusterError:  # one lost all its texts
            return means

    if k:
        return centres(k)
    edges, degrees, choices = graph.tocoo(), graph.sum(axis=1, dtype=np.float64).A1, []
    counts = np.unique(np.geomspace(1, min(_MOST_CHOSEN, len(points)), _CHOICES).round()).astype(int).tolist()
    with progress_bar("Clustering", len(counts), " trials") as advance:
        for count in counts:
            labels, _ = vq(points, own := centres(count))
            total = degrees.sum() or 1
            within = edges.data[labels[edges.row] == labels[edges.col]].sum(dtype=np.float64) / total
            choices.append((round(within - np.square(np.bincount(labels, degrees) / total).sum(), 9), count, own))
            checkpoint.get()()
            advance(1)
    return max(choices)[2]  # at a tie the larger count, which sets unrelated texts apart
