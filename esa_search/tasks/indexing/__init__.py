"""Making an index, from sources or as a copy of another, and changing it."""

from esa_indexer.building.report import BuildReport, UpdateReport
from esa_indexer.index.document import Document
from esa_search.tasks.indexing.building import build
from esa_search.tasks.indexing.copying import optimize
from esa_search.tasks.indexing.updating import add, remove

__all__ = ["BuildReport", "Document", "UpdateReport", "add", "build", "optimize", "remove"]
