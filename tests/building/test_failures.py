"""Whatever happens to a build, the earlier index stays whole."""

import errno
import os
import shutil

import pytest

from esa_indexer.base.errors import BadIndexError, BuildError, SourceError
from esa_indexer.building import counting
from esa_indexer.index import writer
from esa_indexer.index.whoosh_format import toc
from esa_search import ESA, build
from support.corpus import random_documents, write_jsonl
from support.wikis import contents

OLD, NEW = [("Old", "earlier words")], [("New", "later words")]


def titles(index):
    return list(ESA(index).titles)


@pytest.fixture
def interrupt(monkeypatch):
    """Runs a build until it has written some shards."""

    def run(*arguments, shards=3, **options):
        write, left = counting.write_arrays, iter(range(shards))

        def write_some(path, arrays):
            if next(left, None) is None:
                raise KeyboardInterrupt
            write(path, arrays)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(counting, "write_arrays", write_some)
            build(*arguments, **options)

    return run


def test_an_index_is_replaced_only_on_request_and_other_files_stay(index):
    build(OLD, index)
    (index / "notes.txt").write_text("mine")
    files, reader = set(os.listdir(index)), ESA(index)
    with pytest.raises(BuildError, match="`overwrite=True`"):
        build(NEW, index)
    assert titles(index) == ["Old"]
    build(NEW, index, overwrite=True)
    assert titles(index) == ["New"]
    assert files & set(os.listdir(index)) == {"notes.txt", "MAIN_WRITELOCK"}
    assert reader.concepts("earlier")[0].title == "Old"
    assert os.listdir(index.parent) == ["index"]


def test_what_is_no_index_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for place, cause in {"": "is no index", "thesis.tex": "is a file", "thesis.tex/a": "Cannot build"}.items():
        with pytest.raises(BuildError, match=cause):
            build(NEW, tmp_path / place, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_link_to_a_folder_stays_a_link(tmp_path, index):
    (tmp_path / "real").mkdir()
    index.symlink_to("real")
    build(NEW, index)
    assert index.is_symlink()
    assert titles(tmp_path / "real") == ["New"]


@pytest.mark.parametrize("error", [ValueError("mine"), FileNotFoundError(2, "mine", "a.txt"), KeyboardInterrupt()])
def test_the_callers_own_errors_pass_through(error, index):
    def documents():
        yield from random_documents(21_000, longest=3)
        raise error

    build(OLD, index)
    with pytest.raises(type(error)):
        build(documents(), index, overwrite=True)
    assert titles(index) == ["Old"]
    assert os.listdir(index.parent) == ["index"]


@pytest.mark.parametrize("has_earlier", [True, False])
@pytest.mark.parametrize("step", [(counting, "write_arrays"), (writer, "write_segment"), (toc, "_flush")])
def test_a_full_disk_at_any_step(step, has_earlier, dump, whole, index, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if has_earlier:
        build(OLD, index)
    with monkeypatch.context() as patch, pytest.raises(BuildError, match=r"no room.*No space left"):
        patch.setattr(*step, no_room)
        build(dump, index, select="all", overwrite=has_earlier)
    if has_earlier:
        assert titles(index) == ["Old"]
    else:
        with pytest.raises(BadIndexError):
            ESA(index)
    report = build(dump, index, select="all", overwrite=has_earlier)
    assert bool(report.resumed_shards) == (step[0] is not counting)
    assert contents(index) == whole
    assert report.size == sum(file.stat().st_size for file in index.iterdir() if file.suffix != ".toc")


def test_a_lack_of_memory_is_explained(index, monkeypatch):
    monkeypatch.setattr(writer, "write_segment", lambda *_: bytes(1 << 60))
    with pytest.raises(BuildError, match="`jobs`"):
        build(NEW, index)


def test_a_second_build_of_one_index_is_refused_and_harms_nothing(index, esa_build, dump):
    def documents():
        assert "Another build" in esa_build(dump, "--index", index, "--select", "all")
        yield from NEW

    build(documents(), index)
    assert titles(index) == ["New"]


@pytest.mark.usefixtures("small_batches")
class TestResuming:
    def test_finished_shards_are_kept_and_damaged_ones_counted_again(self, dump, whole, index, interrupt):
        interrupt(dump, index, select="all")
        [shard] = index.parent.glob(".index.esa-build/shards-*/1")
        shard.write_bytes(shard.read_bytes()[:-20] + bytes(20))
        assert build(dump, index, select="all", jobs=3).resumed_shards == 2
        assert contents(index) == whole
        assert not shard.parents[1].exists()

    def test_other_thresholds_use_the_same_shards(self, dump, index, interrupt):
        interrupt(dump, index)
        assert build(dump, index, min_words=5).resumed_shards == 3

    @pytest.mark.parametrize("other", [{"language": "de", "select": "all"}, {"min_words": 1}])
    def test_another_language_or_selection_starts_again(self, other, dump, index, interrupt):
        interrupt(dump, index, select="all")
        assert build(dump, index, **other).resumed_shards == 0

    def test_a_changed_source_starts_again_even_with_the_same_size_and_date(self, dump, index, interrupt):
        interrupt(dump, index, select="all")
        earlier = shutil.copy2(dump, index.parent / "earlier")
        dump.write_text(dump.read_text().replace("Topic", "Theme"))
        shutil.copystat(earlier, dump)
        assert build(dump, index, select="all").resumed_shards == 0
        assert not any(title.startswith("Topic") for title in titles(index))

    def test_a_mistyped_command_costs_no_shards(self, dump, index, interrupt):
        interrupt(dump, index, select="all")
        with pytest.raises(SourceError):
            build(dump.with_name("typo.xml"), index, select="all")
        assert build(dump, index, select="all").resumed_shards == 3

    def test_a_stray_file_in_a_folder_shifts_no_shard(self, tmp_path, index, interrupt):
        folder = tmp_path / "documents"
        folder.mkdir()
        for name in "ABCDE":
            write_jsonl(folder / f"{name}.jsonl", [(name, "words")])
        interrupt(folder, index)
        (folder / "photo.png").write_bytes(b"PNG\0")
        report = build(folder, index)
        assert titles(index) == list("ABCDE")
        assert (report.read, report.resumed_shards) == (6, 2)
