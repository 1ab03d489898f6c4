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
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot|without|\w+n['’]t|(?:ca|wo|do|does|did|is|are|was)nt)\b")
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
    if interpreter.knowledge.may_be_english:  # its negations are stop words, which no score sees
        is_negated, linked = np.zeros(len(texts), bool), np.union1d(ones, others)
        is_negated[linked] = [bool(_NEGATION.search(texts[at])) for at in linked]
        kept &= is_negated[ones] == is_negated[others]
    return ones[kept], others[kept]


def _share_rare_terms(vectors: Vectors, ones: Array, others: Array) -> Array:
    """For each pair, whether the terms of both outweigh those of only one, where a term weighs 1 / df².

    A score cannot tell: two rare words of one field evoke the same concepts, and two numbers next to none.
    """
    terms, distinct = vectors.factorised()
    is_number = np.array([bool(_DIGIT.search(term)) for term in vectors.counter.terms(distinct)], bool)
    dfs = vectors.term_statistics["df"][distinct].astype(np.float64) * ~is_number
    rarities = (dfs <= max(_COMMON_SHARE * vectors.width, 1)) / (dfs + _RAREST_SHARE * vectors.width + 1) ** 2
    has = terms._replace(values=np.ones(len(terms.ids))).to_csr(len(distinct))
    totals, shared = has @ rarities, np.zeros(len(ones))
    for first in range(0, len(ones), _PAIRS_AT_ONCE):
        own = slice(first, first + _PAIRS_AT_ONCE)
        shared[own] = has[ones[own]].multiply(has[others[own]]) @ rarities
    return totals[ones] + totals[others] - 2 * shared <= shared * (1 - 1e-9)
