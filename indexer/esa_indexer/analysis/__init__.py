"""Text into terms: the analyzer that an index stores, and a fast way to count what it gives."""

from esa_indexer.analysis.analyzer import make_analyzer
from esa_indexer.analysis.counter import TermCounter
from esa_indexer.analysis.languages import language_code

__all__ = ["TermCounter", "language_code", "make_analyzer"]
