"""A vocabulary's entries, whatever its format, and the source that they make."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from esa_indexer.analysis.languages import language_code
from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name
from esa_indexer.io.text import open_text
from esa_indexer.sources.documents.records import clean_key, clean_title
from esa_indexer.sources.formats import DumpFormat, file_source
from esa_indexer.sources.skipped import printable
from esa_indexer.sources.source import Batch, ReadOptions, Record, Skipped, Source

LONGEST_VOCABULARY = 500_000_000
"""In characters. It is read whole, since any entry may refer to any other."""
PART_OF = "http://purl.obolibrary.org/obo/BFO_0000050"
"""The one relation of an ontology, besides that to a superclass, that makes an entry broader."""
_ENTRIES_PER_BATCH = 10_000
_ENGLISH_SHARE = 0.9
"""English is taken if it labels this share of what the fullest language does."""


class Label(NamedTuple):
    text: str
    language: str | None = None


@dataclass
class VocabularyEntry:
    preferred: list[Label] = field(default_factory=list)
    alternative: list[Label] = field(default_factory=list)
    notes: list[Label] = field(default_factory=list)
    broader: set[str] = field(default_factory=set)
    related: set[str] = field(default_factory=set)
    notation: str | None = None
    is_obsolete: bool = False


Entries = dict[str, VocabularyEntry]
"""By URI."""
Reader = Callable[[Path, ReadOptions], Entries]


def vocabulary_format(read: Reader, **traits: Any) -> DumpFormat:
    return DumpFormat(open=partial(_open, read), dump_key=lambda path, _: path, must_be_named=True, **traits)


def whole_text(path: Path, options: ReadOptions) -> str:
    with open_text(path, options.encoding) as file:
        text = file.read(LONGEST_VOCABULARY + 1)
    check_length(path, len(text))
    return text


def check_length(path: Path, characters: int) -> None:
    if characters > LONGEST_VOCABULARY:
        raise SourceError(f"{path} has over {LONGEST_VOCABULARY:,} characters. Export only the labels that you need.")


def _open(read: Reader, paths: Sequence[Path], options: ReadOptions) -> Source:
    (path,) = paths
    entries = read(path, options)
    language = _choose_language(entries, options.language, path)
    records = [*_records(entries, language)]

    def batches() -> Iterator[Batch]:
        firsts = range(0, len(records), _ENTRIES_PER_BATCH)
        for first in firsts:
            yield Batch(partial(list, records[first : first + _ENTRIES_PER_BATCH]), path.stat().st_size // len(firsts))

    return file_source(
        printable(plain_name(path).stem), paths, batches, language=language, is_vocabulary=True, place=path.resolve()
    )


def tag_language(tag: str | None) -> str | None:
    """From a tag such as "en-GB". One that names no language, such as "x-default", counts as none."""
    try:
        return language_code(tag) if tag and tag != "und" else None
    except InputError:
        return None


def _choose_language(entries: Entries, wanted: str | None, path: Path) -> str | None:
    """None if most labels do not say theirs."""
    counts = Counter(tag for entry in entries.values() for tag in {label.language for label in entry.preferred})
    if not counts:
        raise SourceError(f"{path} has no SKOS concept, OWL class or term with a label, so it is no vocabulary.")
    if wanted and not counts[wanted] and counts[None] < max(counts.values()):
        listed = ", ".join(sorted(tag for tag, count in counts.items() if tag and count))
        raise SourceError(f"{path} has no labels in {wanted!r}. It has: {listed}. Choose with `language`.")
    fullest = max(sorted(counts, key=str), key=counts.__getitem__)
    return wanted or ("en" if counts["en"] >= _ENGLISH_SHARE * counts[fullest] else fullest)


def _texts(labels: Iterable[Label], language: str | None) -> list[str]:
    """Sorted, so that every format of one vocabulary gives the same. Those without a language come last."""
    wanted = (label for label in labels if language is None or label.language in (language, None))
    ordered = sorted(wanted, key=lambda label: (label.language != language, label.text))
    return [*dict.fromkeys(filter(None, (clean_title(label.text) for label in ordered)))]


def _ancestors_past_gaps(entry: VocabularyEntry, entries: Entries, kept: Container[str]) -> set[str]:
    """Its parents. If all are left out, theirs too, or else its branch would be cut off from the top."""
    if any(uri in kept for uri in entry.broader):
        return entry.broader
    found, waiting = set(entry.broader), [*entry.broader]
    for uri in waiting:
        if uri not in kept and uri in entries:
            waiting += entries[uri].broader - found
            found |= entries[uri].broader
    return found


def _records(entries: Entries, language: str | None) -> Iterator[Record]:
    labels = {uri: _texts(entry.preferred, language) for uri, entry in entries.items() if not entry.is_obsolete}
    titles = {uri: own[0] for uri, own in labels.items() if own}
    for uri, entry in sorted(entries.items()):
        if uri not in titles:
            yield Skipped("obsolete" if entry.is_obsolete else f"no label in {language!r}" if language else "no label")
            continue
        title, *others = dict.fromkeys(labels[uri] + _texts(entry.alternative, language))
        relatives = _ancestors_past_gaps(entry, entries, titles), entry.related
        broader, related = (sorted((own & titles.keys()) - {uri}) for own in relatives)
        metadata = {
            "broader": {one: titles[one] for one in broader},
            "related": {one: titles[one] for one in related},
            "notation": entry.notation,
        }
        yield Document(
            title,
            "\n".join([title, *_texts(entry.notes, language)]),
            url=uri if uri.startswith(("http://", "https://")) else None,
            links=[(titles[other], "") for other in dict.fromkeys(broader + related)] or None,
            key=clean_key(uri),
            aliases=others,
            metadata={name: value for name, value in metadata.items() if value},
        )
