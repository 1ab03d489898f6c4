"""Annif's list of subjects: on each line a URI in angle brackets, a tab, a label, and perhaps a tab and a notation."""

import re
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import shorten
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.entries import Entries, Label, VocabularyEntry, vocabulary_format, whole_text

_SUBJECT = re.compile(r"<([A-Za-z][\w+.-]*:[^<>\s]+)> *\t([^\t]*)(?:\t([^\t]*))?\s*")


def read_subjects(path: Path, options: ReadOptions) -> Entries:
    entries: Entries = {}
    for number, line in enumerate(whole_text(path, options).split("\n"), 1):
        if subject := _SUBJECT.fullmatch(line.lstrip()):
            uri, label, notation = subject.groups("")
            entry = entries.setdefault(uri, VocabularyEntry(notation=notation.strip() or None))
            (entry.alternative if entry.preferred else entry.preferred).append(Label(label))
        elif line.strip():
            raise SourceError(f"{path}, line {number} is no subject: {shorten(line)}. Give <URI>, a tab and a label.")
    return entries


SUBJECT_LIST = vocabulary_format(
    read_subjects,
    name="Annif's list of subjects",
    signature=lambda head: (
        head.suffix in (".tsv", ".txt") and _SUBJECT.fullmatch(head.ascii.splitlines()[0] if head.ascii else "")
    ),
)
