"""A table of labels, with perhaps ids, synonyms, descriptions and parents; or a plain list of labels."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from esa_indexer.base.errors import SourceError
from esa_indexer.io.header import Header, Match, holds_numbers
from esa_indexer.io.names import label_key, list_columns, name_key
from esa_indexer.io.rows import Row
from esa_indexer.io.table import Table, has_table_suffix, open_table
from esa_indexer.io.text import open_text
from esa_indexer.sources.documents.layout import (
    ALIAS_NAMES,
    SUMMARY_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    TextColumns,
    named_text_columns,
)
from esa_indexer.sources.documents.plain_text import PLAIN_TEXT
from esa_indexer.sources.documents.records import clean_key, split_names
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.keys import repeated_key
from esa_indexer.sources.registry import format_of_named_file
from esa_indexer.sources.source import ReadOptions, Source
from esa_indexer.sources.vocabularies.entries import Entries, Label, VocabularyEntry, tag_language, vocabulary_format

logger = logging.getLogger(__name__)

_LABELS = "preflabel", "preferredlabel", "preferredterm", "label", "labels"
_IDS = "uri", "concepturi", "classid", "id", "key", "code"
_SYNONYMS = *ALIAS_NAMES, "altlabel", "altlabels", "alternativelabels", "hiddenlabel", "hiddenlabels", "uf"
_NOTES = *TEXT_NAMES, *SUMMARY_NAMES, "definitions", "scopenote", "note", "notes"
_PARENTS = "parent", "parents", "parentid", "broader", "broaderuri", "broaderterm", "bt"
_RELATED = "related", "relatedterm", "rt"
_CHILDREN = "children", "narrower", "narrowerterm", "nt"
_STRUCTURE = *_IDS, *_SYNONYMS, *_PARENTS
_COLUMN_NAME = re.compile(r"(?is)(?:skos:)?(.*?)(?:(?:@|_(?!id\Z))([a-z]{2})(?:-\w+)?)?")
_LINES_OF_A_LIST, _WORDS_OF_A_LABEL = 20, 5
_SAMPLE_CHARACTERS = 20_000


class _Column(NamedTuple):
    position: int
    language: str | None = None


def _columns(names: Sequence[str], usual: Sequence[str]) -> list[_Column]:
    """Those with one of the usual names, which may be written as in label_en or skos:prefLabel@en."""
    parsed = enumerate(map(_COLUMN_NAME.fullmatch, names))
    return [_Column(at, tag_language(name[2])) for at, name in parsed if name and name_key(name[1]) in usual]


def _best_columns(names: Sequence[str], usual: Sequence[str]) -> list[_Column]:
    """Those with the first of the usual names that any has."""
    return next(filter(None, (_columns(names, [name]) for name in usual)), [])


class _LabelHeader(TextColumns):
    def match_usual_names(self, cells: Sequence[str]) -> Match:
        if not _columns(cells, (*_LABELS, *TITLE_NAMES)):
            return Match.NONE
        return Match.STRONG if len(cells) == 1 or _columns(cells, _STRUCTURE) else Match.WEAK


def is_label_table(path: Path, options: ReadOptions) -> bool:
    """Whether a table plainly is one. Texts with their classes have a column `label` too, but its values repeat."""
    chosen = {*options.chosen_columns(), *options.earlier_columns}
    if options.keeps_all or not chosen.isdisjoint(("keep", "group_by", "title_column", "text_column")):
        return False
    try:
        with open_table(path, options, _LabelHeader()) as table:
            header = table.find_header(_LabelHeader(), options.header)
    except SourceError:
        return False
    names, rows = header.names, table.head_below(header)
    if not (columns := _best_columns(names, _LABELS)) or _columns(names, TITLE_NAMES):
        return False
    labels = {tuple(label_key(row.cell(at)) for at, _ in columns) for row in rows}
    if not _columns(names, (*TEXT_NAMES, *SUMMARY_NAMES)):
        # The texts may stand under another name, such as "review".
        return len(names) == 1 or 2 * len(labels) > len(rows) or bool(_columns(names, (*_SYNONYMS, *_PARENTS)))
    are_distinct = len(labels) > 0.9 * len(rows) and not holds_numbers(rows, columns[0].position)
    return are_distinct and (not _columns(names, TEXT_NAMES) or bool(_columns(names, _STRUCTURE)))


def list_notes(sources: Sequence[Source], options: ReadOptions) -> list[str]:
    """For each lone text file that became one concept, and may be meant as many."""
    files = (source.files[0] for source in sources if len(source.files) == 1 and not options.vocabulary)
    return [
        f"{path} is read as one document. If each line is a label, use `vocabulary=True`."
        for path in files
        if path.is_file()
        and format_of_named_file(FileHead(path), options) is PLAIN_TEXT
        and _is_list(path, options.encoding)
    ]


def _is_list(path: Path, encoding: str | None) -> bool:
    with open_text(path, encoding) as file:
        lines = [line for line in file.read_lines(_SAMPLE_CHARACTERS).split("\n") if line.strip()]
    are_short = sum(len(line.split()) for line in lines) <= _WORDS_OF_A_LABEL * len(lines)
    return len(lines) >= _LINES_OF_A_LIST and are_short


def read_labels(path: Path, options: ReadOptions) -> Entries:
    if not (has_table_suffix(path) or options.delimiter or options.title_column):
        with open_text(path, options.encoding) as file:
            lines = filter(None, map(clean_key, file.read().split("\n")[bool(options.header) :]))
            return {line: VocabularyEntry([Label(line)]) for line in lines}
    expected = _LabelHeader(options.title_column)
    with open_table(path, options, expected) as table:
        return _entries(table, table.read_header(expected, options.header), options)


def _entries(table: Table, header: Header, options: ReadOptions) -> Entries:
    names = header.names

    def columns(chosen: Sequence[str | None], keyword: str, usual: list[_Column]) -> list[_Column]:
        return [_Column(table.position(header, name, keyword)) for name in chosen if name] or usual

    usual_labels = _best_columns(names, (*_LABELS, *TITLE_NAMES)) or ([_Column(0)] if len(names) == 1 else [])
    if not (labels := columns([options.title_column], "title_column", usual_labels)):
        raise SourceError(
            f"{table.label} has no obvious column of labels among {list_columns(names)}. Choose with `title_column`."
        )
    ids = [] if options.id_column is False else columns([options.id_column], "id_column", _best_columns(names, _IDS))
    synonyms = columns([options.alias_column], "alias_column", _columns(names, _SYNONYMS))
    notes = columns(named_text_columns(options), "text_column", _columns(names, _NOTES))
    parents, related, notations = _columns(names, _PARENTS), _columns(names, _RELATED), _columns(names, ["notation"])
    flags, statuses = _columns(names, ("obsolete", "isobsolete", "deprecated")), _columns(names, ["status"])
    if not parents and (children := _columns(names, _CHILDREN)):
        unread = names[children[0].position]
        logger.warning("%s: %r is not read. Give each entry a row, and a column 'parent'.", table.label, unread)
    rows = [*table.rows_below(header)]
    # Where any cell has another separator, as in ESCO, a comma is part of a name.
    commas = not table.is_records and all(
        len(split_names(row.cell(at), False)) < 2 for row in rows for at, _ in synonyms
    )
    entries: Entries = {}
    for row in rows:
        preferred = _labels(row, labels)
        id = clean_key(row.cell(ids[0].position).strip("<>")) if ids else None
        # An entry with several parents often has a row for each.
        if id in entries and entries[id].preferred != preferred:
            raise repeated_key(id, f"{table.place} {row.number}")
        key = id or (preferred and clean_key(preferred[0].text)) or f"row {row.number}"
        entry = entries.setdefault(key, VocabularyEntry(preferred))
        entry.alternative += (
            Label(name, language) for text, language in _labels(row, synonyms) for name in split_names(text, commas)
        )
        entry.notes += _labels(row, notes)
        for own, places in (entry.broader, parents), (entry.related, related):
            own.update(name for text, _ in _labels(row, places) for name in split_names(text, commas=False))
        entry.notation = next((text for text, _ in _labels(row, notations)), entry.notation)
        is_flagged = any(row.cell(at).lower() in ("true", "yes", "1") for at, _ in flags)
        entry.is_obsolete = is_flagged or any(row.cell(at).lower() in ("obsolete", "deprecated") for at, _ in statuses)
    _resolve_relatives(entries, table.label)
    if ids and not parents:
        _parents_by_code(entries)
    return entries


def _labels(row: Row, columns: Sequence[_Column]) -> list[Label]:
    return [Label(text, language) for at, language in columns if (text := row.cell(at))]


def _parents_by_code(entries: Entries) -> None:
    """Many classifications show their hierarchy by dots alone: 01.2 stands below 01."""
    for code, entry in entries.items():
        if (parent := code.rpartition(".")[0]) in entries:
            entry.broader.add(parent)


def _resolve_relatives(entries: Entries, place: str) -> None:
    """From keys or labels, perhaps several with commas between them, to keys."""
    by_label = {label_key(label.text): key for key, entry in reversed(entries.items()) for label in entry.preferred}
    unknown: set[str] = set()

    def key_of(name: str) -> str | None:
        return bare if (bare := name.strip("<>")) in entries else by_label.get(label_key(name))

    def keys(names: set[str]) -> set[str]:
        found: set[str] = set()
        for name in names:
            own = [key] if (key := key_of(name)) else [*map(key_of, split_names(name))]
            if all(own):
                found.update(filter(None, own))
            else:
                unknown.add(name)
        return found

    for entry in entries.values():
        entry.broader, entry.related = keys(entry.broader), keys(entry.related)
    if unknown:
        listed = list_columns(sorted(unknown))
        logger.warning("%s: broader or related entries that have no row: %d. %s.", place, len(unknown), listed)


LABELS = vocabulary_format(read_labels, name="a table or list of labels")
