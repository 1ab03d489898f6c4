"""A collection made from an application's Whoosh index."""

import datetime
import json
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import analysis, fields, index
from whoosh.filedb.filestore import RamStorage

from esa_search import BadIndexError, Collection, InputError, SourceError
from esa_search.cli import main
from support.stock import add, contents, write
from support.updates import KEYS, WORDS, changes

DAY = datetime.datetime(2020, 1, 2)
PAGES = [
    {"path": "/vet", "title": "Vet", "body": "Our cats have soft fur.", "team": "a", "day": DAY},
    {"path": "/loan", "title": "Loan", "body": "Universities pay interest.", "team": "b"},
]


def schema(stored=True, **body):
    return fields.Schema(
        path=fields.ID(unique=True, stored=stored), title=fields.TEXT(stored=True), team=fields.KEYWORD(stored=True),
        day=fields.DATETIME(stored=True), body=fields.TEXT(analysis.StemmingAnalyzer(), stored=stored, **body),
    )  # fmt: skip


def counts(report):
    return report.added, report.replaced, report.removed


@pytest.mark.parametrize("options", [{}, {"stored": False}, {"stored": False, "spelling": True}], ids=str)
def test_documents_are_found_by_meaning_and_the_folder_is_left_alone(tmp_path, small_esa, options):
    write(tmp_path / "app", PAGES, schema(**options))
    before = contents(tmp_path / "app")
    collection = Collection.build(tmp_path / "app", tmp_path / "c", small_esa)
    (hit,) = collection.search("purrs", where={"team": "a"})
    assert (hit.key, hit.title, hit.metadata) == ("/vet", "Vet", {"team": "a", "day": "2020-01-02 00:00:00"})
    assert [hit.key for hit in collection.search("university", mode="bm25")] == ["/loan"]
    assert options or hit.text == PAGES[0]["body"]
    saved = contents(tmp_path / "c")
    assert counts(collection.sync()) == (0, 0, 0)
    assert (contents(tmp_path / "app"), contents(tmp_path / "c")) == (before, saved)


@settings(max_examples=12)
@given(changes(st.fixed_dictionaries({"id": KEYS, "body": WORDS})), st.booleans(), st.booleans())
def test_sync_takes_over_exactly_the_changes(tmp_path_factory, small_esa, sequence, stored, optimize):
    folder, body = tmp_path_factory.mktemp("following"), fields.TEXT(stored=stored)
    model = {"k0": ["w1"]}
    theirs = write(folder / "app", [{"id": "k0", "body": "w1"}], fields.Schema(id=fields.ID(True, True), body=body))
    collection = Collection.build(theirs, folder / "c", small_esa)
    for change in sequence:
        before = dict(model)
        with theirs.writer() as writer:
            writer.optimize = optimize
            for one in sorted(change, key=str):
                if isinstance(one, str):
                    writer.delete_by_term("id", one)
                    model.pop(one, None)
                else:
                    writer.update_document(**one)
                    model[one["id"]] = one["body"].split() if stored else sorted(one["body"].split())
        changed = sum(before[key] != model[key] for key in before.keys() & model.keys())
        assert counts(collection.sync()) == (len(model.keys() - before), changed, len(before.keys() - model))
    hits = collection.search(" ".join(f"w{n}" for n in range(31)), 100)
    assert {hit.key: hit.text.split() for hit in hits} == model


def test_identical_documents_without_a_key_are_counted(tmp_path, small_esa):
    theirs = write(tmp_path / "app", [{"body": "cat"}] * 3, fields.Schema(body=fields.TEXT(stored=True)))
    collection = Collection.build(theirs, tmp_path / "c", small_esa)
    with theirs.writer() as writer:
        writer.delete_document(1)
    assert (len(collection), counts(collection.sync()), len(collection)) == (3, (0, 0, 1), 2)


def test_documents_that_were_added_by_hand_stay(tmp_path, small_esa):
    collection = Collection.build(write(tmp_path / "app", PAGES, schema()), tmp_path / "c", small_esa)
    collection.add([{"id": "mine", "text": "cheese"}])
    collection.remove(["/vet"])
    assert (counts(collection.sync()), len(collection)) == ((1, 0, 0), 3)


