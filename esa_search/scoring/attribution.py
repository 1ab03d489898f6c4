"""Traces a text's concept weights, and a pair's score, back to the words as they were written."""

import numpy as np

from esa_indexer.analysis.offsets import written_terms
from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.rows import Array, Rows, divide
from esa_indexer.base.top_k import top_k
from esa_search.results.explanation import Explanation, SharedConcept, SharedWord
from esa_search.scoring.cosine import Residuals, relatedness
from esa_search.scoring.interpreter import Interpreter

_WORDS_PER_CONCEPT = 5


class Attribution:
    """One text's terms, with the word that each came from and what it adds to each concept."""

    def __init__(self, interpreter: Interpreter, text: str) -> None:
        self.vector = vector = interpreter.vectors([check_text(text)])
        self.terms = vector.counter.terms(vector.terms.ids)
        self.known_terms = {term for term, weight in zip(self.terms, vector.terms.values, strict=True) if weight}
        first_words: dict[bytes, str] = {}
        has_known_term: dict[str, bool] = {}
        for written, term in written_terms(interpreter.analyzer, *interpreter.blanked([text])):
            word = first_words.setdefault(term, written)
            has_known_term[word] = has_known_term.get(word, False) or term in self.known_terms
        self.words = [first_words.get(term) or term.decode() for term in self.terms]
        """For each of `terms`, the first word that gave it."""
        self.unknown = [word for word, is_known in has_known_term.items() if not is_known]

    def contributions(self, concepts: Array | None = None) -> Rows:
        """A row for each of `terms`: what it adds to the weights of these concepts, or of all."""
        parts = self.vector.term_vectors.take(self.vector.terms.ids).times(self.vector.terms.values)
        return parts if concepts is None else parts.where(np.isin(parts.ids, concepts))

    def weights(self) -> tuple[Array, Array]:
        """The text's concepts in rising order, and their weights before normalising."""
        parts = self.contributions()
        concepts, positions = np.unique(parts.ids, return_inverse=True)
        return concepts, np.bincount(positions, parts.values, len(concepts))

    def residuals(self, weights: Array) -> Residuals:
        """`weights` are those of the text's concepts."""
        unknown = self.vector.unknown()
        squares = np.square(weights).sum() + (unknown.squared_norms() if unknown else 0)
        return Residuals.of(squares, self.vector.projections())

    def shared_unknown(self, other: "Attribution") -> dict[tuple[str, str], float]:
        """The unknown words of both texts, as each wrote them, and what they add to the dot product."""
        products: dict[tuple[str, str], float] = {}
        if (own := self.vector.unknown()) and (theirs := other.vector.unknown()):
            words, other_words = (dict(zip(one.terms, one.words, strict=True)) for one in (self, other))
            for term, product in zip(own.counter.terms(own.numbers), own.products(theirs).tolist(), strict=True):
                if product:
                    pair = words[term], other_words[term]  # a word may give several terms
                    products[pair] = products.get(pair, 0) + product
        return products

    def words_for(self, concepts: Array) -> list[tuple[str, ...]]:
        """For each concept, the words that give it most of its weight, strongest first."""
        parts = self.contributions(concepts)
        words: dict[int, dict[str, None]] = {concept: {} for concept in concepts.tolist()}
        order = np.argsort(-parts.values, kind="stable")
        for concept, term in zip(parts.ids[order].tolist(), parts.row_numbers()[order].tolist(), strict=True):
            words[concept][self.words[term]] = None
        return [tuple(found)[:_WORDS_PER_CONCEPT] for found in words.values()]


def unknown_words(interpreter: Interpreter, text: str) -> list[str]:
    all_known = interpreter.vectors([check_text(text)]).terms.values.all()
    return [] if all_known else Attribution(interpreter, text).unknown


def explain(
    interpreter: Interpreter, text: str, other_interpreter: Interpreter, other: str, k: int | None
) -> Explanation:
    """The two interpreters must number their concepts alike. The first names them."""
    a, b = Attribution(interpreter, text), Attribution(other_interpreter, other)
    (ids_a, weights_a), (ids_b, weights_b) = a.weights(), b.weights()
    of_a, of_b = a.residuals(weights_a), b.residuals(weights_b)
    shared, in_a, in_b = np.intersect1d(ids_a, ids_b, assume_unique=True, return_indices=True)
    products = weights_a[in_a] * weights_b[in_b]
    unknown = a.shared_unknown(b)
    dot, norms = products.sum() + sum(unknown.values()), of_a.norms * of_b.norms
    score = relatedness(dot, of_a, of_b).item()
    contributions = divide(products, norms)
    words = [SharedWord(*pair, divide(np.array(product), norms).item()) for pair, product in unknown.items()]
    words.sort(key=lambda word: -word.contribution)
    listed = top_k(contributions, interpreter.size if k is None else check_count(k))
    ids, rest = shared[listed], np.delete(contributions, listed)
    named = interpreter.catalogue.concepts(ids, contributions[listed])
    concepts = [
        SharedConcept(one.id, one.title, one.weight, words_a, words_b, one.url, one.source, one.key)
        for one, words_a, words_b in zip(named, a.words_for(ids), b.words_for(ids), strict=True)
    ]
    # Where the correction would make the score negative, only as much of it counts as brings the score to 0.
    background = min(score - divide(dot, norms).item(), 0.0) if of_a.projections * of_b.projections else 0.0
    return Explanation(score, concepts, float(rest.sum()), len(rest), background, a.unknown, b.unknown, words)
