import gzip
import random
import sys
import zlib

import pytest

from esa_indexer.base.errors import MissingExtraError, SourceError
from esa_indexer.sources.documents import pdf_text, word_text
from esa_search.files import read_text
from support.office import pdf, repacked, word
from support.reading import documents_of, passed_over, write

BODY = "word/document.xml"


def words_of(tmp_path, name, data):
    ((title, text),) = documents_of(write(tmp_path / name, data))
    assert read_text(tmp_path / name) == text
    return title, " ".join(text.split())


@pytest.mark.parametrize(
    ("name", "data", "title"),
    [
        ("field_notes.PDF", pdf("Etna erupts", "Café"), "field notes"),
        ("a.pdf", pdf("Etna erupts", "Café", title="ETNA erupts!"), "ETNA erupts!"),
        ("a.pdf", pdf("Etna erupts", "Café", title="Microsoft Word - Template.doc"), "a"),
        ("a.pdf", pdf("Etna erupts", "", "Café", owner_password="only against editing"), "a"),
        ("a.pdf", pdf("Etna e-\nrupts", "Café"), "a"),
        ("a.pdf.gz", gzip.compress(pdf("Etna erupts", "Café")), "a"),
        ("download", pdf("Etna erupts", "Café"), "download"),
    ],
    ids=range(7),
)
def test_pdf(tmp_path, name, data, title):
    assert words_of(tmp_path, name, data) == (title, "Etna erupts Café")


@pytest.mark.parametrize(
    ("paragraphs", "stated", "title"),
    [
        ([("Part", "Heading 1"), ("Etna", "Title")], "Part", "Etna"),
        ([("Etna", "Heading 1"), "Lava"], "", "Etna"),
        ([("Introduction", "Heading 1"), ("Results", "Heading 1")], "Template", "a"),
        (["About Etna"], "Etna", "Etna"),
    ],
)
def test_a_word_documents_title(tmp_path, paragraphs, stated, title):
    assert words_of(tmp_path, "a.docx", word(*paragraphs, title=stated))[0] == title


def test_all_that_word_shows_is_read_once(tmp_path):
    def edit(document):
        document.add_table(1, 2).rows[0].cells[0].text = "cell"
        document.sections[0].header.paragraphs[0].text = "header"

    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    box = f"<w:txbxContent><w:p>{run('box')}</w:p></w:txbxContent>"
    more = (
        f"<w:p>{run('vol')}<w:ins>{run('cano')}</w:ins><w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"
        f"<w:sdt><w:sdtContent><w:p>{run('control')}</w:p></w:sdtContent></w:sdt>"
        f"<w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        f"</mc:AlternateContent></w:r>{run('anchor')}</w:p>"
    )
    notes = (
        f'<w:footnotes xmlns:w="{word_text._W[1:-1]}"><w:footnote><w:p>{run("note")}</w:p></w:footnote></w:footnotes>'
    )
    link = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    changes = {
        BODY: lambda xml: xml.replace(b"<w:tbl>", f"{more}<w:tbl>".encode()),
        "word/footnotes.xml": lambda _: notes.encode(),
        "word/_rels/document.xml.rels": lambda xml: xml.replace(
            b"</Relationships>", f'<Relationship Id="n" Type="{link}" Target="footnotes.xml"/></Relationships>'.encode()
        ),
    }
    data = repacked(word("one\ttwo\nthré", edit=edit), changes)
    assert words_of(tmp_path, "a.docx", data)[1] == "one two thré volcano control box anchor cell header note"


def test_a_document_with_macros(tmp_path):
    plain = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    macros = b"application/vnd.ms-word.document.macroEnabled.main+xml"
    data = repacked(word(("Etna", "Title")), {"[Content_Types].xml": lambda xml: xml.replace(plain, macros)})
    assert words_of(tmp_path, "a.docm", data) == ("Etna", "Etna")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf("", ""), "such as a scan"),
        ("a.pdf", pdf("Etna", owner_password="o", user_password="u"), "encrypted PDF"),
        ("a.pdf", pdf("Etna")[:300], "cut short"),
        ("a.pdf", pdf(*["lava " * 300] * 80), "100,000 characters"),
        ("a.pdf", pdf("", "x") + b"<<>>stream\n" + zlib.compress(bytes(2 << 20)), "unpacks to over"),
        ("a.docx", word("Etna")[:3000], "cut short"),
        ("a.docx", repacked(word("Etna"), {BODY: lambda xml: xml[:-30]}), "damaged"),
        ("a.docx", repacked(word("Etna"), {BODY: lambda xml: xml + b" " * (3 << 20)}), "unpacks to over"),
        ("a.docx", repacked(word("Etna"), {BODY: lambda xml: xml + b"<a/>" * 200_000}), "unpacks to over"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1", "is encrypted"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .docx"),
        ("a.msg", b"\xd0\xcf\x11\xe0\xa1\xb1", "as .eml or mbox"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_is_refused_if_named_and_passed_over_in_a_folder(tmp_path, monkeypatch, name, data, cause):
    monkeypatch.setattr(pdf_text, "MAX_TEXT_CHARACTERS", 100_000)
    monkeypatch.setattr(pdf_text, "MAX_STREAM_BYTES", 1 << 20)
    monkeypatch.setattr(word_text, "MAX_UNPACKED_BYTES", 2 << 20)
    monkeypatch.setattr(word_text, "MAX_NODES", 200_000)
    path = write(tmp_path / name, data)
    for read in (documents_of, read_text):
        with pytest.raises(SourceError, match=f"{name} .*{cause}"):
            read(path)
    write(tmp_path / "note.txt", "words")
    assert documents_of(tmp_path) == [("note", "words")]
    assert cause in passed_over(tmp_path)[name]


@pytest.mark.parametrize(("name", "data"), [("a.pdf", pdf("Etna")), ("a.docx", word("Etna"))], ids=["pdf", "word"])
def test_random_damage_never_stops_a_folder(tmp_path, name, data):
    chance = random.Random(0)
    for number in range(40):
        damaged = bytearray(data)
        for _ in range(3):
            damaged[-chance.randrange(1, min(len(data), 3000))] = chance.randrange(256)
        write(tmp_path / f"{number}{name}", bytes(damaged))
    assert len(documents_of(tmp_path)) + len(passed_over(tmp_path)) == 40


@pytest.mark.parametrize(("name", "module"), [("a.pdf", "pypdfium2"), ("a.docx", "docx")])
def test_without_the_extra_the_install_command_is_given(tmp_path, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    path = write(tmp_path / name, "content")
    for read in (documents_of, read_text):
        with pytest.raises(MissingExtraError, match=rf"{name} .*pip install.*\[documents\]"):
            read(path)
    with pytest.raises(SourceError, match=r"pip install.*\[documents\]"):
        documents_of(tmp_path)
    write(tmp_path / "note.txt", "words")
    assert "[documents]" in passed_over(tmp_path)[name]
