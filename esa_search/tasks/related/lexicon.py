"""An index's commonest words with their concept vectors, kept in memory from their first use."""

import weakref
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, runs
from esa_search.knowledge.vocabulary import concepts_with, words_for
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.stacking import stack

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

MOST_WORDS = 40_000
MOST_WEIGHTS = 24_000_000
"""Of 8 bytes each."""
_CONCEPTS_PER_USE = 5_000
"""A word must stand in one of so many concepts. Rarer ones are mostly names and slips."""
_POSTINGS_PER_STEP = 1 << 20


class Lexicon(NamedTuple):
    words: list[str]
    vectors: "csr_matrix"
    """A row per word, of length 1."""
    lengths: Array
    """Per word, how much it weighs in a text."""
    leans: Array
    """Of the rows of `vectors`."""


_lexicons: weakref.WeakKeyDictionary[Interpreter, Lexicon] = weakref.WeakKeyDictionary()


def lexicon_of(interpreter: Interpreter) -> Lexicon:
    """Threads that come at once may each build it; a lock could be lost in a fork."""
    return _lexicons.get(interpreter) or _lexicons.setdefault(interpreter, _read_lexicon(interpreter))


def unit_vectors(interpreter: Interpreter, texts: list[str]) -> tuple[Rows, Array, Array]:
    """With the length that each text had, and the lean that is left to it."""
    weighed = interpreter.weigh(texts, with_leans=True)
    lengths = np.hypot(interpreter.lengths(weighed), weighed.leans)
    return interpreter.vectors(weighed), lengths, weighed.leans / np.where(lengths > 0, lengths, 1)


def _read_lexicon(interpreter: Interpreter) -> Lexicon:
    base = interpreter.base
    least = base.size / _CONCEPTS_PER_USE
    terms = base.terms(least)
    counts = np.array(concepts_with(base, terms), np.int64)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)][:MOST_WORDS]
    spelled = zip(words_for(base, [terms[n] for n in commonest.tolist()]), counts[commonest], strict=True)
    count_of = {word: count for word, count in spelled if word and not word.isdigit()}
    words = list(count_of)
    steps = runs(np.array([*count_of.values()], np.int64), _POSTINGS_PER_STEP)
    parts, room = [unit_vectors(interpreter, [])], MOST_WEIGHTS
    with progress_bar("Reading the vocabulary", len(words), " words") as advance:
        for first, stop in steps:
            parts.append(unit_vectors(interpreter, words[first:stop]))
            advance(stop - first)
            if (room := room - len(parts[-1][0].ids)) < 0:
                break
    vectors, lengths, leans = zip(*parts, strict=True)
    matrix = stack(vectors, base.size)
    return Lexicon(words[: matrix.shape[0]], matrix, np.concatenate(lengths), np.concatenate(leans))
