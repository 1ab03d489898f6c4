"""Finds each term's commonest surface form, so that results can show words rather than stems."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.analysis.bulk import bulk_analyzer
from esa_indexer.analysis.tokenizer import NAME_MARK
from esa_indexer.analysis.word_table import WordTable, pack_words, pick_words, unpack_words
from esa_indexer.base.rows import Array, Rows, grown

_WORDS_SAMPLED = 250_000


class SurfaceForms(NamedTuple):
    words: Array
    """Packed."""
    commonest: Array
    """Per term, the word that gave it most often."""
    uses: Array
    """Per term, about how often that was."""


def commonest_forms(packed_words: bytes, words: Array, word_terms: Rows, term_count: int) -> SurfaceForms:
    """`words` is the running text, as `WordTable.scan` gives it."""
    stride = len(words) // _WORDS_SAMPLED + 1
    uses = np.bincount(words[::stride] + 1, minlength=word_terms.row_count + 1)[1:] * stride + 1
    word_of = word_terms.row_numbers()
    best = np.zeros(term_count, np.int64)
    np.maximum.at(best, word_terms.ids, uses[word_of] << 32 | word_of)
    return SurfaceForms(np.frombuffer(packed_words, np.uint8), best.astype(np.uint32), (best >> 32).astype(np.uint32))


class SurfaceFormChooser:
    """Keeps for each term the form that any one shard used most."""

    def __init__(self) -> None:
        self._words = WordTable()
        self._chosen = np.zeros(0, np.int32)
        self._uses = np.zeros(0, np.uint32)

    def add(self, forms: SurfaceForms, terms: Array, ids: Array) -> None:
        """`ids` are the numbers that the shard's `terms` have in the whole vocabulary."""
        self._chosen, self._uses = (grown(array, ids.max(initial=0) + 1) for array in (self._chosen, self._uses))
        better = forms.uses[terms] > self._uses[ids]
        terms, ids = terms[better], ids[better]
        self._uses[ids] = forms.uses[terms]
        self._chosen[ids] = self._words.scan(pick_words(forms.words, forms.commonest[terms]))

    def arrays(self, terms: Sequence[bytes], ids: Array) -> dict[str, Array]:
        """What `read_forms` reads."""
        packed = {"terms": pack_words(terms), "words": self._words.packed(self._chosen[ids])}
        return {name: np.frombuffer(data, np.uint8) for name, data in packed.items()}


def read_forms(arrays: Mapping[str, Array]) -> dict[bytes, bytes]:
    """From term to word, wherever they differ. `surface_forms` makes these fit to show."""
    pairs = zip(*(unpack_words(arrays[name].tobytes()) for name in ("terms", "words")), strict=True)
    return {term: word for term, word in pairs if term != word}


def surface_forms(recorded: Mapping[bytes, bytes], terms: Sequence[bytes], analyzer: Any) -> list[str]:
    """Per term, a word that gives it: in lower case, unless only its capitals make it a name."""
    words = [recorded.get(term, term).decode() for term in terms]
    # These may still have punctuation around them, or be several words.
    irregular = [n for n, word in enumerate(words) if not (word.isascii() and word.isalnum() and word.islower())]
    if irregular and (bulk := bulk_analyzer(analyzer)):
        lowered, own_terms, owners = bulk.analyse([words[number] for number in irregular])
        for word, term, owner in zip(lowered[::-1], own_terms[::-1], owners[::-1].tolist(), strict=True):
            if term.encode() == terms[number := irregular[owner]]:
                name = word.removeprefix(NAME_MARK)
                words[number] = name.upper() if name in bulk.stop_words else name
    return words


def extend_forms(arrays: Mapping[str, Array], more: Mapping[str, Array], are_new: Array) -> dict[str, Array]:
    """`arrays`, followed by those terms of `more` that `are_new`."""
    added = {name: np.frombuffer(pick_words(more[name], np.flatnonzero(are_new)), np.uint8) for name in more}
    return {name: np.append(arrays[name], added[name]) for name in added} if arrays else added


def forms_of(arrays: Mapping[str, Array], terms: Collection[bytes]) -> dict[str, Array]:
    """Only these terms' forms."""
    wanted = np.array([term in terms for term in unpack_words(arrays["terms"].tobytes())], bool)
    return extend_forms({}, arrays, wanted)
