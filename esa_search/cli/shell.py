"""`esa shell`"""

import codecs
import contextlib
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import click

from esa_indexer.base.errors import ESAError, InputError
from esa_indexer.base.folders import data_folder
from esa_search.cli.compare import compare
from esa_search.cli.concepts import look_up
from esa_search.cli.opening import open_esa
from esa_search.cli.options import esa_options, json_option, k_option
from esa_search.cli.output import notice
from esa_search.cli.related import show_related_concepts, show_related_words
from esa_search.cli.wording import with_options
from esa_search.esa import ESA
from esa_search.explore.titles import TitleCompleter

_HELP = """\
TEXT            the concepts that it evokes
A | B           how related two texts are, and why
:words TEXT     the words nearest to it
:concept TITLE  a concept's nearest concepts and its words; Tab completes the title
:text TEXT      look up a text that holds | or starts with a colon
:k N            how many results to show
:help           this list
:quit           leave, as do Ctrl-D and Ctrl-C"""
_COMMANDS = [line.split()[0] for line in _HELP.splitlines() if line.startswith(":")]
_HISTORY_LINES = 1000
_COMPLETIONS = 40


@click.command("shell", epilog=f"\b\n{_HELP}")
@k_option("How many results.")
@click.option("--no-history", is_flag=True, help="Neither read nor save what was typed.")
@esa_options
@json_option
def command(k: int, no_history: bool, as_json: bool, **opening: Any) -> None:
    """Keep an index open for one look-up after another.

    \b
    Examples:
      esa shell --index wiki
      printf 'jaguar\\ncat | mouse\\n' | esa shell -k 3
    """
    shell = Shell(open_esa(**opening), k, as_json)
    if sys.stdin.isatty():
        notice(f"{len(shell.esa):,} concepts. Type a text, or two with | between them. :help lists the rest.")
        with _line_editing(shell, not no_history):
            shell.run(_typed_lines())
    elif not shell.run(_piped_lines()):
        sys.exit(1)


class Shell:
    def __init__(self, esa: ESA, k: int, as_json: bool) -> None:
        self.esa, self._k, self._as_json = esa, k, as_json

    def run(self, lines: Iterator[str]) -> bool:
        """False if a line could not be answered."""
        succeeded = True
        for line in filter(None, map(str.strip, lines)):
            if line.lower() in (":quit", ":q", ":exit"):
                break
            try:
                self._answer(line)
            except ESAError as error:
                notice(with_options(f"Error: {error}"))
                succeeded = False
        return succeeded

    def completions(self, line: str) -> list[str]:
        """Whole lines."""
        name, space, part = line.partition(" ")
        if not space:
            return [f"{command} " for command in _COMMANDS if line and command.startswith(line)]
        titles = [one.title for one in self._titles.complete(part, _COMPLETIONS)] if name == ":concept" else []
        # readline puts the matches' common start in place of the line, so each must continue it.
        return [
            line + title[len(part) :]
            for title in titles
            if title.lower().startswith(part.lower()) and title.isprintable()
        ]

    @cached_property
    def _titles(self) -> TitleCompleter:
        return TitleCompleter(self.esa)

    def _answer(self, line: str) -> None:
        name, _, rest = line.partition(" ")
        name, rest = name.lower(), rest.strip()
        shows = {":text": look_up, ":words": show_related_words, ":concept": show_related_concepts}
        if name in shows:
            if not rest:
                raise InputError(f"{name} needs something after it. :help shows what.")
            shows[name](self.esa, rest, self._k, self._as_json)
        elif name == ":k":
            if not (rest.isdecimal() and len(rest) < 10 and int(rest)):
                raise InputError(f":k needs a whole number of at least 1, not {rest!r:.40}.")
            self._k = int(rest)
        elif name == ":help":
            click.echo(_HELP, err=self._as_json)
        elif name.startswith(":"):
            raise InputError(f"There is no command {name!r:.40}. :help lists them.")
        elif "|" in line:
            texts = [text.strip() for text in line.split("|")]
            if len(texts) != 2 or not all(texts):
                raise InputError("Put one | between two texts, or use :text TEXT.")
            compare(self.esa, texts[0], texts[1], self._k, True, self._as_json)
        else:
            look_up(self.esa, line, self._k, self._as_json)


def _typed_lines() -> Iterator[str]:
    with contextlib.suppress(EOFError):
        while True:
            yield input("esa> ")
    click.echo(err=True)


def _piped_lines() -> Iterator[str]:
    """Line by line, so that another program can wait for each answer."""
    return codecs.iterdecode(sys.stdin.buffer, "utf-8-sig", "replace")


@contextlib.contextmanager
def _line_editing(shell: Shell, with_history: bool) -> Iterator[None]:
    try:
        import readline
    except ImportError:  # Windows has none, and its console edits lines itself
        yield
        return
    readline.set_completer_delims("")
    readline.set_completer(lambda line, number: [*shell.completions(line), None][number])
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    readline.set_history_length(_HISTORY_LINES)
    history = data_folder() / "shell-history"
    if with_history:
        with contextlib.suppress(OSError):
            readline.read_history_file(history)
    try:
        yield
    finally:
        if with_history:
            with contextlib.suppress(OSError):
                history.parent.mkdir(parents=True, exist_ok=True)
                history.touch(0o600)
                readline.write_history_file(history)
