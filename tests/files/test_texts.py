import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.io import text as text_module
from esa_search.files import read_text, read_texts
from support.reading import write


def texts_of(path, column=None):
    return [text for chunk in read_texts(path, column) for text in chunk]


@pytest.mark.parametrize("text", ["un café", "Müller\tStraße", "Iván Pávlov", "it’s “fine”", "a+b-c"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_even_a_short_text_is_decoded(tmp_path, text, encoding):
    assert read_text(write(tmp_path / "a.txt", text, encoding)) == text


def test_accents_after_the_sample_are_right_or_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "SAMPLE_BYTES", 64)
    text = "plain words\n" * 20 + "café\n"
    assert read_text(write(tmp_path / "a.txt", text)) == text
    with pytest.raises(SourceError, match=r"a\.txt is not utf-8 text throughout.*caf"):
        read_text(write(tmp_path / "a.txt", text, "cp1252"))


def test_a_page_loses_its_markup(tmp_path):
    assert read_text(write(tmp_path / "a.html", "<p class=x>A <b>cat</b>")) == "A cat"


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.txt", "One, two\r\n\r\n Three", None),
        ("a.csv", 'Export\n\nid,Text\n1,"One, two"\n2,Three\n', None),
        ("a.csv", 'text\n"One, two"\nThree\n', None),
        ("a.txt", "id\tsaid\n1\tOne, two\n2\tThree\n", "Said"),
        ("a.tsv", "2\tOne, two\n1\tThree\n", "2"),
        ("a", '{"body": "One, two"}\n{"body": "Three"}\n', None),
        ("a.json", '["One, two", "Three"]', None),
    ],
)
def test_many_texts(tmp_path, name, content, column):
    assert texts_of(write(tmp_path / name, content), column) == ["One, two", "Three"]


def test_an_empty_cell_keeps_its_row(tmp_path):
    assert texts_of(write(tmp_path / "a.csv", "id,text\n1,\n2\n3,cat\n")) == ["", "", "cat"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.txt", "\n", "is empty"), ("a.csv", "text\n", "no rows"), ("a.csv", "x,y\n1,2\n", "among 'x', 'y'")],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    with pytest.raises(SourceError, match=f"{name} .*{message}"):
        texts_of(write(tmp_path / name, content))


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("cp1250", "Wczoraj wieczorem mój przyjaciel przyszedł do nas i opowiedział, że będzie mieszkał w Łodzi."),
        ("cp1254", "Dün akşam arkadaşım bize geldi ve artık başka bir şehirde yaşayacağını söyledi."),
        ("mac_roman", "Ayer por la mañana llegó mi compañero y contó que vivirá en otra región del país."),
    ],
)
def test_a_longer_text_shows_its_code_page(tmp_path, encoding, line):
    text = "\n".join([line] * 20)
    assert read_text(write(tmp_path / "a.txt", text, encoding)).strip() == text
