"""A clean build is the oracle for an index that was changed."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import index as stock_index

from esa_indexer.index import merge_policy
from esa_search import ESA, add, build, optimize, remove
from support.corpus import random_documents
from support.dumps import page, write_dump
from support.stock import our_postings, stock_postings
from support.updates import KEYS, WORDS, apply, changes

TITLES = st.integers(0, 7).map("T{}".format)
PLAIN = st.fixed_dictionaries(
    {"id": KEYS, "title": TITLES, "text": WORDS}, optional={"aliases": st.lists(WORDS, max_size=2)}
)
LINKED = st.builds(lambda row, links: row | {"links": links}, PLAIN, st.lists(st.tuples(TITLES, WORDS), max_size=3))
FIRST = [{"id": f"first{n}", "title": f"T{n}", "text": f"w{n} w{n + 1}", "aliases": [], "links": None} for n in (0, 1)]
TEXTS = [f"w{n} w{2 * n} t{n % 8}" for n in range(16)]


def assert_same_index(folder, clean):
    ours, theirs = ESA(folder), ESA(clean)
    for field in "text", "title", "lead", "aliases", "links":
        assert our_postings(ours, field) == our_postings(theirs, field), field
    for column in "title", "key", "incoming_links", "metadata":
        assert ours.knowledge.index.column(column).tolist() == theirs.knowledge.index.column(column).tolist()
    assert ours.info()["sources"] == theirs.info()["sources"]
    for recipe in "default", "paper":
        scores = [ESA(one, recipe).relatedness_matrix(TEXTS) for one in (folder, clean)]
        np.testing.assert_allclose(*scores, atol=1e-9)


@settings(max_examples=25)
@given(changes(PLAIN) | changes(PLAIN | LINKED), st.sampled_from([0, 32]))
def test_any_sequence_of_changes_gives_a_clean_builds_index(tmp_path_factory, sequence, smallest):
    folder, model = tmp_path_factory.mktemp("changed"), {row["id"]: row for row in FIRST}
    build(FIRST, folder / "index")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merge_policy, "SMALLEST", smallest)
        patch.setattr(merge_policy, "GROWTH", 1)
        for change in sequence:
            apply(change, model, lambda rows: add(rows, folder / "index"), lambda keys: remove(keys, folder / "index"))
    assert_same_index(folder / "index", build([*model.values()], folder / "clean").index)
    stock = stock_index.open_dir(folder / "index")
    assert stock_postings(stock, "text") == our_postings(ESA(folder / "clean"), "text")
    with stock.searcher() as searcher:
        assert [stored["key"] for stored in searcher.all_stored_fields()] == [*model]


def test_anchor_text_and_redirects_of_a_dump_follow_the_changes(tmp_path):
    pages = {
        "Cat": page("Cat", "Purrs at a [[dog|hound]] and the [[Rodent|w1]]. [[Category:Pets]]"),
        "Dog": page("Dog", "Barks at a [[Kitty|w2]]."),
        "Kitty": page("Kitty", redirect="Cat"),
        "Rodent": page("Rodent", redirect="Mouse"),
    }
    build(write_dump(tmp_path / "wiki.xml", pages.values()), tmp_path / "index", select="all")
    mouse = [{"id": 1, "title": "Mouse", "text": "Eats cheese."}]
    add(mouse, tmp_path / "index")
    remove(["Dog"], tmp_path / "index")
    del pages["Dog"]
    build([write_dump(tmp_path / "wiki.xml", pages.values()), mouse], tmp_path / "clean", select="all")
    assert_same_index(tmp_path / "index", tmp_path / "clean")
    esa = ESA(tmp_path / "index")
    assert (esa.concepts("rodent")[0].title, esa.concepts("w2")) == ("Mouse", [])
    assert esa.concepts("kitty")[0].metadata == {"categories": ["Pets"]}


def test_new_links_reach_the_articles_of_a_selected_wiki(tmp_path):
    dump = write_dump(tmp_path / "wiki.xml", [page("Cat", "Purrs at a [[dog|hound]]."), page("Dog", "Barks.")])
    folder = build(dump, tmp_path / "index", min_words=0, min_links=0, min_df=1).index
    add([{"title": "Vet", "text": "Cures pets.", "links": ["dog", "Nowhere"]}], folder)
    links = ESA(folder).knowledge.links()
    assert (links.row_numbers().tolist(), links.ids.tolist()) == ([0, 2], [1, 1])
    assert {one.title for one in ESA(folder).concepts("hound")} == {"Cat", "Dog"}


def test_segments_merge_by_themselves(tmp_path):
    rows = [{"id": n, "title": title, "text": text} for n, (title, text) in enumerate(random_documents(700, longest=9))]
    folder, chance = build(rows[:600], tmp_path / "index").index, random.Random(0)
    for row in rows[600:]:
        add([row], folder)
        assert ESA(folder).info()["segments"] <= 4
    gone = chance.sample(range(600), 200)
    remove(gone, folder)
    assert ESA(folder).info()["deleted"] == 0
    assert len([*folder.glob("*.trm")]) == ESA(folder).info()["segments"]
    assert_same_index(folder, build([row for row in rows if row["id"] not in gone], tmp_path / "clean").index)


def test_a_seeded_program_loses_no_segment(tmp_path, monkeypatch):
    monkeypatch.setattr(merge_policy, "LARGEST_BYTES", 0)
    folder = build([("a", "w1")], tmp_path / "index").index
    for title in "bc":
        random.seed(0)
        add([(title, "w1")], folder)
    assert ESA(folder).titles == [*"abc"]


def related(folder, text):
    return {one.word for one in ESA(folder).related_words(text, 100)}


def test_surface_forms_survive_any_merge(small_index, tmp_path):
    folder = shutil.copytree(small_index, tmp_path / "index")
    add([("Garage", "Repairs the batteries of cars.")], folder)
    assert {"luxury", "batteries"} <= related(folder, "cars")
    with stock_index.open_dir(folder).writer() as writer:
        writer.optimize = True
    assert len([*folder.glob("*.seg")]) == 1
    assert {"luxury", "batteries"} <= related(folder, "cars")
    add([("Road", "Carries lorries and cars.")], folder)
    optimize(folder, tmp_path / "copy")
    assert {"luxury", "batteries", "lorries"} <= related(folder, "cars") == related(tmp_path / "copy", "cars")


def test_stock_whoosh_scores_its_own_segment_alike_after_our_commit(tmp_path):
    folder = build(random_documents(400), tmp_path / "index").index
    with stock_index.open_dir(folder).writer() as writer:
        writer.optimize = True

    def total_length():
        with stock_index.open_dir(folder).reader() as reader:
            return reader.field_length("text")

    before = total_length()
    add([("New", "w1 w2 w3")], folder)
    assert total_length() == before + 3


def test_an_index_of_format_1_can_be_changed(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "frozen" / "index-1", tmp_path / "index")
    add([{"id": "v", "title": "Vet", "text": "Cures ponies."}], folder)
    remove(["Dog"], folder)
    esa = ESA(folder, "paper")
    assert (esa.titles, esa.info()["format"], esa.concepts("pony")[0].key) == (["Cat", "Mouse", "Vet"], 2, "v")
    assert esa.concepts("feline")[0][1:] == ("Cat", 1.0, "https://example.org/cat", "pets")
    assert esa.interpreter.vocabulary.surface_forms([b"chase", b"poni"]) == ["chases", "ponies"]


def test_the_starter_can_be_copied_and_extended(tmp_path):
    folder = build(["starter", "wordnet"], tmp_path / "mine").index
    assert ESA(folder).concepts("doctor") == ESA().concepts("doctor")
    add([{"id": "g1", "title": "Zorbium", "text": "Our alloy of copper."}], folder)
    assert (ESA(folder).concepts("zorbium alloy")[0].key, len(ESA(folder))) == ("g1", len(ESA()) + 1)
