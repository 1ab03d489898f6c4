"""What a source hands to the build."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from esa_indexer.index.document import Document
from esa_indexer.io.file_options import FileOptions

BATCH_BYTES = 8 << 20
"""About how much uncompressed text a batch should hold."""


@dataclass(slots=True)
class Redirect:
    """Another name for the document titled `target`."""

    title: str
    target: str


@dataclass(slots=True)
class Skipped:
    """A record that is no document. The build report counts these by reason."""

    reason: str


Record = Document | Redirect | Skipped


@dataclass(frozen=True)
class Batch:
    """A slice of a source that a worker, perhaps on another machine, can parse by itself."""

    parse: Callable[[], Iterable[Record]]
    """Picklable, and carries its data: workers open no files."""
    size: int
    """How far this batch advances through `Source.size`."""


@dataclass(frozen=True)
class Source:
    """An opened input. The same input always gives the same batches, so a build can resume."""

    name: str
    """Recorded with each concept, as `Concept.source`."""
    batches: Callable[[], Iterator[Batch]]
    files: Sequence[Path] = ()
    """The files read; none for a Python object, whose build cannot resume."""
    size: int | None = None
    """Bytes on disk, for the progress bar."""
    language: str | None = None
    is_wiki: bool = False
    """A wiki's dump, in any form: the default selection is `wikipedia`."""
    has_markup: bool = False
    """Parsing is slow Python work, which needs processes rather than threads."""
    is_dictionary: bool = False
    """Word senses rather than articles; they come already selected."""


@dataclass(frozen=True)
class ReadOptions(FileOptions):
    """The user's say in how sources are read."""

    title_column: str | None = None
    text_column: str | Sequence[str] | None = None
    group_by: str | None = None
    allow_partial: bool = False
    pages: Sequence[Path] = ()
    """WARC files with the crawled text of a web directory's sites."""
    all_languages: bool = False
    """Keep a web directory's non-English branches."""
