import html
import json
from functools import partial

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.registry import format_of
from esa_indexer.sources.source import ReadOptions, Skipped
from esa_indexer.sources.wiki.wikiextractor import WIKIEXTRACTOR, WIKIEXTRACTOR_JSON, open_extracted
from support.dumps import records
from support.reading import documents_of, sources_of, write

URL = "https://simple.wikipedia.org/wiki?curid=1"


def doc(title, text):
    return f'<doc id="1" url="{URL}" title="{title}">\n{title}\n\n{text}\n\n</doc>\n'


def opened(tmp_path, content, encoding="utf-8", **options):
    path = tmp_path / "wiki_00"
    path.write_bytes(content.encode(encoding))
    assert format_of(FileHead(path)) in (WIKIEXTRACTOR, WIKIEXTRACTOR_JSON)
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


def line(title, text, url=URL, **more):
    return json.dumps({"id": "1", "revid": "2", "url": url, "title": title, "text": text, **more}) + "\n"


@pytest.mark.parametrize("escape", [str, partial(html.escape, quote=False)])
@pytest.mark.parametrize("padding", ["", "é" * 20_000], ids=["short", "longer than the head"])
def test_json_leaves_no_markup(tmp_path, escape, padding):
    text = escape('<h2>Cats</h2>A <a href="big%20cat">lion</a> & <a href="wikt%3Acub">cub</a>formula_1.')
    [source] = sources_of(write(tmp_path / "wiki_00", line("A", padding + text) + line("Redirect", "")))
    article, redirect = records(source)
    assert (source.name, source.language, source.is_wiki) == ("simplewiki", "en", True)
    assert article.text.removeprefix(padding).split() == ["Cats", "A", "lion", "&", "cub."]
    assert (article.url, article.links, redirect) == (URL, [("Big cat", "lion")], Skipped("no text"))


def test_json_of_another_site_is_kept_whole(tmp_path):
    [source] = sources_of(write(tmp_path / "wiki_00", line("A", "b", "https://wiki.example.org/?curid=1").strip()))
    assert (source.is_wiki, records(source)[0].text) == (False, "b")


def test_json_without_a_revid_and_in_another_order(tmp_path):
    page = {"url": URL, "text": 'A <a href="cat">cat</a>, "id": 1', "id": 1, "title": "A"}
    assert documents_of(write(tmp_path / "wiki_00", json.dumps(page))) == [("A", 'A cat, "id": 1')]


def test_json_with_further_fields_is_a_table(tmp_path):
    path = write(tmp_path / "wiki.jsonl", line("A", "b", topic="T"))
    assert [title for title, _ in documents_of(path, title_column="topic")] == ["T"]


def test_json_cut_short(tmp_path):
    content = line("A", "Whole.") + line("B", "Half of it.")[:-9]
    with pytest.raises(SourceError, match="cut short"):
        records(opened(tmp_path, content))
    whole, half = records(opened(tmp_path, content, allow_partial=True))
    assert (whole.title, half) == ("A", Skipped("malformed JSON"))