def test_an_index_in_memory_and_chosen_fields(tmp_path, small_esa):
    theirs = add(RamStorage().create_index(schema()), PAGES[:1])
    collection = Collection.build(theirs, tmp_path / "c", small_esa, text_column="title", id_column="team", keep=[])
    add(theirs, PAGES[1:])
    assert counts(collection.sync()) == (1, 0, 0)
    with pytest.raises(BadIndexError, match="cannot be found"):
        Collection(tmp_path / "c").sync()
    assert counts(Collection(tmp_path / "c").sync(theirs)) == (0, 0, 0)
    assert [(hit.key, hit.text, hit.metadata) for hit in collection.search("loan", 1)] == [("b", "Loan", {})]


def test_what_cannot_be_followed_is_refused(collection, small_index, small_esa, tmp_path):
    with pytest.raises(InputError, match="not built from a Whoosh index"):
        Collection(shutil.copytree(collection.folder, tmp_path / "copy")).sync()
    with pytest.raises(InputError, match="esa-search's own"):
        Collection.build(small_index, tmp_path / "c", small_esa)


def test_the_commands_follow_an_index_that_moved_along(tmp_path, small_index):
    write(tmp_path / "old" / "app", PAGES[:1], schema())
    build = [
        "search",
        "index",
        tmp_path / "old" / "app",
        "--collection",
        tmp_path / "old" / "c",
        "--index",
        small_index,
    ]
    assert CliRunner().invoke(main, [*map(str, build)]).exit_code == 0
    new = (tmp_path / "old").rename(tmp_path / "new")
    add(index.open_dir(new / "app"), PAGES[1:])
    result = CliRunner().invoke(main, ["search", "sync", "--collection", new / "c", "--json"])
    assert json.loads(result.stdout)["added"] == 1


def test_a_users_own_document_wins_over_the_applications(tmp_path, small_esa):
    collection = Collection.build(write(tmp_path / "app", PAGES, schema()), tmp_path / "c", small_esa)
    collection.add([{"id": "/vet", "text": "cheese"}])
    report = collection.sync()
    assert (counts(report), sum(report.skipped.values()), collection.search("cheese")[0].key) == ((0, 0, 0), 1, "/vet")


def test_a_repeated_key_is_named(tmp_path, small_esa):
    with pytest.raises(SourceError, match="'/vet' stands twice"):
        Collection.build(write(tmp_path / "app", PAGES * 2, schema()), tmp_path / "c", small_esa)


def test_a_field_that_is_filled_later_takes_no_text_away(tmp_path, small_esa):
    kinds = fields.Schema(
        id=fields.ID(True, True), description=fields.TEXT(stored=True), content=fields.TEXT(stored=True)
    )
    theirs = write(tmp_path / "app", [{"id": "a", "description": "courier"}], kinds)
    collection = Collection.build(theirs, tmp_path / "c", small_esa)
    add(theirs, [{"id": "b", "content": "a long parcel text"}])
    collection.sync()
    assert [collection.search(word)[0].key for word in ("courier", "parcel")] == ["a", "b"]


@pytest.mark.parametrize(
    ("analyzer", "words"),
    [
        (analysis.StemmingAnalyzer(), "news generous generator universe relativity"),
        (analysis.LanguageAnalyzer("de"), "Versicherungen Lieferung Häuser Rechnungen"),
    ],
)
def test_unstored_words_are_found_as_the_application_finds_them(tmp_path, small_esa, analyzer, words):
    kinds = fields.Schema(id=fields.NUMERIC(unique=True), body=fields.TEXT(analyzer))
    write(tmp_path / "app", [{"id": -number, "body": word} for number, word in enumerate(words.split())], kinds)
    collection = Collection.build(tmp_path / "app", tmp_path / "c", small_esa)
    for number, word in enumerate(words.split()):
        assert str(-number) in [hit.key for hit in collection.search(word, mode="bm25")]


def test_a_stored_copy_and_keywords(tmp_path, small_esa):
    kinds = fields.Schema(body=fields.TEXT, raw=fields.STORED, tags=fields.KEYWORD(stored=True, commas=True))
    write(tmp_path / "app", [{"body": "cat", "raw": "The cat.", "tags": "a b,c"}], kinds)
    collection = Collection.build(tmp_path / "app", tmp_path / "c", small_esa, text_column="raw")
    assert [hit.text for hit in collection.search("cat", where={"tags": "a b"})] == ["The cat."]


def test_a_collection_that_moves_alone_does_not_follow_a_namesake(tmp_path, small_esa):
    Collection.build(write(tmp_path / "a" / "app", PAGES[:1], schema()), tmp_path / "a" / "c", small_esa)
    write(tmp_path / "b" / "app", PAGES[1:], schema())
    assert counts(Collection((tmp_path / "a" / "c").rename(tmp_path / "b" / "c")).sync()) == (0, 0, 0)
