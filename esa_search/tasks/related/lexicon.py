"""An index's commonest words with their concept vectors, kept in memory from their first use."""

import weakref
from typing import NamedTuple

import numpy as np

from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, divide, runs, stack
from esa_search.scoring.cosine import Residuals
from esa_search.scoring.interpreter import Interpreter

MOST_WORDS = 40_000
MOST_WEIGHTS = 24_000_000
"""Of 8 bytes each."""
_CONCEPTS_PER_DF = 5_000
"""A word needs df >= N / this. Rarer ones are mostly names and typing errors."""
_POSTINGS_PER_STEP = 1 << 20


class UnitVectors(NamedTuple):
    texts: list[str]
    rows: Rows
    """Each text's vector, scaled to norm 1."""
    norms: Array
    """Before the scaling."""
    projections: Array
    """After it."""
    unknown_squares: Array | float = 0.0
    """What unknown terms add to the squared norm after it. The index's own words have none."""

    @classmethod
    def of(cls, interpreter: Interpreter, texts: list[str]) -> "UnitVectors":
        vectors = interpreter.vectors(texts)
        residuals, unknown = vectors.residuals(with_unknown=False), vectors.unknown()
        norms = np.hypot(residuals.norms, residuals.projections)
        squares = divide(unknown.squared_norms(), norms**2) if unknown else 0.0
        return cls(texts, vectors.unit_rows(), norms, divide(residuals.projections, norms), squares)

    def residuals(self) -> Residuals:
        return Residuals.of(np.ones(1) + self.unknown_squares, self.projections)


_lexicons: weakref.WeakKeyDictionary[Interpreter, UnitVectors] = weakref.WeakKeyDictionary()


def lexicon_of(interpreter: Interpreter) -> UnitVectors:
    """Threads that come at once may each build it, since a lock could be lost in a fork."""
    return _lexicons.get(interpreter) or _lexicons.setdefault(interpreter, _read_lexicon(interpreter))


def _read_lexicon(interpreter: Interpreter) -> UnitVectors:
    terms, dfs = interpreter.vocabulary.commonest(interpreter.size / _CONCEPTS_PER_DF, MOST_WORDS)
    forms = zip(interpreter.vocabulary.surface_forms(terms), dfs, strict=True)
    df_of = {word: df for word, df in forms if word and not word.isdigit()}
    words, parts, room = list(df_of), [UnitVectors.of(interpreter, [])], MOST_WEIGHTS
    with progress_bar("Reading the vocabulary", len(words), " words") as advance:
        for first, stop in runs(np.array([*df_of.values()], np.int64), _POSTINGS_PER_STEP):
            parts.append(UnitVectors.of(interpreter, words[first:stop]))
            advance(stop - first)
            if (room := room - len(parts[-1].rows.ids)) < 0:
                break
    _, chunks, norms, projections, _ = zip(*parts, strict=True)
    rows = stack(chunks)
    return UnitVectors(words[: rows.row_count], rows, np.concatenate(norms), np.concatenate(projections))
