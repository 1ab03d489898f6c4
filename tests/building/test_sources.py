"""Real dumps, names and bad input, through the command."""

import bz2
import os

import pytest
from click.testing import CliRunner

from esa_search import ESA, build
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS, write_jsonl
from support.mirror import serve_mirror
from support.wikis import Page, contents, write_wiki

CAT, DOG = Page("Cat", "purrs", [("Dog", "hound")]), Page("Dog", "barks")


@pytest.mark.parametrize(
    ("name", "language", "read", "kept"),
    [
        ("dumps/aawiki-20260101-pages-meta-current.xml.bz2 --select all", "aa", 507, 1),
        ("dumps/article-pear.xml --select all", "en", 1, 1),
        ("dumps/bgwiki-utf16.xml.bz2 --select all", "bg", None, 1),
        ("dumps/enwiki-1521-pages-multistream.xml.bz2", "en", 1521, 1200),
        ("dumps/enwiki-206-pages.xml.bz2", "en", 206, 90),
        ("dumps/enwiki-table-markup.xml.bz2", "en", 5, 3),
        ("dumps/itwiki-747-pages.xml.gz", "it", 747, 300),
        ("dumps/jawiki-2006-cut-short.xml.bz2 --allow-partial", "ja", None, 10),
        ("dumps/ltgwiki.xml.xz", "ltg", 2004, 150),
        ("dumps/pages-articles-p2566p2583.multistream.xml.bz2 --select all", None, None, 1),
        ("dumps/pair-0.10.xml --select all", "en", 2, 1),
        ("dumps/wikiextractor-wiki_00", "en", 59, 40),
        ("odp/content-2016.rdf", "en", 5, 3),
        ("odp/content_sample.rdf.u8", "en", 7, 1),
        ("odp/oceania-sites.csv --group-by topic", "en", None, 100),
    ],
)
def test_real_sources_build(name, language, read, kept, shared, index, esa_build):
    path, *options = name.split()
    report = esa_build(shared / "data" / path, "--index", index, *options)
    assert report["language"] == (language or report["language"])
    assert report["read"] == (read or report["read"]) == report["kept"] + sum(report["dropped"].values())
    assert len(ESA(index).titles) == report["kept"] >= kept


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dumps/jawiki-2006-cut-short.xml.bz2", "--allow-partial"),
        ("dumps/enwiki-1521-pages-multistream-index.txt.bz2", "offset index"),
        ("dumps/pages-articles-p2566p2583.multistream-index.xml.bz2", "offset index"),
        ("dumps/article-pear.xml", "--select all"),
        ("odp/structure_sample.rdf.u8", "no sites"),
    ],
)
def test_real_sources_are_refused_with_the_cause(name, cause, shared, index, esa_build):
    message = esa_build(shared / "data" / name, "--index", index)
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("missing.jsonl", None, "exist"),
        ("empty.jsonl", b"", "empty"),
        ("cut.jsonl", b'{"title": "A", "text": "b"}\n{"title": "C", "te', "line 2"),
        ("cut.jsonl.bz2", bz2.compress(b'{"title": "A", "text": "b"}\n' * 99)[:-9], "cut short"),
        ("stop.jsonl", b'{"title": "The", "text": "the of !"}\n', "No word"),
        ("columns.csv", b"p,q\n1,2\n", "column"),
        ("noise.bin", bytes(range(256)), ""),
    ],
)
def test_a_bad_source_is_named_and_leaves_nothing(name, data, cause, tmp_path, index, esa_build):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    message = esa_build(tmp_path / name, "--index", index)
    assert name in message
    assert cause in message
    assert set(os.listdir(tmp_path)) <= {name}


def test_an_empty_dump_among_good_sources_is_refused(tmp_path, dump, index, esa_build):
    empty = write_wiki(tmp_path / "other.xml", [])
    assert "other.xml holds no documents" in esa_build(dump, empty, "--index", index, "--select", "all")


