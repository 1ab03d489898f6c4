"""Ontologies in the OBO flat file format."""

import re
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import shorten
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.entries import (
    PART_OF,
    Entries,
    Label,
    VocabularyEntry,
    vocabulary_format,
    whole_text,
)

_PURL = "http://purl.obolibrary.org/obo/"
_STANZA = re.compile(r"\[(\w+)\]")
_QUOTED = re.compile(r'[^:]+:\s*"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_ESCAPE = re.compile(r"\\(.)")


def read_obo(path: Path, options: ReadOptions) -> Entries:
    """Line by line, since only so does obonet tell where a fault is. A strict parser refuses published ontologies."""
    from obonet.read import parse_tag_line

    entries: Entries = {}
    is_term, entry = False, None
    for number, line in enumerate(map(str.strip, whole_text(path, options).split("\n")), 1):
        if stanza := _STANZA.match(line):
            is_term, entry = stanza[1].lower() == "term", None
        elif line and not line.startswith("!"):
            try:
                clause = parse_tag_line(line)
            except ValueError as error:
                raise _fault(path, number, line, "Write a [Stanza], or a tag, a colon and a value.") from error
            if not is_term:
                continue
            if (clause.tag == "id") != (entry is None):
                raise _fault(path, number, line, "Begin each term with [Term] and then its id.")
            if entry is None:
                entry = entries.setdefault(_uri(clause.value or ""), VocabularyEntry())
                continue
            try:
                _add(entry, clause.tag, clause.value or "", line)
            except ValueError as error:
                raise _fault(path, number, line, "Its value is incomplete, or lacks a quotation mark.") from error
    return entries


def _fault(path: Path, number: int, line: str, advice: str) -> SourceError:
    return SourceError(f"{path}, line {number} is not valid OBO: {shorten(line)}. {advice}")


def _uri(id: str) -> str:
    """The one that the ontology's OWL form has."""
    return id if "://" in id or ":" not in id else _PURL + id.replace(":", "_", 1)


def _label(value: str) -> Label:
    return Label(_ESCAPE.sub(lambda escape: " " if escape[1] in "nWt" else escape[1], value))


def _add(entry: VocabularyEntry, tag: str, value: str, line: str) -> None:
    match tag:
        case "name":
            entry.preferred.append(_label(value))
        case "comment":
            entry.notes.append(_label(value))
        case "def" | "synonym" | "exact_synonym" | "narrow_synonym" | "related_synonym" | "broad_synonym":
            # From the line, since obonet takes " !" for a comment even between quotes.
            if not (quoted := _QUOTED.match(line)):
                raise ValueError("it lacks its quotes")
            is_name = tag not in ("def", "broad_synonym") and quoted[2] != "BROAD"  # a broader word is no name of it
            (entry.alternative if is_name else entry.notes).append(_label(quoted[1]))
        case "is_a":
            entry.broader.add(_uri(value))
        case "relationship":
            relation, target, *_ = value.split()
            (entry.broader if relation == "part_of" or _uri(relation) == PART_OF else entry.related).add(_uri(target))
        case "is_obsolete":
            entry.is_obsolete = value.lower() == "true"


OBO = vocabulary_format(read_obo, name="an OBO ontology", suffixes=(".obo",), needs="obonet", extra="vocabularies")
