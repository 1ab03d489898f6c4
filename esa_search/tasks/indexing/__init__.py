"""Making an index: from sources, or as a copy of another."""

from esa_indexer.building.build import build
from esa_indexer.building.report import BuildReport
from esa_indexer.index.document import Document
from esa_search.tasks.indexing.copying import optimize

__all__ = ["BuildReport", "Document", "build", "optimize"]
