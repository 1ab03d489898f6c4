"""Files with a pair of texts on each row."""

import os
from collections.abc import Iterator
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import shorten
from esa_indexer.io.delimited import Block
from esa_indexer.io.pair_layout import PairLayout, find_pair_layout
from esa_indexer.io.table import Table, open_table

CHUNK_PAIRS = 50_000
CHUNK_CHARACTERS = 4 << 20
WORD_DELIMITER = " "
"""For a file with no other delimiter, as the MEN word pairs are published."""


def read_pairs(path: str | os.PathLike[str], names: tuple[str, str] | None = None) -> Iterator[list[tuple[str, str]]]:
    """Chunks of the pairs in a file, or in standard input for "-", in order and in flat memory.

    `names` is another header that the two columns may have, such as ("en", "es").
    """
    with open_table(Path(path), WORD_DELIMITER) as table:
        layout = find_pair_layout(table, names)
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
                f"{table.place(block.numbers[0])} is no pair: it has no {table.delimiter or ','!r} "
                f"after {shorten(block.columns[-1][0])}. Add the second text or remove the line."
            )
        yield block
