"""The Whoosh schema of the indexes that we build."""

import pickle
from collections.abc import Iterable
from typing import Any

from whoosh import analysis, fields

from esa_indexer.index.columns import ALIASES, CONCEPT_COLUMNS, TITLE
from esa_indexer.index.whoosh_format.schema_pickle import load_schema

TEXT, LEAD, LINKS, OUTGOING = "text", "lead", "links", "outgoing_links"
LEAD_CHARACTERS = 300


def make_schema(analyzer: Any) -> Any:
    counted = {name: text_field(analyzer, stored=name in (TITLE, ALIASES)) for name in (TEXT, TITLE, LEAD, ALIASES)}
    # A term is a whole title, and its postings are the concepts that link there.
    return schema_of((*CONCEPT_COLUMNS, OUTGOING), counted | {LINKS: text_field(analysis.RegexTokenizer("[^\n]+"))})


def text_field(analyzer: Any, stored: bool = False) -> Any:
    """A field with frequencies and no positions, which is all that `IndexWriter` writes."""
    return fields.TEXT(analyzer, phrase=False, stored=stored)


def schema_of(stored: Iterable[str], text_fields: dict[str, Any]) -> Any:
    return fields.Schema(**{name: fields.STORED() for name in stored} | text_fields)


def is_stock(analyzer: Any) -> bool:
    """Whether an index could store it, and load it again without trust."""
    try:
        return not load_schema(pickle.dumps(text_field(analyzer), 2))[1]
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
