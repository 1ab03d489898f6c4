"""The Whoosh schema of the indexes that we build."""

from typing import Any

from whoosh import analysis, fields

from esa_indexer.analysis import make_analyzer
from esa_indexer.index.columns import COLUMNS, TITLE

TEXT, LEAD, ALIASES, LINKS = "text", "lead", "aliases", "links"
LEAD_CHARACTERS = 300


def make_schema(language: str) -> Any:
    analyzer = make_analyzer(language)
    counted = {name: text_field(analyzer, stored=name == TITLE) for name in (TEXT, TITLE, LEAD, ALIASES)}
    # A term is a whole title, and its postings are the concepts that link there.
    return schema_with_columns(counted | {LINKS: text_field(analysis.RegexTokenizer("[^\n]+"))})


def text_field(analyzer: Any, stored: bool = False) -> Any:
    """A field with frequencies and no positions, which is all that `IndexWriter` writes."""
    return fields.TEXT(analyzer, phrase=False, stored=stored)


def schema_with_columns(text_fields: dict[str, Any]) -> Any:
    return fields.Schema(**{name: fields.STORED() for name in COLUMNS} | text_fields)
