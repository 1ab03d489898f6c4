"""The Open Directory (DMOZ, and its successor Curlie), with a concept for each category."""

from esa_indexer.sources.odp.formats import recognises
from esa_indexer.sources.odp.source import open_directory

__all__ = ["open_directory", "recognises"]
