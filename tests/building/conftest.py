import json

import pytest
from click.testing import CliRunner

from esa_indexer.sources.wiki import mediawiki, mediawiki_chunks
from esa_search import build
from esa_search.cli import main
from support.wikis import contents, random_wiki, write_wiki


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def small_batches(monkeypatch):
    """Even a small dump makes a dozen shards."""
    monkeypatch.setattr(mediawiki, "XML_BYTES", 1000)
    monkeypatch.setattr(mediawiki_chunks, "_READ_BYTES", 500)


@pytest.fixture
def dump(tmp_path):
    return write_wiki(tmp_path / "wiki.xml", random_wiki(0))


@pytest.fixture
def whole(dump, tmp_path_factory):
    """The contents of an undisturbed build of `dump` with --select all."""
    return contents(build(dump, tmp_path_factory.mktemp("whole"), select="all", jobs=1).index)


@pytest.fixture
def esa_build():
    """Runs `esa build --json`. Gives the report or, if the build fails, its message."""

    def run(*arguments):
        result = CliRunner().invoke(main, ["build", "--json", *map(str, arguments)], catch_exceptions=False)
        return result.stderr if result.exit_code else json.loads(result.stdout)

    return run
