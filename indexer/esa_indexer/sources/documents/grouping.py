"""Merges rows into one document for each value of a column."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter

from esa_indexer.base.errors import BuildError
from esa_indexer.index.document import Document
from esa_indexer.io.names import label_key
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Source


def group_sources(sources: Sequence[Source]) -> Source:
    """One source with a document for each title, in order of first appearance. Titles are compared as labels."""
    sizes = [source.size for source in sources]
    return Source(
        "+".join(dict.fromkeys(source.name for source in sources)),
        partial(_batches, sources),
        [file for source in sources for file in source.files],
        None if None in sizes else sum(filter(None, sizes)),
    )


def _batches(sources: Sequence[Source]) -> Iterator[Batch]:
    # A nameless database is a temporary file, which SQLite sorts on disk and removes even after a kill.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        try:
            database.execute("CREATE TABLE texts (position INTEGER, title BLOB, text BLOB)")
            yield from _store(sources, database)
            yield from _merge(database)
        except sqlite3.OperationalError as error:
            raise BuildError(
                f"Rows could not be grouped ({error}). Set TMPDIR to a folder with room for their text."
            ) from error


def _store(sources: Sequence[Source], database: sqlite3.Connection) -> Iterator[Batch]:
    positions: dict[str, int] = {}
    for source in sources:
        for batch in source.batches():
            records = list(batch.parse())
            rows = (
                (positions.setdefault(label_key(row.title), len(positions)), _bytes(row.title), _bytes(row.text))
                for row in records
                if isinstance(row, Document)
            )
            database.executemany("INSERT INTO texts VALUES (?, ?, ?)", rows)
            yield Batch(partial(list, [row for row in records if not isinstance(row, Document)]), batch.size)


def _bytes(text: str) -> bytes:
    """SQLite refuses a string with half of a surrogate pair, as a tweet that was cut off may end in."""
    return text.encode(errors="replace")


def _merge(database: sqlite3.Connection) -> Iterator[Batch]:
    documents: list[Record] = []
    characters = 0
    for _, group in groupby(database.execute("SELECT * FROM texts ORDER BY position, rowid"), itemgetter(0)):
        _, titles, texts = zip(*group, strict=True)
        documents.append(Document(Counter(titles).most_common(1)[0][0].decode(), b"\n\n".join(texts).decode()))
        characters += sum(map(len, texts))
        if characters >= BATCH_BYTES:
            yield Batch(partial(list, documents), 0)
            documents, characters = [], 0
    yield Batch(partial(list, documents), 0)
