import datetime
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from esa_indexer.base.errors import MissingExtraError, SourceError
from esa_search.files import open_table, read_judgements, read_pairs, read_texts
from esa_search.files.labels import read_examples, read_labels
from support.reading import documents_of, skipped_of, sources_of, write

NOTES = [["title", "text"], ["Café", 'It sells "coffee",\nand tea'], [1984, "A novel"]]
DOCUMENTS = [("Café", 'It sells "coffee",\nand tea'), ("1984", "A novel")]


def workbook(path, **sheets):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write(number, column, cell)
        book.save(path)
    else:
        with pd.ExcelWriter(path, engine="odf" if path.suffix == ".ods" else "openpyxl") as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return path


def flat(chunks):
    return [item for chunk in chunks for item in chunk]


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_every_reader_takes_a_workbook(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    workbook(path, Notes=[["My notes", ""], ["", ""], *NOTES], Blank=[])
    assert documents_of(path) == DOCUMENTS
    assert skipped_of(path) == ["above the header"]
    assert sum(batch.size for batch in sources_of(path)[0].batches()) == path.stat().st_size
    assert flat(read_texts(path)) == [text for _, text in DOCUMENTS]
    workbook(path, Pairs=[["ink", "pen", 7.5], ["sun", "moon", 4]])
    assert flat(read_pairs(path)) == [("ink", "pen"), ("sun", "moon")]
    assert read_judgements(path)[0].scores == [7.5, 4]
    workbook(path, Labels=[["label", "text"], ["art", "ink"], ["law", "court"]])
    assert read_labels(path) == {"art": "ink", "law": "court"}
    assert read_examples(path, None, "label") == (["ink", "court"], ["art", "law"])


def test_rows_and_columns_keep_their_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"], book.active["B5"] = "ink", datetime.date(2031, 2, 1), True
    book.save(tmp_path / "a.XLSX")
    with open_table(tmp_path / "a.XLSX") as table:
        assert list(table) == [(3, ("", "ink", "2031-02-01")), (5, ("", "True", ""))]


def test_no_sheet_is_lost_silently(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=NOTES, Sums=[["n", "m"], [1, 2]], New=[["Body"], ["Ink"]], Own=NOTES)
    book = openpyxl.load_workbook(path)
    book["Own"].sheet_state = "hidden"
    book.save(path)
    assert documents_of(path) == [*DOCUMENTS, ("Ink", "Ink")]
    assert skipped_of(path) == ["on the hidden sheet 'Own'"] * 3 + ["on the sheet 'Sums', without a text column"] * 2
    assert documents_of(path, sheet="own") == DOCUMENTS
    with pytest.raises(
        SourceError, match=r"several sheets with data: 'Old', 'Sums', 'New', 'Own'. Choose with `sheet`"
    ):
        flat(read_texts(path))
    assert flat(read_texts(path, sheet="New")) == ["Ink"]
    with pytest.raises(SourceError, match="no sheet 'Newer'"):
        flat(read_texts(path, sheet="Newer"))
    with pytest.raises(SourceError, match="sheet 'Sums' has no obvious text column"):
        documents_of(path, sheet="Sums")


def test_a_bad_workbook_is_named(tmp_path):
    whole = workbook(tmp_path / "a.xlsx", Notes=NOTES).read_bytes()
    for content in (whole[:-100], whole[:500] + bytes(200) + whole[700:], b"title,text\n"):
        with pytest.raises(SourceError, match=r"b\.xlsx cannot be read as a workbook"):
            documents_of(write(tmp_path / "b.xlsx", content))
    with pytest.raises(SourceError, match=r"c\.xlsx is empty"):
        documents_of(workbook(tmp_path / "c.xlsx", Blank=[]))


def test_a_zip_bomb_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Notes=NOTES)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(40_000_000))
    data = path.read_bytes()
    understated = write(tmp_path / "b.xlsx", data.replace((40_000_000).to_bytes(4, "little"), bytes([9, 0, 0, 0])))
    for bomb in (path, understated):
        with pytest.raises(SourceError, match="unpacks to over 250 times its size"):
            documents_of(bomb)


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CA900000"] = "text", "ink"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SourceError, match="reaches to row 900,000 and column 79"):
        documents_of(tmp_path / "a.xlsx")


@pytest.mark.parametrize("last_cell", ["", '<table:table-cell office:value-type="float" office:value="1"/>'])
def test_repeated_cells_count_only_up_to_the_last_value(tmp_path, last_cell):
    empty = '<table:table-cell table:number-columns-repeated="99"/>'
    rows = f'<table:table-row table:number-rows-repeated="900000">{empty}</table:table-row>'
    rows += f"<table:table-row>{empty}{last_cell}</table:table-row></table:table>"
    path = tmp_path / "b.ods"
    with zipfile.ZipFile(workbook(tmp_path / "a.ods", Notes=NOTES)) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", rows.encode()))
    if last_cell:
        with pytest.raises(SourceError, match="reaches to row 900,004 and column 100"):
            documents_of(path)
    else:
        assert documents_of(path) == DOCUMENTS


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", Notes=NOTES)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(MissingExtraError, match=r"\[documents\]"):
        documents_of(path)
