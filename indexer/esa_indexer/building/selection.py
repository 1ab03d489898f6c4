"""Chooses which documents become concepts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import Stemmer

from esa_indexer.base.errors import BuildError, InputError, SourceError
from esa_indexer.base.rows import Array, starts_of
from esa_indexer.building.link_graph import LinkResolver
from esa_indexer.building.shard import STUB_WORDS, Shard
from esa_indexer.building.wiki_detection import mark_wikis
from esa_indexer.sources.skipped import SkippedFile, list_causes
from esa_indexer.sources.source import Source

WIKI_MIN_WORDS = STUB_WORDS
WIKI_MIN_LINKS = 5
WIKI_MIN_DF = 3
WIKI_MAX_CONCEPTS = 250_000
_LARGEST_OPTION = 1_000_000_000


class Rules(NamedTuple):
    """The selection for one source."""

    articles_only: bool
    min_words: int
    min_links: int


class ShardFile(NamedTuple):
    path: Path
    source: Source
    rules: Rules


@dataclass(frozen=True)
class Selection:
    """What the user asked for; None leaves the choice to the kind of source."""

    select: str | None = None
    min_words: int | None = None
    min_links: int | None = None
    min_df: int | None = None
    max_concepts: int | None = None

    def __post_init__(self) -> None:
        if self.select not in (None, "wikipedia", "all"):
            raise InputError(f"`select` must be 'wikipedia' or 'all', not {self.select!r}.")
        for option in fields(self)[1:]:
            value, least = getattr(self, option.name), int(option.name == "max_concepts")
            if value is not None and not (isinstance(value, Integral) and least <= int(value) <= _LARGEST_OPTION):
                raise InputError(f"{option.name} must be a whole number from {least} to a billion, not {value!r}.")

    def with_wikis_marked(self, sources: list[Source], language: str) -> list[Source]:
        """Asking for `wikipedia` says that some source is a wiki, even if it is only a table of articles."""
        return mark_wikis(sources, language) if self.select == "wikipedia" else sources

    def rules_for(self, source: Source) -> Rules:
        if source.is_dictionary:
            return Rules(False, 0, 0)
        wiki = source.is_wiki and self.select != "all"
        return Rules(
            wiki,
            WIKI_MIN_WORDS * wiki if self.min_words is None else self.min_words,
            WIKI_MIN_LINKS * wiki if self.min_links is None else self.min_links,
        )

    def min_df_for(self, sources: Sequence[Source]) -> int:
        """By default, rare terms are dropped only if every source is a wiki."""
        if self.min_df is not None:
            return self.min_df
        wikis = [self.rules_for(source).articles_only for source in sources if not source.is_dictionary]
        return WIKI_MIN_DF if wikis and all(wikis) else 1


@dataclass
class SelectionStats:
    malformed: int = 0
    under_thresholds: int = 0
    """Candidates with too few words or links."""
    dropped: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each shard's number, by reason."""
    skipped_files: list[SkippedFile] = field(default_factory=list)
    sample: str = ""
    """Some running text, to check the stemmer on."""

    @property
    def all_dropped(self) -> dict[str, int]:
        """By reason, commonest first."""
        return dict(sum(self.dropped.values(), Counter[str]()).most_common())


@dataclass(frozen=True)
class ChosenConcepts:
    """Candidates are numbered through all shards, and concepts in the same order."""

    first_candidates: Array
    concepts: Array
    """Per candidate, its concept's number or -1; one more -1 follows, so that -1 maps to itself."""
    incoming: Array
    """Per candidate, how many pages link to it; -1 where its source has no links and none does."""
    resolver: LinkResolver
    stats: SelectionStats

    def of_shard(self, number: int) -> slice:
        return slice(*self.first_candidates[number : number + 2])

    def kept_in_shard(self, number: int) -> Array:
        """The shard's own numbers for its candidates that are kept."""
        return np.flatnonzero(self.concepts[self.of_shard(number)] >= 0)

    def kept_of_shard(self, number: int) -> int:
        return len(self.kept_in_shard(number))


