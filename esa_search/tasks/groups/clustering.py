"""Groups texts by theme, and describes each group."""

from collections.abc import Iterable

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import checkpoint
from esa_indexer.base.top_k import top_k
from esa_search.results.concepts import ConceptList
from esa_search.results.groups import Cluster, Clustering
from esa_search.scoring.batches import text_list
from esa_search.scoring.ranking.parts import PART_CHARACTERS
from esa_search.scoring.ranking.ranker import ConceptRanker
from esa_search.tasks.groups.naming import name_and_words, telling_terms
from esa_search.tasks.groups.partition import MOST_CLUSTERS, partition

_CONCEPTS, _CONCEPTS_PER_TEXT = 5, 10
_DESCRIBED_TEXTS = 150
_SECOND_SHARE, _LEAST_WEIGHT, _LEAST_WEIGHT_BY_ONE_TERM = 0.2, 0.025, 0.5


def cluster(ranker: ConceptRanker, texts: Iterable[str], k: int | None, threads: int) -> Clustering:
    if k and k > MOST_CLUSTERS:
        raise InputError(f"k can be {MOST_CLUSTERS:,} at most, not {k:,}. For many small groups, use `duplicates`.")
    interpreter, given = ranker.interpreter, text_list(texts)
    # Sorted, so that the order of the input cannot matter. Copies would crowd out a text's real neighbours.
    distinct = sorted(set(given))
    vectors = interpreter.vectors(distinct)
    terms, _ = vectors.factorised(with_unknown=True)
    kept = np.flatnonzero(terms.sums(terms.values) > 0)
    distinct, vectors = [distinct[at] for at in kept], vectors[kept]
    if not distinct:
        return Clustering([], np.full(len(given), -1))
    found, distances = partition(vectors, k, threads)
    numbers = dict(zip(distinct, range(len(distinct)), strict=True))
    places = np.array([numbers.get(text, -1) for text in given])
    found = _largest_first(found, found[places[places >= 0]])
    labels = np.where(places >= 0, found[places], -1)
    clusters: dict[str, Cluster] = {}
    with progress_bar("Naming", found.max() + 1, " clusters") as advance:
        for label, telling in enumerate(telling_terms(vectors, found)):
            members, own = np.flatnonzero(labels == label), np.flatnonzero(found == label)
            members = members[np.argsort(distances[places[members]], kind="stable")].tolist()
            sample = [distinct[at] for at in own[:: -(-len(own) // _DESCRIBED_TEXTS)]]
            name, words = name_and_words(interpreter, telling, sample, clusters)
            clusters[name] = Cluster(name, words, _concepts(ranker, telling, sample), members)
            checkpoint.get()()
            advance(1)
    return Clustering(clusters.values(), labels)


def _largest_first(labels: Array, of_given: Array) -> Array:
    """Numbered anew, without gaps."""
    return np.argsort(np.argsort(-np.bincount(of_given), kind="stable"))[labels]


def _concepts(ranker: ConceptRanker, telling: list[bytes], texts: list[str]) -> ConceptList:
    """The texts' likeliest. One that only a single telling term evokes may be another sense of that word."""
    _, ids, weights = ranker.top([text[:PART_CHARACTERS] for text in texts], ranker.cut(_CONCEPTS_PER_TEXT, 0, ()))
    concepts, positions = np.unique(ids, return_inverse=True)
    means = np.bincount(positions, weights) / len(texts)
    vectors = ranker.interpreter.term_vectors(telling)
    by_term = vectors.to_csr(ranker.interpreter.size)[:, concepts].toarray()
    is_borne_out = np.count_nonzero(by_term > _SECOND_SHARE * by_term.max(axis=0), axis=0) > 1
    best = top_k(means * (means >= np.where(is_borne_out, _LEAST_WEIGHT, _LEAST_WEIGHT_BY_ONE_TERM)), _CONCEPTS)
    return ConceptList(ranker.interpreter.catalogue.concepts(concepts[best], means[best]))
