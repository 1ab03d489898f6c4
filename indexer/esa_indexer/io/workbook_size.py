"""Measures a zipped workbook before calamine opens it, since calamine ends the process if memory runs out."""

import copy
import re
import zipfile
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from esa_indexer.io.compression import HEAD_BYTES, STEP_BYTES
from esa_indexer.io.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, TooLargeError, check_inflation

EXCEL_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z\d]+:([A-Z]{1,3})(\d{1,9})"')
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_workbook_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return  # An .xls file is not packed, and its sheets are small.
    packed, unpacked = path.stat().st_size, 0
    with zipfile.ZipFile(path) as archive:
        _check_unpacked(path, packed, sum(member.file_size for member in archive.infolist()))
        # The sizes that an archive declares may be false, so the bytes are counted too.
        for member in map(copy.copy, archive.infolist()):
            member.file_size = 2 * MAX_WORKBOOK_BYTES
            with archive.open(member) as stream:
                _check_excel_sheet(path, stream.read(HEAD_BYTES))
                unpacked += stream.tell()
                while data := stream.read(STEP_BYTES):
                    unpacked += len(data)
                    _check_unpacked(path, packed, unpacked)
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as stream:
                _check_ods_sheets(path, stream)


def _check_unpacked(path: Path, packed: int, unpacked: int) -> None:
    check_inflation(path, packed, unpacked)
    if unpacked > MAX_WORKBOOK_BYTES:
        raise TooLargeError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV, which is streamed.")


def _check_excel_sheet(path: Path, opening: bytes) -> None:
    if found := EXCEL_LAST_CELL.search(opening):
        columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(found[1])))
        _check_extent(path, int(found[2]), columns)


def _check_ods_sheets(path: Path, content: IO[bytes]) -> None:
    """OpenDocument states no extent, and writes a run of equal rows or cells as one."""
    rows = columns = 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{ODS_TABLE}table":
            rows = columns = 0
        elif element.tag == f"{ODS_TABLE}table-row":
            rows += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
            column = 0
            for cell in element:
                column += int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
                if ODS_VALUE_TYPE in cell.attrib:
                    columns = max(columns, column)
                    _check_extent(path, rows, columns)
            element.clear()


def _check_extent(path: Path, rows: int, columns: int) -> None:
    """The empty cells before a sheet's last one take memory too."""
    if rows * columns > MAX_SHEET_CELLS:
        raise TooLargeError(
            f"{path} has a sheet that reaches to row {rows:,} and column {columns:,}, which is over "
            f"{MAX_SHEET_CELLS:,} cells. Delete its unused rows and columns, or save it as CSV."
        )
