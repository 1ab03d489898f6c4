"""Counts the terms that Whoosh analyzers give for texts."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from esa_indexer.analysis.irregular import irregular_stretches
from esa_indexer.analysis.surface_forms import SurfaceForms, commonest_forms
from esa_indexer.analysis.word_analysis import terms_of, word_analysis
from esa_indexer.analysis.word_table import END_OF_TEXT, WordTable, pack_words, unpack_words
from esa_indexer.base.jit import Kernel, int64
from esa_indexer.base.rows import Array, Rows, grown, spans


class TermCounter:
    """Remembers every word that it has analysed, so its owner replaces it when `bytes_used` grows too large."""

    def __init__(self, analyzer: Any) -> None:
        self._analyzer = analyzer
        self._by_word = word_analysis(analyzer)
        self._words = WordTable()
        self._terms = WordTable()
        self._analysed = 0
        self._term_starts = np.zeros(1, np.uint32)  # per word, where its terms start in _word_terms
        self._word_terms = np.zeros(1, np.uint32)  # one entry longer than needed, which `_count` may read
        self._scratch = np.zeros(1, np.uint32)  # a zero for each term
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
        return unpack_words(self._terms.packed(numbers))

    def add_terms(self, terms: Sequence[bytes]) -> None:
        """Numbers these next, before any text has them."""
        self._terms.scan(pack_words(terms) + b"\0")
        self._scratch = grown(self._scratch, self._terms.size)

    def count(self, texts: Sequence[str]) -> Rows:
        """A row per text: its terms' numbers in order of first use, and their counts. One thread at a time."""
        words = self._scan(self._words, self._encode(texts))
        self._analyse_new_words()
        return _count_terms(words, len(texts), self._term_starts, self._word_terms, self._scratch)

    def count_shard(self, texts: Sequence[str]) -> tuple[Rows, bytes, SurfaceForms]:
        """As `count`, with term numbers local to these texts. Also returns those terms, packed, and their forms.

        Threads may call this at once: each scans with a table of its own, and locks only to analyse its distinct words.
        """
        data = self._encode(texts)
        batch_words = WordTable(len(data) // 80 + 64)
        words = self._scan(batch_words, data)
        packed_words = batch_words.packed_from(0)
        with self._lock:
            known = self._words.scan(packed_words)
            self._analyse_new_words()
            term_starts, entries = spans(*self._term_starts[[known, known + 1]].astype(np.int64))
            batch_terms, terms = self._word_terms[entries], np.empty(len(entries), np.uint32)
            terms = terms[: _renumber(batch_terms, self._scratch, terms, steps=len(entries))]
            packed_terms = self._terms.packed(terms)
        rows = _count_terms(
            words,
            len(texts),
            term_starts.astype(np.uint32),
            np.append(batch_terms, np.uint32(0)),
            np.zeros(len(terms) + 1, np.uint32),
        )
        forms = commonest_forms(packed_words, words, Rows(term_starts, batch_terms, batch_terms), len(terms))
        return rows, packed_terms, forms

    def _encode(self, texts: Sequence[str]) -> bytes:
        if self._by_word is None:
            cleaned = (text.encode("utf-8", "replace").decode().replace("\0", " ") for text in texts)
            texts = ["\0".join(terms_of(self._analyzer, text)) for text in cleaned]
        return END_OF_TEXT.join([*[text.encode("utf-8", "replace") for text in texts], b""])

    def _scan(self, table: WordTable, data: bytes) -> Array:
        if self._by_word is None:
            return table.scan(data)
        byte_map, _, listed = self._by_word
        return (
            table.scan(data, byte_map)
            if listed is None
            else table.scan(data, byte_map, irregular_stretches(data, listed))
        )

    def _analyse_new_words(self) -> None:
        if self._words.size == self._analysed:
            return
        new = self._words.packed_from(self._analysed).decode().split("\0")[:-1]
        terms, owners = self._by_word.analyse(new) if self._by_word else (new, np.arange(len(new)))
        if not all(terms):  # a stemmer can leave nothing of a word
            terms, owners = [*filter(None, terms)], owners[[*map(bool, terms)]]
        ends = np.cumsum(np.bincount(owners, minlength=len(new)))
        first = int(self._term_starts[self._analysed])
        self._word_terms = grown(self._word_terms, first + len(terms) + 1)
        numbers = self._terms.scan("\0".join([*terms, ""]).encode())
        self._word_terms[first : first + len(terms)] = numbers[np.argsort(owners, kind="stable")]
        self._term_starts = grown(self._term_starts, self._words.size + 1)
        self._term_starts[self._analysed + 1 : self._words.size + 1] = first + ends
        self._scratch = grown(self._scratch, self._terms.size)
        self._analysed = self._words.size


def _count_terms(words: Array, text_count: int, term_starts: Array, word_terms: Array, scratch: Array) -> Rows:
    starts = np.zeros(text_count + 1, np.int64)
    room = len(words) + 1
    while True:
        terms, counts = np.empty(room, np.uint32), np.empty(room, np.uint32)
        if _count(words, term_starts, word_terms, scratch, starts, terms, counts, steps=len(words)):
            return Rows(starts, terms[: starts[-1]], counts[: starts[-1]])
        scratch[:] = 0
        room *= 4


@Kernel
def _count(
    words: Array, term_starts: Array, word_terms: Array, tfs: Array, starts: Array, terms: Array, counts: Array
) -> bool:
    """False if `terms` is too short. Stop words and repeats are skipped by arithmetic, as branches would mispredict."""
    text = written = 0
    for word in words:
        if word < 0:
            for entry in range(starts[text], written):
                counts[entry], tfs[terms[entry]] = tfs[terms[entry]], 0
            text += 1
            starts[text] = written
            continue
        entry, stop = int64(term_starts[word]), int64(term_starts[word + 1])
        if written + stop - entry >= len(terms):
            return False
        while True:
            term, real = word_terms[entry], int(entry < stop)
            terms[written] = term
            written += real & int(tfs[term] == 0)
            tfs[term] += real
            entry += 1
            if entry >= stop:
                break
    return True


@Kernel
def _renumber(ids: Array, numbers: Array, distinct: Array) -> int:
    """Numbers `ids` from 0 in place, and fills `distinct` with what they were. `numbers` is zero before and after."""
    count = 0
    for entry in range(len(ids)):
        id = ids[entry]
        if numbers[id] == 0:
            distinct[count] = id
            count += 1
            numbers[id] = count
        ids[entry] = numbers[id] - 1
    for number in range(count):
        numbers[distinct[number]] = 0
    return count
