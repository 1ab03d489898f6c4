import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.registry import format_of
from esa_indexer.sources.source import ReadOptions, Skipped
from esa_indexer.sources.wiki.wikiextractor import WIKIEXTRACTOR, open_extracted
from support.dumps import records

URL = "https://simple.wikipedia.org/wiki?curid=1"


def doc(title, text):
    return f'<doc id="1" url="{URL}" title="{title}">\n{title}\n\n{text}\n\n</doc>\n'


def opened(tmp_path, content, encoding="utf-8", **options):
    path = tmp_path / "wiki_00"
    path.write_bytes(content.encode(encoding))
    assert format_of(FileHead(path)) is WIKIEXTRACTOR
    return open_extracted([path], ReadOptions(**options))


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_articles(tmp_path, newline, encoding):
    content = doc('"Weird" R&amp;B', "One &lt; two.\nÉ & b") + doc("Redirect", "")
    source = opened(tmp_path, content.replace("\n", newline), encoding)
    assert (source.name, source.language, source.is_wiki) == ("simplewiki", "en", True)
    assert records(source) == [Document('"Weird" R&B', "One < two.\nÉ & b", URL), Skipped("no text")]


@pytest.mark.parametrize("brackets", [("<", ">"), ("&lt;", "&gt;")])
def test_links(tmp_path, brackets):
    text = 'A <a href="big%20cat">lion</a> on <a href="http%3A//example.org">a site</a>.'
    text = text.replace("<", brackets[0]).replace(">", brackets[1])
    linked, bare = records(opened(tmp_path, doc("A", text) + doc("B", "None.")))
    assert (linked.text, linked.links, bare.links) == ("A lion on a site.", [("Big cat", "lion")], [])


def test_a_file_cut_short(tmp_path):
    content = doc("A", "Whole.") + doc("B", "Half of it.")[:-12]
    with pytest.raises(SourceError, match="cut short"):
        records(opened(tmp_path, content))
    assert [record.title for record in records(opened(tmp_path, content, allow_partial=True))] == ["A"]
