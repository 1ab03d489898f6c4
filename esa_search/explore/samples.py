"""Draws texts from an index's own concepts. Most indexes store no text, so the postings give the words."""

from itertools import pairwise

import numpy as np

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, from_entries
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.vocabulary import Vocabulary

SAMPLED_CONCEPTS = 256
_MOST_WORDS_PER_CONCEPT = 400
_CONCEPTS_PER_DF = 20_000
"""Only terms with df >= N / this are read."""


def sample_words(knowledge: KnowledgeBase) -> list[list[str]]:
    """For some concepts, their distinct words in random order, where frequent words tend to come first.

    A concept's chance to be drawn is in proportion to its length. The draw is the same on every run.
    """
    terms = knowledge.terms(knowledge.size / _CONCEPTS_PER_DF)
    key = "samples", knowledge.fields, knowledge.analyzers.prefixes, SAMPLED_CONCEPTS, _MOST_WORDS_PER_CONCEPT
    drawn = knowledge.index.cached(key, lambda: _draw(knowledge, terms))
    used, numbers = np.unique(drawn["terms"], return_inverse=True)
    used_terms = [terms[number] for number in used.tolist()]
    forms = Vocabulary(knowledge).surface_forms(used_terms)
    words = [form or term.decode("utf-8", "replace") for form, term in zip(forms, used_terms, strict=True)]
    samples = (numbers[start:end].tolist() for start, end in pairwise(drawn["starts"].tolist()))
    return [[words[number] for number in sample] for sample in samples if sample]


def _draw(knowledge: KnowledgeBase, terms: list[bytes]) -> dict[str, Array]:
    chance = np.random.default_rng(0)
    chosen = _weighted_order(np.maximum(knowledge.lengths(), 1), chance)[:SAMPLED_CONCEPTS]
    sample_of = np.full(knowledge.size, -1)
    sample_of[chosen] = np.arange(len(chosen))
    entries, first = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))], 0
    with progress_bar("Sampling concepts, once", len(terms), " terms") as advance:
        for run in knowledge.in_runs(terms):
            postings = knowledge.occurrences(run).text
            kept = postings.where((sample_of >= 0)[postings.ids] & (postings.values > 0))
            entries.append((sample_of[kept.ids], first + kept.row_numbers(), kept.values))
            first += len(run)
            advance(len(run))
    samples, term_numbers, counts = map(np.concatenate, zip(*entries, strict=True))
    bags = from_entries(samples, term_numbers, counts, len(chosen))
    orders = [
        bags.ids[start:end][_weighted_order(bags.values[start:end], chance)[:_MOST_WORDS_PER_CONCEPT]]
        for start, end in pairwise(bags.starts.tolist())
    ]
    return {"terms": np.concatenate(orders), "starts": np.cumsum([0, *map(len, orders)])}


def _weighted_order(weights: Array, chance: np.random.Generator) -> Array:
    """The order of drawing without replacement."""
    return np.argsort(chance.exponential(size=len(weights)) / weights)
