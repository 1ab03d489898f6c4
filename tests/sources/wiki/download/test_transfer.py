import random
import re
import shutil
import signal
import subprocess
import sys
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from esa_indexer.base.errors import DownloadError, InputError
from esa_indexer.sources.wiki.download import fetch_dump, fetching, server
from support.mirror import Fault, serve_mirror

DATA = random.Random(0).randbytes(300_000)
NAME = "simplewiki-2026-11-01-p1p9.xml.bz2"


@pytest.fixture
def part(mirror):
    return mirror.add_export("simplewiki", "2026-11-01", {"p1p9": DATA})[0]


def ranges(mirror):
    return [request.headers.get("Range") for request in mirror.downloads()]


def leave(folder, name, data):
    folder.mkdir()
    (folder / name).write_bytes(data)


def start_process(mirror, folder):
    code = "import sys, esa_indexer.sources.wiki.download as d; d.fetch_dump('simplewiki', *sys.argv[1:])"
    return subprocess.Popen(
        [sys.executable, "-c", code, folder, mirror.url],
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_a_broken_transfer_resumes_however_often_it_breaks(mirror, part, fetch):
    mirror.faults[part] = [Fault(cut_after=10_000) for _ in range(20)]
    assert fetch() == [DATA]
    assert ranges(mirror) == [None, *(f"bytes={n * 10_000}-" for n in range(1, 21))]


def test_a_stalled_transfer_times_out_and_resumes(mirror, part, fetch, monkeypatch):
    monkeypatch.setattr(server, "TIMEOUT_SECONDS", 0.5)
    mirror.faults[part] = [Fault(cut_after=1000, stall=True)]
    assert fetch() == [DATA]
    assert "bytes=1000-" in ranges(mirror)


def test_a_server_without_ranges(mirror, part, fetch):
    mirror.has_ranges = False
    mirror.faults[part] = [Fault(cut_after=100_000), Fault(cut_after=50)]
    assert fetch() == [DATA]
    assert len(mirror.downloads()) == 3


@pytest.mark.parametrize("has_sizes", [True, False])
@pytest.mark.parametrize("left", [DATA[:777], DATA, DATA + b"more", b"wrong start"], ids=len)
def test_whatever_an_earlier_run_left(left, has_sizes, mirror, part, fetch, folder):
    mirror.has_sizes = has_sizes
    leave(folder, f"{NAME}.part", left)
    assert fetch() == [DATA]
    assert (None in ranges(mirror)) == (not DATA.startswith(left))
    assert not list(folder.glob("*.part"))


def test_verified_files_are_not_fetched_again_and_damaged_ones_are(mirror, fetch, folder):
    first, second = mirror.add_export("simplewiki", "2026-11-01", {"p1p9": DATA, "p10p19": b"second"})
    fetch()
    (folder / NAME).write_bytes(DATA[::-1])
    assert fetch() == fetch() == [DATA, b"second"]
    assert (len(mirror.downloads(first)), len(mirror.downloads(second))) == (2, 1)


@pytest.mark.parametrize("body", [DATA[::-1], DATA * 20], ids=["altered", "overlong"])
def test_a_wrong_file_is_fetched_once_more_and_never_kept(body, mirror, part, fetch, folder):
    mirror.faults[part] = [Fault(body=body) for _ in range(3)]
    with pytest.raises(DownloadError, match=f"{NAME} failed its sha256 checksum"):
        fetch()
    assert not list(folder.glob("simplewiki*"))
    assert fetch() == [DATA]


def test_pauses_grow_and_follow_retry_after(mirror, part, fetch, pauses):
    mirror.faults[part] = [
        Fault(503),
        Fault(500),
        Fault(429, {"Retry-After": "30"}),
        Fault(429, {"Retry-After": "soon"}),
        Fault(503, {"Retry-After": formatdate(time.time() + 600, usegmt=True)}),
    ]
    assert fetch() == [DATA]
    assert pauses[:4] == [1, 2, 30, 8]
    assert 16 < pauses[4] <= 600


def test_a_busy_server_is_not_taken_for_a_missing_dump(mirror, part, fetch):
    mirror.add_export("simplewiki", "2026-10-01", {"p1p9": b"old"})
    mirror.faults[part.replace(NAME, "SHA256SUMS")] = [Fault(429), Fault(cut_after=20)]
    assert fetch() == [DATA]


@pytest.mark.parametrize(
    ("fault", "attempts", "message"),
    [
        (Fault(503), server.ATTEMPTS, "HTTP 503.*again later"),
        (Fault(429, {"Retry-After": "86400"}), 1, "HTTP 429.*again later"),
        (Fault(cut_after=0), server.ATTEMPTS, "will resume"),
        (Fault(403), 1, "HTTP 403.*ESA_CONTACT"),
        (Fault(404), 1, "HTTP 404"),
    ],
)
def test_lasting_failures_end_with_the_cause(fault, attempts, message, mirror, part, fetch):
    mirror.faults[part] = [fault] * 20
    with pytest.raises(DownloadError, match=f"{NAME}.*{message}"):
        fetch()
    assert len(mirror.downloads()) == attempts


def test_a_server_that_is_down_is_reported_after_few_attempts(mirror, folder, pauses):
    with serve_mirror() as stopped:
        pass
    with pytest.raises(DownloadError, match="Check the network or `mirror`"):
        fetch_dump("simplewiki", folder, stopped.url)
    assert pauses == [1, 2]


def test_redirects_are_followed(mirror, part, fetch):
    mirror.files["moved"] = DATA
    mirror.faults[part] = [Fault(302, {"Location": "/moved"})]
    assert fetch() == [DATA]
    assert mirror.downloads("moved")


def test_the_user_agent_names_the_program_and_the_users_contact(mirror, part, fetch, monkeypatch):
    monkeypatch.setenv("ESA_CONTACT", "me@example.org")
    fetch()
    [agent] = {request.headers["User-Agent"] for request in mirror.requests}
    assert re.fullmatch(r"esa-search/[\d.]+ \(me@example\.org; .+\) httpx/[\d.]+", agent)
    monkeypatch.setenv("ESA_CONTACT", "me\r\nCookie: 1")
    with pytest.raises(InputError, match="ESA_CONTACT"):
        fetch()


def test_free_space_is_checked_first_for_what_is_still_missing(mirror, part, fetch, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=fetching.SPARE_BYTES + 1000))
    with pytest.raises(DownloadError, match=r"simplewiki needs .* is free"):
        fetch()
    assert not mirror.downloads()
    (folder / f"{NAME}.part").write_bytes(DATA[:-1000])
    assert fetch() == [DATA]


