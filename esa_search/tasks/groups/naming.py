"""Names a cluster in its texts' own words. A concept's title could be the wrong sense: La Scala, for Scala."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis.offsets import term_spans
from esa_indexer.base.rows import Array, from_entries
from esa_indexer.base.top_k import top_k
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.vectors import Vectors

WORDS, _WORDS_IN_NAME = 8, 3
_TERMS, _WEIGHED_TERMS, _LEAST_SUPPORT = 3 * WORDS, 100, 0.01
_NAMED_SHARE = 0.5
"""A name needs no more words once this share of the cluster's texts have one of them."""
_PHRASE_SHARE = 0.6
"""Two words make a phrase if this share of the first's uses, or of the second's, are together."""
_READ_CHARACTERS, _MOST_READ_CHARACTERS = 2_000, 50_000
_WITHIN_WORD = re.compile(r"(?<=[A-Za-z0-9])[A-Za-z0-9]")


class Phrase(NamedTuple):
    terms: tuple[bytes, ...]
    written: str


def telling_terms(vectors: Vectors, labels: Array) -> list[list[bytes]]:
    """For each cluster, the terms that many of its texts have and few others, best first."""
    terms, distinct = vectors.factorised(with_unknown=True)
    sizes, clusters = np.bincount(labels), labels[terms.row_numbers()]
    counts = from_entries(clusters, terms.ids, np.ones(len(clusters)), len(sizes))
    dfs, weights = np.bincount(terms.ids), np.full(len(distinct), np.inf)
    np.minimum.at(weights, terms.ids, terms.values)
    inside = counts.over(sizes).values
    outside = (dfs[counts.ids] - counts.values) / np.maximum(len(labels) - sizes, 1).repeat(counts.sizes)
    scores = inside * (inside / (inside + outside)) ** 2 * weights[counts.ids]

    def best(own: slice) -> list[bytes]:
        """Where few words recur, those that are related to the others speak for the cluster."""
        at = own.start + top_k(scores[own], _WEIGHED_TERMS)
        numbers = distinct[counts.ids[at]]
        term_vectors = vectors.term_vectors.take(numbers).to_csr(vectors.width)
        cosines = (term_vectors @ term_vectors.T).toarray()
        np.fill_diagonal(cosines, 1 - (1 - _LEAST_SUPPORT) / counts.values[at])
        return vectors.counter.terms(numbers[top_k(scores[at] * (cosines @ scores[at]), _TERMS)])

    return [best(slice(*bounds)) for bounds in pairwise(counts.starts.tolist())]


def name_and_words(
    interpreter: Interpreter, terms: list[bytes], texts: Sequence[str], taken: Container[str]
) -> tuple[str, tuple[str, ...]]:
    """From a cluster's telling terms, and a sample of its texts. The name is none of those `taken`."""
    forms, having = _uses(interpreter, set(terms), texts, _READ_CHARACTERS)
    if (*terms[:1],) not in forms:  # the openings may be a letterhead or a disclaimer
        forms, having = _uses(interpreter, set(terms), texts, _MOST_READ_CHARACTERS)
    phrases: list[Phrase] = []
    for term in terms:
        if (term,) in forms and not any(term in phrase.terms for phrase in phrases):
            phrase = _phrase_around(term, forms)
            if not any(phrase.written.lower() in other.written.lower().split() for other in phrases):
                phrases.append(phrase)
    named: list[str] = []
    covered: set[int] = set()
    for phrase in sorted(phrases[:WORDS], key=lambda phrase: not any(map(str.isalpha, phrase.written))):
        if len(named) < _WORDS_IN_NAME and len(covered) <= _NAMED_SHARE * len(texts):
            named.append(phrase.written)
            covered.update(*(having[term] for term in phrase.terms))
    words = tuple(phrase.written for phrase in phrases[:WORDS])
    name = ", ".join(named) or " ".join(interpreter.blanked(texts[:1])[0].split()[:_WORDS_IN_NAME])
    if name in taken:
        name = next(numbered for number in count(2) if (numbered := f"{name} #{number}") not in taken)
    return name, words


Forms = dict[tuple[bytes, ...], Counter[str]]
"""For a term, or a pair of terms side by side: how often it is written in each way."""


def _uses(
    interpreter: Interpreter, wanted: set[bytes], texts: Sequence[str], characters: int
) -> tuple[Forms, dict[bytes, set[int]]]:
    """Also which texts have each term."""
    openings = [text[:characters] for text in interpreter.blanked(texts)]
    joined, starts = " | ".join(openings), np.cumsum([len(text) + len(" | ") for text in openings])
    spans = [
        span
        for span in term_spans(interpreter.analyzer, joined)
        if span.term in wanted and not any(_WITHIN_WORD.match(joined, at) for at in span[:2])
    ]
    forms: Forms = defaultdict(Counter)
    having: dict[bytes, set[int]] = defaultdict(set)
    for (start, end, term), text in zip(spans, starts.searchsorted([one.start for one in spans], "right"), strict=True):
        forms[term,][joined[start:end].strip()] += 1
        having[term].add(text)
    for first, second in pairwise(spans):
        if (
            first.term != second.term
            and first.end <= second.start
            and joined[first.end : second.start] in ("", " ", "-")
        ):
            forms[first.term, second.term][joined[first.start : second.end].strip()] += 1
    return forms, having


def _phrase_around(term: bytes, forms: Forms) -> Phrase:
    pairs = (terms for terms in forms if len(terms) == 2 and term in terms)
    best = max(pairs, key=lambda terms: forms[terms].total(), default=(term,))
    is_phrase = forms[best].total() >= max(_PHRASE_SHARE * forms[term,].total(), 2)
    terms = best if is_phrase else (term,)
    return Phrase(terms, " ".join(forms[terms].most_common(1)[0][0].split()))
