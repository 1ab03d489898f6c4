"""The index stays its owner's, who may go on writing."""

import multiprocessing
import os
import pickle
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from whoosh import analysis, fields, index
from whoosh.filedb.filestore import RamStorage

from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.index import disk_cache, summary
from esa_indexer.index.whoosh_format import segment_reader, snapshot
from esa_indexer.index.whoosh_format.files import IndexFiles
from esa_search import ESA, optimize
from support.corpus import ANIMALS_AND_THINGS, random_documents
from support.stock import (
    RECIPES,
    TEXTS,
    add,
    assert_same_scores,
    contents,
    delete,
    our_postings,
    plain_schema,
    stock_postings,
    write,
)

RANDOM_TEXTS = ["w0", "w1 w2 w2", "w5 w40 w41", "w3 w100 w7 w0"]


@pytest.mark.parametrize("compound", [True, False])
def test_a_well_used_index_scores_as_a_clean_one(folder, compound):
    documents = random_documents(320, longest=30)
    boosted = [
        {"title": title, "body": body, "_boost": 1 + n % 3, "_body_boost": 0.5 + n % 2}
        for n, (title, body) in enumerate(documents)
    ]
    stock = write(folder, boosted[:200], plain_schema(field_boost=2.5), compound=compound)
    for part in boosted[200:290], boosted[290:293], boosted[293:]:
        add(stock, part, compound=compound)
    gone = {title for title, _ in [*documents[::7], *documents[290:293]]}
    delete(stock, *gone)
    write(folder.with_name("clean"), [one for one in documents if one[0] not in gone], plain_schema(phrase=False))
    orders = []
    for _ in ("before a merge", "after it"):
        for recipe in RECIPES:
            esa = ESA(folder, recipe)
            assert_same_scores(esa, ESA(folder.with_name("clean"), recipe), RANDOM_TEXTS)
        assert our_postings(esa, "body") == stock_postings(stock, "body")
        orders.append(esa.titles)
        writer = stock.writer(compound=compound)
        writer.commit(mergetype=merge_backwards)
    assert orders[0] != orders[1]


def merge_backwards(writer, segments):
    with writer.reader() as reader:
        for leaf, _ in reversed(reader.leaf_readers()):
            writer.add_reader(leaf)
    return []


def test_deleted_words_are_unknown(folder):
    stock = write(folder)
    delete(stock, "Cat")
    esa = ESA(folder)
    assert (esa.unknown_words("purrs barks"), esa.info()["deleted"]) == (["purrs"], 1)
    delete(stock, *esa.titles)
    with pytest.raises(BadIndexError, match="no documents"):
        ESA(folder)


@pytest.mark.parametrize("read_only", [False, True])
def test_not_a_byte_changes(folder, read_only):
    delete(add(write(folder), [("Otter", "swims in the river")], compound=False), "Dog")
    (folder / "MAIN_WRITELOCK").unlink()
    for path in [*folder.iterdir(), folder] if read_only else []:
        path.chmod(0o555)
    before = contents(folder), folder.stat().st_mtime_ns
    for recipe in RECIPES:
        for source in folder, index.open_dir(folder, readonly=True):
            esa = ESA(source, recipe)
            assert esa.relatedness("cat", "mouse") > 0
            assert not esa.refresh()
    optimize(folder, folder.with_name("copy"))
    assert (contents(folder), folder.stat().st_mtime_ns) == before
    folder.chmod(0o755)


def test_the_owners_lock_is_no_obstacle(folder):
    writer = write(folder).writer()
    writer.add_document(title="Otter", body="uncommitted")
    assert len(ESA(folder)) == 10
    writer.cancel()


def test_an_index_in_memory(folder, cache):
    storage = RamStorage()
    stock = add(storage.create_index(plain_schema()), ANIMALS_AND_THINGS)
    esa = ESA(stock)
    assert esa.relatedness("cat", "mouse") > 0
    assert not cache.exists()
    assert_same_scores(esa, ESA(write(folder)))
    storage.clean()
    add(storage.create_index(plain_schema()), ANIMALS_AND_THINGS[:2])
    assert (len(esa), esa.refresh(), len(esa)) == (10, True, 2)


