"""Texts with the subjects that people gave them. They add to the concepts' words, or measure the tagging."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from esa_indexer.analysis.names import own_names
from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.index.document import Document
from esa_indexer.index.schema import LEAD_CHARACTERS
from esa_indexer.io.cells import as_text, shorten
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.header import Match
from esa_indexer.io.names import find_column, label_key, list_columns
from esa_indexer.io.table import Table, open_table
from esa_indexer.sources.documents.frames import frame_rows, is_frame
from esa_indexer.sources.documents.layout import TextColumns, text_columns
from esa_indexer.sources.documents.python_objects import is_collection
from esa_indexer.sources.documents.records import clean_key, split_names
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Source

SUBJECT_NAMES = "subjects", "subjecturis", "labels", "tags", "concepts", "keywords", "subject", "label", "tag"
EXAMPLE_CHARACTERS = 3_000
"""A paper's opening tells of its subjects. All of it would make them answer to any word."""
_SHORT_CHARACTERS, _MOST_COPIES = 300, 8
_BRACKETED = re.compile(r"(?:<[^<>\s]+>\s*)+")
_NAMED_UNKNOWN = 10


class Example(NamedTuple):
    text: str
    subjects: list[str]
    """Keys or labels. One may yet turn out to be several, with commas between them."""


class Examples(list[Example]):
    path: Path | None = None
    """The file that they were read from, whose permissions limit the index's."""


class _ExampleHeader(TextColumns):
    def match_usual_names(self, cells: Sequence[str]) -> Match:
        return Match.STRONG if _columns(cells) else Match.NONE


def has_examples(path: Path, options: FileOptions) -> bool:
    try:
        with open_table(path, options, _ExampleHeader()) as table:
            return _is_annifs(table) or _columns(table.find_header(_ExampleHeader(), options.header).names) is not None
    except SourceError:
        return False


def read_examples(given: Any, options: FileOptions) -> Examples:
    """From a table's path, a data frame, dicts, or (text, subjects) pairs."""
    if isinstance(given, Examples):
        return given
    if isinstance(given, str | os.PathLike):
        examples = Examples(_from_table(path := Path(given).expanduser(), options))
        examples.path = path
        return examples
    if not is_collection(given) or isinstance(given, Mapping):
        raise InputError(f"Give the examples as a file, or as rows of a text and its subjects, not {given!r:.60}.")
    return Examples(map(_from_row, frame_rows(given) if is_frame(given) else given))


def _columns(names: Sequence[Any]) -> tuple[list[Any], Any] | None:
    """Those of the text, a title first, and that of the subjects."""
    subjects = find_column(names, SUBJECT_NAMES)
    others = [name for name in names if name != subjects]
    texts = [name for name in (find_column(others, ["title"]), *text_columns(others)) if name is not None]
    return (texts, subjects) if texts and subjects is not None else None


def _is_annifs(table: Table) -> bool:
    """No header, and on each line a text, a tab, and URIs in angle brackets."""
    return bool(table.head) and all(_BRACKETED.fullmatch(row.cell(1)) and row.filled <= 2 for row in table.head)


def _from_table(path: Path, options: FileOptions) -> Iterator[Example]:
    with open_table(path, options, _ExampleHeader()) as table:
        is_annifs = _is_annifs(table)
        header = table.read_header(_ExampleHeader(), False if is_annifs else options.header)
        if not (columns := (["1"], "2") if is_annifs else _columns(header.names)):
            raise SourceError(f"{path} needs the columns `text` and `subjects`. It has {list_columns(header.names)}.")
        texts, subjects = [*map(header.names.index, columns[0])], header.names.index(columns[1])
        for row in table.rows_below(header):
            yield Example("\n\n".join(filter(None, map(row.cell, texts))), _subjects(row.cell(subjects)))


def _from_row(row: Any) -> Example:
    if isinstance(row, Mapping) and (columns := _columns([*row])):
        return Example(
            "\n\n".join(filter(None, (as_text(row[name]) for name in columns[0]))), _subjects(row[columns[1]])
        )
    if isinstance(row, tuple | list) and len(row) == 2 and isinstance(row[0], str):
        return Example(row[0], _subjects(row[1]))
    raise InputError(f'An example is (text, subjects) or {{"text": ..., "subjects": [...]}}, not {row!r:.60}.')


def _subjects(cell: Any) -> list[str]:
    is_bracketed = isinstance(cell, str) and _BRACKETED.fullmatch(cell)
    return split_names(cell.replace("<", "").replace(">", "\n") if is_bracketed else cell, commas=False)


