"""A collection outlives changes to its index and its recipe, and moves."""

import os
import shutil
from pathlib import Path

import pytest
from whoosh import index as stock_index

from esa_search import ESA, Collection, add, build, remove
from esa_search.scoring import recipe
from support.corpus import ANIMALS_AND_THINGS, random_documents
from support.stock import contents
from support.updates import killed_copies

FROZEN = Path(__file__).parents[2] / "frozen"
ROWS = [
    {
        "id": "v",
        "title": "Vet",
        "text": "The cat purrs.",
        "team": "a",
        "synonyms": "clinic",
        "url": "https://example.org",
    },
    {"id": "b", "title": "Blank", "text": ""},
    {"id": "l", "title": "Loan", "text": "The bank pays interest. " * 200, "team": "b"},
]


@pytest.fixture
def project(tmp_path):
    build(ANIMALS_AND_THINGS, tmp_path / "project" / "kb")
    Collection.build(ROWS, tmp_path / "project" / "notes", ESA(tmp_path / "project" / "kb"))
    return tmp_path / "project"


def assert_as_new(collection, esa, scratch):
    clean = Collection.build(ROWS, scratch / "clean", esa, overwrite=True)
    for query in "fur", "money", "clinic":
        assert collection.search(query) == clean.search(query) != []
    assert (collection.skipped, collection.search("cat bank", where={"team": "b"})[0].id) == ({"no text": 1}, 2)


def test_a_changed_index_is_followed_once(project, tmp_path):
    remove(["Cat"], project / "kb")
    add([("Vet", "Cures a cat with fur")], project / "kb")
    assert_as_new(Collection(project / "notes"), ESA(project / "kb"), tmp_path)
    saved = contents(project / "notes")
    Collection(project / "notes")
    assert contents(project / "notes") == saved


def test_one_changed_word_in_a_large_index_is_noticed(tmp_path):
    build([*random_documents(2000), {"id": 1, "title": "Pet", "text": "cat"}], tmp_path / "kb")
    collection = Collection.build([("Vet", "dog")], tmp_path / "notes", ESA(tmp_path / "kb"))
    add([{"id": 1, "title": "Pet", "text": "dog"}], tmp_path / "kb")
    assert (collection.search("pet"), collection.refresh(), len(collection.search("pet"))) == ([], True, 1)


def test_the_default_recipe_is_followed_and_a_chosen_setting_kept(project, tmp_path, monkeypatch):
    Collection.build(ROWS, project / "chosen", ESA(project / "kb", "default,saturation=2"))
    monkeypatch.setitem(recipe._NAMED, "default", recipe.Recipe(title_bonus=3.0))
    assert_as_new(Collection(project / "notes"), ESA(project / "kb"), tmp_path)
    assert Collection(project / "chosen").esa.recipe == recipe.Recipe(title_bonus=3.0, saturation=2)


def test_a_collection_that_cannot_be_written_is_brought_up_to_date_in_memory(project, tmp_path, caplog):
    remove(["Dog"], project / "kb")
    with stock_index.open_dir(project / "notes").writer() as writer:
        before = sorted(os.listdir(project / "notes"))
        collection = Collection(project / "notes")
        assert sorted(os.listdir(project / "notes")) == before
        writer.merge = False
    assert "in memory" in caplog.text
    assert_as_new(collection, ESA(project / "kb"), tmp_path)


def test_a_read_only_collection_too(project, tmp_path):
    remove(["Dog"], project / "kb")
    (lock := project / "notes" / "MAIN_WRITELOCK").unlink()
    lock.mkdir()  # permissions would not stop root
    assert_as_new(Collection(project / "notes"), ESA(project / "kb"), tmp_path)


def test_another_index_or_recipe_is_saved_only_by_a_change(project, tmp_path):
    before, other = contents(project / "notes"), ESA(build(ANIMALS_AND_THINGS[::-1], tmp_path / "other").index)
    for esa in ESA(project / "kb", "paper"), other:
        assert_as_new(collection := Collection(project / "notes", esa), esa, tmp_path)
        assert contents(project / "notes") == before
    collection.add(ROWS[2:])
    assert_as_new(Collection(project / "notes"), other, tmp_path)


def test_a_search_while_the_index_is_away_does_not_rebind_the_collection(project, tmp_path):
    (project / "kb").rename(project / "away")
    before = contents(project / "notes")
    Collection(project / "notes", ESA(build([("Other", "cat")], tmp_path / "other").index))
    assert contents(project / "notes") == before


def test_an_old_view_of_the_index_does_not_take_the_collection_back(project):
    old = Collection(project / "notes")
    add([("Pony", "A pet that neighs")], project / "kb")
    Collection(project / "notes")
    saved = contents(project / "notes")
    assert len(Collection(project / "notes", old.esa)) == 2
    assert contents(project / "notes") == saved
    old.add([("Stable", "It neighs")])
    assert Collection(project / "notes").search("pony")[0].title == "Stable"


def test_a_collection_moves_and_is_copied_together_with_its_index(project, tmp_path):
    moved = project.rename(tmp_path / "moved")
    copy = shutil.copytree(moved, tmp_path / "copy")
    for place in moved, copy:
        assert Collection(place / "notes").esa.info()["index"] == str(place / "kb")


def test_a_collection_that_moves_alone_ignores_a_namesake_of_its_index(project, tmp_path):
    build([("Other", "words")], tmp_path / "kb")
    assert Collection((project / "notes").rename(tmp_path / "notes")).esa.info()["index"] == str(project / "kb")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_during_a_migration_loses_nothing(tmp_path):
    Collection.build(ROWS[:1], tmp_path / "notes", ESA(build(ANIMALS_AND_THINGS, tmp_path / "kb").index))
    remove(["Dog"], tmp_path / "kb")
    copies = killed_copies(tmp_path / "notes", "Collection(folder)")
    assert (len(copies) > 10, {Collection(copy).search("fur")[0].text for copy in copies}) == (True, {"The cat purrs."})


def test_a_collection_of_format_1_can_be_changed(tmp_path):
    folder = shutil.copytree(FROZEN / "collection-1", tmp_path / "notes")
    notes = Collection(folder, ESA(FROZEN / "index-1", "paper,window=50"))
    before = notes.search("feline", mode="concepts")
    notes.add([{"id": "k", "title": "Shed", "text": "tools", "team": "a"}])
    notes = Collection(folder)
    assert (str(notes.esa.recipe), notes.search("feline", mode="concepts")) == ("paper,window=50", before)
    assert [hit.id for hit in notes.search("tools", where={"team": "a"})] == [4]


def test_a_collection_of_format_1_follows_the_starter_and_the_default_recipe(tmp_path, monkeypatch):
    monkeypatch.setitem(recipe._NAMED, "default", recipe.Recipe(title_bonus=3.0))
    monkeypatch.setattr("esa_search.knowledge.knowledge_base.KnowledgeBase.fingerprint", lambda self: "new")
    notes = Collection(shutil.copytree(FROZEN / "collection-1-on-starter", tmp_path / "notes"))
    assert (len(notes), notes.esa.recipe.title_bonus, notes.search("feline")[0].title) == (3, 3.0, "Vet visit")
    assert stock_index.open_dir(notes.folder).schema.esa["collection"]["fingerprint"] == "new"
