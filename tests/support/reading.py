"""Reads inputs as a build does, with every batch sent through pickle."""

import pickle
from pathlib import Path

from esa_indexer.index.document import Document
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.skipped import SkippedFile
from esa_indexer.sources.source import ReadOptions, Skipped


def sources_of(inputs, **options):
    return open_sources(inputs, ReadOptions(**options))


def records_of(inputs, **options):
    batches = [batch for source in sources_of(inputs, **options) for batch in source.batches()]
    return [record for batch in batches for record in pickle.loads(pickle.dumps(batch.parse))()]


def documents_of(inputs, **options):
    """(title, text) pairs."""
    return [(row.title, row.text) for row in records_of(inputs, **options) if isinstance(row, Document)]


def skipped_of(inputs, **options):
    return sorted(row.reason for row in records_of(inputs, **options) if isinstance(row, Skipped))


def passed_over(inputs, **options):
    """Why each file was not read, by its name."""
    return {Path(row.file).name: row.cause for row in records_of(inputs, **options) if isinstance(row, SkippedFile)}


def write(path, content, encoding="utf-8"):
    """Save text or bytes exactly as given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path
