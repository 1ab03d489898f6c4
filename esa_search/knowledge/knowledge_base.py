"""An index, read as concepts and the terms that occur in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import xxhash

from esa_indexer.analysis.bulk import QueryAnalyzer, bulk_analyzer
from esa_indexer.analysis.stem_check import check_stems
from esa_indexer.analysis.word_analysis import terms_of
from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.base.rows import Array, Rows, aligned, from_entries, runs
from esa_indexer.index.columns import EXAMPLES, KEY
from esa_indexer.index.postings import POSTINGS_AT_ONCE
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import LEAD, LINKS
from esa_search.knowledge.analyzers import FieldAnalyzers, are_equal
from esa_search.knowledge.catalogue import Catalogue
from esa_search.knowledge.fallback import Fallback
from esa_search.knowledge.fields import FieldSpec, choose_fields
from esa_search.knowledge.location import Location
from esa_search.knowledge.title_words import IndexedTitles, StoredTitles

_POSTINGS_PER_LOOK_UP = 50  # what finding a term costs, in postings read
_FEW_POSTINGS = 8 * POSTINGS_AT_ONCE
_MOST_TOKENS_HASHED = 100_000
_SAMPLE = "The Wi-Fi cafés are opening in 2020"


@dataclass(frozen=True)
class OpenOptions:
    """Which index the user means, and how to read it."""

    location: Location
    field: FieldSpec = None
    title_field: str | None = None
    analyzer: Any = None

    @property
    def uses_stored_analyzer(self) -> bool:
        """No key of a cache could stand for an analyzer that the user gives."""
        return self.analyzer is None and self.location.schema is None


class Occurrences(NamedTuple):
    text: Rows
    """A row per term: the concepts that have it, and its tf in each one's text."""
    lead: Array | None = None
    """For each of those entries, the tf in the concept's lead."""
    title: Array | None = None