def test_a_folder_that_cannot_be_written_is_named(part, fetch, folder):
    folder.write_text("a file in the way")
    with pytest.raises(DownloadError, match="cannot be saved in"):
        fetch()


def test_notices_go_to_standard_error_and_only_on_request(mirror, part, fetch, folder, capsys):
    mirror.faults[part] = [Fault(503)]
    fetch(progress=True)
    printed = capsys.readouterr()
    assert not printed.out
    assert "Downloading 300kB of simplewiki" in printed.err
    assert "Trying again in 1 s" in printed.err
    fetch()
    assert capsys.readouterr() == ("", "")


def test_two_processes_share_one_download_and_two_connections(mirror, folder):
    parts = {f"p{n}p{n}": DATA[n:] for n in range(1, 7)}
    mirror.add_export("simplewiki", "2026-11-01", parts)
    mirror.seconds_per_file = 0.1
    processes = [start_process(mirror, folder) for _ in range(2)]
    assert [process.communicate(timeout=60)[1] for process in processes] == [b"", b""]
    assert [path.read_bytes() for path in sorted(folder.glob("*.bz2"))] == list(parts.values())
    assert len(mirror.downloads()) == len(parts)
    assert mirror.most_at_once <= 2


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_process_leaves_nothing_that_looks_whole(ending, mirror, part, fetch, folder):
    mirror.faults[part] = [Fault(cut_after=200_000, stall=True), Fault(cut_after=0, stall=True)]
    process = start_process(mirror, folder)
    partial = folder / f"{NAME}.part"
    assert mirror.stalled.wait(60)
    while not (partial.exists() and partial.stat().st_size):
        time.sleep(0.01)
    process.send_signal(ending)
    process.communicate(timeout=60)
    assert process.returncode == -ending
    assert len(mirror.downloads()) == 1
    assert not (folder / NAME).exists()
    mirror.faults.clear()
    assert fetch() == [DATA]
    assert ranges(mirror)[-1] is not None
