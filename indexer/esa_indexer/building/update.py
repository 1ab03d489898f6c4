"""Adds concepts to a built index and removes them, without its sources."""

import secrets
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from esa_indexer.analysis.detection import document_notes
from esa_indexer.analysis.stem_check import check_stems, narrowed_stems
from esa_indexer.analysis.surface_forms import extend_forms, forms_of
from esa_indexer.base.errors import InputError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, runs
from esa_indexer.building.counting import check_counted, count_sources
from esa_indexer.building.language import check_dictionaries
from esa_indexer.building.link_table import LinkTable, page_sources, redirect_source, save_link_table
from esa_indexer.building.naming import find_replaced, keyless_notes
from esa_indexer.building.report import UpdateReport
from esa_indexer.building.segments import SegmentBuilder
from esa_indexer.building.selection import (
    ChosenConcepts,
    Rules,
    Selection,
    ShardFile,
    choose_concepts,
    concepts_by_source,
)
from esa_indexer.building.shard import Analysis, Shard
from esa_indexer.building.vocabulary import MergedVocabulary
from esa_indexer.index.columns import ALIASES, KEY, SOURCE, TITLE
from esa_indexer.index.merge_policy import LARGEST_BYTES
from esa_indexer.index.reader import FORMS, Index
from esa_indexer.index.schema import OUTGOING, TEXT, make_schema
from esa_indexer.index.segment import Segment
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.sources.named import users_files
from esa_indexer.sources.places import record_places
from esa_indexer.sources.skipped import causes_by_file
from esa_indexer.sources.source import Source, vocabulary_names, wiki_names

_KEEP_ALL = Rules(False, 0, 0)
_NAMED_FIELDS = TEXT, TITLE, ALIASES


