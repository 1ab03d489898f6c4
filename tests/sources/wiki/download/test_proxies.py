import os

import pytest

from esa_indexer.base.errors import DownloadError
from support.mirror import serve_socks_proxy


@pytest.fixture(autouse=True)
def only_the_tests_proxy(mirror, monkeypatch):
    mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"dump"})
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy_carries_the_download(scheme, mirror, fetch, monkeypatch):
    with serve_socks_proxy(mirror) as (port, hosts):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
        assert fetch() == [b"dump"]
    assert set(hosts) == {"127.0.0.1"}


def test_a_proxy_that_speaks_something_else_is_named(mirror, fetch, monkeypatch):
    with serve_socks_proxy(mirror, greeting=b"HTTP/1.1 400 Bad Request\r\n\r\n") as (port, _):
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{port}")
        with pytest.raises(DownloadError, match=r"SOCKS5.*ALL_PROXY"):
            fetch()


@pytest.mark.parametrize("proxy", ["socks4://me:secret@127.0.0.1:1", "socks://127.0.0.1:1", "http://127.0.0.1:secret"])
def test_a_proxy_that_cannot_be_used_is_never_bypassed(proxy, mirror, fetch, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(DownloadError, match=r"ALL_PROXY.*socks5://") as raised:
        fetch()
    assert "secret" not in str(raised.value)
    assert not mirror.requests


def test_missing_certificates_are_named(fetch, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    with pytest.raises(DownloadError, match="SSL_CERT_FILE"):
        fetch()
