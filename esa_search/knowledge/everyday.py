"""How often everyday English uses a knowledge base's terms."""

import json
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

import esa_starter
from esa_indexer.analysis.word_analysis import terms_of_words
from esa_indexer.analysis.word_table import pack_words, unpack_words
from esa_indexer.base.rows import Array
from esa_search.knowledge.knowledge_base import KnowledgeBase

_FILE = Path(esa_starter.__file__).with_name("english-frequencies.json")
_LEAST_TOKENS = 100_000
"""A smaller corpus is expected to have most of the listed words once or never, so its counts say nothing."""
_PROBED_TERMS = 500
_LEAST_DF_RATIO = 0.08
"""Encyclopedias and WordNet reach 0.15 to 0.3; abstracts, products and other languages stay under 0.04."""
_STOCK_WORDS = (
    "monday tuesday wednesday thursday friday saturday sunday today tonight yesterday tomorrow "
    "say says said tell tells told according announced reporters spokesman spokeswoman spokesperson"
)
"""They say when and by whom a thing was said. No frequency tells them from topical words that are as common."""


def stock_terms(knowledge: KnowledgeBase) -> set[bytes]:
    """The terms of the stock phrases of reporting."""
    return {term.encode() for term in terms_of_words(knowledge.analyzer, _STOCK_WORDS.split())[0]}


def everyday_shares(knowledge: KnowledgeBase) -> dict[bytes, float]:
    """The commoner terms' shares of everyday text. Empty unless the knowledge base is general English."""
    if knowledge.index.notes.language not in (None, "en") or knowledge.lengths().sum() < _LEAST_TOKENS:
        return {}
    options, compute = knowledge.options, partial(_packed_shares, knowledge)
    # No key could stand for an analyzer that the user gives.
    has_own_analyzer = options.analyzer is None and options.location.schema is None
    key = "everyday", knowledge.fields, _FILE.stat().st_size
    arrays = knowledge.index.cached(key, compute) if has_own_analyzer else compute()
    return dict(zip(unpack_words(arrays["terms"].tobytes()), arrays["shares"].tolist(), strict=True))


def _packed_shares(knowledge: KnowledgeBase) -> dict[str, Array]:
    frequencies: defaultdict[bytes, float] = defaultdict(float)
    by_zipf = {10 ** float(zipf): own.split() for zipf, own in json.loads(_FILE.read_bytes())["words_by_zipf"].items()}
    of_word = [frequency for frequency, own in by_zipf.items() for _ in own]
    found, owners = terms_of_words(knowledge.analyzer, [word for own in by_zipf.values() for word in own])
    for term, owner in zip(found, owners.tolist(), strict=True):
        if term:
            frequencies[term.encode()] += of_word[owner]
    terms = sorted(frequencies, key=lambda term: -frequencies[term])
    shares = np.array([frequencies[term] for term in terms]) / sum(frequencies.values())
    if not terms or not _is_general_english(knowledge, terms[:_PROBED_TERMS], shares[:_PROBED_TERMS]):
        terms, shares = [], shares[:0]
    return {"terms": np.frombuffer(pack_words(terms), np.uint8), "shares": shares}


def _is_general_english(knowledge: KnowledgeBase, terms: list[bytes], shares: Array) -> bool:
    """Whether three in four of these terms come near the df that they would have in everyday texts."""
    expected_dfs = knowledge.size * -np.expm1(-shares * knowledge.lengths().mean())
    return bool(np.mean(knowledge.dfs(terms) >= _LEAST_DF_RATIO * expected_dfs) >= 0.75)
