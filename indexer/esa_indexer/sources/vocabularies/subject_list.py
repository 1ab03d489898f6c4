"""Annif's list of subjects: on each line a URI in angle brackets, a label, and perhaps a notation.

The first two may be swapped.
"""

import logging
import re
from itertools import dropwhile
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import shorten
from esa_indexer.io.rows import usual_width
from esa_indexer.io.table import open_table
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.entries import Entries, Label, VocabularyEntry, check_length, vocabulary_format

logger = logging.getLogger(__name__)

_URI = re.compile(r"<([A-Za-z][\w+.-]*:[^<>\s]+)>")
# Titles may stand above, but no header: that makes it a table like any other.
_TITLES = r"(?:[^\t,;\r\n]*[\t,;]*(?:\r\n|\r(?!\n)|\n)){0,5}"
_URI_CELL = rf'"?{_URI.pattern}"? *'
_LABEL_CELL = r'(?:(?:"[^"\r\n]*")+[,;]|[^\t\r\n]*\t|[^\t,\r\n]*,|[^\t;\r\n]*;)'
_OPENING = re.compile(rf"{_TITLES}(?:{_URI_CELL}[\t,;]|{_LABEL_CELL}{_URI_CELL}(?:[\t,;\r\n]|\Z))")


def read_subjects(path: Path, options: ReadOptions) -> Entries:
    entries: Entries = {}
    characters = 0
    with open_table(path, options) as table:
        # Between commas, a cell more than others have is the rest of a label that has lost its quotes.
        width = 3 if table.delimiter == "\t" else min(3, usual_width(table.head))
        uri_at = next((at for row in table.head for at in (0, 1) if _URI.fullmatch(row.cell(at))), 0)
        for row in dropwhile(lambda row: row.filled == 1 and not _URI.fullmatch(row.cell(uri_at)), table):
            characters += sum(map(len, row.cells)) + len(row.cells)
            check_length(path, characters)
            uri = _URI.fullmatch(row.cell(uri_at))
            if not uri or len(row.cells) < 2 or any(row.cells[width:]):
                raise SourceError(
                    f"{table.place} {row.number} is no subject: {shorten(' '.join(row.cells))}. "
                    f"Give {'a label, a tab and one <URI>' if uri_at else '<URI>, a tab and a label'}."
                )
            if not entries and row != table.head[0]:
                logger.warning("%s: the rows above line %d are not read.", path, row.number)
            entry = entries.setdefault(uri[1], VocabularyEntry(notation=row.cell(2) or None))
            (entry.alternative if entry.preferred else entry.preferred).append(Label(row.cell(1 - uri_at)))
    return entries


SUBJECT_LIST = vocabulary_format(
    read_subjects,
    name="Annif's list of subjects",
    signature=lambda head: head.suffix in (".tsv", ".csv", ".txt") and _OPENING.match(head.ascii),
)
