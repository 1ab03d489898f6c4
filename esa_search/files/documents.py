"""Texts with their ids, from tables, documents and folders."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.io.compression import STANDARD_INPUT
from esa_indexer.io.header import Header
from esa_indexer.io.json_files import holds_json
from esa_indexer.io.names import find_column, name_key
from esa_indexer.io.table import Table, open_table, text_table
from esa_indexer.io.text import TextFile, open_text
from esa_indexer.sources.documents.layout import ID_NAMES, TITLE_NAMES, TextColumns, named_text_columns
from esa_indexer.sources.documents.records import clean_title
from esa_indexer.sources.documents.tables import TABLE
from esa_indexer.sources.formats import FileHead, SourceFile
from esa_indexer.sources.listing import list_file, list_folder
from esa_indexer.sources.paths import FileGroup, open_group
from esa_indexer.sources.registry import format_of_named_file
from esa_indexer.sources.skipped import READ_ERRORS, SkippedFile, printable, skipped_file
from esa_indexer.sources.source import ReadOptions
from esa_search.files.texts import CHUNK_CHARACTERS, joined_texts, read_data_header, text_positions

_HEADING_NAMES = [name for name in TITLE_NAMES if name not in ("name", "filename")]
"""Beside a text, a column `name` is as often its writer's."""


class Texts(NamedTuple):
    ids: list[str]
    texts: list[str]


def is_table(path: Path, options: ReadOptions) -> bool:
    return path.is_file() and format_of_named_file(FileHead(path), options) is TABLE


@dataclass(frozen=True)
class DocumentReader:
    """A row's id is in its id column, or else its number. A file's id is its path, from the folder that was named."""

    options: ReadOptions
    as_lines: bool
    on_skipped: Callable[[SkippedFile], None]
    _tables_by_id: dict[str, str] = field(default_factory=dict)

    def read(self, paths: Sequence[Path]) -> Iterator[Texts]:
        """In chunks, in the order of the input."""
        for path in paths:
            prefix = f"{printable(path.as_posix())}:" if len(paths) > 1 else ""
            if path.is_dir():
                yield from self._folder(path, prefix and f"{prefix[:-1]}/")
            elif self.as_lines or path == STANDARD_INPUT or (path.exists() and not path.is_file()):
                yield from self._stream(path, prefix)
            elif self._names_columns or is_table(path, self.options):
                yield from self._table(path, prefix)
            else:
                file = list_file(path, self.options)
                yield from self._documents(FileGroup(None, [file]), prefix.removesuffix(f"{printable(path.name)}:"))

    @property
    def _names_columns(self) -> bool:
        options = self.options
        return bool(
            options.text_column or options.title_column or options.id_column or options.delimiter or options.header
        )

    def _folder(self, folder: Path, prefix: str) -> Iterator[Texts]:
        listing = list_folder(folder, self.options)
        for skipped in listing.skipped:
            self.on_skipped(skipped)
        runs: list[list[SourceFile]] = []
        for file in listing.files:
            if not runs or file.format is TABLE or file.format is not runs[-1][-1].format:
                runs.append([])
            runs[-1].append(file)
        for files in runs:
            if files[0].format is not TABLE:
                yield from self._documents(FileGroup(folder, files), prefix)
                continue
            try:
                yield from self._table(
                    files[0].path, f"{prefix}{printable(files[0].path.relative_to(folder).as_posix())}:"
                )
            except READ_ERRORS as error:
                self.on_skipped(skipped_file(files[0].path, error))

    def _documents(self, group: FileGroup, prefix: str) -> Iterator[Texts]:
        for batch in open_group(group, self.options).batches():
            found = Texts([], [])
            for record in batch.parse():
                if isinstance(record, Document):
                    found.ids.append(prefix + (record.key or record.title))
                    found.texts.append(_with_title(record))
                elif isinstance(record, SkippedFile):
                    self.on_skipped(record)
            yield found

    def _stream(self, path: Path, prefix: str) -> Iterator[Texts]:
        with open_text(path, self.options.encoding) as file:
            if not self.as_lines and (self._names_columns or holds_json(file, self.options)):
                yield from self._rows(text_table(file, self.options, self._expected), prefix)
            else:
                yield from _lines(file, prefix)

    def _table(self, path: Path, prefix: str) -> Iterator[Texts]:
        with open_table(path, self.options, self._expected) as table:
            yield from self._rows(table, prefix)

    @property
    def _expected(self) -> TextColumns:
        return TextColumns(self.options.title_column, *named_text_columns(self.options))

    def _rows(self, table: Table, prefix: str) -> Iterator[Texts]:
        header = read_data_header(table, self._expected, self.options.header)
        named = self.options.id_column
        id_name = None if named is False else named or find_column(header.names, ID_NAMES)
        id_position = None if id_name is None else table.position(header, id_name, "id_column")
        positions = self._text_positions(table, header, id_position)
        first_number, _ = table.head_below(header)[0]
        above, done = None, 0
        for block in table.blocks(header.start, len(header.names)):
            if above is None:
                above = block.ordinals[0] - (first_number - header.start) - 1
            if header.row and header.row.cells[0] in block.column(0):  # as where exports were joined
                block = block.where([row.cells != header.row.cells for row in block.rows()])
            numbers, texts = [ordinal - above for ordinal in block.ordinals], joined_texts(block, positions)
            if id_position is not None:
                ids = zip(block.column(id_position), numbers, strict=True)
                yield Texts([self._own_id(id, prefix) if id else f"{prefix}row {number}" for id, number in ids], texts)
            elif numbers:
                yield _numbered(dict(zip(numbers, texts, strict=True)), done, done := numbers[-1], prefix)
        if id_position is None and above is not None:
            yield _numbered({}, done, table.last_blank - above, prefix)

    def _own_id(self, id: str, prefix: str) -> str:
        """One that an earlier table has too gets its file's name."""
        return id if not prefix or self._tables_by_id.setdefault(id, prefix) == prefix else prefix + id

    def _text_positions(self, table: Table, header: Header, id_position: int | None) -> list[int]:
        """A title counts as text, unless the user has named the columns and not that one."""
        options = self.options
        titles = [table.position(header, options.title_column, "title_column")] if options.title_column else []
        if named := named_text_columns(options):
            return titles + [table.position(header, name, "text_column") for name in named]
        others = [name for at, name in enumerate(header.names) if at != id_position and name_key(name)]
        if len(others) == 1:
            return [header.names.index(others[0])]
        if not titles and (title := find_column(others, _HEADING_NAMES)) is not None:
            titles = [header.names.index(title)]
        return list(dict.fromkeys(titles + text_positions(table, header, None, "text_column")))


def _numbered(texts: dict[int, str], done: int, last: int, prefix: str) -> Texts:
    """Blank rows count, so that the results line up with the table."""
    numbers = range(done + 1, last + 1)
    return Texts([f"{prefix}{number}" for number in numbers], [texts.get(number, "") for number in numbers])


def _with_title(document: Document) -> str:
    """Unless the text has it, or it is only the file's name."""
    is_file_name = document.title in clean_title((document.key or "").replace("_", " "))
    return document.text if is_file_name or document.title in document.text else f"{document.title}\n\n{document.text}"


def _lines(file: TextFile, prefix: str) -> Iterator[Texts]:
    done = 0
    while lines := file.read_lines(CHUNK_CHARACTERS):
        texts = lines.removesuffix("\n").split("\n")
        yield Texts([f"{prefix}{number}" for number in range(done + 1, done + len(texts) + 1)], texts)
        done += len(texts)
    if not done:
        raise SourceError(f"{file.label} is empty. Put a text on each line.")
