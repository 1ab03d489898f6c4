import csv
import io

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.io import delimited
from support.reading import documents_of, skipped_of, sources_of, write

DOCUMENTS = [("Crème brûlée", 'A "burnt" cream,\nserved cold; sweet'), ("NA", "Not missing"), ("NA", "Again")]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_spreadsheet_saves_give_the_same_documents(tmp_path, encoding, delimiter, quoting):
    rows = [["My export", "", ""], ["", "", ""], [" TEXT ", "Title", ""]]
    rows += [[text, title, ""] for title, text in DOCUMENTS] + [["", "", ""], []]
    path = write(tmp_path / "a.CSV", saved(rows, delimiter=delimiter, quoting=quoting), encoding)
    assert documents_of(path) == DOCUMENTS
    assert skipped_of(path) == ["above the header"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("Москва стоит на реке. ", "cp1251"), ("東京は日本の首都です。", "cp932")]
)
def test_code_pages_of_other_scripts(tmp_path, text, encoding):
    path = write(tmp_path / "a.csv", "title,text\n" + f"A,{text}\n" * 50, encoding)
    assert documents_of(path) == [("A", text.strip())] * 50


@given(
    st.lists(st.text('ab é",;\t\n', max_size=12).map("x{}x".format), min_size=1, max_size=20),
    st.sampled_from(",;\t"),
    st.integers(11, 80),
)
def test_whatever_csv_writes_is_read_back(tmp_path_factory, texts, delimiter, block):
    # A quoted cell with a tab on each further line reads as rows of unquoted TSV too.
    assume(delimiter != "\t" or not any("\t" in text and "\n" in text for text in texts))
    documents = [(f"T{number}", text) for number, text in enumerate(texts)]
    path = write(
        tmp_path_factory.getbasetemp() / "any.csv", saved([("title", "text"), *documents], delimiter=delimiter)
    )
    assert documents_of(path) == documents
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_CHARACTERS", block)
        assert documents_of(path) == documents


def test_bare_quotes_in_tsv_swallow_no_rows(tmp_path):
    documents = [("A", '"It opens'), ("B", "plain"), ("C", 'and closes"')]
    path = write(tmp_path / "a.tsv", "title\ttext\n" + "".join(f"{a}\t{b}\n" for a, b in documents))
    assert documents_of(path) == documents


def test_excels_unicode_text_is_a_table(tmp_path):
    path = write(tmp_path / "a.txt", saved([("title", "text"), *DOCUMENTS], delimiter="\t"), "utf-16")
    assert documents_of(path) == DOCUMENTS


def test_a_long_cell(tmp_path):
    text = "word, " * 100_000 + "end"
    assert documents_of(write(tmp_path / "a.csv", saved([("title", "text"), ("A", text)]))) == [("A", text)]


def test_columns_that_are_not_obvious_are_listed_and_can_be_named(tmp_path):
    path = write(tmp_path / "a.csv", "id,Film,Plot,Cast\n1,Jaws,A shark,Shaw\n")
    with pytest.raises(SourceError, match=r"'id', 'Film', 'Plot', 'Cast'.*`text_column`.*`title_column`"):
        sources_of(path)
    with pytest.raises(SourceError, match=r"no column 'Story' for `text_column`.*'Plot'"):
        sources_of(path, title_column="film", text_column="Story")
    assert documents_of(path, title_column="film", text_column=["plot", "cast"]) == [("Jaws", "A shark\n\nShaw")]


def test_columns_are_counted_where_there_is_no_header(tmp_path):
    path = write(tmp_path / "a.csv", "2,Jaws,3\n1,Alien,A ship\n")
    assert documents_of(path, title_column="2", text_column="3") == [("Jaws", "3"), ("Alien", "A ship")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,text\nA,one\nB,two, three\n", "line 3 has 3 cells where 2"),
        ('title,text\nA,"one\nmore"\nB,"cut sh', "line 4 opens a quoted cell"),
        ("title,text,text\nA,b,c\n", "two columns named 'text'"),
        ("title,text\n", "no rows"),
    ],
)
def test_a_broken_table_is_named(tmp_path, content, message):
    with pytest.raises(SourceError, match=rf"a\.csv.*{message}"):
        documents_of(write(tmp_path / "a.csv", content))


