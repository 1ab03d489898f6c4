"""What an index records so that an update can resolve its links again, as a clean build would.

Each concept stores its own outgoing links. The rest is here. An index whose selection dropped pages with links has
no table, since those pages' anchor text could not be counted again.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from esa_indexer.base.array_file import pack_strings, unpack_strings
from esa_indexer.base.rows import Array
from esa_indexer.building.selection import ChosenConcepts, ShardFile
from esa_indexer.building.shard import REDIRECTS, Shard, title_keys
from esa_indexer.index.columns import ALIASES, SENSE, SOURCE, TITLE
from esa_indexer.index.document import Document
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import LINKS, OUTGOING
from esa_indexer.index.writer import IndexWriter
from esa_indexer.sources.source import Batch, Record, Redirect, Source

LINK_TABLE = "links"
_PAGES_PER_BATCH = 5_000


class LinkTable(NamedTuple):
    named: Array
    """The keys of all titles that links and redirects name, whether or not a concept has them."""
    redirects: list[str]
    """Titles and targets in turn."""

    @classmethod
    def of(cls, shards: Sequence[ShardFile], chosen: ChosenConcepts) -> "LinkTable | None":
        named, redirects = [np.zeros(0, np.uint64)], []
        for number, file in enumerate(shards):
            if len((shard := Shard(file.path)).targets):
                if file.rules.articles_only or chosen.kept_of_shard(number) < len(shard.title_keys):
                    return None
                named.append(np.append(shard.targets, shard.redirects))
                redirects += shard.strings(REDIRECTS)
        return cls(np.unique(np.concatenate(named)), redirects)

    @classmethod
    def read(cls, index: Index) -> "LinkTable | None":
        if arrays := index.attachment(LINK_TABLE):
            return cls(arrays["named"], unpack_strings(arrays, REDIRECTS))
        has_links = index.notes.format != 1 or index.has_terms(LINKS) or index.has_terms(ALIASES)
        return None if has_links else cls(np.zeros(0, np.uint64), [])

    def names_any(self, titles: Iterable[str]) -> bool:
        return bool(len(self.named)) and bool(np.isin(title_keys(titles), self.named).any())


def save_link_table(writer: IndexWriter, table: LinkTable | None) -> None:
    writer.attach(LINK_TABLE, {"named": table.named} | pack_strings(REDIRECTS, table.redirects) if table else {})


def redirect_source(table: LinkTable) -> Source:
    redirects = [*map(Redirect, table.redirects[::2], table.redirects[1::2])]
    return Source("redirects", lambda: iter([Batch(partial(list, redirects), 0)]))


def page_sources(index: Index, table: LinkTable | None) -> list[Source]:
    """An index's concepts as pages without text. Without a table they are only titles for new links to name."""

    def batches(docs: Array) -> Iterator[Batch]:
        for first in range(0, len(docs), _PAGES_PER_BATCH):
            part = docs[first : first + _PAGES_PER_BATCH]
            pages: list[Record] = [
                Document(title, "", links=links(doc), aliases=aliases.split("\n") if aliases else ())
                for doc, title, aliases in zip(
                    part, index.column(TITLE, part), index.column(ALIASES, part), strict=True
                )
            ]
            yield Batch(partial(list, pages), 0)

    def links(doc: int) -> list[tuple[str, str]] | None:
        return json.loads(index.stored(doc).get(OUTGOING, "null")) if table else None

    kinds, sources, first = zip(index.column(SOURCE).tolist(), index.column(SENSE).tolist(), strict=True), [], 0
    for (name, is_sense), run in groupby(kinds):
        docs = np.arange(first, first := first + sum(1 for _ in run))
        sources.append(Source(name, partial(batches, docs), is_wiki=name in index.notes.wikis, is_dictionary=is_sense))
    return sources
