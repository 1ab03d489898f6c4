import gzip

import pytest

from esa_indexer.base.errors import SourceError
from support.reading import documents_of, skipped_of, sources_of, write

LINE = '{"title": "A", "text": "words"}\n'


def test_a_folder_of_notes(tmp_path):
    write(tmp_path / "b/cafe\u0301_menu.TXT", "Thé\r\net café", "cp1252")
    write(tmp_path / "a.md", "# Cats\n\nThey purr.")
    write(tmp_path / "c.html.gz", gzip.compress(b"<h1>Cats</h1><p>They hunt."))
    write(tmp_path / ".git/config.txt", "hidden")
    write(tmp_path / "index/_MAIN_1.toc", b"\0")
    write(tmp_path / "empty.txt", "")
    write(tmp_path / "photo.png", b"\x89PNG\0\0")
    write(tmp_path / "packed.txt", bytes(range(256)) * 4)
    write(tmp_path / "package.json", '{"name": "site", "private": true}')
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert [source.name for source in sources_of(tmp_path)] == [tmp_path.name]
    assert documents_of(tmp_path) == [
        ("Cats", "Cats\nThey purr."),
        ("café menu", "Thé\net café"),
        ("Cats", "Cats\nThey hunt."),
    ]
    reasons = ["file that is not text", "file without title and text columns", "no text", "unsupported file"]
    assert skipped_of(tmp_path) == reasons


@pytest.mark.parametrize(
    ("name", "content", "title", "words"),
    [
        ("a.md", '---\ntitle: "Given"\ntags: x\n---\n# Other\nA', "Given", "Other A"),
        ("a.md", "---\nTitle: >\n  Two\n  lines # kept\n---\nA", "Two lines # kept", "A"),
        ("a.md", "---\ntitle: No # comment\nmade: {{date}}\n---\nA", "No", "A"),
        ("a.md", "+++\ntitle = 'It\"s'\n[extra]\ntitle = 'x'\n+++\nA", 'It"s', "A"),
        ("a.md", "---\ntitle: Dune: a review\n---\nA", "Dune: a review", "title: Dune: a review A"),
        ("a.md", "---\nProse between rules\n\n---\nA", "a", "Prose between rules A"),
        ("a.md", "Set *off*\n===\n[link](https://example.org/x) ![alt](p.png)", "Set off", "Set off link"),
        ("a.md", "```\n# comment\n```\n\n|a|b|\n|-|-|\n|c|d|", "a", "# comment a b c d"),
        ("a.html", "<title>T</title><style>p{}</style><script>x()</script>a<br>b<!-- c -->", "T", "a b"),
        ("a.html", "<table><tr><td>a<td>b</table><p><b>W</b>ord &amp; é<p hidden>x", "a", "a b Word & é"),
        ("a.html", "<nav>Home</nav><h1>Site</h1><main><h1>Page</h1>x</main>", "Page", "Site Page x"),
        ("a.xhtml", '<?xml version="1.0" encoding="utf-8"?><html><h1>É</h1></html>', "É", "É"),
        ("a.html", "<div>" * 5000 + "deep" + "</div>" * 5000 + "end", "a", "deep end"),
    ],
    ids=range(13),
)
def test_markup_gives_the_words_that_a_reader_sees(tmp_path, name, content, title, words):
    ((found, text),) = documents_of(write(tmp_path / name, content))
    assert (found, text.split()) == (title, words.split())


def test_parts_are_one_source_and_none_is_read_twice(tmp_path):
    parts = [write(tmp_path / "corpus" / f"part-{number}.jsonl", LINE) for number in range(2)]
    write(tmp_path / "corpus/part-2.jsonl", "")
    write(tmp_path / "corpus/README.md", "# About")
    for inputs in (tmp_path / "corpus", parts, [tmp_path / "corpus", parts[0]]):
        assert [(source.name, source.files) for source in sources_of(inputs)] == [("corpus", parts)]
    assert skipped_of(tmp_path / "corpus") == ["empty file", "notes on the data"]


def test_a_part_with_other_columns_stops_the_build(tmp_path):
    write(tmp_path / "a.jsonl", LINE)
    write(tmp_path / "b.jsonl", '{"x": "A", "y": "words"}\n')
    with pytest.raises(SourceError, match=r"b\.jsonl has no obvious title or text column"):
        sources_of(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7\n\xff\xfe\0", "is in no format"),
        ("a.xlsx", b"PK\x03\x04", "Save the sheet as CSV"),
        ("a.txt", bytes(range(256)), "is not utf-8 text"),
        ("a-multistream-index.txt", b"616:10:A: b\n616:12:B\n", "is the offset index"),
    ],
    ids=range(4),
)
def test_a_named_file_that_cannot_be_read_is_refused(tmp_path, name, content, message):
    with pytest.raises(SourceError, match=f"{name} .*{message}"):
        sources_of(write(tmp_path / name, content))


def test_a_folder_without_documents_is_refused(tmp_path):
    with pytest.raises(SourceError, match="it is empty"):
        sources_of(tmp_path)
    write(tmp_path / "a.pdf", "%PDF")
    with pytest.raises(SourceError, match="unsupported file: 1"):
        sources_of(tmp_path)


def test_the_parts_of_a_dump_are_one_source_and_its_index_is_passed_over(tmp_path):
    dump = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" xml:lang="en">\n'
    dump += "<siteinfo><dbname>enwiki</dbname></siteinfo>\n{}\n</mediawiki>"
    page = "<page><title>{}</title><ns>0</ns><revision><text>words</text></revision></page>"
    for name, title in [("pages-articles1.xml-p1p9", "A"), ("pages-articles2.xml-p10p19", "B")]:
        write(tmp_path / f"enwiki-20260101-{name}", dump.format(page.format(title)))
    write(tmp_path / "enwiki-20260101-multistream-index.txt", "616:1:A\n616:10:B\n")
    assert [(source.is_wiki, len(source.files)) for source in sources_of(tmp_path)] == [(True, 2)]
    assert [title for title, _ in documents_of(tmp_path)] == ["A", "B"]


def test_a_web_directorys_files_go_together(shared):
    files = [shared / "data/odp" / name for name in ("content_sample.rdf.u8", "structure_sample.rdf.u8")]
    assert [list(source.files) for source in sources_of(files)] == [files]
