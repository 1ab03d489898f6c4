import json
import shutil

import pytest
from click.testing import CliRunner
from whoosh import index, qparser

from esa_search import ESA, BadIndexError, BuildError, Collection, SourceError, build, optimize
from esa_search.cli.app import main
from esa_search.tasks.search import origin
from support.corpus import ANIMALS_AND_THINGS, write_jsonl


def test_a_collection_remembers_its_index_and_recipe(notes, small_index, tmp_path):
    made = Collection.build(notes, tmp_path / "made", ESA(small_index, "paper"))
    opened = Collection(tmp_path / "made")
    assert opened.search("bank") == made.search("bank") != []
    assert (str(opened.esa.recipe), len(opened), opened.skipped) == ("paper", 6, {"no text": 1})


def test_a_rebuilt_or_optimized_index_still_matches(collection, small_index, tmp_path):
    build(ANIMALS_AND_THINGS, tmp_path / "rebuilt")
    optimize(small_index, tmp_path / "optimized")
    for name in ("rebuilt", "optimized"):
        assert Collection(collection.folder, ESA(tmp_path / name)).search("bank") == collection.search("bank")


def test_a_moved_index_must_be_named(notes, small_index, tmp_path):
    Collection.build(notes, tmp_path / "made", ESA(shutil.copytree(small_index, tmp_path / "copy")))
    (tmp_path / "copy").rename(tmp_path / "moved")
    with pytest.raises(BadIndexError, match="cannot be found"):
        Collection(tmp_path / "made")
    assert len(Collection(tmp_path / "made", ESA(tmp_path / "moved"))) == 6


def test_a_later_format_is_refused(collection, monkeypatch):
    monkeypatch.setattr(origin, "COLLECTION_FORMAT", 1)
    with pytest.raises(BadIndexError, match="collection format 2"):
        Collection(collection.folder)


def test_other_folders_are_no_collections(small_index, tmp_path):
    for folder in (small_index, tmp_path, tmp_path / "missing"):
        with pytest.raises(BadIndexError, match="no collection"):
            Collection(folder)


def test_only_a_collection_is_overwritten_and_only_when_asked(notes, small_index, small_esa, tmp_path):
    Collection.build(notes, tmp_path / "made", small_esa)
    with pytest.raises(BuildError, match="`overwrite=True`"):
        Collection.build(notes[:1], tmp_path / "made", small_esa)
    with pytest.raises(SourceError, match="no documents"):
        Collection.build([("Blank", " ")], tmp_path / "made", small_esa, overwrite=True)
    assert len(Collection(tmp_path / "made")) == 6
    assert len(Collection.build(notes[:1], tmp_path / "made", small_esa, overwrite=True)) == 1
    with pytest.raises(BuildError, match="no collection"):
        Collection.build(notes, shutil.copytree(small_index, tmp_path / "base"), small_esa, overwrite=True)


def test_documents_without_any_term_make_a_collection(small_esa, tmp_path):
    made = Collection.build([("The", "of the")], tmp_path / "made", small_esa)
    assert made.search("cat") == made.similar(0) == []


def test_stock_whoosh_searches_a_collection_and_deletes_from_it(collection, small_esa, tmp_path):
    stock = index.open_dir(shutil.copytree(collection.folder, tmp_path / "copy"))
    parse = qparser.QueryParser("text", stock.schema).parse
    with stock.searcher() as searcher:
        assert [hit["title"] for hit in searcher.search(parse("loans"))] == ["Mortgage"]
        by_concept = searcher.search(parse(f"concepts:{small_esa.titles.index('Bank'):08d}"))
        assert {hit["title"] for hit in by_concept} == {"Mortgage", "Savings"}
    stock.delete_by_query(parse("loans"))
    assert [(hit.id, hit.title) for hit in Collection(tmp_path / "copy").search("bank", 1)] == [(3, "Savings")]


def test_the_commands(notes, small_index, tmp_path):
    def run(*arguments, **options):
        return CliRunner().invoke(main, ["search", *map(str, arguments), "--collection", tmp_path / "c"], **options)

    source = write_jsonl(tmp_path / "notes.jsonl", [*notes, ("=SUM(A1)\x1b[2J", "cheese")])
    assert json.loads(run("index", source, "--index", small_index, "--json").stdout)["documents"] == 7
    assert "Mortgage" in run("loans").stdout.splitlines()[1]
    assert json.loads(run("query", "--json", input="loans").stdout)["hits"][0]["text"] == notes[2][1]
    assert "Walk" in run("similar", "--id", 0).stdout.splitlines()[1]
    rows = [line.split("\t") for line in run("--queries", "-", "-k", 1, input="loans\ncheese\n").stdout.splitlines()]
    assert [row[4] for row in rows] == ["title", "Mortgage", "'=SUM(A1) [2J"]
    assert len(json.loads(run("--queries", "-", "--json", input="loans\nzzyzx\n").stdout)) == 2