def choose_concepts(shards: Sequence[ShardFile], selection: Selection) -> ChosenConcepts:
    stats = SelectionStats()
    sizes, keys, words, outgoing, redirects = _read_candidates(shards, stats)
    first_candidates = starts_of(sizes)
    articles_only, min_words, min_links = (
        np.repeat(rule, sizes) for rule in zip(*(shard.rules for shard in shards), strict=True)
    )
    articles = np.repeat([shard.source.is_wiki for shard in shards], sizes)
    senses = np.repeat([shard.source.is_dictionary for shard in shards], sizes)
    kept = np.ones(len(keys), bool)

    def drop(candidates: Array, reason: str) -> int:
        before = kept.copy()
        kept[candidates] = False
        shard_numbers = np.searchsorted(first_candidates, np.flatnonzero(before != kept), "right") - 1
        for number, count in zip(*np.unique(shard_numbers, return_counts=True), strict=True):
            stats.dropped[int(number)][reason] += int(count)
        return len(shard_numbers)

    stats.under_thresholds += drop(words < min_words, f"under {min_words.max(initial=0)} words (--min-words)")
    titled = np.flatnonzero(kept & articles_only)
    drop(np.delete(titled, np.unique(keys[titled], return_index=True)[1]), "repeated title")

    # Of several pages with one title, a link means one that is kept, and an article before a user's document.
    by_claim = np.lexsort((~articles, ~kept))
    resolver = LinkResolver(keys, by_claim[~senses[by_claim]], redirects)
    incoming = np.zeros(len(keys), np.int64)
    for shard, first in zip(shards, first_candidates, strict=False):
        if len((counted := Shard(shard.path)).targets):
            np.add.at(incoming, resolver.links(counted, first).ids, 1)
    few_links = (outgoing >= 0) & (np.maximum(incoming, outgoing) < min_links)
    stats.under_thresholds += drop(few_links, f"under {min_links.max(initial=0)} links (--min-links)")

    if most := selection.max_concepts:
        # What a user adds to a wiki has no links to compete with, and would be the first to go.
        capped = next((kind for kind in (articles, ~senses) if kind.any()), senses)
    else:
        most, capped = WIKI_MAX_CONCEPTS, articles_only
    capped = np.flatnonzero(kept & capped)
    best_first = capped[np.lexsort((-words[capped], -incoming[capped]))]
    drop(best_first[most:], f"not among the {most:,} best linked (--max-concepts)")

    if not kept.any():
        raise _nothing_left(shards, stats)
    concepts = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    incoming[(outgoing < 0) & (incoming == 0)] = -1
    return ChosenConcepts(first_candidates, concepts, incoming, resolver, stats)


def _read_candidates(shards: Sequence[ShardFile], stats: SelectionStats) -> list[Any]:
    """Each shard's number of candidates; then all title keys, word counts, outgoing links and redirects."""
    columns = []
    for number, file in enumerate(shards):
        shard = Shard(file.path)
        own = shard.stats
        if own["stemmer_release"] != Stemmer.version():
            raise BuildError(
                f"A worker has PyStemmer {own['stemmer_release']} and this machine has {Stemmer.version()}. "
                "Install the same release everywhere."
            )
        stats.malformed += own["malformed"]
        stats.dropped[number].update(own["dropped"])
        stats.skipped_files += [SkippedFile(*one) for one in own["skipped_files"]]
        stats.sample = max(stats.sample, own["sample"], key=len)
        columns.append(
            [array.copy() for array in (shard.title_keys, shard.word_counts, shard.outgoing, shard.redirects)]
        )
    return [[len(keys) for keys, *_ in columns], *map(np.concatenate, zip(*columns, strict=True))]


def _nothing_left(shards: Sequence[ShardFile], stats: SelectionStats) -> SourceError:
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in stats.all_dropped.items())
    advice = ' Use `select="all"` to keep every article.' if any(s.rules.articles_only for s in shards) else ""
    names = ", ".join(dict.fromkeys(str(shard.source) for shard in shards))
    return SourceError(
        f"No concept is left of {names}. Dropped: {reasons}.{advice} {list_causes(stats.skipped_files)}".strip()
    )


def concepts_by_source(shards: Sequence[ShardFile], chosen: ChosenConcepts) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for number, file in enumerate(shards):
        counts[file.source.name] += chosen.kept_of_shard(number)
    return dict(counts)
