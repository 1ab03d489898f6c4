"""Indexes that real applications, forks and Python 2 wrote."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from whoosh import analysis, index

from esa_indexer.base.errors import BadIndexError
from esa_search import ESA, optimize
from support.corpus import ANIMALS_AND_THINGS
from support.forks import FORK_PYTHONS
from support.stock import RECIPES, assert_same_scores, our_postings, plain_schema, stock_postings, write

HERE = Path(__file__).parent
LIVE = ANIMALS_AND_THINGS[:-1]


def run_writer(script, folder, python=sys.executable):
    folder.mkdir()
    command = [python, HERE / "writers" / script, folder]
    subprocess.run(command, input=json.dumps(ANIMALS_AND_THINGS), text=True, check=True)


def assert_scores_as(clean, folder, copy, **options):
    clean_field = None if ESA(folder, **options).info()["title_words_field"] else "body"
    optimize(folder, copy, overwrite=True, **options)
    for recipe in RECIPES:
        for esa in ESA(folder, recipe, **options), ESA(copy, recipe):
            assert_same_scores(esa, ESA(clean, recipe, field=clean_field))


@pytest.mark.skipif(not find_spec("haystack"), reason="needs django-haystack")
def test_django_haystack(folder, tmp_path):
    run_writer("with_haystack.py", folder)
    assert our_postings(ESA(folder), "text") == stock_postings(index.open_dir(folder), "text")
    assert_scores_as(write(tmp_path / "clean", LIVE), folder, tmp_path / "copy")


@pytest.mark.skipif(not find_spec("flask_whooshee"), reason="needs Flask-Whooshee")
def test_flask_whooshee(folder, tmp_path):
    run_writer("with_whooshee.py", folder)
    with pytest.raises(BadIndexError, match="inside it: article"):
        ESA(folder)
    by_key = [(str(key), f"{title} " * 3 + text) for key, (title, text) in enumerate(LIVE, 1)]  # it stores only keys
    clean = write(tmp_path / "clean", by_key, plain_schema(analysis.StandardAnalyzer()))
    assert_scores_as(clean, folder / "article", tmp_path / "copy")


@pytest.mark.parametrize("fork", FORK_PYTHONS)
def test_forks(folder, tmp_path, fork):
    run_writer("with_whoosh.py", folder, FORK_PYTHONS[fork])
    for field in None, "counted":
        assert_scores_as(write(tmp_path / "clean", LIVE), folder, tmp_path / "copy", field=field)


def test_python_2(tmp_path):
    folder = HERE / "python2"
    live = json.loads((folder / "documents.json").read_bytes())[:-1]
    for options in {}, {"field": "counted"}, {"title_field": "raw"}:
        assert_scores_as(write(tmp_path / "clean", live), folder, tmp_path / "copy", **options)
    assert ESA(folder).concepts("café")[0].title == "Café"
    assert ESA(folder, field="tags").concepts("Mouse")[0].title == "Mouse"
    assert ESA(folder, title_field="day").titles[0] == "2020-01-02 00:00:00"
