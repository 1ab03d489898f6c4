import gzip
import shutil
import subprocess
import sys

import pytest

from esa_indexer.base.errors import MissingExtraError, SourceError
from support.directories import content_rdf, read, write
from support.mirror import Fault, serve_mirror

pytest.importorskip("warcio")


def record(url, block, kind="response", content_type="application/http; msgtype=response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(url, body, status="200 OK", headers="Content-Type: text/html"):
    return record(url, f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body)


def listing(folder, **urls):
    directory = {name: [(url, "", "")] for name, url in urls.items()}
    return write(folder, {"content.rdf.u8": content_rdf(directory)})


def crawled_words(paths, pages, **options):
    texts, _ = read(paths, pages=pages, **options)
    return {title: sorted(text.split()[1:]) for title, text in texts.items()}


@pytest.fixture
def words(tmp_path):
    """What a crawl adds to a directory that lists a host and a folder on it."""
    paths = listing(tmp_path, Host="http://www.Host.example/", Folder="http://host.example/~my%20cats/index.html")
    return lambda *records, **options: crawled_words(
        paths, write(tmp_path, {"crawl.warc": b"".join(records)}), **options
    )


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget")
def test_a_crawl_by_wget(tmp_path):
    with serve_mirror() as web:
        web.files = {
            "cats": b"<title>Cats</title><script>track()</script><p>whiskers<br>paws",
            "new-home": "<p>crème".encode("latin-1"),
            "unlisted": b"<p>stranger",
        }
        web.faults["bakery"] = [Fault(301, {"Location": "/new-home"})]
        urls = {name.title(): f"{web.url}/{name}" for name in ("cats", "bakery", "gone")}
        command = ["wget", "--no-proxy", "--no-config", "--no-hsts", "-qO", "pages", "--warc-file=crawl"]
        subprocess.run([*command, *urls.values(), f"{web.url}/unlisted"], cwd=tmp_path, check=False)
    assert crawled_words(listing(tmp_path, **urls), [tmp_path]) == {
        "Cats": ["Cats", "paws", "whiskers"],
        "Bakery": ["crème"],
        "Gone": [],
    }


def test_a_page_belongs_to_the_nearest_listed_site(words):
    assert words(
        response("https://host.example:443", b"front"),
        response("https://host.example/about?lang=en", b"about"),
        response("https://host.example/%7Emy%20cats/", b"cats"),
        response("https://host.example/~my cats/tabby/one.html", b"tabby"),
        response("https://host.example.org/", b"stranger"),
    ) == {"Host": ["about", "front"], "Folder": ["cats", "tabby"]}


def test_a_site_gives_ten_pages_each_once_and_always_the_listed_one(words):
    pages = [response(f"http://host.example/{n}", f"page{n}".encode()) for n in range(30)]
    front = response("http://host.example/", b"front")
    assert words(*pages[:2], *pages, front, front)["Host"] == ["front", *(f"page{n}" for n in range(9))]


def test_only_text_that_was_served_counts(words):
    assert words(
        response("http://host.example/1", b"missing", "404 Not Found"),
        response("http://host.example/2", b"picture", headers="Content-Type: image/gif"),
        response("http://host.example/3", b""),
        response("http://host.example/4", b"odd", headers="Content-Type: text/html; charset=nonesuch"),
        response("http://host.example/", b"", "302 Found", "Location: http://[broken"),
        response("http://host.example/5", gzip.compress(b"<b>packed</b>"), headers="Content-Encoding: gzip"),
        response("http://host.example/6", "кот".encode("koi8-r"), headers="Content-Type: text/html;charset=KOI8-R"),
        record("http://host.example/7", b"extracted", "conversion", "text/plain"),
        record("http://host.example/8", b"GET /8 HTTP/1.1\r\n\r\nasked", "request"),
    )["Host"] == ["extracted", "packed", "кот"]


def test_a_huge_page_gives_only_its_start(words):
    assert len(words(response("http://host.example/", b"word " * 1_000_000))["Host"]) == 4000


@pytest.mark.parametrize("kept_bytes", [3, 20, 45, 80, 120, 145, 160, 200])
def test_a_crawl_that_is_cut_short_needs_allow_partial(kept_bytes, words):
    records = (response("http://host.example/", b"front"), response("http://b.example/", b"x" * 99)[:kept_bytes])
    with pytest.raises(SourceError, match=r"crawl\.warc is cut short"):
        words(*records)
    assert words(*records, allow_partial=True)["Host"] == ["front"]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"<html>", "not a WARC file"), (response("http://other.example/", b"text"), "no page of a listed site")],
    ids=["html", "other sites"],
)
def test_useless_pages_are_refused(data, message, words):
    with pytest.raises(SourceError, match=rf"crawl\.warc.*{message}"):
        words(data)


def test_the_extra_is_named(words, monkeypatch):
    monkeypatch.setitem(sys.modules, "warcio", None)
    with pytest.raises(MissingExtraError, match=r"\[warc\]"):
        words(response("http://host.example/", b"front"))