def test_what_is_no_index():
    with pytest.raises(InputError, match="must be a folder"):
        ESA(RamStorage())


@pytest.mark.parametrize("kind", ["folder", "opened", "memory"])
def test_pickling(folder, kind):
    stock = add(RamStorage().create_index(plain_schema()), ANIMALS_AND_THINGS) if kind == "memory" else write(folder)
    esa = ESA(folder if kind == "folder" else stock, "paper", field={"body": 1, "title": 2})
    assert_same_scores(pickle.loads(pickle.dumps(esa)), esa)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_threads_and_forks_share_the_files(folder, monkeypatch):
    monkeypatch.setattr(snapshot, "UNPICKLED_POSTINGS_BYTES", 0)
    expected = stock_postings(write(folder, random_documents(150, longest=20)), "body")
    esa = ESA(folder)

    def check(_=None):
        for _ in range(3):
            assert our_postings(esa, "body") == expected

    children = [multiprocessing.get_context("fork").Process(target=check) for _ in range(2)]
    for child in children:
        child.start()
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(check, range(3)))
    for child in children:
        child.join()
        assert child.exitcode == 0


@pytest.mark.parametrize("compound", [True, False])
def test_a_snapshot_outlives_its_files(folder, compound):
    stock = write(folder, compound=compound)
    ESA(folder)  # fills the cache, so that the next opening reads no postings
    esa, files = ESA(folder), {*folder.glob("MAIN_*.*")}
    delete(stock, "Cat")
    add(stock, [("Otter", "a cat of the river")], optimize=True)
    assert not files & {*folder.iterdir()}
    assert_same_scores(esa, ESA(write(folder.with_name("before"))))
    assert esa.refresh()
    after = write(folder.with_name("after"), [*ANIMALS_AND_THINGS[1:], ("Otter", "a cat of the river")])
    assert_same_scores(esa, ESA(after))


def test_a_merge_in_the_middle_of_opening(folder, monkeypatch):
    stock, stamp = write(folder), IndexFiles.stamp

    def merge_first(files, name):
        monkeypatch.setattr(IndexFiles, "stamp", stamp)
        add(stock, [("Otter", "swims")], optimize=True)
        return stamp(files, name)

    monkeypatch.setattr(IndexFiles, "stamp", merge_first)
    assert len(ESA(folder)) == 11


@pytest.mark.parametrize("in_memory", [False, True])
def test_reading_while_the_owner_commits_and_merges(folder, in_memory):
    """Every commit adds one document and replaces another, so that a mix of two commits would show."""
    first = [("0", "shared"), ("count", "tally n1")]
    stock = add(RamStorage().create_index(plain_schema()), first) if in_memory else write(folder, first)
    seen = threading.Event()

    def owner():
        for number in range(1, 16):
            writer = stock.writer(compound=number % 3 > 0)
            writer.add_document(title=str(number), body="shared")
            writer.update_document(title="count", body=f"tally n{number + 1}")
            writer.commit(optimize=number % 4 == 0)
            seen.clear()
            seen.wait(5)

    esa, sizes = ESA(stock if in_memory else folder), set()
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(owner)
        while not writing.done():
            esa.refresh()
            shared = len(esa.concepts("shared", 100))
            assert (len(esa), esa.concepts(f"n{shared}")[0].title) == (shared + 1, "count")
            sizes.add(shared)
            seen.set()
        writing.result()
    assert len(sizes) > 3


@pytest.mark.parametrize("recipe", RECIPES)
def test_postings_are_decoded_once(folder, recipe, decoded, monkeypatch):
    stock = write(folder)
    terms = len(stock_postings(stock, "body"))
    esa = ESA(folder, recipe)
    esa.relatedness_matrix(TEXTS)
    assert len(decoded) == terms
    titles_read, read = [], segment_reader.load_inert
    monkeypatch.setattr(segment_reader, "load_inert", lambda data: titles_read.append(data) or read(data))
    delete(add(stock, [("Otter", "otters swim")]), "Dog")
    assert esa.refresh()
    esa.relatedness_matrix(TEXTS)
    assert (len(decoded), len(titles_read)) == (terms + 2, 1)
    ESA(folder, recipe)
    assert (len(decoded), len(titles_read)) == (terms + 2, 1)


