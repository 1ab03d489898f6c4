"""The manual's examples run as written, it names all that is public, and its links lead somewhere."""

import importlib
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import click
import pytest

import esa_search
from esa_search.cli import main
from support.manual import PAGES, ROOT, ManualPage, read_page

USER_PAGES = [page for path, page in PAGES.items() if path.name != "architecture.md"]
PUBLIC_MODULES = ("esa_search", "esa_search.explore", "esa_search.files", "esa_search.sklearn")
PUBLIC_CLASSES = ("ESA", "Collection", "CrossLingualESA", "ESAClassifier")
INTERNAL_METHODS = {"scorer"}  # without an underscore only because other modules of ours call them


@pytest.mark.parametrize("path", [path for path, page in PAGES.items() if page.examples], ids=lambda path: path.name)
def test_examples_run(path, tmp_path):
    """As one script, so that Python blocks share their names and run in turn with the shell's."""
    steps = [
        f"exec({code!r})"
        if language == "python"
        else f"__import__('subprocess').run(['bash', '-eo', 'pipefail', '-c', {code!r}], check=True)"
        for language, code in PAGES[path].examples
    ]
    result = subprocess.run(
        [sys.executable, "-c", "\n".join(steps)],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def missing(names, pages):
    return [name for name in names if not any(page.names(name) for page in pages)]


def pages_naming(name):
    return [page for page in USER_PAGES if page.names(name)]


def commands(group, line):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield f"{line} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{line} {name}")


COMMANDS = dict(commands(main, "esa"))


@pytest.mark.parametrize("line", COMMANDS)
def test_options_are_documented_on_a_page_that_names_their_command(line):
    options = [max(param.opts, key=len) for param in COMMANDS[line].params if isinstance(param, click.Option)]
    assert missing([line, *options], pages_naming(line)) == []


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_public_names_are_documented(module):
    assert missing(importlib.import_module(module).__all__, USER_PAGES) == []


@pytest.mark.parametrize("name", PUBLIC_CLASSES)
def test_methods_are_documented_on_a_page_that_names_their_class(name):
    methods = [method for method in vars(getattr(esa_search, name)) if not method.startswith("_")]
    assert missing(sorted({*methods} - INTERNAL_METHODS), pages_naming(name)) == []


def test_recipe_settings_are_documented():
    settings = [setting.name for setting in fields(esa_search.Recipe)]
    assert missing([*settings, "named", "replace"], [PAGES[ROOT / "docs" / "recipes.md"]]) == []


def broken_links(path):
    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        return target.exists() and (not anchor or anchor in read_page(target).anchors)

    return [link for link in read_page(path).links if not leads_somewhere(link)]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    assert broken_links(path) == []


def test_prose_comments_and_parts_of_words_document_nothing():
    page = ManualPage("A window to build. `window_drop`, `--index-b`\n\n```python\nesa.explain(a, b)  # refresh\n```")
    absent = ["window", "build", "--index", "index", "refresh"]
    assert missing([*absent, "window_drop", "--index-b", "explain"], [page]) == absent


def test_a_missing_file_or_anchor_is_a_broken_link(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("# Is `k` 0.5?\n\n[a](#is-k-05) [b](a.md#is-k-05) [c](a.md#gone) [d](#gone) ![e](e.png) `[f](f)`")
    assert broken_links(path) == ["a.md#gone", "#gone", "e.png"]
