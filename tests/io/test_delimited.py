"""Whatever the csv module writes is read back."""

import csv
import io

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from esa_indexer.base.errors import SourceError
from esa_search.files import open_table, read_pairs, read_texts
from support.reading import documents_of, write

CELLS = st.text("xy1 é\",;|'#\t\n", max_size=8).map("x{}z".format)
DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
    }
)


def tables(widths):
    return widths.flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=8))


def saved(folder, rows, dialect):
    # Such a cell reads as rows of unquoted TSV too.
    assume(dialect["delimiter"] != "\t" or not any("\t" in cell and "\n" in cell for row in rows for cell in row))
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return write(folder.getbasetemp() / ("any.tsv" if dialect["delimiter"] == "\t" else "any.csv"), text.getvalue())


def flat(chunks):
    return [item for chunk in chunks for item in chunk]


@settings(max_examples=300)
@given(tables(st.integers(1, 4)), DIALECTS, st.integers(0, 3))
def test_a_table_with_a_header(tmp_path_factory, rows, dialect, column):
    names = ["p", "q", "r", "s"][: len(rows[0])]
    column %= len(names)
    names[column] = "text"
    path = saved(tmp_path_factory, [names, *rows], dialect)
    texts = [row[column] for row in rows]
    assert flat(read_texts(path)) == texts
    assert [text for _, text in documents_of(path)] == texts


@settings(max_examples=300)
@given(tables(st.just(2)), DIALECTS)
def test_pairs_without_a_header_are_right_or_ask_for_the_delimiter(tmp_path_factory, rows, dialect):
    path = saved(tmp_path_factory, rows, dialect)
    try:
        found = flat(read_pairs(path))
    except SourceError as error:
        assert "splits evenly both" in str(error)
        found = flat(read_pairs(path, delimiter=dialect["delimiter"]))
    assert found == rows


@given(tables(st.integers(1, 4)), DIALECTS)
def test_every_cell_under_a_given_delimiter(tmp_path_factory, rows, dialect):
    with open_table(saved(tmp_path_factory, rows, dialect), delimiter=dialect["delimiter"]) as table:
        assert [row.cells for row in table] == rows


@pytest.mark.parametrize("mark", [";", "; ", "|", "\t", ", "])
@pytest.mark.parametrize("every", [1, 3])
def test_punctuation_in_the_cells_is_no_delimiter(tmp_path, mark, every):
    texts = [f"Pens{mark}kind {number}" if number % every == 0 else "Ink" for number in range(30)]
    one_column = write(tmp_path / "a.csv", "\n".join(["text", *texts]))
    assert flat(read_texts(one_column)) == texts
    if "," not in mark:
        wide = write(tmp_path / "b.csv", "\n".join(["code,said,shelf", *(f"A,{text},3" for text in texts)]))
        assert documents_of(wide, title_column="code", text_column="said") == [("A", text) for text in texts]


def test_two_delimiters_that_fit_alike_are_in_doubt(tmp_path):
    path = write(tmp_path / "a.csv", "red;ink,pen\nblue;sea,salt\n")
    with pytest.raises(SourceError, match=r"both by ',' and by ';'. Choose with `delimiter`"):
        flat(read_pairs(path))
    assert flat(read_pairs(path, delimiter=";")) == [("red", "ink,pen"), ("blue", "sea,salt")]


def test_a_delimiter_makes_any_file_a_table(tmp_path):
    path = write(tmp_path / "a.dat", "title~text\nInk~It leaks, badly\n")
    assert documents_of(path, delimiter="~") == [("Ink", "It leaks, badly")]
    assert flat(read_texts(path, delimiter="~")) == ["It leaks, badly"]
