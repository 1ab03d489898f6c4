"""The folders beside this file were written by released code, and never change.

A release that cannot read one needs a migration.
"""

import shutil
from pathlib import Path

import pytest

from esa_search import ESA, Collection

HERE = Path(__file__).parent


def test_an_index_of_format_1_opens_whole():
    esa = ESA(HERE / "index-1", "paper")
    assert esa.titles == ["Cat", "Dog", "Mouse"]
    assert esa.concepts("purrs")[0][1:] == ("Cat", 1.0, "https://example.org/cat", "pets")
    assert [c.title for c in esa.concepts("rodents")] == ["Mouse"]
    assert [c.title for c in esa.concepts("feline")] == ["Cat"]
    assert esa.knowledge.links().ids.tolist() == [2, 0]
    assert esa.knowledge.index.column("page_id").tolist() == [7, 8, 9]
    assert esa.interpreter.vocabulary.surface_forms([b"chase"]) == ["chases"]
    assert ESA(HERE / "index-1").concepts("dog")[0].title == "Dog"


def test_a_collection_of_format_1_opens_whole(tmp_path):
    notes = Collection(
        shutil.copytree(HERE / "collection-1", tmp_path / "copy"), ESA(HERE / "index-1", "paper,window=50")
    )
    assert (len(notes), notes.skipped) == (3, {"no text": 1})
    vet, walk = notes.search("feline")
    assert (vet.id, vet.title, vet.text) == (0, "Vet visit", "The cat purrs at the vet.")
    assert (vet.url, vet.source, walk.id, walk.url) == ("https://example.org/vet", "documents", 3, None)
    cosines = [hit.score for hit in notes.search("feline", mode="concepts")]
    assert cosines == pytest.approx([0.992157, 0.992157 * 0.022925 / 0.2], abs=1e-5)
    (pantry,) = notes.search("cheese cafe")
    assert (pantry.id, pantry.words, pantry.concepts[0].title) == (2, ("cheese", "cafe"), "Mouse")
    assert [hit.title for hit in notes.similar("Walk")] == ["Vet visit"]


def test_a_collection_of_format_1_finds_the_starter(tmp_path):
    notes = Collection(shutil.copytree(HERE / "collection-1-on-starter", tmp_path / "copy"))
    assert len(notes) == 3
    assert [notes.search(query)[0].title for query in ("feline", "cheese cafe")] == ["Vet visit", "Pantry"]