def test_sources_in_two_languages_need_a_choice(tmp_path, dump, index, esa_build):
    german = write_wiki(tmp_path / "de.xml", [CAT], name="dewiki", language="de")
    assert "--language" in esa_build(dump, german, "--index", index)
    assert "wordnet is English" in esa_build(german, "wordnet", "--index", index)
    assert esa_build(dump, german, "--index", index, "--select", "all", "--language", "de")["language"] == "de"


def test_a_huge_token_and_half_a_surrogate_pair_do_no_harm(index):
    rows = [{"title": "A \ud83d", "text": f"cat \ud83d {'x' * 40_000}", "kind": "pets \udc00"}]
    for options in ({}, {"group_by": "kind"}):
        build(rows, index, overwrite=True, **options)
        assert len(ESA(index).concepts("cat")) == 1


def test_the_report_is_readable(dump, index):
    arguments = ["build", str(dump), "--index", str(index), "--min-words", "35"]
    result = CliRunner().invoke(main, arguments)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert {"Read 93", "30 redirect", "1 list page"} <= set(lines)
    assert {"Kept", "Terms", "Size", "Time"} <= {line.split()[0] for line in lines}
    assert "--min-df 1" in result.stderr


@pytest.fixture
def by_name(tmp_path, monkeypatch, esa_build):
    """`esa build` in an empty folder, with simplewiki in two parts on a loopback mirror."""
    parts = {
        pages: write_wiki(tmp_path / "part.xml.bz2", [page], name="simplewiki").read_bytes()
        for pages, page in {"p1p9": CAT, "p10p19": DOG}.items()
    }
    for name, value in {"no_proxy": "*", "ESA_CACHE": tmp_path / "cache", "ESA_DATA": tmp_path / "data"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)
    with serve_mirror() as mirror:
        mirror.add_export("simplewiki", "2026-01-01", parts)

        def run(*arguments):
            return esa_build(*arguments, "--mirror", mirror.url, "--select", "all")

        run.mirror = mirror
        yield run


def test_a_wiki_is_built_and_found_by_name(by_name, tmp_path):
    report = by_name("simplewiki")
    assert (report["index"], report["language"]) == (str(tmp_path / "data" / "simplewiki"), "en")
    assert [concept["links"] for concept in contents(report["index"])] == [{"Dog": 1}, {}]
    assert ESA("simplewiki").concepts("barks")[0].source == "simplewiki"
    assert "Dog" in CliRunner().invoke(main, ["concepts", "barks", "--index", "simplewiki"]).stdout
    assert "--overwrite" in by_name("simplewiki")
    assert by_name("simplewiki", "--overwrite")["kept"] == 2
    assert len(by_name.mirror.downloads()) == 2


def test_wordnet_joins_a_wiki_once_and_is_not_capped(by_name):
    report = by_name("simplewiki", "wordnet", "wordnet", "--max-concepts", "1")
    esa = ESA("simplewiki")
    assert report["kept"] == len(set(esa.titles)) > 10_000
    assert "Dog" in esa.titles
    assert "Cat" not in esa.titles
    assert esa.concepts("violin")[0].source == "wordnet"


def test_a_local_path_wins_over_a_name(by_name, tmp_path):
    (tmp_path / "simplewiki").mkdir()
    write_jsonl(tmp_path / "simplewiki" / "a.jsonl", ANIMALS_AND_THINGS)
    assert "--index" in by_name("simplewiki")
    assert by_name("simplewiki", "--index", "mine")["kept"] == len(ANIMALS_AND_THINGS)
    assert by_name.mirror.requests == []


def test_an_index_with_the_wikis_name_is_not_taken_for_the_source(by_name):
    for _ in range(2):
        assert by_name("simplewiki", "--index", "simplewiki", "--overwrite")["kept"] == 2


def test_a_wiki_that_the_mirror_lacks_is_named(by_name, tmp_path):
    assert "dewiki" in by_name("dewiki")
    assert os.listdir(tmp_path / "data") == []