class SubjectFinder:
    """From a key, or else a title, or else another name in any letter case, to a concept's number."""

    def __init__(self, keys: Sequence[str | None], titles: Sequence[str], aliases: Iterable[Iterable[str]]) -> None:
        self.unknown: Counter[str] = Counter()
        self._exact: dict[str | None, int] = {}
        self._loose: dict[str, int] = {}
        for number, name in (*enumerate(keys), *enumerate(titles)):
            if name:
                self._exact.setdefault(name, number)
                self._loose.setdefault(label_key(name), number)
        for number, names in enumerate(aliases):
            for name in filter(None, names):
                self._loose.setdefault(label_key(name), number)

    def find(self, subjects: Iterable[str]) -> set[int]:
        found: set[int | None] = set()
        for subject in subjects:
            parts = [subject] if self._number(subject) is not None else _parts(subject, self._number)
            found.update(map(self._number, parts))
            self.unknown.update(part for part in parts if self._number(part) is None)
        return {number for number in found if number is not None}

    def notes(self) -> list[str]:
        named = ", ".join(f"{shorten(name)} ({count:,})" for name, count in self.unknown.most_common(_NAMED_UNKNOWN))
        more = f" and {len(self.unknown) - _NAMED_UNKNOWN:,} more" * (len(self.unknown) > _NAMED_UNKNOWN)
        counts = f"{len(self.unknown):,}, given {self.unknown.total():,} in all"
        return [f"Subjects that the vocabulary lacks: {counts}. {named}{more}."] if self.unknown else []

    def _number(self, subject: str) -> int | None:
        number = self._exact.get(clean_key(subject))
        return self._loose.get(label_key(subject)) if number is None else number


def _parts(subject: str, number: Any) -> list[str]:
    """A label may hold commas and spaces, so these part subjects only where that gives known ones."""
    by_commas, by_spaces = [part.strip() for part in subject.split(",") if part.strip()], subject.split()
    if any(number(part) is not None for part in by_commas):
        return by_commas
    return by_spaces if all("://" in part for part in by_spaces) else [subject]


def added_text(text: str) -> str:
    """What an example adds to its subjects. Each word of a short one says more of them, so it is repeated."""
    return f"{text[:EXAMPLE_CHARACTERS]}\n" * min(round(_SHORT_CHARACTERS / (len(text) + 1)) or 1, _MOST_COPIES)


def with_examples(
    sources: Sequence[Source], examples: Sequence[Example], language: str
) -> tuple[list[Source], list[str]]:
    """The sources, read whole, with each example's text added to its subjects'. Also notes on what did not fit."""
    if wiki := next((source for source in sources if source.is_wiki), None):
        raise InputError(f"`examples` add to the concepts of a vocabulary or table, and {wiki} is a wiki.")
    by_source = [[record for batch in source.batches() for record in batch.parse()] for source in sources]
    documents = [record for records in by_source for record in records if isinstance(record, Document)]
    finder = SubjectFinder(*([getattr(one, name) for one in documents] for name in ("key", "title", "aliases")))
    texts: defaultdict[int, list[str]] = defaultdict(list)
    for text, subjects in examples:
        added = added_text(text)
        for number in finder.find(subjects):
            texts[id(documents[number])].append(added)
    if not texts:
        raise SourceError(f"No example has a subject of the vocabulary. {' '.join(finder.notes())}".strip())

    def extended(record: Record) -> Record:
        if not isinstance(record, Document) or id(record) not in texts:
            return record
        # Its opening and its names stay its own.
        names = {**(record.names or {}), **own_names(record.title, record.text, language)}
        lead = record.text[:LEAD_CHARACTERS] if record.lead is None else record.lead
        own = texts[id(record)]
        return replace(record, text="\n".join([record.text, *own]), lead=lead, names=names, examples=len(own))

    def batches(records: list[Record]) -> Iterator[Batch]:
        part, size = [], 0
        for record in map(extended, records):
            part.append(record)
            if (size := size + len(getattr(record, "text", ""))) >= BATCH_BYTES:
                yield Batch(partial(list, part), 0)
                part, size = [], 0
        yield Batch(partial(list, part), 0)

    changed = (
        replace(one, batches=partial(batches, own), size=None, has_markup=False)
        for one, own in zip(sources, by_source, strict=True)
    )
    return [*changed], finder.notes()
