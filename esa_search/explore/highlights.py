"""Cuts a text into pieces that say which concepts they evoke."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis.offsets import term_spans
from esa_search.esa import ESA
from esa_search.scoring.attribution import Attribution


class Piece(NamedTuple):
    text: str
    unknown: bool
    """A word that evokes no concept. Stop words and punctuation are not unknown."""
    evokes: dict[int, float]
    """Per concept id, the share of the concept's weight that comes from this word, in all its uses."""


def highlight(esa: ESA, text: str, concepts: Iterable[int]) -> list[Piece]:
    """Pieces that join up to `text`. Unlike offsets, they mean the same where UTF-16 units are counted."""
    interpreter = esa.interpreter
    attribution = Attribution(interpreter, text)
    parts = attribution.contributions(np.fromiter(concepts, np.int64))
    ids, weights = attribution.weights()
    shares = parts.values / weights[np.searchsorted(ids, parts.ids)]
    evoked: dict[bytes, dict[int, float]] = {}
    for row, concept, share in zip(parts.row_numbers().tolist(), parts.ids.tolist(), shares.tolist(), strict=True):
        evoked.setdefault(attribution.terms[row], {})[concept] = share

    # Words overlap where an analyzer gives n-grams, so the text is cut wherever one starts or ends.
    words = [word for word in term_spans(interpreter.analyzer, *interpreter.blanked([text])) if word.end <= len(text)]
    cuts = sorted({0, len(text), *(word.start for word in words), *(word.end for word in words)})
    number_of = {cut: number for number, cut in enumerate(cuts)}
    covering: list[set[bytes]] = [set() for _ in cuts[1:]]
    for start, end, term in words:
        for terms in covering[number_of[start] : number_of[end]]:
            terms.add(term)

    pieces = []
    for (start, end), terms in zip(pairwise(cuts), covering, strict=True):
        evokes: dict[int, float] = {}
        for term in terms:
            for concept, share in evoked.get(term, {}).items():
                evokes[concept] = evokes.get(concept, 0) + share
        pieces.append(Piece(text[start:end], bool(terms) and terms.isdisjoint(attribution.known_terms), evokes))
    return pieces
