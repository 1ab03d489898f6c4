"""A snapshot of an index, read as concepts and the terms that occur in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis.stem_check import check_stems
from esa_indexer.analysis.surface_forms import FORMS_ENDING, read_forms
from esa_indexer.base.array_file import read_arrays
from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.base.rows import Array, Rows, aligned, from_entries, runs
from esa_indexer.index.schema import INCOMING_LINKS, LINKS, PAGE_ID, SENSE, read_notes
from esa_indexer.index.summary import length_key
from esa_indexer.index.whoosh_format.files import reporting_damage
from esa_indexer.index.whoosh_format.pickles import untrusted
from esa_indexer.index.whoosh_format.snapshot import Snapshot
from esa_search.knowledge.analyzers import FieldAnalyzers
from esa_search.knowledge.catalogue import Catalogue
from esa_search.knowledge.fields import FieldSpec, choose_fields
from esa_search.knowledge.location import Location
from esa_search.knowledge.summaries import POSTINGS_AT_ONCE, summarise
from esa_search.scoring.recipe import Occurrences

_POSTINGS_PER_LOOK_UP = 50  # what finding a term costs, in postings read


@dataclass(frozen=True)
class Reading:
    """The user's say in how an index is read."""

    location: Location
    field: FieldSpec = None
    title_field: str | None = None
    analyzer: Any = None


class KnowledgeBase:
    def __init__(self, reading: Reading, earlier: "KnowledgeBase | None" = None) -> None:
        self.reading = reading
        snapshot = reading.location.open(earlier.snapshot if earlier else None)
        self.snapshot: Snapshot = snapshot
        self.size = snapshot.doc_count
        if snapshot.unknown_names and reading.analyzer is None:
            raise untrusted(snapshot.unknown_names[0], str(snapshot.files))
        if not self.size:
            raise BadIndexError(f"{snapshot.files} holds no documents, so it has no concepts.")
        if reading.analyzer is not None and not callable(reading.analyzer):
            raise InputError(f"analyzer must be a Whoosh analyzer, not {reading.analyzer!r:.60}.")
        with reporting_damage(snapshot.files, "its schema"):
            self.notes = read_notes(snapshot.schema, str(snapshot.files))
            if self.notes.get("stems"):
                check_stems(self.notes["stems"], str(snapshot.files))
            self.fields = choose_fields(snapshot, self.notes, reading.field, reading.title_field)
            self.analyzers = FieldAnalyzers(
                {name: reading.analyzer or snapshot.schema[name].analyzer for name in self.fields.text}
            )
        known = earlier._summaries if earlier and earlier.fields == self.fields else {}
        self._summaries: dict[str, dict[str, Array]] = {
            segment.identity: known.get(segment.identity)
            or summarise(segment, snapshot.files, self.fields, bool(self.notes), reading.location.trust)
            for segment in snapshot.segments
        }
        self.catalogue = Catalogue(snapshot, [*self._summaries.values()])

    @property
    def identity(self) -> Any:
        """All that statistics over the postings depend on."""
        return self.snapshot.identity, self.fields.text, self.fields.lead, self.analyzers.marks

    def lengths(self) -> Array:
        return _weighted_sum(self.fields.text.values(), (self._column(length_key(name)) for name in self.fields.text))

    def title_lengths(self) -> Array:
        return self._column(length_key(self.fields.title_words or ""))

    def senses(self) -> Array:
        """Which concepts come from a dictionary."""
        return self._column(SENSE).astype(bool)

    def incoming_links(self) -> Array:
        return np.maximum(self._column(INCOMING_LINKS), 0)

    def page_ids(self) -> Array:
        """The wiki's own number for each concept, or -1."""
        return self._column(PAGE_ID)

    @cached_property
    def spellings(self) -> dict[bytes, str]:
        """The commonest word behind each term that is no word itself. Empty unless we built the index."""
        place, first = self.snapshot.files.place, self.snapshot.segments[0].name
        arrays = read_arrays(place / f"{first}{FORMS_ENDING}") if isinstance(place, Path) else None
        return read_forms(arrays, self.analyzers.analyzer) if arrays else {}

    def terms(self, least_concepts: float = 0) -> list[bytes]:
        """In order: every term that so many concepts have in their text, and perhaps others."""
        fields, marks = self.fields.text, self.analyzers.marks
        own = (
            [marks[name] + term for term in self.snapshot.terms(name, least_concepts / len(fields))] for name in fields
        )
        return sorted(set().union(*own))

    def in_runs(self, terms: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
        """`terms`, cut into runs whose postings are few enough to read at once."""
        field = next(iter(self.fields.text))
        sizes = self.snapshot.most_docs(field, self.analyzers.in_field(field, terms)) + _POSTINGS_PER_LOOK_UP
        return (terms[first:stop] for first, stop in runs(sizes, POSTINGS_AT_ONCE))

    def occurrences(self, terms: Sequence[bytes], with_names: bool) -> Occurrences:
        """`with_names` adds the counts in leads and titles, where the index has those."""
        weights = {name: weight for name, weight in self.fields.text.items() if self.snapshot.has_field(name)}
        weights = weights or self.fields.text
        names = [self.fields.lead, self.fields.title_words] if with_names and self.fields.lead else []
        parts = [
            self.snapshot.postings(name, self.analyzers.in_field(name, terms)) for name in (*weights, *names) if name
        ]
        if len(parts) > 1:
            parts = aligned(parts)
        text = parts[0]
        if [*weights.values()] != [1]:
            text = text._replace(values=_weighted_sum(weights.values(), (part.values for part in parts)))
        return Occurrences(text, *(part.values for part in parts[len(weights) :]))

    def field_weights(self, terms: Sequence[bytes]) -> Array | float:
        """Fields with different analyzers share no terms, so their weights must apply to the terms themselves."""
        weights = {
            self.analyzers.marks[name]: weight for name, weight in sorted(self.fields.text.items(), key=lambda f: f[1])
        }
        return np.array([weights[term[:1]] for term in terms]) if len(weights) > 1 else 1.0

    @cached_property
    def links(self) -> Rows:
        """Per concept, the concepts that it links to."""
        if not self.notes or not self.snapshot.has_field(LINKS):
            raise BadIndexError(
                f"{self.snapshot.files} has no links, which a recipe with link_weight needs. "
                "Build it from a dump, or from JSON Lines with `links`."
            )
        first_of_title = {title.encode(): id for id, title in reversed(list(enumerate(self.catalogue.titles)))}
        sources = self.snapshot.postings(LINKS, [*first_of_title])
        targets = np.repeat(np.array([*first_of_title.values()]), sources.sizes)
        return from_entries(sources.ids, targets, sources.values, self.size)

    def _column(self, name: str) -> Array:
        """Zeros for a segment whose summary lacks it."""
        parts = zip(self._summaries.values(), self.snapshot.live_docs, strict=True)
        return np.concatenate(
            [own[name][live] if name in own else np.zeros(len(live), np.int64) for own, live in parts]
        )


def _weighted_sum(weights: Iterable[float], arrays: Iterable[Array]) -> Array:
    return reduce(np.add, map(np.multiply, weights, arrays))
