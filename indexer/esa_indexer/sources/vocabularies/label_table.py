"""A table of labels, with perhaps ids, synonyms, descriptions and parents; or a plain list of labels."""

from collections.abc import Sequence
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.header import Header, Match, holds_numbers
from esa_indexer.io.names import find_column, label_key, list_columns, name_key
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
from esa_indexer.sources.vocabularies.entries import Entries, Label, VocabularyEntry, vocabulary_format

_LABELS = "preflabel", "preferredlabel", "preferredterm", "label", "labels"
_IDS = "uri", "concepturi", "id", "key", "code"
_SYNONYMS = *ALIAS_NAMES, "altlabel", "altlabels", "alternativelabels", "hiddenlabels"
_NOTES = *TEXT_NAMES, *SUMMARY_NAMES, "scopenote", "note", "notes"
_PARENTS = "parent", "parents", "parentid", "broader", "broaderuri"
_LINES_OF_A_LIST, _WORDS_OF_A_LABEL = 20, 5
_SAMPLE_CHARACTERS = 20_000


class _LabelHeader(TextColumns):
    def match_usual_names(self, cells: Sequence[str]) -> Match:
        if _label_column(cells, None, TITLE_NAMES) is None:
            return Match.NONE
        return Match.STRONG if len(cells) == 1 or find_column(cells, (*_IDS, *_SYNONYMS, *_PARENTS)) else Match.WEAK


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
    if (label := _label_column(names, options.language)) is None or find_column(names, TITLE_NAMES) is not None:
        return False
    if find_column(names, (*TEXT_NAMES, *SUMMARY_NAMES)) is None:
        return True
    labels = [label_key(row.cell(names.index(label))) for row in rows]
    are_distinct = len(set(labels)) > 0.9 * len(labels) and not holds_numbers(rows, names.index(label))
    has_prose = find_column(names, TEXT_NAMES) is not None
    return are_distinct and (not has_prose or find_column(names, (*_IDS, *_SYNONYMS, *_PARENTS)) is not None)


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


def _label_column(names: Sequence[str], language: str | None, others: Sequence[str] = ()) -> str | None:
    """Annif's CSV has one for each language, such as label_en."""
    by_language = [name for name in names if name.lower().startswith(("label_", "preflabel_")) and name[-3] == "_"]
    own = [f"{prefix}_{language or 'en'}" for prefix in ("label", "preflabel")]
    return find_column(names, (*own, *_LABELS, *others)) or next(iter(by_language if not language else ()), None)


def _entries(table: Table, header: Header, options: ReadOptions) -> Entries:
    names = header.names
    label = (
        options.title_column or _label_column(names, options.language, TITLE_NAMES) or (len(names) == 1 and names[0])
    )
    if not label:
        raise SourceError(
            f"{table.label} has no obvious column of labels among {list_columns(names)}. Choose with `title_column`."
        )

    def positions(chosen: Sequence[str | None], keyword: str, usual: Sequence[str]) -> list[int]:
        found = [name for name in chosen if name] or [name for name in names if name_key(name) in usual]
        return [table.position(header, name, keyword) for name in found]

    id_name = None if options.id_column is False else options.id_column or find_column(names, _IDS)
    (label_at,), ids = positions([label], "title_column", ()), positions([id_name], "id_column", ())
    synonyms, parents = positions([options.alias_column], "alias_column", _SYNONYMS), positions([], "", _PARENTS)
    notes, notations = positions(named_text_columns(options), "text_column", _NOTES), positions([], "", ["notation"])
    entries: Entries = {}
    for row in table.rows_below(header):
        id = clean_key(row.cell(ids[0]).strip("<>")) if ids else None
        if id in entries:
            raise repeated_key(id, table.label)
        entry = entries.setdefault(id or clean_key(row.cell(label_at)) or f"row {row.number}", VocabularyEntry())
        entry.preferred.append(Label(row.cell(label_at)))
        entry.alternative += (Label(one) for at in synonyms for one in split_names(row.cell(at), not table.is_records))
        entry.notes += (Label(row.cell(at)) for at in notes)
        entry.broader.update(one.strip("<>") for at in parents for one in split_names(row.cell(at), commas=False))
        entry.notation = next(filter(None, map(row.cell, notations)), None)
    by_label = {label_key(entry.preferred[0].text): key for key, entry in reversed(entries.items())}
    for entry in entries.values():
        entry.broader = {one if one in entries else by_label.get(label_key(one), one) for one in entry.broader}
    return entries


LABELS = vocabulary_format(read_labels, name="a table or list of labels")
