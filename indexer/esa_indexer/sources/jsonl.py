"""JSON Lines and JSON files of documents."""

from collections.abc import Iterator
from pathlib import Path

from esa_indexer.documents import BATCH_BYTES, ReadOptions
from esa_indexer.tables.json_files import read_json
from esa_indexer.tables.rows import Rows
from esa_indexer.tables.text import open_text


def json_rows(path: Path, options: ReadOptions, slice_bytes: int = BATCH_BYTES) -> Iterator[Rows]:
    with open_text(path) as file:
        yield from read_json(file, slice_bytes)