class Update:
    """One commit: `remove` or `add`, and then `commit`."""

    def __init__(self, writer: IndexUpdater, jobs: int, progress: bool) -> None:
        self._writer, self._base, self._jobs, self._progress = writer, writer.base, jobs, progress
        self._started = time.perf_counter()
        notes = self._base.notes
        if notes.stems:
            check_stems(notes.stems, str(self._base))
        self._analyzer = self._base.schema[TEXT].analyzer
        self._analysis = Analysis.of(notes.language or "en", self._analyzer)
        self._table = LinkTable.read(self._base)
        self._shards: list[ShardFile] = []
        self._advice: set[str] = set()
        self._selection = Selection()
        self._chosen: ChosenConcepts | None = None
        self._deleted = np.zeros(0, np.int64)

    def remove(self, docs: Array) -> None:
        if len(docs) == self._base.doc_count:
            raise InputError(f"That would leave {self._base} without concepts. Add others first, or delete its folder.")
        self._deleted = docs

    def add(self, sources: list[Source], selection: Selection) -> None:
        """Each replaces the concept that has its key."""
        language = self._analysis.language
        check_dictionaries(sources, language)
        sources = selection.with_wikis_marked(sources, language)
        self._shards = self._count(sources, [*map(selection.rules_for, sources)], "new")
        check_counted(sources, self._shards)
        self._selection, self._chosen = selection, choose_concepts(self._shards, selection)
        replaced = set()
        for number, file in enumerate(self._shards):
            keys, titles = (Shard(file.path).column(name, self._chosen.kept_in_shard(number)) for name in (KEY, TITLE))
            replaced.update(find_replaced(self._base, file.source, keys, titles))
            self._advice.update(keyless_notes(self._base, file.source, keys, titles))
        self._deleted = np.array(sorted(doc for doc in replaced if doc is not None), np.int64)

    def commit(self, columns: dict[str, object], purge: bool = False) -> UpdateReport:
        base, writer, chosen = self._base, self._writer, self._chosen
        writer.delete(self._deleted)
        remaining, added = writer.remaining(), concepts_by_source(self._shards, chosen) if chosen else {}
        forms = base.attachment(FORMS)
        if base.notes.format == 1:
            save_link_table(writer, self._table)
        new_forms = self._write(remaining, forms)
        if purge and new_forms:
            new_forms = live_forms(remaining, new_forms)
        if new_forms is not forms or (forms and base.notes.format == 1):
            writer.attach(FORMS, new_forms)
        counts = Counter(base.notes.sources) + Counter(added) - Counter(base.column(SOURCE, self._deleted).tolist())
        sources = [file.source for file in self._shards]
        notes = replace(
            base.notes, sources=dict(counts), wikis=wiki_names(sources, base.notes.wikis), columns=columns,
            vocabularies=vocabulary_names(sources, base.notes.vocabularies),
            places=record_places(sources, Path(str(base)), base.notes.places), revision=secrets.token_hex(8),
            stems=live_stems(base.notes.stems, remaining) if purge else base.notes.stems,
        )  # fmt: skip
        writer.commit(make_schema(self._analyzer), notes, users_files(sources))
        new, gone = sum(added.values()), len(self._deleted)
        return UpdateReport(
            index=Path(str(base)),
            added=max(new - gone, 0),
            replaced=gone if chosen else 0,
            removed=0 if chosen else gone,
            total=remaining.doc_count + new,
            skipped=chosen.stats.all_dropped if chosen else {},
            skipped_files=causes_by_file(chosen.stats.skipped_files) if chosen else {},
            seconds=time.perf_counter() - self._started,
            advice=document_notes([chosen.stats.sample], notes.language) + sorted(self._advice) if chosen else [],
        )

    def _write(self, remaining: Index, forms: dict[str, Array]) -> dict[str, Array]:
        """Writes the new concepts, and the old ones too if their links have changed. Returns all surface forms."""
        writer, table, chosen = self._writer, self._table, self._chosen
        has_links = any(len(Shard(file.path).targets) for file in self._shards)
        relinks = table is not None and (has_links or self._touches_links(table))
        # Without a table, the old concepts are only there for new links to name.
        groups = _groups(remaining) if relinks or has_links else []
        old = [self._count(page_sources(group, table), None, f"old-{n}") for n, group in enumerate(groups)]
        before = [file for shards in old for file in shards]
        if table and relinks:
            before += self._count([redirect_source(table)], None, "redirects")
        if not (shards := before + self._shards):
            return forms
        if before or chosen is None:
            chosen = choose_concepts(shards, self._selection)
        with progress_bar("Indexing", 2 * len(shards), " steps", self._progress) as advance:
            vocabulary = MergedVocabulary(shards, chosen, 1, writer.workspace.scratch, self._jobs, advance)
            builder, first = SegmentBuilder(shards, chosen, vocabulary, self._jobs), 0
            if relinks:
                writer.delete(np.arange(self._base.doc_count))
                for group, own in zip(groups, old, strict=True):
                    numbers = range(first, first := first + len(own))
                    writer.add_segment(
                        Segment.read(group, builder.link_postings(numbers), builder.link_columns(numbers))
                    )
            builder.write(writer, advance, len(before))
        if relinks:
            save_link_table(writer, LinkTable.of(shards, chosen))
        are_new = ~np.any([self._base.dfs(name, vocabulary.terms) for name in _NAMED_FIELDS], axis=0)
        return extend_forms(forms, vocabulary.surface_forms(), are_new) if np.any(are_new) else forms

    def _touches_links(self, table: LinkTable) -> bool:
        """Whether a concept that goes has links, or one that comes or goes has a title that links name."""
        if not len(table.named):
            return False
        new = (Shard(file.path).title_keys for file in self._shards)
        return (
            any(np.isin(keys, table.named).any() for keys in new)
            or table.names_any(self._base.column(TITLE, self._deleted))
            or any(self._base.stored(doc).get(OUTGOING, "[]") != "[]" for doc in self._deleted.tolist())
        )

    def _count(self, sources: Sequence[Source], rules: Sequence[Rules] | None, name: str) -> list[ShardFile]:
        (folder := self._writer.workspace.scratch / name).mkdir()
        rules = rules or [_KEEP_ALL] * len(sources)
        return count_sources(sources, rules, self._analysis, folder, self._jobs, None, self._progress).shards


def live_stems(record: dict[str, str] | None, index: Index) -> dict[str, str] | None:
    """Without the sampled words that only deleted documents had."""
    return record and narrowed_stems(record, lambda stems: index.has(TEXT, [stem.encode() for stem in stems]).tolist())


def live_forms(index: Index, forms: dict[str, Array]) -> dict[str, Array]:
    """Without the words that only deleted concepts had."""
    return forms_of(forms, {term for name in _NAMED_FIELDS for term in index.live_terms(name)})


def _groups(index: Index) -> list[Index]:
    """Runs of its segments that can be merged in memory."""
    bounds = runs(np.array(index.segment_sizes(), np.int64), LARGEST_BYTES // 2)
    return [index.with_segments(index.segments[first:stop]) for first, stop in bounds]
