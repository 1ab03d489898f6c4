"""Excel and OpenDocument workbooks, read by calamine."""

import copy
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.cells import as_text
from esa_indexer.io.compression import HEAD_BYTES, read_head
from esa_indexer.io.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, TooLargeError, check_inflation
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.io.rows import Block, to_blocks

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
BLOCK_CELLS = 20_000
LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z\d]+:([A-Z]{1,3})(\d{1,9})"')


class Sheet(NamedTuple):
    name: str
    label: str
    """Names the file and the sheet in a message."""
    is_hidden: bool
    blocks: Iterator[Block]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


@contextmanager
def open_sheets(path: Path, name: str | None) -> Iterator[Iterator[Sheet]]:
    """Open the sheet called `name`, or else every sheet that holds data. There is at least one."""
    read_head(path)  # Names a file that is missing or unreadable.
    calamine = require("python_calamine", "documents")
    try:
        _check_size(path)
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
            yield _sheets(path, workbook, name, calamine)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise SourceError(
            f"{path} cannot be read as a workbook ({str(error).rstrip('.'):.200}). Save it again, or as CSV."
        ) from error


def _check_size(path: Path) -> None:
    """calamine ends the process if memory runs out, so a zipped workbook is measured first."""
    if not zipfile.is_zipfile(path):
        return
    packed, unpacked = path.stat().st_size, 0
    with zipfile.ZipFile(path) as archive:
        _check_unpacked(path, packed, sum(member.file_size for member in archive.infolist()))
        # The sizes that an archive declares may be false, so the bytes are counted too.
        for member in map(copy.copy, archive.infolist()):
            member.file_size = 2 * MAX_WORKBOOK_BYTES
            with archive.open(member) as stream:
                _check_extent(path, stream.read(HEAD_BYTES))
                unpacked += stream.tell()
                while data := stream.read(1 << 20):
                    unpacked += len(data)
                    _check_unpacked(path, packed, unpacked)


def _check_unpacked(path: Path, packed: int, unpacked: int) -> None:
    check_inflation(path, packed, unpacked)
    if unpacked > MAX_WORKBOOK_BYTES:
        raise TooLargeError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV, which is streamed.")


def _check_extent(path: Path, sheet_opening: bytes) -> None:
    """The empty cells before a sheet's last one take memory too."""
    if found := LAST_CELL.search(sheet_opening):
        letters, rows = found[1].decode(), int(found[2])
        columns = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
        if columns * rows > MAX_SHEET_CELLS:
            raise TooLargeError(
                f"{path} has a sheet that reaches to {letters}{rows}, which is over {MAX_SHEET_CELLS:,} cells. "
                "Delete its unused rows and columns, or save it as CSV."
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


def _blocks(sheet: Any) -> Iterator[Block]:
    # calamine counts the empty rows above the data, but leaves out the empty columns on its left.
    margin = [""] * sheet.start[1]
    rows = ((number, row) for number, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
    while part := list(islice(rows, 1 + BLOCK_CELLS // sheet.width)):
        yield from to_blocks([number for number, _ in part], ([*margin, *map(as_text, row)] for _, row in part))
