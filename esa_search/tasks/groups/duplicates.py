"""Finds the texts that say nearly the same."""

import re
from collections.abc import Iterable
from numbers import Real

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_search.scoring.batches import text_list
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.matrix import AllPairs, Operand
from esa_search.scoring.vectors import Vectors

_LINKS_PER_TEXT = 10
"""A larger group holds together through its members' own links."""
_COMMON_SHARE, _RAREST_SHARE = 0.03, 0.0005
"""Of the concepts. A term that more of them have tells no texts apart, and none is rarer than a number or a name."""
_DIGIT = re.compile(rb"\d")
_SWAP_COST = 20
"""A number or unknown word in place of another counts this many times more, so a shared timestamp cannot hide it."""
_NEGATIONS = {
    "en": r"no(?!\.\s*\d)|not|never|cannot|without|\w+n['’]t|(?:ca|wo|do|does|did|is|are|was)nt",
    "de": r"nicht|nie|kein(?:e[mnrs]?)?|ohne",
    "es": r"no|nunca|sin",
    "fr": r"pas|jamais|sans",
    "it": r"non|mai|senza",
    "nl": r"niet|nooit|geen|zonder",
    "pt": r"n[ãa]o|nunca|sem",
}
_OPPOSITES = {"en": (("on", "off"), ("up", "down"), ("before", "after"), ("above", "below"), ("over", "under"))}
_PAIRS_AT_ONCE = 50_000


def duplicates(interpreter: Interpreter, texts: Iterable[str], min_score: float, threads: int) -> list[list[int]]:
    if isinstance(min_score, bool) or not (isinstance(min_score, Real) and 0 < min_score <= 1):
        raise InputError(f"min_score must be a number above 0 and at most 1, not {min_score!r}.")
    positions: dict[str, list[int]] = {}
    for position, text in enumerate(text_list(texts)):
        positions.setdefault(" ".join(text.split()), []).append(position)
    positions.pop("", None)
    if not (distinct := sorted(positions)):
        return []
    ones, others = _links(interpreter, distinct, min_score, threads)
    _, components = connected_components(coo_matrix((np.ones(len(ones)), (ones, others)), (len(distinct),) * 2), False)
    groups: dict[int, list[int]] = {}
    for text, component in zip(distinct, components.tolist(), strict=True):
        groups.setdefault(component, []).extend(positions[text])
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def _links(interpreter: Interpreter, texts: list[str], min_score: float, threads: int) -> tuple[Array, Array]:
    vectors = interpreter.vectors(texts)
    operand = Operand(vectors, threads)
    ids, _ = AllPairs(operand, operand, threads).nearest(_LINKS_PER_TEXT, min_score)
    ones, others = np.nonzero(ids >= 0)[0], ids[ids >= 0]
    kept = _share_rare_terms(vectors, ones, others)
    ones, others = ones[kept], others[kept]
    knowledge = interpreter.knowledge
    kept = ~_contradict(texts, "en" if knowledge.may_be_english else str(knowledge.index.notes.language), ones, others)
    return ones[kept], others[kept]


def _contradict(texts: list[str], language: str, ones: Array, others: Array) -> Array:
    """For each pair, whether stop words, which no score sees, make one say the opposite of the other."""
    linked = np.union1d(ones, others)

    def surplus(words: str, most: int | None = None) -> Array:
        """For each pair: how many more of these words the first has than the second."""
        found, pattern = np.zeros(len(texts), np.int64), re.compile(rf"(?i)\b(?:{words})\b")
        found[linked] = [len(pattern.findall(texts[at])[:most]) for at in linked]
        return found[ones] - found[others]

    differ = surplus(_NEGATIONS[language], 1) != 0 if language in _NEGATIONS else np.zeros(len(ones), bool)
    for word, opposite in _OPPOSITES.get(language, ()):
        differ |= surplus(word) * surplus(opposite) < 0
    return differ


def _share_rare_terms(vectors: Vectors, ones: Array, others: Array) -> Array:
    """For each pair, whether the terms of both outweigh those of only one, where a term weighs 1 / df².

    A score cannot tell: two rare words of one field evoke the same concepts, and two numbers next to none.
    """
    terms, distinct = vectors.factorised()
    is_number = np.array([bool(_DIGIT.search(term)) for term in vectors.counter.terms(distinct)], bool)
    dfs = vectors.term_statistics["df"][distinct].astype(np.float64) * ~is_number
    rarities = (dfs <= max(_COMMON_SHARE * vectors.width, 1)) / (dfs + _RAREST_SHARE * vectors.width + 1) ** 2
    has = terms._replace(values=np.ones(len(terms.ids))).to_csr(len(distinct))
    weights = np.column_stack([rarities, rarities * (dfs == 0)])
    totals, shared = has @ weights, np.zeros((len(ones), 2))
    for first in range(0, len(ones), _PAIRS_AT_ONCE):
        own = slice(first, first + _PAIRS_AT_ONCE)
        shared[own] = has[ones[own]].multiply(has[others[own]]) @ weights
    in_one, in_other = totals[ones] - shared, totals[others] - shared
    swapped = np.minimum(in_one, in_other)[:, 1]
    return (in_one + in_other)[:, 0] + _SWAP_COST * swapped <= shared[:, 0] * (1 - 1e-9)
