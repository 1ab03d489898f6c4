import gzip
import json
import random
import shutil
from types import SimpleNamespace

import pytest

from esa_indexer.base.errors import BuildError
from esa_indexer.building.disk_space import check_download_space
from esa_indexer.sources.wiki import mediawiki
from esa_indexer.sources.wiki.download import Download, fetching
from esa_search import build
from support.dumps import page, write_dump
from support.mirror import serve_mirror

RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("bdgklmnprt", k=7)) for _ in range(3000)]
TEXTS = {f"Topic {number}": " ".join(RANDOM.choices(WORDS, k=150)) for number in range(300)}


@pytest.fixture
def set_free(monkeypatch):
    monkeypatch.delenv("ESA_SKIP_SPACE_CHECK", raising=False)
    monkeypatch.setattr(mediawiki, "XML_BYTES", 20_000)
    monkeypatch.setattr("esa_indexer.sources.wiki.mediawiki_chunks._READ_BYTES", 5000)
    return lambda free: monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


def write_source(path, **columns):
    if ".xml" in path.name:
        return write_dump(path, [page(*item) for item in TEXTS.items()])
    rows = "".join(json.dumps({"title": title, "text": text, **columns}) + "\n" for title, text in TEXTS.items())
    path.write_bytes(gzip.compress(rows.encode()) if path.suffix == ".gz" else rows.encode())
    return path


def interrupted_build(source, index, monkeypatch):
    """Stops once all is counted, and gives the size of the shards."""

    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("esa_indexer.building.build.choose_concepts", stop)
        build(source, index, select="all")
    return sum(path.stat().st_size for path in index.parent.glob(f".{index.name}.esa-build/shards-*/*"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.xml", "a.xml.bz2"])
def test_only_a_build_that_cannot_fit_is_refused(name, tmp_path, set_free, monkeypatch):
    source = write_source(tmp_path / name)
    shards = interrupted_build(source, tmp_path / "measured", monkeypatch)
    set_free(shards // 20)
    with pytest.raises(BuildError, match=r"needs at least .* is free in"):
        build(source, tmp_path / "index", select="all")
    assert not list(tmp_path.glob("*index*"))
    set_free(shards)
    assert build(source, tmp_path / "index", select="all").kept == len(TEXTS)


def test_a_build_that_may_not_fit_gets_a_warning(tmp_path, set_free, monkeypatch, capsys):
    source = write_source(tmp_path / "a.jsonl")
    set_free(interrupted_build(source, tmp_path / "measured", monkeypatch) + 1)
    build(source, tmp_path / "quiet", progress=False)
    assert not capsys.readouterr().err
    build(source, tmp_path / "index")
    assert "may need" in capsys.readouterr().err


def test_finished_shards_need_no_more_room(tmp_path, set_free, monkeypatch):
    source = write_source(tmp_path / "a.jsonl")
    set_free(interrupted_build(source, tmp_path / "index", monkeypatch) // 20)
    assert build(source, tmp_path / "index", select="all").resumed_shards


def test_columns_that_are_not_indexed_need_no_room(tmp_path, set_free, capsys):
    source = write_source(tmp_path / "a.jsonl", embedding=[0.123456789] * 3000)
    set_free(source.stat().st_size // 2)
    assert build(source, tmp_path / "index").kept == len(TEXTS)
    assert "may need" not in capsys.readouterr().err


def test_an_iterator_is_not_sampled_and_the_check_can_be_skipped(tmp_path, set_free, monkeypatch):
    set_free(-1)
    monkeypatch.setenv("ESA_SKIP_SPACE_CHECK", "1")
    assert build(write_source(tmp_path / "a.jsonl"), tmp_path / "index").kept == len(TEXTS)
    monkeypatch.delenv("ESA_SKIP_SPACE_CHECK")
    set_free(10**6)
    assert build([iter(TEXTS.items()), tmp_path / "a.jsonl"], tmp_path / "both").kept == 2 * len(TEXTS)


def test_a_dump_is_not_downloaded_for_a_build_that_cannot_fit(tmp_path, set_free, monkeypatch):
    dump = write_source(tmp_path / "a.xml.bz2").read_bytes()
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("ESA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(fetching, "SPARE_BYTES", 0)
    set_free(len(dump) + 100)
    with serve_mirror() as mirror:
        mirror.add_export("enwiki", "2026-11-01", {"p1p300": dump})
        with pytest.raises(BuildError, match="The download with its build needs at least"):
            build("enwiki", tmp_path / "index", mirror=mirror.url, progress=False)
        assert not mirror.downloads()


def test_what_is_downloaded_already_needs_no_more_room(tmp_path, set_free):
    set_free(10**9)
    check_download_space(Download(tmp_path, size=10**9, missing=10**6), tmp_path, warn=False)
    with pytest.raises(BuildError):
        check_download_space(Download(tmp_path, size=10**9, missing=10**9), tmp_path, warn=False)
