"""How often everyday English uses a knowledge base's terms."""

import json
import lzma
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import numpy as np

import esa_starter
from esa_indexer.analysis.word_analysis import terms_of_words
from esa_indexer.analysis.word_table import pack_words, unpack_words
from esa_indexer.base.rows import Array
from esa_search.knowledge.knowledge_base import KnowledgeBase

_FILE = Path(esa_starter.__file__).with_name("english-frequencies.json")
_NOUNS_FILE = _FILE.with_name("english-nouns.json")
_NAMES_FILE = _FILE.with_name("english-names.json.xz")
_LEAST_ZIPF = 3.7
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
_MEASURES = (
    "january february march april june july august september october november december morning afternoon evening night "
    "jan feb mar apr jun jul aug sep sept oct nov dec "
    "one two three four five six seven eight nine ten dozen here there yes "
    "minute hour day week weekend month quarter year time percent cent hundred thousand million billion people"
)
"""They are names of concepts, but seldom say what a text is about."""
_UNTELLING_WORDS = frozenset(f"{_STOCK_WORDS} {_MEASURES}".split())


def stock_terms(knowledge: KnowledgeBase) -> set[bytes]:
    """The terms of the stock phrases of reporting."""
    return {term.encode() for term in terms_of_words(knowledge.analyzer, _STOCK_WORDS.split())[0]}


def everyday_shares(knowledge: KnowledgeBase) -> dict[bytes, float]:
    """The commoner terms' shares of everyday text. Empty unless the knowledge base is general English."""
    if not knowledge.may_be_english or knowledge.lengths().sum() < _LEAST_TOKENS:
        return {}
    arrays = knowledge.cached_by_analyzer(("everyday", _FILE.stat().st_size), partial(_packed_shares, knowledge))
    return dict(zip(unpack_words(arrays["terms"].tobytes()), arrays["shares"].tolist(), strict=True))


def english_usage(word: str) -> tuple[float, float]:
    """Of a lower-case word: the share of its uses in which it is a noun, and by how much it is common, in Zipf."""
    noun_shares, zipfs = _bands(_NOUNS_FILE, "words_by_noun_share"), _bands(_FILE, "words_by_zipf")
    return noun_shares.get(word, 1.0), zipfs.get(word, _LEAST_ZIPF) - _LEAST_ZIPF


def is_stock_word(word: str) -> bool:
    return word in _UNTELLING_WORDS or word.removesuffix("s") in _UNTELLING_WORDS


def english_names() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """By a title, whose first letter is a capital: its synonyms, and the adjectives that are made from it."""
    names = json.loads(lzma.decompress(_NAMES_FILE.read_bytes()))
    synonyms = {
        name[0].upper() + name[1:]: [other for other in group if other != name and (len(other) > 2 or other.isupper())]
        for group in names["synonyms"]
        for name in group
    }
    return synonyms, names["adjectives"]


@cache
def _bands(file: Path, name: str) -> dict[str, float]:
    values: dict[str, float] = {}
    for value, words in json.loads(file.read_bytes())[name].items():
        values |= dict.fromkeys(words.split(), float(value))
    return values


def _packed_shares(knowledge: KnowledgeBase) -> dict[str, Array]:
    frequencies: defaultdict[bytes, float] = defaultdict(float)
    zipfs = _bands(_FILE, "words_by_zipf")
    of_word = [10**zipf for zipf in zipfs.values()]
    found, owners = terms_of_words(knowledge.analyzer, [*zipfs])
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
