"""A clean build is the oracle for a collection that was changed."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.index import merge_policy
from esa_search import ESA, Collection, InputError, SourceError, build
from esa_search.cli import main
from esa_search.tasks.search import segments
from support.corpus import random_documents
from support.updates import KEYS, WORDS, apply, changes, killed_copies

TEXTS = st.lists(WORDS, min_size=1, max_size=5).map("\n\n".join)
ROWS = st.fixed_dictionaries({"id": KEYS, "title": WORDS, "text": TEXTS, "team": st.sampled_from("ab")})
TICKETS = [
    {"id": 10, "title": "Vet", "text": "The cat purrs.", "status": "open", "year": 2020, "tags": ["pet", "bill"]},
    {"id": 0, "title": "Loan", "text": "The bank pays interest.", "status": "open", "year": 2021, "paid": True},
    {"id": 1, "title": "Stray", "text": "A cat and a dog.", "status": "closed", "year": 2021, "tags": ["pet"]},
]


@pytest.fixture(scope="module")
def esa(tmp_path_factory):
    return ESA(build(random_documents(40, vocabulary=30), tmp_path_factory.mktemp("base") / "index").index)


@pytest.fixture
def tickets(tmp_path, small_esa):
    return Collection.build(TICKETS, tmp_path / "tickets", small_esa)


def found(collection, query, **options):
    return [hit.key for hit in collection.search(query, **options)]


@settings(max_examples=25)
@given(changes(ROWS), st.sampled_from([0, 32]))
def test_any_sequence_of_changes_gives_a_clean_builds_hits(tmp_path_factory, esa, sequence, smallest):
    first, folder = {"id": "k0", "title": "w1", "text": "w2", "team": "a"}, tmp_path_factory.mktemp("changed")
    model = {"k0": first}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merge_policy, "SMALLEST", smallest)
        patch.setattr(merge_policy, "GROWTH", 1)
        patch.setattr(segments, "LONGEST_WHOLE_TEXT", 60)
        patch.setattr(segments, "PASSAGE_CHARACTERS", 40)
        collection = Collection.build([first], folder / "changed", esa)
        for change in sequence:
            apply(change, model, collection.add, collection.remove)
        clean = Collection.build([*model.values()], folder / "clean", esa) if model else None
    assert len(collection) == len(Collection(collection.folder)) == len(model)
    for query, where in ("w1 w2", None), ("w5 w9 w20", None), ("w3 w0", {"team": "b"}):
        ours, theirs = collection.search(query, where=where), clean.search(query, where=where) if clean else []
        assert [hit._replace(id=0) for hit in ours] == [hit._replace(id=0) for hit in theirs]


def test_a_replaced_document_keeps_its_id_and_a_new_one_gets_the_next(tickets):
    tickets.add([{"id": 0, "title": "Loan", "text": "A cat."}, {"id": "new", "title": "Kit", "text": "A cat."}])
    ids = {hit.key: hit.id for hit in tickets.search("cat")}
    assert (ids["10"], ids["0"], ids["1"], ids["new"] > 2) == (0, 1, 2, True)


def test_a_key_is_never_taken_for_a_position(tickets):
    assert (tickets.similar(0)[0].title, tickets.similar(key=1)[0].title) == ("Stray", "Vet")
    assert tickets.similar(key="10") == tickets.similar(0)
    for options in {"key": 2}, {"key": "Vet"}, {"document": 0, "key": 0}:
        with pytest.raises(InputError):
            tickets.similar(**options)


def test_a_hit_stands_for_itself_and_a_partial_row_is_refused(tickets):
    tickets.add([("Re: hello", text) for text in ("zorb", "quux", "frob")])
    assert tickets.remove(tickets.search("quux", 1)).total == 5
    assert [hit.text for hit in tickets.search("zorb quux frob", mode="bm25")] == ["zorb", "frob"]
    with pytest.raises(SourceError, match="text column"):
        tickets.add([{"id": 10, "status": "closed"}])


def test_a_collection_can_be_emptied_and_filled_again(tickets):
    tickets.remove(tickets.search("cat bank"))
    assert (len(tickets), tickets.search("cat", where={"status": "open"})) == (0, [])
    tickets.add(TICKETS[:1])
    assert found(Collection(tickets.folder), "cat") == ["10"]


@pytest.mark.parametrize(
    ("where", "keys"),
    [
        ({"status": "open"}, {"10", "0"}),
        ({"Status": ["closed", "lost"]}, {"1"}),
        ({"status": "open", "year": "2021"}, {"0"}),
        ({"year": {2020.0}}, {"10"}),
        ({"tags": "pet"}, {"10", "1"}),
        ({"paid": "true"}, {"0"}),
        ({"key": [0, 1]}, {"0", "1"}),
        ({"year": "2020.0"}, {"10"}),
        ({"status": "Open"}, set()),
        ({"status": []}, set()),
        ({}, {"10", "0", "1"}),
    ],
)
def test_filters(tickets, where, keys):
    assert set(found(tickets, "cat bank", where=where)) == keys


@pytest.mark.parametrize(
    ("where", "message"), [({"state": "x"}, "'status'"), ("open", "dict"), ({"year": {"$gt": 1}}, "list")]
)
def test_a_filter_that_cannot_be_meant_is_refused(tickets, where, message):
    with pytest.raises(InputError, match=message):
        tickets.search("cat", where=where)


def test_a_filter_applies_before_the_top_k_and_to_feedback(tmp_path, small_esa):
    rows = [{"id": n, "title": "zorb", "text": "zorb quux", "team": "a"} for n in range(50)]
    rows += [{"id": "weak", "title": "x", "text": "zorb and many other words", "team": "b"}]
    rows += [{"id": "leak", "title": "y", "text": "quux", "team": "b"}]
    collection = Collection.build(rows, tmp_path / "c", small_esa)
    assert found(collection, "zorb", k=2, where={"team": "b"}) == ["weak"]
    assert {hit.key for hit in collection.similar(key=0, k=2, where={"team": "b"})} == {"weak", "leak"}


def test_a_failed_change_leaves_the_collection_as_it_was(tickets):
    with pytest.raises(SourceError, match="twice"):
        tickets.add([{"id": 10, "text": "new"}, {"id": 10, "text": "newer"}])
    with pytest.raises(InputError, match="'nowhere'"):
        tickets.remove([10, "nowhere"])
    assert [hit.text for hit in Collection(tickets.folder).search("purrs", 1)] == ["The cat purrs."]


def test_writers_lose_nothing_and_readers_move_on_when_they_ask(tickets):
    reader, other = Collection(tickets.folder), Collection(tickets.folder)
    with ThreadPoolExecutor(3) as pool:
        [*pool.map(lambda n: (tickets, other)[n % 2].add([{"id": f"n{n}", "text": "zorb"}]), range(12))]
    assert (len(reader), reader.refresh(), reader.refresh()) == (3, True, False)
    assert len({hit.id for hit in reader.search("zorb", 20)}) == 12


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_moment_leaves_one_commit_whole(tickets):
    copies = killed_copies(
        tickets.folder, "Collection(folder).add([{'id': 10, 'title': 'Vet', 'text': 'A cat naps.'}])"
    )
    assert {Collection(copy).search("vet", 1)[0].text for copy in copies} == {"The cat purrs.", "A cat naps."}
    assert {Collection(copy).remove([0]).total for copy in copies} == {2}


def test_purging_erases_a_document_from_every_file(tmp_path, small_esa):
    collection = Collection.build([("Secret", "xylophones"), *random_documents(50)], tmp_path / "c", small_esa)
    collection.remove(["Secret"])
    collection.remove([], purge=True)
    assert not [path for path in collection.folder.iterdir() if b"xylophon" in path.read_bytes()]


def test_the_commands(tickets, tmp_path):
    def run(*arguments, **options):
        return CliRunner().invoke(main, ["search", *map(str, arguments), "--collection", tickets.folder], **options)

    (tmp_path / "new.csv").write_text("id,title,text,status\n=1+1,Kit,A small cat.,lost\n")
    assert json.loads(run("add", tmp_path / "new.csv", "--json").stdout)["added"] == 1
    hits = json.loads(run("cat", "--where", "status=lost", "--where", "status=closed", "--json").stdout)["hits"]
    assert {hit["key"]: hit["metadata"]["status"] for hit in hits} == {"=1+1": "lost", "1": "closed"}
    assert run("--queries", "-", "-k", 1, input="kit\n").stdout.split()[-1] == "'=1+1"
    assert run("similar", "--key", 0, "--min-score", 0.9).stderr == "No document reaches --min-score.\n"
    assert [run("cat", "--where", spec).exit_code for spec in ("open", "year>=2020", "state=open")] == [2, 2, 1]
    assert run("remove", "Kit", 10).stdout.split()[:2] == ["Removed", "2"]
