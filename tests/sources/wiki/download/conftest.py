import pytest

from esa_indexer.sources.wiki.download import fetch_dump, server
from support.mirror import serve_mirror


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("ESA_CONTACT", raising=False)
    with serve_mirror() as mirror:
        yield mirror


@pytest.fixture
def pauses(monkeypatch):
    """The waits between attempts, recorded and not taken."""
    seconds = []
    monkeypatch.setattr(server.Server, "_sleep", lambda self, pause: seconds.append(pause))
    return seconds


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "dumps"


@pytest.fixture
def fetch(mirror, folder, pauses):
    """Fetches simplewiki from the loopback mirror, and gives the parts' contents."""
    return lambda **options: [path.read_bytes() for path in fetch_dump("simplewiki", folder, mirror.url, **options)]
