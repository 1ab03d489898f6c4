import bz2
import gzip
import json

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.source import ReadOptions, Redirect, Skipped
from esa_indexer.sources.wiki.cirrus import open_cirrus
from support.dumps import records

ACTION = '{"index": {"_type": "page", "_id": "1"}}\n'
CAT = {
    "title": "House cat",
    "namespace": 0,
    "text": "A small animal.",
    "category": ["Pets"],
    "outgoing_link": ["Big_cat", "Help:IPA"],
    "redirect": [{"namespace": 0, "title": "Kitty"}, {"namespace": 4, "title": "Cat"}],
    "template": ["Template:Taxobox", "Module:Disambiguation"],
}


def lines(*pages):
    return "".join(f"{ACTION}{json.dumps(page)}\n" for page in pages)


def opened(tmp_path, content, **options):
    path = tmp_path / "simplewiki_content-20260104-00000.json.bz2"
    path.write_bytes(bz2.compress(content.encode()))
    return open_cirrus([path], ReadOptions(**options))


def test_pages(tmp_path):
    ambiguous = {"title": "Mercury", "text": "May be:", "template": ["Template:Disambiguation"]}
    source = opened(tmp_path, lines(CAT, {"title": "Cat", "namespace": 1, "text": "Talk"}, ambiguous).rstrip())
    cat, redirect, talk, mercury = records(source)
    url = "https://simple.wikipedia.org/wiki/House_cat"
    assert (source.name, source.language, source.is_wiki) == ("simplewiki", "en", True)
    assert cat == Document("House cat", "A small animal.", url, [("Big cat", "")], ["Pets"])
    assert (redirect, talk) == (Redirect("Kitty", "House cat"), Skipped("not an article"))
    assert (mercury.disambiguation, mercury.links) == (True, None)


def test_the_pages_name_their_wiki(tmp_path):
    source = opened(tmp_path, lines(CAT | {"wiki": "dewiki", "language": "de"}))
    assert (source.name, source.language) == ("dewiki", "de")


@pytest.mark.parametrize("ending", [ACTION, ACTION + '{"title": "Do'])
def test_a_file_cut_short(tmp_path, ending):
    with pytest.raises(SourceError, match="cut short"):
        records(opened(tmp_path, lines(CAT) + ending))
    assert records(opened(tmp_path, lines(CAT) + ending, allow_partial=True))[0].title == "House cat"


def test_a_redirects_own_entry_is_no_article(tmp_path):
    kitty = {"title": "Kitty", "namespace": 0, "page_type": "redirect", "text": "REDIRECT House cat"}
    own, cat, listed = records(opened(tmp_path, lines(kitty, CAT | {"page_type": "primary"})))
    assert (own, cat.title, listed) == (Skipped("not an article"), "House cat", Redirect("Kitty", "House cat"))


@pytest.mark.parametrize("filler", ["a", "\n"])
def test_a_page_that_never_ends_is_refused(tmp_path, filler):
    path = tmp_path / "dump.json.gz"
    path.write_bytes(gzip.compress(ACTION.encode()) + gzip.compress(filler.encode() * (1 << 20)) * 4000)
    with pytest.raises(SourceError, match="has a page of over 32 MB"):
        open_cirrus([path], ReadOptions())
