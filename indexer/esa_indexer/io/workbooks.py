"""Excel and OpenDocument workbooks, read by calamine."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.cells import as_text
from esa_indexer.io.compression import read_head
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.io.rows import BlankRow, Block, to_blocks
from esa_indexer.io.workbook_size import check_workbook_size

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
BLOCK_CELLS = 20_000
# zipfile raises RuntimeError for a password or an unknown compression.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, ValueError)


class Sheet(NamedTuple):
    name: str
    label: str
    """Names the file and the sheet in a message."""
    is_hidden: bool
    blocks: Iterator[Block | BlankRow]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


@contextmanager
def open_sheets(path: Path, name: str | None) -> Iterator[Iterator[Sheet]]:
    """Open the sheet called `name`, or else every sheet that holds data. There is at least one."""
    read_head(path)  # Names a file that is missing or unreadable.
    calamine = require("python_calamine", "documents", path)
    try:
        check_workbook_size(path)
    except DAMAGE as error:
        raise _unreadable(path, error) from error
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
            yield _sheets(path, workbook, name, calamine)
    except calamine.CalamineError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: Exception) -> SourceError:
    return SourceError(
        f"{path} cannot be read as a workbook ({str(error).rstrip('.'):.200}). Save it again, or as CSV."
    )


def _sheets(path: Path, workbook: Any, name: str | None, calamine: Any) -> Iterator[Sheet]:
    listed = {one.name: one for one in workbook.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet}
    names: list[Any] = list(listed) if name is None else [find_column(list(listed), [name])]
    if None in names:
        raise SourceError(f"{path} has no sheet {name!r} among {list_columns(list(listed))}. Choose with `sheet`.")
    is_empty = True
    for one in names:
        sheet = workbook.get_sheet_by_name(one, load_merged_cells=False)
        if sheet.start is not None:
            is_empty = False
            is_hidden = name is None and listed[one].visible != calamine.SheetVisibleEnum.Visible
            yield Sheet(one, f"{path}, sheet {one!r}", is_hidden, _blocks(sheet))
    if is_empty:
        raise SourceError(f"{path} is empty: it has no rows of data. Save it again.")


def _blocks(sheet: Any) -> Iterator[Block | BlankRow]:
    # calamine counts the empty rows above the data, but leaves out the empty columns on its left.
    margin = [""] * sheet.start[1]
    rows = ((number, row) for number, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
    while part := list(islice(rows, 1 + BLOCK_CELLS // sheet.width)):
        yield from to_blocks([number for number, _ in part], ([*margin, *map(as_text, row)] for _, row in part))
