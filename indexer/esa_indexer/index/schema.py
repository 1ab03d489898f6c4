"""The Whoosh schema of the indexes that we build, and the notes that travel inside it."""

from typing import Any

from whoosh import analysis, fields

from esa_indexer.analysis import make_analyzer
from esa_indexer.base.errors import BadIndexError

FORMAT_VERSION = 1
TEXT, TITLE, LEAD, ALIASES, LINKS = "text", "title", "lead", "aliases", "links"
URL, SOURCE, INCOMING_LINKS, SENSE, PAGE_ID = "url", "source", "incoming_links", "sense", "page_id"
LEAD_CHARACTERS = 300


def make_schema(language: str) -> Any:
    analyzer = make_analyzer(language)
    return fields.Schema(
        **{name: fields.TEXT(analyzer, phrase=False, stored=name == TITLE) for name in (TEXT, TITLE, LEAD, ALIASES)},
        # A term is a whole title, and its postings are the concepts that link there.
        **{LINKS: fields.TEXT(analysis.RegexTokenizer("[^\n]+"), phrase=False)},
        **{name: fields.STORED() for name in (URL, SOURCE, INCOMING_LINKS, SENSE, PAGE_ID)},
    )


def attach_notes(schema: Any, **notes: Any) -> None:
    """Plain data on the schema is committed with the index, and survives stock Whoosh's later writes."""
    schema.esa = {"format": FORMAT_VERSION, **notes}


def read_notes(schema: Any, where: str) -> dict[str, Any]:
    """Empty for an index that we did not write."""
    notes = vars(schema).get("esa", {})
    if notes and notes["format"] > FORMAT_VERSION:
        raise BadIndexError(
            f"{where} has format {notes['format']}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade esa-search, or build the index again."
        )
    return notes
