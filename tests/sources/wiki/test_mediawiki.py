import bz2
import random
from xml.etree import ElementTree

import indexed_bzip2
import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.source import ReadOptions, Redirect, Skipped
from esa_indexer.sources.wiki import mediawiki, mediawiki_chunks, multistream
from esa_indexer.sources.wiki.mediawiki import open_dump
from support.dumps import FOOTER, header, page, records, revision, write_dump, write_multistream
from support.reading import sources_of

PAGES = [page(f"Page {number}", f"Text é {number**7} of [[page {number + 1}]].") for number in range(300)]
TITLES = [f"Page {number}" for number in range(300)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(mediawiki, "XML_BYTES", 5000)
    monkeypatch.setattr(mediawiki, "PACKED_BYTES", 1000)
    monkeypatch.setattr(mediawiki_chunks, "_READ_BYTES", 999)
    monkeypatch.setattr(multistream, "_READ_BYTES", 101)


def read(*paths, **options):
    return records(open_dump(paths, ReadOptions(**options)))


def titles(*paths, **options):
    return [record.title for record in read(*paths, **options) if isinstance(record, Document)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", ["", ".bz2", ".gz", ".xz"])
def test_every_compression_and_encoding(tmp_path, suffix, encoding):
    path = write_dump(tmp_path / f"dump.xml{suffix}", PAGES, encoding)
    (source,) = sources_of(path)
    found = records(source)
    assert [record.title for record in found] == TITLES
    url = "https://en.wikipedia.org/wiki/Page_1"
    assert found[1] == Document("Page 1", "Text é 1 of page 2.", url, [("Page 2", "page 2")], [])
    assert sum(batch.size for batch in source.batches()) == source.size


def test_a_multistream_dump_reaches_the_workers_packed(tmp_path):
    path = write_multistream(tmp_path / "dump.xml.bz2", PAGES, 10)
    batches = list(open_dump([path], ReadOptions()).batches())
    assert len(batches) > 5
    assert b"".join(batch.parse.args[0] for batch in batches) == path.read_bytes()
    assert titles(path) == TITLES


def test_streams_cut_anywhere_by_a_parallel_compressor(tmp_path):
    xml = (header() + "".join(PAGES) + FOOTER).encode()
    path = tmp_path / "dump.xml.bz2"
    path.write_bytes(b"".join(bz2.compress(xml[at : at + 7001]) for at in range(0, len(xml), 7001)))
    assert titles(path) == TITLES


def test_parts_are_read_in_order_and_must_be_of_one_wiki(tmp_path):
    first = write_dump(tmp_path / "1.xml.gz", PAGES[:100])
    assert titles(first, write_multistream(tmp_path / "2.xml.bz2", PAGES[100:])) == TITLES
    with pytest.raises(SourceError, match="dewiki"):
        read(first, write_dump(tmp_path / "3.xml", PAGES, name="dewiki"))


@pytest.mark.parametrize(
    ("site", "name", "language"),
    [
        ({"name": "simplewiki", "language": "en-simple"}, "simplewiki", "en"),
        ({"name": "simplewiki", "language": "simple"}, "simplewiki", "en"),
        ({"name": None, "language": "ja", "version": "0.3"}, "jawiki", "ja"),
    ],
)
def test_name_and_language(tmp_path, site, name, language):
    source = open_dump([write_dump(tmp_path / "dump.xml", PAGES[:1], **site)], ReadOptions())
    assert (source.name, source.language, source.is_wiki, source.has_markup) == (name, language, True, True)


def test_the_newest_revision_wins_in_any_order(tmp_path):
    revisions = [revision("b", "2021", 9), revision("newest", "2021", 10), revision("a", "2020", 11)]
    assert read(write_dump(tmp_path / "d.xml", [page("A", revisions=revisions)]))[0].text == "newest"


def test_an_old_dump_has_namespaces_and_redirects_only_in_its_text(tmp_path):
    pages = [
        page("Diskussion:Hund", "x", None),
        page("Köter", "#WEITERLEITUNG [[hund_(Tier)#Name]]", None),
        page("Tiere", "#redirect:[[:Kategorie:Tier]]", None),
        page("Alien: Covenant", "#Siehe [[Film]]", None),
    ]
    path = write_dump(tmp_path / "d.xml", pages, namespaces={1: "Diskussion", 14: "Kategorie"}, version="0.3")
    talk, redirect, elsewhere, article = read(path)
    assert talk == elsewhere == Skipped("not an article")
    assert redirect == Redirect("Köter", "Hund (Tier)")
    assert (article.title, article.text) == ("Alien: Covenant", "Siehe Film")


def test_titles_links_and_redirects_are_normalised_alike(tmp_path):
    pages = [page("AT&T Café", "[[aT&amp;T_Cafe\u0301]]"), page("B", redirect="AT&T Café")]
    article, redirect = read(write_dump(tmp_path / "d.xml", pages))
    assert article.title == article.links[0][0] == redirect.target == "AT&T Café"


@pytest.mark.parametrize("name", ["d.xml", "d.xml.gz", "d.xml.xz", "multistream.xml.bz2"])
def test_a_broken_download_is_refused_unless_allowed(tmp_path, name):
    path = tmp_path / name
    # Longer than what a decompressor reads ahead.
    pages = [page(title, random.Random(title).randbytes(2000).hex()) for title in TITLES]
    (write_multistream if "multi" in name else write_dump)(path, pages)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 5 // 6])
    with pytest.raises(SourceError, match=r"cut short.*`allow_partial=True`"):
        read(path)
    found = titles(path, allow_partial=True)
    assert 100 < len(found) < 300
    assert found == TITLES[: len(found)]


def test_a_multistream_dump_cut_between_streams_is_refused(tmp_path):
    path = write_multistream(tmp_path / "d.xml.bz2", PAGES, footer="")
    with pytest.raises(SourceError, match="cut short"):
        read(path)
    assert titles(path, allow_partial=True) == TITLES


@pytest.mark.parametrize("offset", [0, 5, 11, 60])
@pytest.mark.parametrize("stream", [3, 4, 5])
def test_a_damaged_stream_is_never_passed_over(tmp_path, monkeypatch, stream, offset):
    monkeypatch.setattr("esa_indexer.io.compression.HEAD_BYTES", 1000)
    path = write_multistream(tmp_path / "d.xml.bz2", PAGES, 10)
    data = bytearray(path.read_bytes())
    data[len(b"BZh9".join(data.split(b"BZh9")[: stream + 1])) + offset] ^= 4
    path.write_bytes(data)
    with pytest.raises(SourceError, match="damaged"):
        read(path)


def test_entities_are_not_expanded_and_a_bad_page_costs_no_others(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>\n'
    pages = page("A", "ENTITY").replace("ENTITY", "&e;") + page("B", "\x01") + page("C", "fine")
    path = tmp_path / "d.xml"
    path.write_text(doctype + header() + pages + FOOTER)
    *bad, good = read(path)
    assert bad == [Skipped("malformed XML")] * 2
    assert good.text == "fine"


def test_files_that_hold_no_articles_are_named(tmp_path):
    path = tmp_path / "file"
    stub = page("A", revisions=['<revision><text bytes="12" id="3" /></revision>'])
    for content, message in [
        ("616:10:Anarchism\n616:12:Alien: Covenant\n", "offset index"),
        (header() + stub + FOOTER, "stub dump"),
        (header()[:150], "cut short"),
        ("<html></html>", "in no format"),
    ]:
        path.write_text(content)
        with pytest.raises(SourceError, match=message):
            records(*sources_of(path))


@pytest.mark.parametrize("text", ['<text bytes="57" sha1="x"></text>', '<text id="3" />', '<text bytes="9"> </text>'])
@pytest.mark.parametrize("position", [0, 1, 300])
def test_a_page_without_a_body_is_counted_and_skipped(tmp_path, text, position):
    pages = [*PAGES[:position], page("Hollow", revisions=[f"<revision>{text}</revision>"]), *PAGES[position:]]
    found = read(write_dump(tmp_path / "d.xml", pages))
    assert found.pop(position) == Skipped("no text")
    assert [record.title for record in found] == TITLES


@pytest.mark.parametrize("attributes", ['id="3"', 'bytes="9"', 'bytes="9" sha1="x" location="tt:3" id="3"'])
def test_a_stub_dump_of_any_schema_is_named_on_opening(tmp_path, attributes):
    pages = [page(title, revisions=[f"<revision><text {attributes} />\n</revision>"]) for title in TITLES]
    with pytest.raises(SourceError, match="stub dump"):
        open_dump([write_dump(tmp_path / "d.xml.gz", pages)], ReadOptions())


def test_a_part_with_one_pages_revisions_belongs_to_its_dump(tmp_path):
    hollow = page("Hollow", revisions=['<revision><text bytes="5" /></revision>'])
    for part, pages in {"p1p122": PAGES[:2], "p123r456r789": PAGES[2:3], "p124r1r1": [hollow]}.items():
        write_dump(tmp_path / f"enwiki-2026-11-01-{part}.xml.bz2", pages)
    [source] = sources_of(tmp_path)
    assert len(source.files) == 3


def test_bzip2_is_read_through_an_open_file(tmp_path, monkeypatch):
    given, real = [], indexed_bzip2.open
    monkeypatch.setattr(indexed_bzip2, "open", lambda file, **options: given.append(file) or real(file, **options))
    assert titles(write_dump(tmp_path / "Zoë 维基.xml.bz2", PAGES)) == TITLES
    assert given
    assert all(hasattr(file, "read") for file in given)


@pytest.mark.parametrize("write", [write_dump, write_multistream])
def test_an_oversized_text_is_refused_before_it_is_rendered(tmp_path, monkeypatch, write):
    monkeypatch.setattr(mediawiki_chunks, "MAX_TEXT_BYTES", 10_000)
    with pytest.raises(SourceError, match="has a page of over"):
        read(write(tmp_path / "d.xml.bz2", [page("A", "word " * 9000)]))


def test_an_oversized_page_or_stream_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(mediawiki, "MAX_PAGE_BYTES", 10_000)
    monkeypatch.setattr(multistream, "MAX_STREAM_BYTES", 10_000)
    for write in write_dump, write_multistream:
        with pytest.raises(SourceError, match="of over"):
            read(write(tmp_path / "d.xml.bz2", [page("A", "word " * 9000)]))


@pytest.mark.parametrize(
    "name",
    [
        "aawiki-20260101-pages-meta-current.xml.bz2",
        "bgwiki-utf16.xml.bz2",
        "enwiki-table-markup.xml.bz2",
        "pages-articles-p2566p2583.multistream.xml.bz2",
    ],
)
def test_real_dumps_agree_with_a_plain_xml_parse(shared, name):
    path = shared / "data" / "dumps" / name
    pages = ElementTree.fromstring(bz2.decompress(path.read_bytes())).findall("{*}page")
    articles = [it for it in pages if it.findtext("{*}ns") == "0" and it.find("{*}redirect") is None]
    assert len(read(path)) == len(pages)
    assert titles(path) == [article.findtext("{*}title") for article in articles]
