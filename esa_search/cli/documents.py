"""The input of the commands that take texts with their ids."""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

from esa_indexer.analysis.detection import other_language
from esa_indexer.sources.skipped import SkippedFile, list_causes
from esa_indexer.sources.source import ReadOptions
from esa_search.cli.language import name_mismatch
from esa_search.cli.opening import open_esa
from esa_search.cli.options import column_options, combined, reading_options
from esa_search.cli.output import notice
from esa_search.files.documents import DocumentReader, Texts

_LINES_THAT_MAY_BE_TEXTS = 5

document_options = combined(
    click.argument("paths", metavar="[FILE_OR_FOLDER]...", nargs=-1, type=click.Path(path_type=Path)),
    column_options,
    click.option("--lines", "as_lines", is_flag=True, help="Take each line for a text, as with standard input."),
    reading_options,
)


class GivenDocuments:
    """Reads the first texts before it opens the index, so that a faulty file fails at once."""

    def __init__(
        self, paths: tuple[Path, ...], columns: dict[str, Any], as_lines: bool, reading: dict[str, Any], **opening: Any
    ) -> None:
        if not paths and sys.stdin.isatty():
            raise click.UsageError("Give a table, a document or a folder, or pipe texts in.")
        self._skipped: list[SkippedFile] = []
        reader = DocumentReader(ReadOptions(**columns, **reading), as_lines, self._skipped.append)
        chunks = (chunk for chunk in reader.read([path.expanduser() for path in paths] or [Path("-")]) if chunk.ids)
        first = next(chunks, Texts([], []))
        self.chunks: Iterator[Texts] = chain([first], chunks)
        self.esa = esa = open_esa(**opening)
        name_mismatch("the texts", other_language(first.texts[:200], esa.language), esa.language)
        if len(paths) == 1 and first.ids == [paths[0].name] and paths[0].suffix.lower() == ".txt":
            _suggest_lines(paths[0], first.texts[0])

    def all(self) -> Texts:
        return Texts(*([*chain.from_iterable(parts)] for parts in zip(*self.chunks, strict=True)))

    def name_skipped(self, heading: str = "Files that were not read") -> None:
        if self._skipped:
            notice(f"{heading}: {len(self._skipped):,}. {list_causes(self._skipped)}")


def _suggest_lines(path: Path, text: str) -> None:
    if text.strip().count("\n") >= _LINES_THAT_MAY_BE_TEXTS - 1 and "\n\n" not in text.strip():
        notice(f"{path} is read as one document. If each line is a text, add --lines.")