@pytest.mark.parametrize("recipe", RECIPES)
def test_opening_takes_one_pass_even_with_no_memory_to_spare(folder, recipe, decoded, monkeypatch):
    monkeypatch.setattr(snapshot, "UNPICKLED_POSTINGS_BYTES", 0)
    terms = len(stock_postings(write(folder), "body"))
    ESA(folder, recipe)
    assert len(decoded) == terms


def test_the_first_opening_shows_progress(folder, monkeypatch):
    labels = []
    monkeypatch.setattr(summary, "progress_bar", lambda label, *_: nullcontext(lambda _: labels.append(label)))
    write(folder)
    ESA(folder)
    assert {*labels} == {"Reading titles, once", "Reading body, once"}


def test_remembered_postings_are_bounded(folder, monkeypatch):
    expected = ESA(write(folder))
    monkeypatch.setattr(snapshot, "UNPICKLED_POSTINGS_BYTES", 2000)
    esa = ESA(folder)
    assert_same_scores(esa, expected)
    assert 0 < esa.knowledge.index._snapshot.segments[0].memory_used <= 2000


def rebuild_seeded(folder, *arguments):
    """Whoosh names segments with `random`."""
    shutil.rmtree(folder, ignore_errors=True)
    state = random.getstate()
    random.seed(1)
    write(folder, *arguments)
    random.setstate(state)
    return sorted(os.listdir(folder))


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_rebuild_with_the_same_names_and_generation(folder, recipe):
    names = rebuild_seeded(folder, ANIMALS_AND_THINGS)
    esa = ESA(folder, recipe)
    esa.relatedness_matrix(TEXTS)
    changed = [(title.upper(), text.replace("cat", "dog")) for title, text in ANIMALS_AND_THINGS]
    assert rebuild_seeded(folder, changed) == names
    expected = ESA(add(RamStorage().create_index(plain_schema()), changed), recipe)
    assert_same_scores(ESA(folder, recipe), expected)
    assert esa.refresh()
    assert_same_scores(esa, expected)


def test_a_rebuild_that_differs_only_far_from_the_files_ends(folder):
    schema = plain_schema()
    schema.add("padding", fields.STORED)
    padding = random.Random(0).randbytes(100_000).hex()
    sizes = set()
    for title in "Cat", "Bat":
        rebuild_seeded(folder, [(title, "purrs"), {"title": "Dog", "body": "barks", "padding": padding}], schema)
        for path in folder.iterdir():
            os.utime(path, (0, 0))
        esa = ESA(folder)
        assert esa.titles == [title, "Dog"]
        sizes.add(esa.info()["size"])
    assert len(sizes) == 1


@pytest.mark.parametrize("recipe", RECIPES)
def test_other_deletions_in_the_same_generation(folder, recipe):
    stock = write(folder)
    (toc,) = folder.glob("*.toc")
    undeleted = toc.read_bytes()
    for gone in "Cat", "Mouse":
        for newer in folder.glob("*.toc"):
            newer.unlink()
        toc.write_bytes(undeleted)
        delete(stock, gone)
        clean = write(folder.with_name(gone), [one for one in ANIMALS_AND_THINGS if one[0] != gone])
        assert_same_scores(ESA(folder, recipe), ESA(clean, recipe))


def test_refresh_follows_a_rebuild_with_another_analyzer(folder):
    write(folder)
    esa = ESA(index.open_dir(folder))
    write(folder, schema=plain_schema(analysis.StandardAnalyzer()))
    assert esa.refresh()
    assert_same_scores(esa, ESA(folder))


def test_the_cache_changes_no_result(folder, cache, monkeypatch):
    write(folder)
    expected = ESA(folder, "paper")
    kept = [*cache.glob("*/*")]
    for path in kept:
        path.write_bytes(path.read_bytes()[:-9])
    assert kept
    assert_same_scores(ESA(folder, "paper"), expected)
    monkeypatch.setenv("ESA_CACHE", str(kept[0]))  # a file, so nothing can be written under it
    assert_same_scores(ESA(folder, "paper"), expected)


def test_the_cache_is_bounded(folder, cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "LARGEST_CACHE", 1)
    ESA(write(folder), "paper")
    assert len([*cache.glob("*/*")]) == 1
