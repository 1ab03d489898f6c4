"""Results go to standard output, and notices to standard error."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import click

from esa_search.cli.wording import with_options
from esa_search.results.concepts import Concept
from esa_search.results.display import unknown_words_note

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_SHOWN_CHARACTERS = 60
_OPTIONAL_COLUMNS = "Key", "Broader", "Source", "Passage"


def printable(text: str) -> str:
    """On one line, and unable to send commands to a terminal."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def shortened(text: str, characters: int = _SHOWN_CHARACTERS) -> str:
    return text if len(text) <= characters else f"{text[: characters - 3]}..."


def joined_titles(concepts: Iterable[Concept]) -> str:
    return "; ".join([concept.title for concept in concepts])


def as_dicts(records: Iterable[Any]) -> list[dict[str, Any]]:
    return [record._asdict() for record in records]


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[str] = ()) -> None:
    """Columns named in `right` are aligned to the right. One of `_OPTIONAL_COLUMNS` is left out if it is empty."""
    shown = [at for at, name in enumerate(header) if name not in _OPTIONAL_COLUMNS or any(row[at] for row in rows)]
    lines = [[printable("" if row[at] is None else str(row[at])) for at in shown] for row in (header, *rows)]
    header = lines[0]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            gap + cell if name in right else cell + gap for name, cell, gap in zip(header, line, gaps, strict=True)
        ]
        click.secho("  ".join(cells).rstrip(), bold=number == 0 or None)


def print_facts(facts: Sequence[tuple[str, object]]) -> None:
    width = max(len(label) for label, _ in facts)
    for label, value in facts:
        click.echo(f"{label:{width}}  {printable(str(value))}")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def notice(message: str) -> None:
    click.echo(printable(message), err=True)


def advise(messages: Iterable[str]) -> None:
    """The library's advice, in terms of the command's options."""
    for message in messages:
        notice(with_options(message))


def name_unknown(words: Iterable[str]) -> None:
    if note := unknown_words_note(words):
        notice(note)


def format_size(size: int) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
