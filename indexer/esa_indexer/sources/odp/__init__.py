"""The Open Directory (DMOZ, and its successor Curlie), with a concept for each category."""

from esa_indexer.sources.odp.source import DIRECTORY

__all__ = ["DIRECTORY"]
