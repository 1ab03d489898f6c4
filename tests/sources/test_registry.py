import subprocess
import sys

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.registry import format_of
from support.reading import documents_of, sources_of, write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.json", '{"index": {"_id": "1"}}\n{"title": "A"}\n', "CirrusSearch"),
        ("a.json", '{"index": 0, "title": "A", "text": "b"}\n', "JSON"),
        ("a", '{"title": "A", "text": "b"}\n', "JSON"),
        ("a.txt", '<?xml version="1.0"?>\n<mediawiki xml:lang="en">', "MediaWiki"),
        ("a.md", "<mediawiki> opens a dump", "Markdown"),
        ("wiki_00", '<doc id="1" url="u" title="Ёж">\n', "wikiextractor"),
        ("a-index.txt", "616:10:A\n616:12:Ёж\n", "offset index"),
        ("index.txt", "10:30:00 started\n10:31:00 done\n", "text"),
        ("sites.tsv", "http://a.example/\tA\tAbout\t1\n", "TSV"),
        ("a.txt", "\tAn indented paragraph.\n\tAnd another.\n\tThe end.\n", "text"),
        ("a.txt", "From:\tAda\nTo:\tBo\n\nHello.\nGoodbye.\n", "text"),
    ],
)
def test_a_files_format(tmp_path, name, content, expected, encoding):
    assert expected in format_of(FileHead(write(tmp_path / name, content, encoding))).name


def test_excels_unicode_text_never_becomes_one_concept(tmp_path):
    path = write(tmp_path / "a.txt", 'Film\tPlot\r\nJaws\t"A shark,\na boat"\r\nAlien\tA ship\r\n', "utf-16")
    for given in (path, tmp_path):
        assert [title for title, _ in documents_of(given, title_column="Film", text_column="Plot")] == ["Jaws", "Alien"]
    with pytest.raises(SourceError, match="'Film', 'Plot'"):
        sources_of(path)


@pytest.mark.parametrize("name", ["a.txt", "a.dat"])
@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('"Title";"Text"\nJaws;A shark\n', {}),
        ("My export\n\ntitle\ttext\nJaws\tA shark\n", {}),
        ("Œuvre|Plot\nJaws|A shark\n", {"title_column": "œuvre", "text_column": "plot"}),
        ("Jaws,A shark\n", {"title_column": "1", "text_column": "2"}),
    ],
)
def test_a_named_file_with_a_header_is_a_table(tmp_path, name, content, options):
    assert documents_of(write(tmp_path / name, content), **options) == [("Jaws", "A shark")]


def test_prose_that_opens_with_a_columns_name_is_no_table(tmp_path):
    text = "Summary, in short\nCats purr, and dogs bark.\n"
    assert documents_of(write(tmp_path / "a.txt", text)) == [("a", text)]


def test_the_registry_imports_no_parser():
    slow = {"lxml", "mwparserfromhell", "markdown_it", "yaml", "sqlite3"}
    code = f"import sys, esa_indexer.sources.registry; print(*{slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
