"""Counts the terms that Whoosh analyzers give for texts."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from esa_indexer.analysis.word_analysis import terms_of, word_analysis
from esa_indexer.analysis.word_table import AS_WRITTEN, END_OF_TEXT, WordTable, split_spelling
from esa_indexer.jit import Kernel
from esa_indexer.rows import Array, Rows, grown, spans, starts_of


class TermCounter:
    """Remembers every word that it has analysed, so its owner replaces it when `bytes_used` grows too large."""

    def __init__(self, analyzer: Any) -> None:
        self._analyzer = analyzer
        self._by_word = word_analysis(analyzer)
        self._byte_map = self._by_word.byte_map if self._by_word else AS_WRITTEN
        self._words = WordTable()
        self._terms = WordTable()
        self._analysed = 0
        self._term_starts = np.zeros(1, np.uint32)  # per word, where its terms start in _word_terms
        self._word_terms = np.zeros(0, np.uint32)
        self._scratch = np.zeros(0, np.uint32)
        self._lock = threading.Lock()

    @property
    def word_count(self) -> int:
        return self._words.size

    @property
    def term_count(self) -> int:
        return self._terms.size

    @property
    def bytes_used(self) -> int:
        return self._words.bytes_used + self._terms.bytes_used + self._word_terms.nbytes

    def terms(self, numbers: Array) -> list[bytes]:
        """The UTF-8 terms that `count` numbered so."""
        return split_spelling(self._terms.spelling_of(numbers))

    def count(self, texts: Sequence[str]) -> Rows:
        """A row per text: its terms' numbers in order of first use, and their counts. One thread at a time."""
        words = self._number_words(self._encode(texts))
        return _count_terms(words, len(texts), self._term_starts, self._word_terms, self._scratch)

    def count_apart(self, texts: Sequence[str]) -> tuple[Rows, bytes]:
        """As `count`, but terms are numbered for these texts alone, and come with their spelling.

        Threads may share the counter: they scan in small tables of their own, and meet only over distinct words.
        """
        data = self._encode(texts)
        own_words = WordTable(len(data) // 64 + 64)
        words = own_words.scan(data, self._byte_map)
        with self._lock:
            known = self._number_words(own_words.spelling_from(0))
            term_starts, entries = spans(*self._term_starts[[known, known + 1]].astype(np.int64))
            terms, word_terms = np.unique(self._word_terms[entries], return_inverse=True)
            spelling = self._terms.spelling_of(terms)
        scratch = np.zeros(len(terms), np.uint32)
        rows = _count_terms(
            words, len(texts), term_starts.astype(np.uint32), word_terms.astype(np.uint32), scratch
        )
        return rows, spelling

    def _encode(self, texts: Sequence[str]) -> bytes:
        if self._by_word is None:
            cleaned = (text.encode("utf-8", "replace").decode().replace("\0", " ") for text in texts)
            texts = ["\0".join(terms_of(self._analyzer, text)) for text in cleaned]
        return END_OF_TEXT.join([*[text.encode("utf-8", "replace") for text in texts], b""])

    def _number_words(self, data: bytes) -> Array:
        words = self._words.scan(data, self._byte_map)
        if self._words.size > self._analysed:
            self._analyse_new_words()
        return words

    def _analyse_new_words(self) -> None:
        new = self._words.spelling_from(self._analysed).decode().split("\0")[:-1]
        terms, sizes = self._by_word.analyse(new) if self._by_word else (new, [1] * len(new))
        ends = np.cumsum(sizes)
        if not all(terms):  # a stemmer can leave nothing of a word
            ends = starts_of([*map(bool, terms)])[ends]
            terms = [*filter(None, terms)]
        first = int(self._term_starts[self._analysed])
        self._word_terms = grown(self._word_terms, first + len(terms))
        self._word_terms[first : first + len(terms)] = self._terms.scan("\0".join([*terms, ""]).encode())
        self._term_starts = grown(self._term_starts, self._words.size + 1)
        self._term_starts[self._analysed + 1 : self._words.size + 1] = first + ends
        self._scratch = grown(self._scratch, self._terms.size)
        self._analysed = self._words.size


def _count_terms(
    words: Array, text_count: int, term_starts: Array, word_terms: Array, scratch: Array
) -> Rows:
    starts = np.zeros(text_count + 1, np.int64)
    room = len(words)
    while True:
        terms, counts = np.empty(room, np.uint32), np.empty(room, np.uint32)
        if _count(words, term_starts, word_terms, scratch, starts, terms, counts, steps=len(words)):
            return Rows(starts, terms[: starts[-1]], counts[: starts[-1]])
        room *= 4


@Kernel
def _count(
    words: Array,
    term_starts: Array,
    word_terms: Array,
    place_of: Array,
    starts: Array,
    terms: Array,
    counts: Array,
) -> bool:
    """False if `terms` is too short. `place_of` is believed only where `terms` agrees, so needs no clearing."""
    text = text_start = written = 0
    for word in words:
        if word < 0:
            text += 1
            starts[text] = text_start = written
            continue
        for entry in range(term_starts[word], term_starts[word + 1]):
            term = word_terms[entry]
            place = place_of[term]
            if text_start <= place < written and terms[place] == term:
                counts[place] += 1
            elif written == len(terms):
                return False
            else:
                place_of[term] = written
                terms[written] = term
                counts[written] = 1
                written += 1
    return True