class KnowledgeBase:
    """Opens the index that `options` name, unless it is given."""

    def __init__(self, options: OpenOptions, index: Index | None = None) -> None:
        self.options, self.index = options, index or options.location.open()
        index, analyzer = self.index, options.analyzer
        self.size = index.doc_count
        if analyzer is None:
            index.check_analyzers_are_loaded()
        elif not callable(analyzer):
            raise InputError(f"analyzer must be a Whoosh analyzer, not {analyzer!r:.60}.")
        if not self.size:
            raise BadIndexError(f"{index} holds no documents, so it has no concepts.")
        with index.reporting_damage("its schema"):
            if index.notes.stems:
                check_stems(index.notes.stems, str(index))
            self.fields = choose_fields(index, options.field, options.title_field)
            self.analyzers = FieldAnalyzers({name: self.analyzer_of(name) for name in self.fields.text})
            self.analyzer = self.analyzers.analyzer
            if analyzer is None:
                terms_of(self.analyzer, _SAMPLE)  # a damaged one must fail now, not in the first query
        self.catalogue = Catalogue(index, self.fields.names)

    @cached_property
    def title_words(self) -> IndexedTitles | StoredTitles | None:
        index, field = self.index.whole, self.fields.title_words
        if field is None:
            return None
        if index.notes.is_build or (index.has_terms(field) and are_equal(index.schema[field].analyzer, self.analyzer)):
            return IndexedTitles(index, field)
        cache_key = [*self.fields.text] if self.options.uses_stored_analyzer else None
        return StoredTitles(index, self.fields.names, self.analyzer, cache_key)

    @cached_property
    def has_subjects(self) -> bool:
        """Whether the concepts are a vocabulary's, or have examples."""
        notes = self.index.notes
        return notes.is_vocabulary or bool(notes.ranking) or bool(self.catalogue.column(EXAMPLES).any())

    @cached_property
    def forgiving_analyzer(self) -> Any:
        """`analyzer`, with a fallback for the words that the index lacks, if that was built with today's analyzer."""
        bulk = bulk_analyzer(self.analyzer) if self.fields.has_lead and self.index is self.index.whole else None
        return QueryAnalyzer(self.analyzer, Fallback(self.index)) if bulk and bulk.listed is not None else self.analyzer

    def subset(self, concepts: Array) -> "KnowledgeBase":
        """Only these concepts, numbered in the order given. Every statistic is then taken over them alone."""
        return KnowledgeBase(self.options, self.index.subset(concepts))

    def analyzer_of(self, field: str) -> Any:
        return self.options.analyzer or self.index.schema[field].analyzer

    def cached(self, key: Any, compute: Any) -> Array:
        """An array of statistics, kept on disk for this commit and choice of fields."""
        key = self.fields, self.analyzers.prefixes, key
        return self.index.cached(key, lambda: {"values": compute()})["values"]

    def cached_by_analyzer(
        self, key: Any, compute: Callable[[], dict[str, Array]], part: Index | None = None
    ) -> dict[str, Array]:
        """Likewise for arrays that depend on the analyzer too, and perhaps on only some segments."""
        return (
            (part or self.index).cached((key, self.fields), compute) if self.options.uses_stored_analyzer else compute()
        )

    def fingerprint(self, of_texts: bool = True) -> str:
        """A digest of the titles, and perhaps of the texts. It survives moving, optimizing and rebuilding the index."""

        def compute() -> Array:
            digest = xxhash.xxh3_128("\0".join(self.catalogue.titles).encode("utf-8", "replace"))
            if of_texts:
                digest.update((self.index.notes.revision or "").encode())
                digest.update((lengths := self.lengths()).astype("<f8").tobytes())
            if of_texts and lengths.sum() <= _MOST_TOKENS_HASHED:  # a small index can change and keep its lengths
                terms = self.terms()
                postings = self.occurrences(terms).text
                digest.update(b"\0".join(term for term, size in zip(terms, postings.sizes, strict=True) if size))
                digest.update(np.append(postings.ids, postings.values).astype("<f8").tobytes())
            return np.frombuffer(digest.digest(), np.uint8)

        return self.cached(("fingerprint", of_texts, self.index.notes.revision), compute).tobytes().hex()

    def describe(self) -> dict[str, Any]:
        index, notes = self.index, self.index.notes
        return {
            "index": index.folder and str(index.folder),
            "starter": self.options.location.place is None,
            "format": notes.format,
            "language": notes.language,
            "concepts": self.size,
            "terms": len(self.terms()),
            "sources": notes.sources,
            "links": self.has_links,
            **index.storage(),
            "fields": self.fields.text,
            "title_field": self.fields.names.title,
            "title_words_field": self.fields.title_words,
            "key_field": self.fields.names.key if index.has_column(KEY, self.fields.names) else None,
            "lead_field": LEAD if self.fields.has_lead else None,
            "url_field": self.fields.names.url,
            "schema": {
                name: {"type": index.type_name(name), "stored": bool(getattr(kind, "stored", False))}
                for name, kind in index.fields().items()
            },
        }

    def lengths(self) -> Array:
        return _weighted_sum(self.fields.text.values(), map(self.index.lengths, self.fields.text))

    def title_lengths(self) -> Array:
        return self.title_words.lengths()[self.index.doc_numbers] if self.title_words else np.zeros(self.size, np.int64)

    def terms(self, min_df: float = 0) -> list[bytes]:
        """Sorted. Every term with df >= `min_df` is there, and some others may be."""
        fields, prefixes = self.fields.text, self.analyzers.prefixes
        by_field = ([prefixes[name] + term for term in self.index.terms(name, min_df / len(fields))] for name in fields)
        return sorted(set().union(*by_field))

    def dfs(self, terms: Sequence[bytes]) -> Array:
        """Summed over the fields, and so upper bounds."""
        in_field = self.analyzers.in_field
        return reduce(np.add, (self.index.dfs(name, in_field(name, terms), exact=True) for name in self.fields.text))

    def in_runs(self, terms: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
        """`terms`, cut into runs whose postings are few enough to read at once."""
        if 0 < len(terms) * self.size <= _FEW_POSTINGS:  # spares a single look-up finding each term twice
            return iter([terms])
        field = next(iter(self.fields.text))
        sizes = self.index.dfs(field, self.analyzers.in_field(field, terms)) + _POSTINGS_PER_LOOK_UP
        return (terms[first:stop] for first, stop in runs(sizes, POSTINGS_AT_ONCE))

    def occurrences(self, terms: Sequence[bytes], with_lead_and_title: bool = False) -> Occurrences:
        weights = {name: weight for name, weight in self.fields.text.items() if self.index.has_terms(name)}
        weights = weights or self.fields.text
        whole = self.index.whole
        parts = [whole.postings(name, self.analyzers.in_field(name, terms)) for name in weights]
        others = {}
        if with_lead_and_title and self.fields.has_lead:
            others["lead"] = whole.postings(LEAD, terms)
        if with_lead_and_title and self.title_words:
            others["title"] = self.title_words.postings(terms)
        parts += others.values()
        parts = [*map(self.index.in_subset, aligned(parts) if len(parts) > 1 else parts)]
        text = parts[0]
        if [*weights.values()] != [1]:
            text = text._replace(values=_weighted_sum(weights.values(), (part.values for part in parts)))
        return Occurrences(
            text, **{name: part.values for name, part in zip(others, parts[len(weights) :], strict=True)}
        )

    def field_weights(self, terms: Sequence[bytes]) -> Array | float:
        """Fields with different analyzers share no terms, so their weights must apply to the terms themselves."""
        lightest_first = sorted(self.fields.text.items(), key=lambda field: field[1])
        weights = {self.analyzers.prefixes[name]: weight for name, weight in lightest_first}
        return np.array([weights[term[:1]] for term in terms]) if len(weights) > 1 else 1.0

    @property
    def may_be_english(self) -> bool:
        """Another application's index records no language."""
        return self.index.notes.language in (None, "en")

    @property
    def has_links(self) -> bool:
        return self.index.notes.is_ours and self.index.has_terms(LINKS)

    def links(self) -> Rows:
        """Per concept, the concepts that it links to."""
        if not self.has_links:
            raise BadIndexError(
                f"{self.index} has no links, which a recipe with link_weight needs. "
                "Build it from a dump, or from JSON Lines with `links`."
            )
        by_title = self.catalogue.by_title
        sources = self.index.postings(LINKS, [title.encode() for title in by_title])
        return from_entries(sources.ids, np.repeat([*by_title.values()], sources.sizes), sources.values, self.size)


def _weighted_sum(weights: Iterable[float], arrays: Iterable[Array]) -> Array:
    return reduce(np.add, map(np.multiply, weights, arrays))
