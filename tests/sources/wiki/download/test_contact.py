import shlex
import sys

import pexpect
import pytest

from esa_indexer.base.errors import DownloadError
from support.mirror import Fault

QUESTION = "Email address or URL"
ANONYMOUS = "(dump downloader"


@pytest.fixture(autouse=True)
def part(mirror):
    return mirror.add_export("simplewiki", "2026-11-01", {"p1p9": b"dump"})[0]


@pytest.fixture
def on_terminal(mirror, folder, monkeypatch):
    """Starts a shell command on a terminal; {} in it stands for a download."""
    monkeypatch.delenv("CI", raising=False)

    def start(command="{}", seconds=600):
        code = (
            "import sys; from esa_indexer.sources.wiki.download import contact, fetch_dump;"
            f"contact.ANSWER_SECONDS = {seconds}; fetch_dump('simplewiki', *sys.argv[1:], progress=True)"
        )
        download = shlex.join([sys.executable, "-c", code, str(folder), mirror.url])
        return pexpect.spawn("sh", ["-c", command.format(download)], encoding="utf-8", timeout=60)

    return start


def agent(mirror):
    assert mirror.downloads()
    [sent] = {request.headers["User-Agent"] for request in mirror.requests}
    return sent


@pytest.mark.parametrize(
    ("answer", "sent"), [("me@example.org", "(me@example.org; "), ("", ANONYMOUS), ("my password", ANONYMOUS)]
)
def test_a_terminal_is_asked_before_the_first_request(answer, sent, on_terminal, mirror):
    terminal = on_terminal()
    terminal.expect(QUESTION)
    assert not mirror.requests
    terminal.sendline(answer)
    terminal.read()
    assert sent in agent(mirror)


def test_the_question_lapses(on_terminal, mirror):
    assert QUESTION in on_terminal(seconds=0.01).read()
    assert ANONYMOUS in agent(mirror)


@pytest.mark.parametrize("command", ["{} </dev/null", "{} | cat", "CI=1 {}", "set -m; {} & wait"])
def test_a_script_is_told_but_not_asked(command, on_terminal, mirror):
    shown = on_terminal(command).read()
    assert "ESA_CONTACT" in shown
    assert QUESTION not in shown
    assert ANONYMOUS in agent(mirror)


def test_a_line_typed_ahead_is_left_for_the_shell(on_terminal, mirror):
    terminal = on_terminal('read go; {}; read line; echo "kept $line"')
    terminal.send("go\nme@example.org\n")
    assert "kept me@example.org" in terminal.read()
    assert ANONYMOUS in agent(mirror)


@pytest.mark.parametrize("value", ["me@example.org", "''"])
def test_the_setting_settles_it(value, on_terminal, mirror):
    assert "ESA_CONTACT" not in on_terminal(f"ESA_CONTACT={value} {{}}").read()
    assert value.strip("'") in agent(mirror)


@pytest.mark.parametrize(("status", "contact", "is_named"), [(429, "", True), (429, "a@b", False), (503, "", False)])
def test_a_rate_limit_names_the_missing_contact(status, contact, is_named, mirror, part, fetch, monkeypatch, capsys):
    monkeypatch.setenv("ESA_CONTACT", contact)
    mirror.faults[part] = [Fault(status)] * 20
    with pytest.raises(DownloadError) as raised:
        fetch(progress=True)
    assert ("ESA_CONTACT" in str(raised.value), "ESA_CONTACT" in capsys.readouterr().err) == (is_named, is_named)
