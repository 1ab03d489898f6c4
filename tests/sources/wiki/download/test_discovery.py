import datetime
import hashlib
import subprocess
import sys

import pytest

from esa_indexer.base.errors import DownloadError, InputError
from esa_indexer.sources.wiki.download import fetch_dump, is_wiki_name, server

WHOLE, MULTISTREAM = "pages-articles.xml.bz2", "pages-articles-multistream.xml.bz2"


@pytest.mark.parametrize(
    "name", ["enwiki", "simplewiki", "cebwiki", "zh_min_nanwiki", "dewiktionary", "frwikivoyage", "specieswiki"]
)
def test_wiki_names(name):
    assert is_wiki_name(name)


@pytest.mark.parametrize("name", ["", "wiki", "teamwiki", "enwiki/", "../enwiki", "enwiki.xml", "enwiki\n"])
def test_other_names_reach_no_server(name, mirror, folder):
    assert not is_wiki_name(name)
    with pytest.raises(InputError, match="not a wiki's name"):
        fetch_dump(name, folder, mirror.url)
    assert not mirror.requests


def test_asking_about_a_name_imports_no_http_library():
    code = "import sys, esa_indexer.sources.wiki.download as d; d.is_wiki_name('enwiki'); print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_newest_complete_export_wins_and_comes_in_page_order(mirror, fetch):
    mirror.add_legacy("simplewiki", "20261220", {MULTISTREAM: b"legacy"})
    mirror.add_export("simplewiki", "2026-10-01", {"p1p9": b"old"})
    mirror.add_export("simplewiki", "2026-11-01", {"p100p999": b"c", "p2p10": b"a", "p11p99": b"b"})
    mirror.add_export("simplewiki", "2026-12-01", {"p1p9": b"still being made"}, complete=False)
    assert fetch() == [b"a", b"b", b"c"]


def test_an_export_that_a_mirror_has_half_copied_is_passed_over(mirror, fetch):
    mirror.add_export("simplewiki", "2026-10-01", {"p1p9": b"old"})
    del mirror.files[mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"a", "p10p19": b"b"})[1]]
    assert fetch() == [b"old"]


def test_without_listings_recent_months_are_tried(mirror, fetch):
    mirror.has_listings = False
    earlier = datetime.date.today() - datetime.timedelta(days=70)
    mirror.add_export("simplewiki", f"{earlier:%Y-%m}-01", {"p1p9": b"found"})
    assert fetch() == [b"found"]


def test_legacy_dumps_come_second_and_must_be_whole(mirror, fetch):
    mirror.add_export("simplewiki", "2026-12-01", {"p1p9": b"still being made"}, complete=False)
    mirror.add_legacy("simplewiki", "20261101", {MULTISTREAM: b"old"})
    mirror.add_legacy("simplewiki", "20261120", {WHOLE: b"one stream", MULTISTREAM: b"many streams"})
    mirror.add_legacy("simplewiki", "20261201", {"pages-articles1.xml-p1p9.bz2": b"first part only"})
    assert fetch() == [b"many streams"]


def test_the_latest_folder_has_dated_names_in_its_checksums(mirror, folder):
    mirror.add_legacy("simplewiki", "20261120", {WHOLE: b"dump"}, run="latest")
    [path] = fetch_dump("simplewiki", folder, f"{mirror.url}/")
    assert (path, path.read_bytes()) == (folder / f"simplewiki-20261120-{WHOLE}", b"dump")


def test_a_mirror_may_lie_under_a_path(mirror, folder):
    mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"dump"})
    mirror.files = {f"pub/wikimedia/{path}": data for path, data in mirror.files.items()}
    assert fetch_dump("simplewiki", folder, f"{mirror.url}/pub/wikimedia")[0].read_bytes() == b"dump"


@pytest.mark.parametrize("line", ["{sum} *{name}\r\n", "{sum}  ./{name}", "\n{sum}  {name}\n{sum}  _SUCCESS\n"])
def test_every_form_of_checksum_line(line, mirror, fetch):
    folder, _, name = mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"dump"})[0].rpartition("/")
    checksum = hashlib.sha256(b"dump").hexdigest().upper()
    mirror.files[f"{folder}/SHA256SUMS"] = line.format(sum=checksum, name=name).encode()
    assert fetch() == [b"dump"]


@pytest.mark.parametrize("name", ["../{name}", "{outside}/{name}", "..\\{name}", "dewiki-2026-11-01-p1p9.xml.bz2"])
def test_names_from_the_server_never_leave_the_folder(name, mirror, fetch, tmp_path):
    folder, _, real = mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"dump"})[0].rpartition("/")
    mirror.files[f"{folder}/SHA256SUMS"] += f"{'0' * 64}  {name.format(name=real, outside=tmp_path)}\n".encode()
    with pytest.raises(DownloadError, match="no part of this dump"):
        fetch()
    assert not list(tmp_path.rglob("*.bz2*"))


def test_an_unknown_wiki_is_named(fetch):
    with pytest.raises(DownloadError, match="no complete dump of simplewiki"):
        fetch()


def test_an_endless_listing_is_refused(mirror, fetch):
    mirror.files["other/mediawiki_content_current/simplewiki/" + "x" * server.MAX_TEXT_BYTES] = b""
    with pytest.raises(DownloadError, match="too long"):
        fetch()


@pytest.mark.parametrize("address", ["", "127.0.0.1", "file:///dumps", "http://", "http://127.0.0.1:port"])
def test_a_mirror_must_be_a_web_address(address, folder):
    with pytest.raises(InputError, match="`mirror` must be a web address"):
        fetch_dump("simplewiki", folder, address)


def test_a_password_in_the_mirror_is_sent_but_never_shown(mirror, folder):
    with pytest.raises(DownloadError) as raised:
        fetch_dump("simplewiki", folder, mirror.url.replace("//", "//reader:secret@"))
    assert "secret" not in str(raised.value)
    assert mirror.requests[0].headers["Authorization"].startswith("Basic ")
