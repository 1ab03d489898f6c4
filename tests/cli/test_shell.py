import json
import os
import sys

import pytest
from click.testing import CliRunner

from esa_search.cli import main


@pytest.fixture
def run(small_index):
    return lambda *arguments, input=None: CliRunner().invoke(main, [*arguments, "--index", str(small_index)], input)


@pytest.mark.parametrize(
    ("lines", "command"),
    [
        ("\ufeffjaguar cars\r\n\r\n", ["concepts", "jaguar cars"]),
        (":k 2\ncat\n:quit\ndog\n", ["concepts", "cat", "-k", "2"]),
        (":text cat | dog", ["concepts", "cat | dog"]),
        ("cat|dog fur", ["compare", "cat", "dog fur", "--explain"]),
        (":words cat", ["related", "cat"]),
        (":concept Cat", ["related", "--concept", "Cat"]),
    ],
)
def test_a_line_prints_what_its_command_does(run, lines, command):
    result = run("shell", input=lines)
    assert result.exit_code == 0
    assert result.stdout == run(*command).stdout != ""


@pytest.mark.parametrize("line", [":k 0", ":k many", ":what", ":words", "a | b | c", "cat |", ":concept Nothing"])
def test_a_bad_line_is_reported_and_the_shell_goes_on(run, line):
    result = run("shell", "--json", input=f"{line}\npurrs\n")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: ")
    assert json.loads(result.stdout)["concepts"][0]["title"] == "Cat"


def test_a_terminal_has_completion_and_a_private_history(small_index, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    pytest.importorskip("readline")

    def session(keys, expected):
        arguments = ["-m", "esa_search", "shell", "--index", str(small_index)]
        environment = os.environ | {"ESA_DATA": str(tmp_path), "TERM": "xterm", "INPUTRC": os.devnull}
        with pexpect.spawn(sys.executable, arguments, env=environment, timeout=60) as shell:
            shell.expect("esa> ")
            shell.send(f"{keys}\r")
            shell.expect(expected)
            shell.expect("esa> ")
            shell.sendeof()
            shell.expect(pexpect.EOF)
        assert shell.exitstatus == 0

    session(":con\tboe\t", "Jaguar Cars")
    history = tmp_path / "shell-history"
    assert history.read_text().splitlines()[-1].replace("\\040", " ").strip() == ":concept boeing 747"
    assert history.stat().st_mode & 0o077 == 0
    session("\x1b[A", "Jaguar Cars")
