"""What a build or an update did."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from esa_indexer.building.language import LanguageChoice, LanguageOrigin
from esa_indexer.building.selection import ChosenConcepts, ShardFile
from esa_indexer.building.vocabulary import MergedVocabulary
from esa_indexer.sources.skipped import causes_by_file

_SMALL_INDEX = 1000


@dataclass(frozen=True)
class SourceReport:
    name: str
    select: str
    """The selection that it got: "wikipedia" or "all"."""
    read: int
    kept: int
    dropped: dict[str, int]


@dataclass(frozen=True)
class BuildReport:
    index: Path
    language: str
    language_origin: LanguageOrigin
    """Who settled it: the user, a source, detection, or the default where the text does not plainly show one."""
    read: int
    """Records of every kind: `kept` plus all of `dropped`."""
    kept: int
    dropped: dict[str, int]
    """By reason, commonest first."""
    malformed: int
    """Pages with broken markup, whose prose was saved."""
    terms: int
    rare_terms: int
    """Terms dropped for standing in too few concepts."""
    size: int
    """Bytes on disk."""
    seconds: float
    resumed_shards: int
    """Shards taken over from an interrupted build."""
    advice: list[str]
    """The options to change, where the selection took most of a small source or documents are in another language."""
    sources: list[SourceReport]
    skipped_files: dict[str, str]
    """Each file that was passed over, and why. These are among `dropped` too."""


@dataclass(frozen=True)
class UpdateReport:
    """What a change to an index or a collection did."""

    index: Path
    """Its folder."""
    added: int
    replaced: int
    removed: int
    total: int
    """The concepts or documents that there are now."""
    skipped: dict[str, int]
    """The records that were no documents, by reason."""
    skipped_files: dict[str, str]
    seconds: float
    advice: list[str] = field(default_factory=list)
    """Such as that the new documents are plainly in another language than the index."""


def make_report(
    index: Path,
    language: LanguageChoice,
    shards: Sequence[ShardFile],
    chosen: ChosenConcepts,
    vocabulary: MergedVocabulary,
    size: int,
    seconds: float,
    resumed_shards: int,
) -> BuildReport:
    sources, stats = _source_reports(shards, chosen), chosen.stats
    kept = sum(source.kept for source in sources)
    advice = _advise(kept, stats.under_thresholds, vocabulary.text_term_count, vocabulary.rare_term_count)
    return BuildReport(
        index=index,
        language=language.code,
        language_origin=language.origin,
        read=sum(source.read for source in sources),
        kept=kept,
        dropped=stats.all_dropped,
        malformed=stats.malformed,
        terms=vocabulary.text_term_count,
        rare_terms=vocabulary.rare_term_count,
        size=size,
        seconds=seconds,
        resumed_shards=resumed_shards,
        advice=[*language.advice, *advice],
        sources=sources,
        skipped_files=causes_by_file(stats.skipped_files),
    )


def _source_reports(shards: Sequence[ShardFile], chosen: ChosenConcepts) -> list[SourceReport]:
    """Sources that share their name and selection are counted together."""
    kept: Counter[tuple[str, str]] = Counter()
    dropped: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for number, shard in enumerate(shards):
        key = shard.source.name, "wikipedia" if shard.rules.articles_only else "all"
        kept[key] += chosen.kept_of_shard(number)
        dropped[key] += chosen.stats.dropped[number]
    return [
        SourceReport(*key, count + dropped[key].total(), count, dict(dropped[key].most_common()))
        for key, count in kept.items()
    ]


def _advise(kept: int, under_thresholds: int, terms: int, rare_terms: int) -> list[str]:
    """The paper's thresholds suit a large wiki."""
    advice = []
    if kept < min(_SMALL_INDEX, under_thresholds):
        advice.append("Most articles were too short or too little linked. `min_words=0` with `min_links=0` keeps them.")
    if kept < _SMALL_INDEX and rare_terms > terms:
        advice.append("In an index this small most words are rare, and were dropped. `min_df=1` keeps them.")
    return advice
