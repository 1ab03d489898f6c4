"""Labels and examples as users type or save them."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.io.cells import as_text
from esa_indexer.io.compression import suffix_of
from esa_indexer.io.file_options import AUTOMATIC, FileOptions
from esa_indexer.io.header import ExpectedColumns, Match, holds_numbers
from esa_indexer.io.json_files import holds_json, parse_json, read_whole
from esa_indexer.io.names import find_column, name_key
from esa_indexer.io.rows import Row
from esa_indexer.io.table import has_table_suffix, open_table
from esa_indexer.io.text import open_text
from esa_indexer.sources.documents.layout import TextColumns
from esa_search.files.texts import joined_texts, read_data_header, text_positions
from esa_search.tasks.classification.labels import checked, numbered_classes

_NAME_COLUMNS = ("label", "labels", "name", "class", "category", "topic")
_DESCRIPTION_COLUMNS = ("description", "keywords", "words", "definition", "text")
# Words that head a column more often than they are, or describe, a label.
_KIND_OF_LABEL = re.compile(
    r".*(label|name|class|categor(y|ie)|topic|department|team|queue|group|type|kind|tag|theme|subject|genre|intent"
    r"|section|area|code|title|sentiment|polarit(y|ie)|industr(y|ie)|sector|status|priorit(y|ie)|reason)(e?s)?|id"
)
_KIND_OF_DESCRIPTION = re.compile(
    r"\b(desc|description|keyword|word|term|definition|meaning|example|note|comment|hint|synonym|phrase|detail)s?\b",
    re.I,
)
_SEPARATOR = re.compile("[\t=:]")


class LabelColumns(ExpectedColumns):
    """A column of names, and any that describe them."""

    def match_usual_names(self, cells: Sequence[str]) -> Match:
        name = find_column(cells, _NAME_COLUMNS)
        if name is None:
            return Match.NONE
        if find_column(cells, _DESCRIPTION_COLUMNS) is not None:
            return Match.STRONG
        others = [cell for cell in cells if cell and cell != name]
        is_plain = name_key(name).startswith("label") or all(map(_sounds_like_heading, others))
        return Match.WEAK if is_plain else Match.NONE

    def is_header(self, row: Row, below: Sequence[Row]) -> bool | None:
        """A header would become a label unseen, so a first row that stands out in any way is in doubt."""
        stands_out = any(_stands_out(row, below, column) for column in range(len(row.cells)))
        is_kind = _KIND_OF_LABEL.fullmatch(name_key(row.cells[0]))
        return None if stands_out or is_kind or any(map(_sounds_like_heading, row.cells[1:])) else False


def _sounds_like_heading(cell: str) -> bool:
    return name_key(cell) == "id" or (
        len(cell.split()) <= 3 and bool(_KIND_OF_DESCRIPTION.search(cell.replace("_", " ")))
    )


def _stands_out(row: Row, below: Sequence[Row], column: int) -> bool:
    """Whether the cell alone in its column is a word, is capitalised, or is a one-word description."""
    cell, others = row.cells[column], [other for one in below if (other := one.cell(column))]
    if not cell or len(others) < 2:
        return False
    if holds_numbers(below, column):
        return not holds_numbers([row], column)
    if cell[0].isupper() and not any(other[0].isupper() for other in others):
        return True
    return column > 0 and len(cell.split()) == 1 and all(len(re.findall(r"\w+", other)) > 1 for other in others)


def split_label(line: str) -> tuple[str, str]:
    """A name, and its description if a colon, an equals sign or a tab follows it."""
    name, *description = _SEPARATOR.split(line, maxsplit=1)
    return name.strip(), "".join(description).strip()


def read_labels(path: Path, options: FileOptions = AUTOMATIC) -> dict[str, str]:
    """From a label on each line, a JSON object of name to description, or a table."""
    try:
        return checked(_pairs(path, options))
    except InputError as error:
        raise SourceError(f"{path}: {error}") from error


def read_examples(
    path: str, text_column: str | None, label_column: str, options: FileOptions = AUTOMATIC
) -> tuple[list[str], list[str]]:
    """A table's texts, and their labels."""
    expected = TextColumns(text_column, label_column)
    texts: list[str] = []
    labels: list[str] = []
    repeats = 0
    with open_table(Path(path), options, expected) as table:
        header = read_data_header(table, expected, options.header)
        positions = text_positions(table, header, text_column, "text_column")
        label_position = table.position(header, label_column, "label_column")
        for block in table.blocks(header.start, len(header.names)):
            if header.row:  # Files that were joined repeat it, and "label" would become a class.
                keep = [row.cells != header.row.cells for row in block.rows()]
                block, repeats = block.where(keep), repeats + keep.count(False)
            texts += joined_texts(block, positions)
            labels += block.column(label_position)
    if repeats:
        logging.getLogger(__name__).warning("%s: repeated headers, not read: %d.", table.label, repeats)
    try:
        numbered_classes(labels, len(texts))
    except InputError as error:
        raise SourceError(f"{path}: {error}") from error
    return texts, labels


def is_label_table(path: Path, options: FileOptions) -> bool:
    return suffix_of(path) != ".json" and (has_table_suffix(path) or bool(options.delimiter))


def _pairs(path: Path, options: FileOptions) -> list[tuple[str, str]]:
    if not is_label_table(path, options):
        with open_text(path, options.encoding) as file:
            first_cells = re.split("[,;\t]", file.start.partition("\n")[0])
            if not holds_json(file, options) and (options.header is False or not _is_plain_header(first_cells)):
                return _without_header([split_label(line) for line in file.read().split("\n") if line.strip()], options)
            if _is_one_object(file.start):
                value = parse_json(read_whole(file), f"{file.label}, line", 1, unique_keys=True)
                has_columns = find_column(list(value), (*_NAME_COLUMNS, "columns")) is not None
                if all(isinstance(text, str if has_columns else (str, list)) for text in value.values()):
                    return [(name, as_text(text)) for name, text in value.items()]
    expected = LabelColumns()
    with open_table(path, options, expected) as table:
        header = table.read_header(expected, options.header)
        rows = [row for block in table.blocks(header.start, len(header.names)) for row in block.rows()]
    name, description = find_column(header.names, _NAME_COLUMNS), find_column(header.names, _DESCRIPTION_COLUMNS)
    used = (column for column in range(len(header.names)) if any(row.cell(column) for row in rows))
    first = next(used, 0) if name is None else header.names.index(name)
    others = range(first + 1, len(header.names)) if description is None else [header.names.index(description)]
    return [(row.cell(first), " ".join(filter(None, map(row.cell, others)))) for row in rows]


def _without_header(pairs: list[tuple[str, str]], options: FileOptions) -> list[tuple[str, str]]:
    """Lines of labels have a header only if the user says so, or if it is unmistakable."""
    has_header = options.header
    if has_header is None and pairs:
        is_heading = name_key("".join(pairs[0])) in ("label", "labels")
        has_header = is_heading or _is_plain_header(pairs[0])
    return pairs[1:] if has_header else pairs


def _is_plain_header(cells: Sequence[str]) -> bool:
    return LabelColumns().match(cells) is Match.STRONG


def _is_one_object(start: str) -> bool:
    """Whether JSON opens as one object rather than as a list, or as a record on each line."""
    return start.startswith("{") and not re.search(r"\}\s*\n\s*\{", start)
