"""Texts with the concepts that they should give, for fitting the ranking and for measuring it."""

import random
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from benchmarks.data import CORPORA, records
from benchmarks.harness import DATA
from esa_indexer.analysis.names import split_title
from esa_indexer.index.document import Document
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.source import ReadOptions
from esa_search import ESA

SETS = "dbpedia-entity", "meij-tweets", "sel-wikinews", "strategyqa", "gerdaq", "iitb"
DUMP = DATA / "dumps" / "enwiki-1521-pages-multistream.xml.bz2"
_SENTENCE = re.compile(r"[A-Z][^.!?\n]{25,220}[.!?]")


class Judged(NamedTuple):
    text: str
    grades: dict[str, float]
    """By title, and above 0."""


def article_titles(esa: ESA) -> set[str]:
    return set(compress(esa.titles, ~esa.knowledge.index.column("sense")))


def within(titles: set[str], texts: Iterable[Judged]) -> list[Judged]:
    """Only these titles count, and a text with none of them is left out."""
    kept = (Judged(text, {title: grades[title] for title in grades.keys() & titles}) for text, grades in texts)
    return [one for one in kept if one.grades]


@cache
def judged_set(name: str) -> list[Judged]:
    rows = records(DATA / "lookup" / f"{name}.jsonl.xz")
    return [Judged(row["text"], {title: grade for title, grade in row["concepts"].items() if grade}) for row in rows]


def ndcg(rankings: Iterable[Sequence[str]], texts: Sequence[Judged], k: int = 10) -> float:
    def dcg(gains: Iterable[float]) -> float:
        return sum(gain / np.log2(rank + 2) for rank, gain in zip(range(k), gains, strict=False))

    scores = [
        dcg(grades.get(title, 0) for title in titles) / dcg(sorted(grades.values(), reverse=True))
        for titles, (_, grades) in zip(rankings, texts, strict=True)
    ]
    return float(np.mean(scores))


@cache
def _simple_articles(parity: int) -> dict[str, str]:
    rows = records(CORPORA / "simplewiki")
    return {one["title"]: one["text"] for one in rows if zlib.crc32(one["title"].encode()) % 2 == parity}


def openings(parity: int) -> list[Judged]:
    """Of Simple English articles, each for its own title. Settings are chosen on those of parity 0."""
    return [Judged(text[:300], {title: 1}) for title, text in _simple_articles(parity).items() if text.strip()]


def descriptions() -> list[Judged]:
    """What the tuning half's first sentences say of their subject, without its name."""
    found = []
    for text, grades in openings(0):
        title_words = {word[:4] for word in re.findall(r"\w+", split_title(*grades)[0].lower())}
        if said := re.search(r" (?:is|are|was|were) ([^.\n]{40,})\.", text.partition("\n")[0]):
            found.append(Judged(" ".join(w for w in said[1].split() if w.lower()[:4] not in title_words), grades))
    return found


def own_sentences() -> list[Judged]:
    """Later sentences of the tuning half's articles, in which a name of the article's subject means that."""
    chance = random.Random(0)
    by_title = {title: _SENTENCE.findall(text, 200) for title, text in _simple_articles(0).items()}
    return [
        Judged(sentence, {title: 1})
        for title, sentences in by_title.items()
        for sentence in chance.sample(sentences, min(len(sentences), 4))
    ]


def _pages() -> list[Document]:
    batches = open_sources([DUMP], ReadOptions())[0].batches()
    return [page for batch in batches for page in batch.parse() if isinstance(page, Document)]


def _with_links(text: str, page: Document) -> Judged:
    return Judged(text, {target: 1 for target, anchor in page.links or () if len(anchor) > 2 and f" {anchor}" in text})


@cache
def linked_sentences() -> list[Judged]:
    """Sentences of a real dump, with the targets of the links that they have."""
    return [_with_links(sentence, page) for page in _pages() for sentence in _SENTENCE.findall(page.text)[:20]]
