"""Labels and examples as users type or save them."""

import json
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.io.json_files import holds_json
from esa_indexer.io.names import find_column
from esa_indexer.io.table import HEADER_ROWS, Table, open_table
from esa_indexer.io.text import open_text
from esa_search.files.texts import TABLE_SUFFIXES, read_texts
from esa_search.tasks.classification.labels import checked, numbered_classes

_NAME_COLUMNS = ("label", "labels", "name", "class", "category", "topic")
_DESCRIPTION_COLUMNS = ("description", "keywords", "words", "definition", "text")
_SEPARATOR = re.compile("[\t=:]")


def split_label(line: str) -> tuple[str, str]:
    """A name, and its description if a colon, an equals sign or a tab follows it."""
    name, *description = _SEPARATOR.split(line, maxsplit=1)
    return name.strip(), "".join(description).strip()


def read_labels(path: Path) -> dict[str, str]:
    """From a label on each line, a JSON object of name to description, or a table."""
    try:
        return checked(_pairs(path))
    except InputError as error:
        raise SourceError(f"{path}: {error}") from error


def read_examples(path: str, text_column: str | None, label_column: str) -> tuple[list[str], list[str]]:
    """A table's texts, and their labels."""
    texts = list(chain.from_iterable(read_texts(path, text_column)))
    try:
        labels = [label.strip() for chunk in read_texts(path, label_column) for label in chunk]
        numbered_classes(labels, len(texts))
    except SourceError as error:
        raise SourceError(str(error).replace("--text-column", "--label-column")) from error
    except InputError as error:
        raise SourceError(f"{path}: {error}") from error
    return texts, labels


def _pairs(path: Path) -> list[tuple[str, str]]:
    suffix = plain_name(path).suffix.lower()
    if suffix == ".json" or suffix not in TABLE_SUFFIXES:
        with open_text(path) as file:
            if not holds_json(file):
                return [split_label(line) for line in file if line.strip()]
            with suppress(ValueError, RecursionError):  # the table reader names the fault
                value = json.loads(file.read(), object_pairs_hook=tuple)  # a dict would hide a repeated name
                if isinstance(value, tuple) and all(isinstance(text, str) for _, text in value):
                    return list(value)
    with open_table(path) as table:
        start, width, name, descriptions = _layout(table)
        rows = [[*cells, *[""] * width] for block in table.blocks(start, width) for _, cells in block.rows()]
    return [(row[name].strip(), " ".join(row[column] for column in descriptions)) for row in rows]


def _layout(table: Table) -> tuple[int, int, int, list[int]]:
    """The first line of data, the number of columns, the column of names, and those that describe them."""
    width = max((len(row.cells) for row in table.head), default=1)
    for place, (number, cells) in enumerate(table.head[:HEADER_ROWS]):
        name, description = find_column(cells, _NAME_COLUMNS), find_column(cells, _DESCRIPTION_COLUMNS)
        if name is not None and description is not None:
            return number + 1, len(cells), cells.index(name), [cells.index(description)]
        if name is not None and place == 0:
            return number + 1, len(cells), cells.index(name), list(range(cells.index(name) + 1, len(cells)))
    return 1, width, 0, list(range(1, width))
