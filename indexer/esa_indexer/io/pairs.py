"""Files with a pair of texts on each row."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import shorten
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.pair_layout import PairColumns, PairLayout, find_pair_layout
from esa_indexer.io.rows import Block
from esa_indexer.io.table import Table, open_table

CHUNK_PAIRS = 50_000
CHUNK_CHARACTERS = 4 << 20


def read_pairs(
    path: str | os.PathLike[str],
    names: tuple[str, str] | None = None,
    *,
    text_column: Sequence[str] | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[list[tuple[str, str]]]:
    """Stream the pairs of a file, or of standard input for "-", in chunks.

    `names` is a further header that the two columns may have, such as ("en", "es"), whereas `text_column`
    chooses the two. docs/tables.md describes the other options.
    """
    options = FileOptions(delimiter=delimiter, header=header, encoding=encoding, sheet=sheet)
    expected = PairColumns(names, text_column)
    with open_table(Path(path), options, expected) as table:
        layout = find_pair_layout(table, expected, header)
        chunk: list[tuple[str, str]] = []
        characters = 0
        for block in pair_blocks(table, layout):
            firsts, seconds = block.columns[layout.first], block.columns[layout.second]
            chunk += zip(firsts, seconds, strict=True)
            characters += len("".join(firsts)) + len("".join(seconds))
            if len(chunk) >= CHUNK_PAIRS or characters >= CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk


def pair_blocks(table: Table, layout: PairLayout) -> Iterator[Block]:
    """The rows of data, each of which has a cell for both texts."""
    for block in table.blocks(layout.start, layout.width):
        if len(block.columns) <= max(layout.first, layout.second):
            raise SourceError(
                f"{table.place} {block.numbers[0]} is no pair: it has no {table.delimiter or ','!r} "
                f"after {shorten(block.columns[-1][0])}. Add the second text or remove the line."
            )
        yield block
