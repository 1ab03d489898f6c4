"""Turns texts into concept vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from esa_indexer.base.rows import Rows, stack
from esa_indexer.base.threads import Pool
from esa_search.knowledge.vocabulary import Vocabulary
from esa_search.scoring.kernels import SWEPT_AT_ONCE
from esa_search.scoring.stop_words import StopWords
from esa_search.scoring.term_cache import TermCache
from esa_search.scoring.vectors import Vectors
from esa_search.scoring.weighting import Weighting


class Interpreter:
    """One recipe on one commit of an index, with all that tasks need of them. Safe to share between threads."""

    def __init__(self, weighting: Weighting, cache_bytes: int, stop_words: tuple[str, ...] = ()) -> None:
        self.knowledge = knowledge = weighting.knowledge
        self.recipe, self.background = weighting.recipe, weighting.background
        self.size, self.catalogue, self.fingerprint = knowledge.size, knowledge.catalogue, knowledge.fingerprint
        self.analyzer, self.vocabulary = weighting.analyzer, Vocabulary(knowledge)
        self._weighting, self._cache = weighting, TermCache(weighting, cache_bytes)
        self._sums = Pool(partial(np.zeros, self.size + -self.size % SWEPT_AT_ONCE))
        self._stop_words = StopWords(stop_words) if stop_words else None

    def blanked(self, texts: Sequence[str]) -> Sequence[str]:
        """Without the user's stop words, and with all else in its place."""
        return [*map(self._stop_words.blank, texts)] if self._stop_words else texts

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self.vectors_of_blanked(self.blanked(texts))

    def vectors_of_blanked(self, texts: Sequence[str]) -> Vectors:
        return Vectors(*self._cache.weigh(texts), self._cache, self._sums, self.size)

    def common_term_vectors(self, tokens_per_df: int) -> Rows:
        """Those of the terms with df >= the corpus's length / `tokens_per_df`."""
        return self.term_vectors(self.knowledge.terms(self._weighting.min_df(tokens_per_df)))

    def term_vectors(self, terms: Sequence[bytes]) -> Rows:
        """Of norm 1. They are not cached."""
        return stack(part.vectors for part in self._weighting.term_vectors(terms))
