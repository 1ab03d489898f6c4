"""What a vocabulary's own texts tell of how often each entry will be a subject, where no examples do."""

import numpy as np

from esa_indexer.base.rows import Array, divide, stack, unit
from esa_search.knowledge.knowledge_base import KnowledgeBase

_SCALE = 10
"""Brings the cosines to about the spread of other signals."""


def centrality_and_repetition(knowledge: KnowledgeBase) -> tuple[Array, Array]:
    """Per concept: its TF-IDF vector's cosine with the centroid of all, and the log of its tokens per term.

    Both have a mean of 0, which is what the concepts of any other index get.
    """
    size, runs = knowledge.size, knowledge.in_runs(knowledge.terms())
    postings = stack(knowledge.occurrences(terms).text for terms in runs)
    idfs = np.log1p(size / np.maximum(postings.sizes, 1))
    _, concepts, weights = postings._replace(values=np.log1p(postings.values)).times(idfs)
    weights = divide(weights, np.sqrt(np.bincount(concepts, weights**2, size))[concepts])
    centrality = np.bincount(concepts, weights * unit(postings.sums(weights)).repeat(postings.sizes), size)
    repetition = np.log1p(knowledge.lengths()) - np.log1p(np.bincount(concepts, minlength=size))
    return _SCALE * (centrality - centrality.mean()), repetition - repetition.mean()
