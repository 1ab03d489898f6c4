"""What a source hands to the build."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from esa_indexer.base.errors import InputError
from esa_indexer.index.document import Document
from esa_indexer.index.metadata import plain_value
from esa_indexer.io.file_options import FileOptions

BATCH_BYTES = 8 << 20
"""About how much uncompressed text a batch should hold."""
COLUMN_OPTIONS = "title_column", "text_column", "id_column", "alias_column", "keep", "group_by"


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
    is_vocabulary: bool = False
    """Labels of subjects, with their broader and related ones in their metadata."""
    place: Path | None = None
    """The folder or file of a user's documents, resolved. A file's key is its path from that folder."""

    def __str__(self) -> str:
        return str(self.files[0]) if len(self.files) == 1 else self.name


def wiki_names(sources: Iterable[Source], earlier: Iterable[str] = ()) -> list[str]:
    return sorted({*earlier, *(source.name for source in sources if source.is_wiki)})


def vocabulary_names(sources: Iterable[Source], earlier: Iterable[str] = ()) -> list[str]:
    return sorted({*earlier, *(source.name for source in sources if source.is_vocabulary)})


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
    _: KW_ONLY
    id_column: str | Literal[False] | None = None
    """False if no column holds keys."""
    alias_column: str | None = None
    keep: str | Sequence[str] | None = None
    """The columns that become metadata."""
    language: str | None = None
    """The code of the one that the user named, or of the index being added to. It picks a vocabulary's labels."""
    vocabulary: bool = False
    """A table or text file that is named holds labels, even if it does not plainly do so."""
    keeps_all: bool = False
    """Where `keep` names none, every column without another role does."""
    earlier_columns: Mapping[str, Any] = field(default_factory=dict)
    """The `chosen_columns` of the index that is being added to. Each holds for a table that has such a column."""
    earlier_places: Mapping[str, Path] = field(default_factory=dict)
    """Where that index's sources were, by name."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.keep is not None and not isinstance(self.keep, str | int | list | tuple):
            raise InputError(f"`keep` must be a column's name or a list of them, not {self.keep!r:.60}.")
        if self.group_by is not None and (self.id_column or self.alias_column or self.keep):
            raise InputError("`group_by` merges rows, so it takes no `id_column`, `alias_column` or `keep`.")

    def chosen_columns(self) -> dict[str, Any]:
        """What an index remembers, as plain data."""
        chosen = {name: value for name in COLUMN_OPTIONS if (value := getattr(self, name)) is not None}
        return dict(plain_value(chosen))

    def columns_after_adding(self) -> dict[str, Any]:
        """The build's choices stand. Further columns join them, but what narrows one addition narrows no other."""
        earlier, chosen = self.earlier_columns, self.chosen_columns()
        named = {
            name: chosen[name]
            for name in ("title_column", "text_column", "id_column", "alias_column")
            if chosen.get(name)
        }
        if "keep" in chosen and ("keep" in earlier or not self.keeps_all):
            return named | {
                **earlier,
                "keep": [*dict.fromkeys(as_names(earlier.get("keep")) + as_names(chosen["keep"]))],
            }
        return named | {**earlier}


def as_names(named: Any) -> list[Any]:
    """Of an option that names one column or several."""
    return [] if named in (None, "") else [named] if isinstance(named, str | int) else list(named)
