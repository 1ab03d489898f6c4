"""Reads Wikimedia's langlinks table, whose rows are (page id, language, title in that language).

Both indexes are joined on the table's page ids. An index of the table's own wiki stores those ids; any other
finds its concepts by the titles in the table's rows for its language. So a third wiki's table serves too.
"""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

import numpy as np

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.base.folders import file_stamp
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array
from esa_indexer.index.columns import PAGE_ID, SOURCE
from esa_indexer.io.compression import open_input, read_head, suffix_of
from esa_indexer.sources.wiki.download import is_wiki_name
from esa_search.knowledge.knowledge_base import KnowledgeBase

_STRING = rb"'((?:[^'\\\n]|\\.){0,600}+)'"
_ARTICLE_ROW = re.compile(rb"\((\d{1,18}),0," + _STRING)
_INDEX_LINE = re.compile(rb"(?m)^\d+:(\d{1,18}):(.*)$")
_TABLE = re.compile(rb"(?:CREATE TABLE|INSERT INTO) `(\w+)`")
_DATABASE = re.compile(rb"(?m)^-- .*Database: (\w+)")
_ESCAPE = re.compile(rb"\\(.)")
_BLOCK_BYTES = 4 << 20
_STRAY_SHARE = 0.05
"""A wiki has only stray links to its own language."""


def is_sql_dump(path: Path) -> bool:
    return suffix_of(path) == ".sql"


def linked_concepts(path: Path, a: KnowledgeBase, b: KnowledgeBase, languages: tuple[str | None, str | None]) -> Array:
    """Rows of (id in `a`, id in `b`). A large table takes a while to read, so the result is cached."""
    head = read_head(path)
    table = _TABLE.search(head)
    if not table or table[1] != b"langlinks":
        raise SourceError(f"{path} holds no langlinks table. Give a wiki's langlinks.sql.gz.")
    if languages[0] is None or languages[1] is None:
        raise InputError(
            f"{path} names pages by language, and an index that esa did not build records none. "
            'Give both, as in `languages=("en", "es")`.'
        )
    database = _DATABASE.search(head)
    wiki = database[1].decode() if database else path.name.partition("-")[0]
    sides = [_Side(knowledge, str(language), wiki) for knowledge, language in zip((a, b), languages, strict=True)]
    files = [file_stamp(file) for file in (path, *_beside(path))]
    return a.cached(("langlinks", files, b.index.identity, b.fields, languages), lambda: _join(path, *sides))


class _Side:
    def __init__(self, knowledge: KnowledgeBase, language: str, wiki: str) -> None:
        self.catalogue, self._index, self.wiki = knowledge.catalogue, knowledge.index, wiki
        self._wikis = [name for name in knowledge.index.notes.sources if is_wiki_name(name)]
        self.codes = {*map(_code_of, self._wikis), language.encode()}
        self.linked: dict[int, int] = {}
        """From a page of the table's wiki to the concept that it links to."""

    def pages(self, path: Path, other: "_Side") -> dict[int, int]:
        """From page id to concept."""
        if not self._owns_table(other):
            return self.linked
        page_ids = self.catalogue.column(PAGE_ID)
        known = np.flatnonzero(page_ids >= 0)
        if self.wiki in self._wikis:  # another source's ids mean other pages
            known = known[self.catalogue.column(SOURCE, known) == self.wiki]
        if len(known):
            return dict(zip(page_ids[known].tolist(), known.tolist(), strict=True))
        if not (lists := _beside(path)):
            raise SourceError(
                f"{path} knows its own wiki's pages only by id, and {self._index} stores none. "
                f"Put {_sibling(path, 'page.sql.gz').name} beside it, or use the other wiki's langlinks."
            )
        found = ((page, self.catalogue.find_exactly(title)) for page, title in _listed_pages(lists[0]))
        return {page: concept for page, concept in found if concept is not None}

    def _owns_table(self, other: "_Side") -> bool:
        if not is_wiki_name(self.wiki):
            return len(self.linked) < _STRAY_SHARE * len(other.linked)
        return self.wiki in self._wikis if self._wikis else _code_of(self.wiki) in self.codes


def _join(path: Path, a: _Side, b: _Side) -> Array:
    codes = b"|".join(map(re.escape, sorted(a.codes | b.codes)))
    for page, code, title in _rows(path, re.compile(rb"\((\d{1,18}),'(" + codes + rb")'," + _STRING)):
        for side in (a, b):
            if code in side.codes and (concept := side.catalogue.find_exactly(_unescaped(title))) is not None:
                side.linked.setdefault(int(page), concept)
    in_a, in_b = a.pages(path, b), b.pages(path, a)
    return np.array([(in_a[page], in_b[page]) for page in sorted(in_a.keys() & in_b.keys())], np.int64)


def _code_of(wiki: str) -> bytes:
    return wiki.rpartition("wik")[0].replace("_", "-").encode()


def _sibling(path: Path, name: str) -> Path:
    return path.with_name(path.name.rpartition("langlinks")[0] + name)


def _beside(path: Path) -> list[Path]:
    """Files of the same dump that give the titles of its page ids."""
    names = ("pages-articles-multistream-index.txt", "page.sql")
    files = (_sibling(path, name + ending) for name in names for ending in ("", ".gz", ".bz2"))
    return [file for file in files if file.is_file()]


def _listed_pages(path: Path) -> Iterator[tuple[int, str]]:
    if is_sql_dump(path):
        return ((int(page), _unescaped(title)) for page, title in _rows(path, _ARTICLE_ROW))
    # The offset index has titles as the XML spells them.
    return ((int(page), unescape(title.decode("utf-8", "replace"))) for page, title in _rows(path, _INDEX_LINE))


def _rows(path: Path, row: re.Pattern[bytes]) -> Iterator[tuple[bytes, ...]]:
    with open_input(path) as file, progress_bar(f"Reading {path.name}", path.stat().st_size, "B") as advance:
        while block := file.read(_BLOCK_BYTES):
            yield from row.findall(block + file.readline(16 * _BLOCK_BYTES))
            advance(file.advance())


def _unescaped(title: bytes) -> str:
    return (_ESCAPE.sub(rb"\1", title) if b"\\" in title else title).decode("utf-8", "replace")
