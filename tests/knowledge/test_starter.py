import json
import os
import shutil
import subprocess
import sys

import pytest

from esa_search import ESA, Collection
from esa_search.knowledge.starter import starter_folder


def test_the_starter_gives_real_concepts():
    esa = ESA()
    assert esa.concepts("Jaguar (Panthera onca)")[0].url == "https://en.wikipedia.org/wiki/Jaguar"
    assert esa.relatedness("doctor", "nurse") > 5 * esa.relatedness("doctor", "volcano")
    assert esa.info()["starter"] and esa.info()["sources"].keys() == {"wikipedia", "wordnet"}


@pytest.mark.parametrize("thing", ["hot dog", "central bank", "laptop", "computer mouse"])
def test_an_everyday_thing_is_found_first(thing):
    assert ESA().concepts(thing)[0].title.lower().startswith(thing)


@pytest.mark.parametrize("word", ["will", "told", "raised"])
def test_a_word_that_names_nothing_gets_only_guesses(word):
    assert ESA().concepts(word, min_weight=0.3) == []


def test_a_word_sense_gives_way_to_the_article_on_it():
    found = ESA().concepts("The cat is on the sofa", min_weight=0.3)
    assert [(one.title, one.source) for one in found] == [("Cat", "wikipedia"), ("Couch", "wikipedia")]


def test_the_environment_names_the_default_index(small_index, monkeypatch):
    monkeypatch.setenv("ESA_INDEX", str(small_index))
    assert ESA().titles == ESA(small_index).titles


def test_two_first_uses_may_race(tmp_path):
    command = [sys.executable, "-m", "esa_search", "concepts", "volcano", "--json"]
    environment = os.environ | {"ESA_CACHE": str(tmp_path)}
    racers = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(racer.communicate()[0]) for racer in racers)
    assert first == second and first["concepts"][0]["title"] == "Volcano"
    assert [toc.name for toc in tmp_path.glob("*/*.toc")] == ["_MAIN_1.toc"]


@pytest.mark.parametrize("trouble", ["unwritable", "half deleted"])
def test_a_troubled_cache_changes_nothing(trouble, tmp_path, monkeypatch):
    expected = ESA().relatedness("cat", "mouse")
    cache = tmp_path / "cache"
    if trouble == "unwritable":
        cache.write_text("a file, in which not even root can make a folder")
    else:
        shutil.copytree(starter_folder(), cache / starter_folder().name, ignore=shutil.ignore_patterns("*.pst"))
    monkeypatch.setenv("ESA_CACHE", str(cache))
    assert ESA().relatedness("cat", "mouse") == expected


@pytest.mark.parametrize("pattern", ["*.pst", "*.toc"])
def test_a_damaged_starter_is_rebuilt(pattern, tmp_path, monkeypatch):
    notes = Collection.build([("Vet", "The cat purrs.")], tmp_path / "notes")
    (path,) = shutil.copytree(starter_folder(), tmp_path / starter_folder().name).glob(pattern)
    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    path.write_bytes(damaged)
    monkeypatch.setenv("ESA_CACHE", str(tmp_path))
    assert Collection(notes.folder).search("feline") == notes.search("feline") != []
    assert not path.exists() or path.read_bytes() != damaged


def test_a_look_up_imports_nothing_heavy():
    ESA()
    script = (
        "import sys; from esa_search.cli import main; main(['concepts', 'Jaguar car models'], standalone_mode=False);"
        "print([name for name in ('numba', 'scipy', 'nltk', 'lxml', 'httpx') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("[]\n")
