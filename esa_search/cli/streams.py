"""Writes results chunk by chunk, so that memory stays flat."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click
import orjson

from esa_search.cli.output import printable, shortened

_OPENING_CHARACTERS = 200
_FORMULA_START = re.compile(r"[ ]*[=+\-@\"]")
_FORMULA_LINE = re.compile(f"\n{_FORMULA_START.pattern}")


def write_tsv(header: Sequence[str], chunks: Iterable[Sequence[Sequence[Any]]]) -> None:
    """A chunk is a list of columns. The header waits for the first, so that an early error leaves no output."""
    lines = ["\t".join(header)]
    for columns in chunks:
        lines += map("\t".join, zip(*map(_cells, columns), strict=True))
        sys.stdout.write("\n".join([*lines, ""]))
        lines = []


def write_json_array(chunks: Iterable[Sequence[Any]]) -> None:
    opening = b"[\n"
    for items in filter(None, chunks):
        click.echo(opening + b",\n".join(map(orjson.dumps, items)), nl=False)
        opening = b",\n"
    click.echo("[]" if opening == b"[\n" else "\n]")


def opening_of(text: str) -> str:
    """Enough to know a text by, in a cell beside its id."""
    return shortened(text, _OPENING_CHARACTERS)


def _cells(values: Sequence[Any]) -> Iterable[str]:
    """An apostrophe keeps a spreadsheet from taking a text for a formula or a quotation."""
    if not values or isinstance(values[0], float):
        return map("%.6f".__mod__, values)
    if not isinstance(values[0], str):
        return map(str, values)
    if not "".join(values).isprintable():
        values = [*map(printable, values)]
    if not _FORMULA_LINE.search("\n".join(["", *values])):
        return values
    return (f"'{text}" if _FORMULA_START.match(text) else text for text in values)
