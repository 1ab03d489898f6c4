"""Finds a real word for each of an index's terms, which may be stems."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from esa_indexer.analysis import TermCounter
from esa_search.knowledge.base import KnowledgeBase, Reading
from esa_search.knowledge.location import Location

_WORD = re.compile(r"\w+")
_STORED_CHARACTERS = 40_000_000
"""How much stored text is read for its words."""


def words_for(base: KnowledgeBase, terms: list[bytes]) -> list[str | None]:
    """Per term its commonest written form, or None for a stem that no known word gives."""
    if base.notes and "fields" not in base.notes:
        return [*_own_words(base, terms)]
    if not any(_stems(base.reading.analyzer or base.snapshot.schema[name].analyzer) for name in base.fields.text):
        mark_length = max(map(len, base.analyzers.marks.values()))
        return [term[mark_length:].decode("utf-8", "replace") for term in terms]
    words = list(dict.fromkeys(_words_held(base)))
    counter = TermCounter(base.analyzers.analyzer)
    found = counter.count(words)
    first_words: dict[bytes, str] = {}
    for term, row in zip(counter.terms(found.ids), found.row_numbers().tolist(), strict=True):
        first_words.setdefault(term, words[row])
    return [*map(first_words.get, terms)]


def _own_words(base: KnowledgeBase, terms: Iterable[bytes]) -> Iterator[str]:
    spellings = base.spellings
    return (spellings.get(term) or term.decode() for term in terms)


def _stems(analyzer: Any) -> bool:
    """An analyzer that is not Whoosh's own might."""
    return bool(analyzer.has_morph()) if hasattr(analyzer, "has_morph") else True


def _words_held(base: KnowledgeBase) -> Iterator[str]:
    """Lower-cased, the best sources first, and within each the commonest."""
    snapshot = base.snapshot
    spelling_fields = [name for field in base.fields.text if snapshot.has_field(name := f"spell_{field}")]
    for field in spelling_fields:
        terms = snapshot.terms(field)
        counts = dict(zip(terms, snapshot.most_docs(field, terms).tolist(), strict=True))
        yield from (term.decode("utf-8", "replace") for term, _ in Counter(counts).most_common())
    stored = _count_words(_stored_texts(base))
    yield from (word for word, _ in (stored + _count_words(base.catalogue.titles)).most_common())
    if not stored and not spelling_fields:
        starter = KnowledgeBase(Reading(Location(None)))  # as a list of English words
        terms = starter.terms()
        uses = dict(zip(_own_words(starter, terms), concepts_with(starter, terms), strict=True))
        yield from (word for word, _ in Counter(uses).most_common())


def concepts_with(base: KnowledgeBase, terms: list[bytes]) -> list[int]:
    """Per term, about how many concepts have it; read from the term table alone."""
    counts = (base.snapshot.most_docs(name, base.analyzers.in_field(name, terms)) for name in base.fields.text)
    return [*map(sum, zip(*(own.tolist() for own in counts), strict=True))]


def _stored_texts(base: KnowledgeBase) -> Iterator[str]:
    snapshot, room = base.snapshot, _STORED_CHARACTERS
    fields = [name for name in base.fields.text if snapshot.schema[name].stored]
    for segment, live in zip(snapshot.segments, snapshot.live_docs, strict=True):
        for doc in live.tolist() if fields else ():
            for text in map(segment.stored_fields(doc).get, fields):
                if isinstance(text, str):
                    yield text
                    room -= len(text)
            if room < 0:
                return


def _count_words(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(_WORD.findall(text.lower()))
    return counts
