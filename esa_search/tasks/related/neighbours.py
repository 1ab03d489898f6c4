"""Looks for neighbours among an index's words and concepts."""

from numbers import Integral

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, unit
from esa_indexer.base.top_k import top_k
from esa_search.results.concepts import ConceptList
from esa_search.results.matches import RelatedWord
from esa_search.scoring.attribution import Attribution
from esa_search.scoring.cosine import relatedness
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.related.lexicon import UnitVectors, lexicon_of

_CONCEPTS_PER_WORD = 3
_WORDS_PER_CONCEPT = 40
_TITLES_SUGGESTED = 3


def related_words(interpreter: Interpreter, text: str, k: int) -> list[RelatedWord]:
    """A word's score is its relatedness to the text."""
    query = UnitVectors.of(interpreter, [text])
    if not len(query.rows.ids):
        return []
    lexicon, dense = lexicon_of(interpreter), np.zeros(interpreter.size, np.float32)
    dense[query.rows.ids] = query.rows.values
    dots = (lexicon.rows.to_csr(interpreter.size) @ dense).astype(np.float64)
    scores = relatedness(dots, query.residuals(), lexicon.residuals())

    def shared_titles(row: int) -> tuple[str, ...]:
        _, ids, weights = lexicon.rows.between(row, row + 1)
        return tuple(interpreter.catalogue.titles_of(ids[top_k(weights * dense[ids], _CONCEPTS_PER_WORD)]))

    own = _terms_of(interpreter, [text])[0]
    rows = top_k(scores, k + len(own)).tolist()
    words = [lexicon.texts[row] for row in rows]
    return [
        RelatedWord(word, float(scores[row]), shared_titles(row))
        for row, word, terms in zip(rows, words, _terms_of(interpreter, words), strict=True)
        if own.isdisjoint(terms)
    ][:k]


def concept_words(interpreter: Interpreter, concept: int | str, k: int) -> list[RelatedWord]:
    """A word's score is the weight that it adds to the concept, as a share of the strongest word's."""
    id = _concept_id(interpreter, concept)
    words, weights = _strongest_words(interpreter, id, k)
    titles, shares = (interpreter.catalogue.titles[id],), weights / weights.max(initial=0)
    return [RelatedWord(word, share, titles) for word, share in zip(words, shares.tolist(), strict=True)]


def related_concepts(interpreter: Interpreter, concept: int | str, k: int) -> ConceptList:
    """The other concepts that a concept's strongest words evoke, each word weighted as in `concept_words`."""
    id = _concept_id(interpreter, concept)
    words, weights = _strongest_words(interpreter, id, _WORDS_PER_CONCEPT)
    vectors = interpreter.vectors(words).unit_rows().times(weights)
    sums = unit(np.bincount(vectors.ids, vectors.values, interpreter.size))
    sums[id] = 0
    ids = top_k(sums, k)
    return ConceptList(interpreter.catalogue.concepts(ids, sums[ids]))


def _strongest_words(interpreter: Interpreter, id: int, k: int) -> tuple[list[str], Array]:
    words, weights = _weights_in(lexicon_of(interpreter), id)
    # A concept's own name may be too rare for the lexicon.
    title = Attribution(interpreter, interpreter.catalogue.titles[id])
    taken = set().union(*_terms_of(interpreter, words))
    named = dict.fromkeys(
        word.lower() for word, term in zip(title.words, title.terms, strict=True) if term not in taken
    )
    more_words, more_weights = _weights_in(UnitVectors.of(interpreter, list(named)), id)
    words, weights = words + more_words, np.append(weights, more_weights)
    best = top_k(weights, k)
    return [words[number] for number in best], weights[best]


def _weights_in(words: UnitVectors, id: int) -> tuple[list[str], Array]:
    """The words that evoke a concept, and the weight that each gives it."""
    entries = np.flatnonzero(words.rows.ids == id)
    rows = np.searchsorted(words.rows.starts, entries, "right") - 1
    return [words.texts[row] for row in rows.tolist()], words.rows.values[entries] * words.norms[rows]


def _terms_of(interpreter: Interpreter, texts: list[str]) -> list[set[bytes]]:
    vectors = interpreter.vectors(texts)
    terms, starts = vectors.counter.terms(vectors.terms.ids), vectors.terms.starts.tolist()
    return [set(terms[starts[row] : starts[row + 1]]) for row in range(len(texts))]


def _concept_id(interpreter: Interpreter, concept: int | str) -> int:
    concept = getattr(concept, "id", concept)  # a Concept itself
    if isinstance(concept, Integral) and not isinstance(concept, bool) and 0 <= int(concept) < interpreter.size:
        return int(concept)
    if not isinstance(concept, str):
        raise InputError(f"A concept is a title, or an id from 0 to {interpreter.size - 1}, not {concept!r:.60}.")
    if (id := interpreter.catalogue.find(concept)) is not None:
        return id
    near = interpreter.catalogue.titles_of(interpreter.vectors([concept]).top_k(_TITLES_SUGGESTED).ids)
    advice = f"Did you mean one of {', '.join(map(repr, near))}?" if near else "`esa concepts TEXT` finds titles."
    raise InputError(f"The index has no concept titled {concept!r:.80}. {advice}")
