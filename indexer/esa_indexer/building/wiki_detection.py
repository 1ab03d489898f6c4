"""Decides which sources `--select wikipedia` applies to, so that it drops none of the user's own documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from esa_indexer.building.page_kinds import non_article_kind
from esa_indexer.index.document import Document
from esa_indexer.io.names import name_key
from esa_indexer.sources.paths import DocumentSource
from esa_indexer.sources.sampling import peek
from esa_indexer.sources.source import Source

SAMPLE_DOCUMENTS = 1000
MIN_DOCUMENTS = 200
MIN_NON_ARTICLES = 5
NON_ARTICLE_SHARE = (0.01, 0.5)
"""A Wikipedia has 1 to 20% of lists, dates and disambiguation pages. A catalogue has none, and a diary only dates."""
MIN_ARTICLE_SHARE = 0.1
_ARTICLE_CHARACTERS = 600
_OPENING_CHARACTERS = 300


class _Likeness(NamedTuple):
    """How much a table is like Wikipedia. The fields are in order of weight."""

    is_certain: bool
    has_articles: bool
    """Some texts are long enough to be kept."""
    names_titles: bool
    """Most texts name their title in their opening."""
    has_non_articles: bool
    size: int


def mark_wikis(sources: Sequence[Source], language: str) -> list[Source]:
    """The sources, with `is_wiki` set on those that are taken for a wiki although their form does not say so.

    That is each table that is plainly Wikipedia. Where there is no wiki so far, it is the likeliest table, or
    failing that every source.
    """
    parts = [
        part for source in sources for part in (source.parts() if isinstance(source, DocumentSource) else [source])
    ]
    tables = [number for number, part in enumerate(parts) if _has_rows(part) and not part.is_wiki]
    if any(part.is_wiki for part in parts):
        chosen = _certain(_likenesses(parts, tables, language))
    elif len(tables) > 1:
        likenesses = _likenesses(parts, tables, language)
        chosen = _certain(likenesses) or [max(tables, key=likenesses.__getitem__)]
    else:
        chosen = tables or [number for number, part in enumerate(parts) if not part.is_dictionary]
    return [replace(part, is_wiki=True) if number in chosen else part for number, part in enumerate(parts)]


def _has_rows(source: Source) -> bool:
    return source.group.has_columns if isinstance(source, DocumentSource) else not source.files


def _likenesses(parts: list[Source], tables: Sequence[int], language: str) -> dict[int, _Likeness]:
    likeness = {}
    for number in tables:
        parts[number], sample = _sample(parts[number])
        likeness[number] = _likeness(sample, parts[number].size, language)
    return likeness


def _certain(likenesses: dict[int, _Likeness]) -> list[int]:
    return [number for number, likeness in likenesses.items() if likeness.is_certain]


def _sample(source: Source) -> tuple[Source, list[Document]]:
    """The first documents, and a source that still has them: an iterator cannot be read again."""
    peeked, documents = peek(source, lambda documents: len(documents) >= MIN_DOCUMENTS)
    return source if source.files else peeked, documents


def _likeness(documents: Sequence[Document], size: int | None, language: str) -> _Likeness:
    sample = documents[:SAMPLE_DOCUMENTS]
    names_titles = 2 * sum(map(_names_title, sample)) > len(sample)
    non_articles = sum(non_article_kind(document, language) is not None for document in sample)
    least, most = NON_ARTICLE_SHARE
    has_non_articles = least * len(sample) <= non_articles < most * len(sample)
    has_articles = sum(len(one.text) >= _ARTICLE_CHARACTERS for one in sample) >= MIN_ARTICLE_SHARE * len(sample)
    signs = has_articles, names_titles, has_non_articles
    is_certain = all(signs) and non_articles >= MIN_NON_ARTICLES and len(sample) >= MIN_DOCUMENTS
    return _Likeness(is_certain, *signs, size or sum(len(one.text) for one in documents))


def _names_title(document: Document) -> bool:
    return name_key(document.title.partition(" (")[0]) in name_key(document.text[:_OPENING_CHARACTERS])
