"""What an update refuses, and what it leaves when it fails, is killed or meets others."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from whoosh import fields
from whoosh import index as stock_index

from esa_indexer.index import updater
from esa_search import ESA, BuildError, Collection, InputError, SourceError, add, build, optimize, remove
from esa_search.cli import main
from support.corpus import random_documents
from support.stock import contents, write
from support.updates import killed_copies

ROWS = [{"id": "c", "title": "Cat", "text": "purrs happily"}, {"id": "d", "title": "Dog", "text": "barks"}]


@pytest.fixture
def folder(tmp_path):
    return build(ROWS, tmp_path / "index").index


def keys(folder):
    return ESA(folder).knowledge.index.column("key").tolist()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_moment_leaves_one_commit_whole(folder):
    copies = killed_copies(folder, "add([{'id': 'c', 'title': 'Lion', 'text': 'roars loudly'}], folder)")
    states = [tuple(ESA(copy).titles) for copy in copies]
    assert sorted(set(states)) == [("Cat", "Dog"), ("Dog", "Lion")]
    assert len(copies) > 20
    for copy, titles in zip(copies, states, strict=True):
        ESA(copy).knowledge.index.check_whole()
        assert [one.word for one in ESA(copy).related_words("roars")] == ["loudly"] * ("Lion" in titles)
        add([("Cow", "moos")], copy)
        assert ESA(copy).titles == [*titles, "Cow"]
        assert (len([*copy.glob("*.pst")]), len([*copy.glob("*.toc*")]), len([*copy.glob("*.forms")])) == (1, 1, 1)


def test_writers_wait_for_each_other_and_readers_see_whole_commits(folder):
    early, done = ESA(folder), threading.Event()

    def read():
        while not done.is_set():
            esa = ESA(folder)
            assert len(esa.concepts("shared", 100)) == len(esa) - 2
            assert esa.related_words("purrs")[0].word == "happily"

    with ThreadPoolExecutor(4) as pool:
        reader = pool.submit(read)
        try:
            [*pool.map(lambda n: add([{"id": n, "title": f"N{n}", "text": f"shared w{n}"}], folder), range(24))]
        finally:
            done.set()
        reader.result()
    assert (len(ESA(folder)), early.titles, early.concepts("barks")[0].key) == (26, ["Cat", "Dog"], "d")
    assert early.refresh()
    assert len(early) == 26


def test_a_writer_that_does_not_finish_gives_an_error(folder, monkeypatch):
    monkeypatch.setattr(updater, "WAIT_SECONDS", 0.05)
    with stock_index.open_dir(folder).writer(), pytest.raises(BuildError, match="Another program is writing"):
        add([("Cow", "moos")], folder)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda folder: add([ROWS[0], ROWS[0]], folder), SourceError, "'c' stands twice"),
        (lambda folder: add([("Blank", " ")], folder), SourceError, "no text"),
        (lambda folder: remove(["c", "cow"], folder), InputError, "no concept with the key or title 'cow'"),
        (lambda folder: remove(["dog"], folder), InputError, "Did you mean 'Dog'"),
        (lambda folder: remove([""], folder), InputError, "no concept"),
        (lambda folder: remove("cd", folder), InputError, "not a single str"),
        (lambda folder: remove(["c", "Dog"], folder), InputError, "without concepts"),
    ],
)
def test_a_refused_change_changes_nothing(folder, change, error, message):
    before = contents(folder)
    with pytest.raises(error, match=message):
        change(folder)
    assert (contents(folder), os.listdir(folder.parent)) == (
        before | {"MAIN_WRITELOCK": contents(folder)["MAIN_WRITELOCK"]},
        ["index"],
    )


def test_only_an_index_that_was_built_is_changed(tmp_path, small_esa):
    write(tmp_path / "theirs")
    optimize(tmp_path / "theirs", tmp_path / "copy")
    Collection.build(ROWS, tmp_path / "notes", small_esa)
    for name, message in ("theirs", "another application"), ("copy", "a copy"), ("notes", "esa search add"):
        before = contents(tmp_path / name)
        with pytest.raises(BuildError, match=message):
            add(ROWS, tmp_path / name)
        assert contents(tmp_path / name) == before
    for starter in "starter", ESA().info()["index"]:
        with pytest.raises(InputError, match="esa build starter"):
            add(ROWS, starter)


def test_another_programs_field_is_not_lost(folder):
    with stock_index.open_dir(folder).writer() as writer:
        writer.add_field("price", fields.NUMERIC(stored=True))
    with pytest.raises(BuildError, match="'price'"):
        add([("Cow", "moos")], folder)


def test_a_key_that_several_sources_have(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text(f"id,title,text\n1,{name},words\n")
    folder = build([tmp_path / "a.csv", tmp_path / "b.csv"], tmp_path / "index").index
    with pytest.raises(InputError, match=r"several sources.*'a', 'b'"):
        add(tmp_path / "c.csv", folder)
    with pytest.raises(InputError, match="Choose with `source`"):
        remove([1], folder)
    assert add(tmp_path / "a.csv", folder).replaced == 1
    remove([1], folder, source="b")
    assert ESA(folder).titles == ["a"]


def test_a_shared_title_needs_a_key_if_there_are_keys(folder):
    add([{"id": "c2", "title": "Cat", "text": "jazz"}, *[{"id": None, "title": "Cow", "text": "moos"}] * 2], folder)
    with pytest.raises(InputError, match="'c', 'c2'"):
        remove(["Cat"], folder)
    assert remove(["Cow", ESA(folder).concepts("jazz")[0]], folder).removed == 3


def test_a_users_ids_do_not_replace_a_wikis_pages(tmp_path):
    wiki = [{"id": n, "title": title, "text": text} for n, (title, text) in enumerate(random_documents(5))]
    build(wiki, tmp_path / "index", select="wikipedia", min_words=0, min_df=1)
    (tmp_path / "mine.csv").write_text("id,title,text\n1,Mine,words\n2,Ours,words\n")
    assert add(tmp_path / "mine.csv", tmp_path / "index").added == 2
    assert add([wiki[3] | {"text": "new"}], tmp_path / "index").replaced == 1
    remove([1], tmp_path / "index")
    assert sorted(ESA(tmp_path / "index").titles) == sorted([*(row["title"] for row in wiki), "Ours"])


def test_files_are_replaced_by_their_paths_in_their_own_folder(tmp_path):
    for path in "2023/sub/jan.txt", "2023/feb.txt", "2024/sub/jan.txt":
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("words")
    folder = build(tmp_path / "2023", tmp_path / "index").index
    assert [add(tmp_path / path, folder).replaced for path in ("2023/sub/jan.txt", "2023/sub", "2023", "2024")] == [
        1,
        1,
        2,
        0,
    ]
    assert (keys(folder), ESA(folder).info()["sources"]) == (
        ["feb.txt", "sub/jan.txt", "sub/jan.txt"],
        {"2023": 2, "2024": 1},
    )


def test_the_chosen_columns_hold_for_later_tables(tmp_path):
    (table := tmp_path / "a.csv").write_text("sku;label;blurb;team\n1;Kettle;boils;red\n2;Pan;fries;red\n")
    folder = build(
        table, tmp_path / "index", id_column="sku", title_column="label", text_column="blurb", keep="team"
    ).index
    table.write_text("Team,SKU,Label,Blurb\nblue,1,Urn,steams\n")
    assert add(table, folder).replaced == add([{"id": 2, "title": "Wok", "text": "stirs"}], folder).replaced == 1
    assert [(one.title, one.metadata) for one in ESA(folder).concepts("steams")] == [("Urn", {"Team": "blue"})]


def test_purging_erases_a_concept_from_every_file(tmp_path):
    folder = build([("Secret", "xylophones"), *random_documents(50)], tmp_path / "index").index
    remove(["Secret"], folder, purge=True)
    assert not [path for path in folder.iterdir() if b"xylophon" in path.read_bytes() or b"Secret" in path.read_bytes()]


def test_new_files_are_as_readable_as_the_index_and_their_sources_allow(folder, tmp_path):
    for path in folder.iterdir():
        path.chmod(0o640)
    add([("Cow", "moos")], folder)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o640}
    (private := tmp_path / "private.txt").write_text("secret")
    private.chmod(0o600)
    add(private, folder)
    add([("Hen", "clucks")], folder)
    assert {path.stat().st_mode & 0o777 for path in folder.glob("*.[pt][so][tc]")} == {0o600}


def test_the_commands(folder, tmp_path):
    def run(*arguments, **options):
        return CliRunner().invoke(main, [*map(str, arguments), "--index", str(folder)], **options)

    (table := tmp_path / "more.csv").write_text("code,title,text,team\nc,Lion,roars,red\nh,Hen,clucks,blue\n")
    assert run("add", table, "--id-column", "code", "--keep", "team").stdout.split()[:4] == [
        "Added",
        "1",
        "Replaced",
        "1",
    ]
    assert run("concepts", "roars", "--recipe", "default,ranking=vector").stdout.split()[:9] == [
        "#",
        "Weight",
        "Concept",
        "Key",
        "Source",
        "1",
        "1.000",
        "Lion",
        "c",
    ]
    assert json.loads(run("concepts", "roars", "--json").stdout)["concepts"][0]["metadata"] == {"team": "red"}
    assert json.loads(run("remove", "d", "--file", "-", "--json", input="Hen\r\n\r\n").stdout)["removed"] == 2
    assert (run("remove", "d").exit_code, run("remove").exit_code, keys(folder)) == (1, 2, ["c"])


def test_sources_with_one_name_are_told_apart(tmp_path):
    for year in "2023", "2024":
        (tmp_path / year / "notes").mkdir(parents=True)
        (tmp_path / year / "notes" / "jan.txt").write_text(f"w{year}")
        (tmp_path / year / "jan.txt").write_text(f"v{year}")
        (tmp_path / year / "data.csv").write_text(f"id,title,text\n1,{year},words\n")
    sources = [tmp_path / year / name for year in ("2023", "2024") for name in ("notes", "data.csv")]
    folder = build([*sources, tmp_path / "2023" / "jan.txt"], tmp_path / "index").index
    assert [add(source, folder).replaced for source in (*sources[2:], tmp_path / "2024" / "jan.txt")] == [1, 1, 0]
    names = "notes", "data", "jan"
    assert ESA(folder).info()["sources"] == dict.fromkeys([*names, *(f"2024/{name}" for name in names)], 1)
    assert [len(ESA(folder).concepts(word)) for word in ("w2023", "w2024", "v2023")] == [1, 1, 1]


def test_a_folder_that_has_moved_is_still_its_source(tmp_path):
    (tmp_path / "old" / "notes").mkdir(parents=True)
    (tmp_path / "old" / "notes" / "a.txt").write_text("words")
    folder = build(tmp_path / "old" / "notes", tmp_path / "index").index
    assert add((tmp_path / "old").rename(tmp_path / "new") / "notes" / "a.txt", folder).replaced == 1


def test_a_result_stands_for_itself_alone(folder):
    add([("Cat", "digs"), ("Cat", "bulldozes"), ("d", "letters")], folder)
    found = ESA(folder).concepts("digs letters")
    remove(found, folder)
    assert (ESA(folder).titles, keys(folder)) == (["Cat", "Dog", "Cat"], ["c", "d", ""])
    with pytest.raises(InputError, match="has changed"):
        remove([one for one in found if one.title == "d"], folder)


def test_one_additions_options_narrow_no_later_one(tmp_path):
    rows = [{"id": 1, "title": "t", "text": "words", "team": "a", "size": 2}]
    folder = build(rows, tmp_path / "index", keep="team").index
    add([{"title": "u", "text": "other", "size": 1}], folder, id_column=False, keep="size")
    assert (add(rows, folder).replaced, ESA(folder).concepts("words")[0].metadata) == (1, {"team": "a", "size": 2})


def test_rows_do_not_silently_miss_their_group(tmp_path):
    rows = [{"topic": "pets", "text": "cats"}]
    with pytest.raises(SourceError, match="`group_by=topic`"):
        add(rows, build(rows, tmp_path / "index", group_by="topic").index)


def test_keyless_earlier_versions_are_pointed_out(tmp_path):
    assert "no keys" in add(ROWS, build([("Cat", "purrs")], tmp_path / "index").index).advice[0]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root")
def test_an_index_that_root_changes_keeps_its_owner(folder):
    for path in folder.iterdir():
        os.chown(path, 1234, 1234)
    add([("Cow", "moos")], folder)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in folder.iterdir()} == {(1234, 1234)}
