"""Looks for neighbours among an index's words and concepts."""

from collections.abc import Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.base.top_k import best_places
from esa_search.knowledge.titles import TitleFinder
from esa_search.results.concepts import ConceptList
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import corrected_length, cosine
from esa_search.scoring.words import TextWords
from esa_search.tasks.related.lexicon import Lexicon, lexicon_of, unit_vectors

_CONCEPTS_PER_WORD = 3
_WORDS_PER_CONCEPT = 40
_TITLES_SUGGESTED = 3


class RelatedWord(NamedTuple):
    word: str
    score: float
    concepts: tuple[str, ...]
    """The titles of the concepts that add most to the score."""


def related_words(interpreter: Interpreter, text: str, k: int) -> list[RelatedWord]:
    """A word's score is its relatedness to the text."""
    vector, _, lean = unit_vectors(interpreter, [text])
    if not len(vector.ids):
        return []
    lexicon = lexicon_of(interpreter)
    dense = np.zeros(interpreter.base.size, np.float32)
    dense[vector.ids] = vector.values
    one = np.ones(1)
    dots = (lexicon.vectors @ dense).astype(np.float64)
    scores = cosine(dots, lean, corrected_length(one, lean), lexicon.leans, corrected_length(one, lexicon.leans))
    own = _terms_of(interpreter, [text])[0]
    rows = best_places(scores, k + len(own))
    words = [lexicon.words[row] for row in rows]
    return [
        RelatedWord(word, float(scores[row]), _shared_titles(interpreter, lexicon, row, dense))
        for row, word, terms in zip(rows, words, _terms_of(interpreter, words), strict=True)
        if own.isdisjoint(terms)
    ][:k]


def concept_words(interpreter: Interpreter, concept: int | str, k: int) -> list[RelatedWord]:
    """A word's score is the weight that it adds to the concept, as a share of the strongest word's."""
    id = _concept_id(interpreter, concept)
    words, weights = _strongest_words(interpreter, id, k)
    titles = (interpreter.base.catalogue.titles[id],)
    return [
        RelatedWord(word, weight, titles)
        for word, weight in zip(words, (weights / weights.max(initial=0)).tolist(), strict=True)
    ]


def related_concepts(interpreter: Interpreter, concept: int | str, k: int) -> ConceptList:
    """The other concepts that a concept's strongest words evoke, each word weighted as in `concept_words`."""
    id = _concept_id(interpreter, concept)
    words, weights = _strongest_words(interpreter, id, _WORDS_PER_CONCEPT)
    vectors = unit_vectors(interpreter, words)[0]
    sums = np.bincount(vectors.ids, vectors.values * np.repeat(weights, vectors.sizes), interpreter.base.size)
    sums = sums / (np.linalg.norm(sums) or 1)
    sums[id] = 0
    ids = np.array(best_places(sums, k), np.int64)
    return ConceptList(interpreter.base.catalogue.concepts(ids, sums[ids]))


def _strongest_words(interpreter: Interpreter, id: int, k: int) -> tuple[list[str], Array]:
    lexicon = lexicon_of(interpreter)
    matrix = lexicon.vectors
    entries = np.flatnonzero(matrix.indices == id)
    rows = np.searchsorted(matrix.indptr, entries, "right") - 1
    words = [lexicon.words[row] for row in rows.tolist()]
    weights = (matrix.data[entries] * lexicon.lengths[rows]).tolist()
    # A concept's own name may be too rare for the lexicon.
    named = list(_title_words(interpreter, id, set().union(*_terms_of(interpreter, words))))
    vectors, lengths, _ = unit_vectors(interpreter, named)
    all_words = words + named
    all_weights = np.append(weights, vectors.sums(vectors.values * (vectors.ids == id)) * lengths)
    best = best_places(all_weights, k)
    return [all_words[number] for number in best], all_weights[best]


def _title_words(interpreter: Interpreter, id: int, taken: set[bytes]) -> Iterator[str]:
    title = interpreter.base.catalogue.titles[id]
    weighed = interpreter.weigh([title])
    words = TextWords(interpreter.base.analyzers.analyzer, title, weighed).of_terms
    pairs = zip(words, weighed.counter.terms(weighed.terms.ids), strict=True)
    return iter(dict.fromkeys(word.lower() for word, term in pairs if term not in taken))


def _terms_of(interpreter: Interpreter, texts: list[str]) -> list[set[bytes]]:
    weighed = interpreter.weigh(texts)
    terms, starts = weighed.counter.terms(weighed.terms.ids), weighed.terms.starts.tolist()
    return [set(terms[starts[row] : starts[row + 1]]) for row in range(len(texts))]


def _shared_titles(interpreter: Interpreter, lexicon: Lexicon, row: int, dense: Array) -> tuple[str, ...]:
    entries = slice(*lexicon.vectors.indptr[row : row + 2])
    ids = lexicon.vectors.indices[entries]
    best = ids[best_places(lexicon.vectors.data[entries] * dense[ids], _CONCEPTS_PER_WORD)]
    return tuple(interpreter.base.catalogue.names(best)[:, 0].tolist())


def _concept_id(interpreter: Interpreter, concept: int | str) -> int:
    size = interpreter.base.size
    concept = getattr(concept, "id", concept)  # a Concept itself
    if isinstance(concept, Integral) and not isinstance(concept, bool) and 0 <= int(concept) < size:
        return int(concept)
    if not isinstance(concept, str):
        raise InputError(f"A concept is a title, or an id from 0 to {size - 1}, not {concept!r:.60}.")
    titles = interpreter.base.catalogue.titles
    if (id := titles.index(concept) if concept in titles else TitleFinder(titles).find(concept)) is not None:
        return id
    ids, weights = interpreter.top(interpreter.weigh([concept]), _TITLES_SUGGESTED)
    near = ", ".join(repr(titles[id]) for id in ids[weights > 0].tolist())
    advice = f"Did you mean one of {near}?" if near else "`esa concepts TEXT` finds titles."
    raise InputError(f"The index has no concept titled {concept!r:.80}. {advice}")
