"""Readers of the files that users bring to a query: texts, pairs and human judgements."""

from esa_indexer.io.pairs import read_pairs
from esa_indexer.io.rows import Row
from esa_indexer.io.table import Table
from esa_search.files.judgements import Judgements, read_judgements
from esa_search.files.texts import open_table, read_text, read_texts

__all__ = ["Judgements", "Row", "Table", "open_table", "read_judgements", "read_pairs", "read_text", "read_texts"]
