"""Says how a score compares with those of unrelated texts, since 0.05 can be high or low."""

from functools import lru_cache
from itertools import chain
from math import log2
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array
from esa_search.esa import ESA
from esa_search.explore.samples import sample_words

LONGEST_SAMPLE = 512
"""In distinct words. Longer texts are measured against samples of this length."""
_TEXTS_PER_SIDE = 96
_LENGTHS_PER_DOUBLING = 3
BIN_EDGES = (0.0, *np.logspace(-3, 0, 37)[1:].tolist())
"""Even on a logarithmic scale from 0.001; the first bin also takes all below."""


class Standing(NamedTuple):
    score: float
    above: float
    """The share of unrelated pairs that score less."""
    pairs: int
    """How many unrelated pairs there are; 0 on an index of one concept, or if a text has no word that counts."""
    words: tuple[int, int]
    """The distinct words in the two texts of each."""
    median: float
    top_5_percent: float
    """The score that 5% of them exceed."""
    counts: list[int]
    """How many fall between each two of `BIN_EDGES`."""


class UnrelatedPairs:
    """Pairs of texts drawn from different concepts of an index, at whatever lengths are asked for."""

    def __init__(self, esa: ESA) -> None:
        self._esa = esa
        self.samples = sample_words(esa.knowledge)
        self._scores = lru_cache(256)(self._score_samples)

    def standing(self, a: str, b: str, reader: ESA | None = None) -> Standing:
        """The relatedness of `a` and `b`, among unrelated texts with about as many distinct words that count.

        `reader` is a copy of the ESA to read the two texts with, so that long ones do not hold up others.
        """
        reader = reader or self._esa
        score = reader.relatedness(a, b)
        vectors = reader.interpreter.vectors([a, b])
        terms, unknown = vectors.terms, vectors.unknown()
        counted = terms.sums(terms.values > 0) + (np.bincount(unknown.texts, minlength=2) if unknown else 0)
        words_a, words_b = map(_sample_length, counted.tolist())
        if not (words_a and words_b) or len(self.samples) < 2:
            return Standing(score, 0.0, 0, (words_a, words_b), 0.0, 0.0, [0] * (len(BIN_EDGES) - 1))
        scores = self._scores(*sorted((words_a, words_b)))
        median, high = np.quantile(scores, [0.5, 0.95]).tolist()
        counts = np.histogram(scores, BIN_EDGES)[0].tolist()
        return Standing(score, float(np.mean(scores < score)), len(scores), (words_a, words_b), median, high, counts)

    def _score_samples(self, shorter: int, longer: int) -> Array:
        # No concept gives words to both sides.
        texts, others = _texts(self.samples[::2], shorter), _texts(self.samples[1::2], longer)
        return self._esa.relatedness_matrix(texts, others).ravel()


def _sample_length(words: int) -> int:
    """Rounded, so that typing one more word seldom needs new samples."""
    if not words:
        return 0
    steps = round(log2(min(words, LONGEST_SAMPLE)) * _LENGTHS_PER_DOUBLING)
    return round(2 ** (steps / _LENGTHS_PER_DOUBLING))


def _texts(samples: list[list[str]], length: int) -> list[str]:
    """Each from one concept, and from the next ones too if that is too short."""
    texts = []
    for number in range(_TEXTS_PER_SIDE):
        rounds, first = divmod(number, len(samples))
        own = samples[first]
        skipped = rounds * length % len(own)  # a small index gives several texts from each concept
        words: dict[str, None] = {}
        for word in chain(own[skipped:], own[:skipped], *samples[first + 1 :], *samples[:first]):
            words[word] = None
            if len(words) == length:
                break
        texts.append(" ".join(words))
    return list(dict.fromkeys(texts))