def test_rows_that_make_no_document_are_counted(tmp_path):
    path = write(tmp_path / "a.csv", "title,text\nA,one\nB,\nC\ntitle,text\nD,two\n")
    assert documents_of(path) == [("A", "one"), ("D", "two")]
    assert skipped_of(path) == ["no text", "no text", "repeated header"]


def test_parquet(tmp_path):
    path = tmp_path / "a.parquet"
    pd.DataFrame(DOCUMENTS, columns=["Name", "Body"]).assign(vector=[[0.5]] * 3).to_parquet(path)
    assert documents_of(path) == DOCUMENTS
    assert sum(batch.size for batch in sources_of(path)[0].batches()) == path.stat().st_size
    with pytest.raises(SourceError, match=r"b\.parquet is cut short"):
        sources_of(write(tmp_path / "b.parquet", path.read_bytes()[:-20]))


def test_hugging_faces_wikipedia_is_a_wiki(tmp_path):
    folder = write(tmp_path / "20231101.de" / "README.md", "# Dataset card").parent
    for part in range(2):
        row = {"id": "1", "url": "https://de.wikipedia.org/wiki/Hund", "title": "Hund", "text": "Er bellt"}
        pd.DataFrame([row]).to_parquet(folder / f"train-0000{part}-of-00002.parquet")
    for inputs in (folder, folder.glob("*.parquet")):
        (source,) = sources_of(inputs)
        assert (source.name, source.is_wiki, source.language, len(source.files)) == ("20231101.de", True, "de", 2)


def test_groups_span_files_and_spellings(tmp_path):
    first = write(tmp_path / "a.csv", "topic,title,text\nsport,Golf,clubs\nArt,Oil,paint\n,Lost,words\n")
    second = write(tmp_path / "b.jsonl", '{"Topic": "Sport ", "text": "balls"}\n' * 2)
    grouped = [("Sport", "Golf\n\nclubs\n\nballs\n\nballs"), ("Art", "Oil\n\npaint")]
    assert documents_of([first, second], group_by="topic") == grouped
    assert skipped_of([first, second], group_by="topic") == ["no value to group by"]


def test_texts_have_no_column_to_group_by(tmp_path):
    with pytest.raises(InputError, match="`group_by` needs a table"):
        sources_of(write(tmp_path / "a.md", "words"), group_by="topic")


def test_grouping_a_real_table_agrees_with_pandas(shared):
    path = shared / "data/odp/oceania-sites.csv"
    frame = pd.read_csv(path, keep_default_na=False)
    expected = (frame.title + " " + frame.description).groupby(frame.topic, sort=False).agg(" ".join)
    found = documents_of(path, group_by="topic")
    assert [(title, text.split()) for title, text in found] == [(k, v.split()) for k, v in expected.items()]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_a_table_without_titles_is_named_by_opening_words(tmp_path, name):
    long = "The parcel came three weeks late, and the box had been opened on the way"
    frame = pd.DataFrame({"id": [7, 8], "text": ["My pen  leaks", long], "status": ["open", "shut"]})
    save = {"a.csv": frame.to_csv, "a.parquet": frame.to_parquet}
    save.get(name, lambda path: frame.to_json(path, orient="records", lines=True))(tmp_path / name)
    assert [title for title, _ in documents_of(tmp_path / name)] == ["My pen leaks", long[: long.index(" opened")]]


def test_a_title_that_only_later_records_have_is_kept(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"text": "Ink"}\n' * 60 + '{"title": "Pen", "text": "It leaks"}\n')
    assert documents_of(path)[-2:] == [("Ink", "Ink"), ("Pen", "It leaks")]


def test_groups_ignore_case_spacing_and_unicode_form(tmp_path):
    spellings = ["Café bar", "Café bar", "CAFE\u0301  BAR", "ｃａｆé\u00a0bar"]
    path = write(tmp_path / "a.csv", "kind,text\n" + "".join(f"{one},tea\n" for one in spellings))
    assert documents_of(path, group_by="kind") == [("Café bar", "\n\n".join(["tea"] * 4))]
