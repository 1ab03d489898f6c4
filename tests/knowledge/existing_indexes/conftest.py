import pytest

from esa_indexer.index import disk_cache
from esa_indexer.index.whoosh_format import segment_reader


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache that keeps everything, however quickly it was computed."""
    monkeypatch.setenv("ESA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(disk_cache, "_WORTH_KEEPING_SECONDS", -1)
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "theirs"


@pytest.fixture
def decoded(monkeypatch):
    """The term entries whose stock postings have been decoded, once for each time."""
    entries = []
    decode = segment_reader.unpickled_terms

    def counting(postings, term_table, new):
        entries.extend(new)
        return decode(postings, term_table, new)

    monkeypatch.setattr(segment_reader, "unpickled_terms", counting)
    return entries
