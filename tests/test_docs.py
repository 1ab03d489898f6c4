"""The docs' examples run as written, and the docs name all that is public."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import esa_search
from esa_search.cli import main
from esa_search.cli.app import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
# Commands that need the network, large files or a server are fenced as `console`.
RUNNABLE = re.compile(r"^```(bash|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if RUNNABLE.search(p.read_text("utf-8"))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    """As one script, so that Python blocks share their names and run in turn with the shell's."""
    steps = [
        f"exec({code!r})"
        if language == "python"
        else f"__import__('subprocess').run(['bash', '-eo', 'pipefail', '-c', {code!r}], check=True)"
        for language, code in RUNNABLE.findall(page.read_text(encoding="utf-8"))
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [sys.executable, "-c", "\n".join(steps)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def options_of(command):
    nested = command.commands.values() if isinstance(command, click.Group) else []
    own = [param.opts[0] for param in command.params if isinstance(param, click.Option)]
    return own + [option for one in nested for option in options_of(one)]


def test_every_command_option_and_public_name_is_documented():
    names = [f"esa {name}" for name in COMMANDS]
    names += [option for name in COMMANDS for option in options_of(main.get_command(None, name))]
    names += [name for name in (*esa_search.__all__, *vars(esa_search.ESA)) if not name.startswith("_")]
    names += vars(esa_search.Recipe())
    assert [name for name in names if name not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_architecture_map_is_true():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", text))
    packages = [ROOT / "esa_search", ROOT / "indexer" / "esa_indexer"]
    assert [name for name in named if not any((place / name).exists() for place in (ROOT, *packages))] == []
    folders = {f"{init.parent.name}/" for package in packages for init in package.glob("*/__init__.py")}
    assert folders - named == set()
