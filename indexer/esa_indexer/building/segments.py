"""Writes the chosen concepts as segments, each small enough to invert in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from esa_indexer.base.rows import Array, runs, stack, starts_of
from esa_indexer.base.threads import together
from esa_indexer.building.anchors import anchor_column
from esa_indexer.building.inversion import SegmentPart, invert, invert_rows
from esa_indexer.building.selection import ChosenConcepts, ShardFile
from esa_indexer.building.shard import COUNTED_FIELDS, Shard
from esa_indexer.building.vocabulary import MergedVocabulary
from esa_indexer.index.columns import (
    ALIASES,
    ANCHORS,
    DOCUMENT_COLUMNS,
    EXAMPLES,
    INCOMING_LINKS,
    NAMES,
    SENSE,
    SOURCE,
    TITLE,
)
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.schema import LINKS, OUTGOING
from esa_indexer.index.segment import Segment
from esa_indexer.index.writer import IndexWriter

SEGMENT_POSTINGS = 64 << 20
"""Inverting takes 8 bytes a posting."""
_POSTINGS_PER_CONCEPT = 100  # what a concept's stored fields weigh in memory


class SegmentBuilder:
    def __init__(
        self, shards: Sequence[ShardFile], chosen: ChosenConcepts, vocabulary: MergedVocabulary, threads: int
    ) -> None:
        self._shards, self._chosen, self._vocabulary, self._threads = shards, chosen, vocabulary, threads
        self._kept = [*map(chosen.kept_in_shard, range(len(shards)))]
        self._first_concepts = starts_of([*map(len, self._kept)])

    def write(self, writer: IndexWriter, advance: Callable[[int], object], first_shard: int = 0) -> None:
        """The concepts from `first_shard` on."""
        sizes = self._vocabulary.posting_counts + _POSTINGS_PER_CONCEPT * np.diff(self._first_concepts)
        for first, stop in runs(sizes[first_shard:], SEGMENT_POSTINGS):
            if numbers := [n for n in range(first_shard + first, first_shard + stop) if len(self._kept[n])]:
                writer.add_segment(self._segment(numbers))
            advance(stop - first)

    def link_postings(self, numbers: Sequence[int]) -> dict[str, FieldPostings]:
        """For the concepts of some neighbouring shards: the fields that depend on other concepts."""
        return {ALIASES: self._vocabulary.alias_postings(*self._bounds(numbers)), LINKS: self._links(numbers)}

    def link_columns(self, numbers: Sequence[int]) -> dict[str, list[Any]]:
        """Likewise the columns."""
        chosen = self._chosen
        incoming = np.concatenate([chosen.incoming[chosen.of_shard(n)][self._kept[n]] for n in numbers])
        anchors = anchor_column(self._shards, chosen, *self._bounds(numbers))
        return {INCOMING_LINKS: incoming.tolist(), ANCHORS: anchors}

    def _bounds(self, numbers: Sequence[int]) -> list[int]:
        """The first concept of these shards, and the one after their last."""
        return self._first_concepts[[numbers[0], numbers[-1] + 1]].tolist()

    def _segment(self, numbers: list[int]) -> Segment:
        first, stop = self._bounds(numbers)

        def counted(field: str) -> dict[str, FieldPostings]:
            def parts() -> Iterator[SegmentPart]:
                return (self._vocabulary.shard_part(number, field, first) for number in numbers)

            return {field: invert(parts, self._vocabulary.terms, stop - first, self._threads)}

        tasks: list[Callable[[], Any]] = [partial(counted, field) for field in COUNTED_FIELDS]
        stored, *postings = together(
            [partial(self._stored, numbers), *tasks, partial(self.link_postings, numbers)], self._threads
        )
        return Segment.of({name: field for fields in postings for name, field in fields.items()}, stored)

    def _links(self, numbers: Sequence[int]) -> FieldPostings:
        chosen = self._chosen
        concepts = chosen.concepts.astype(np.int32)
        by_shard = (
            chosen.resolver.links(Shard(self._shards[n].path), chosen.first_candidates[n]).take(self._kept[n])
            for n in numbers
        )
        links = stack(own.renumbered(concepts) for own in by_shard)
        titles, ranks = self._sorted_titles if len(links.ids) else ([], np.zeros(0, np.int32))
        return invert_rows(links._replace(values=np.ones_like(links.ids)), titles, ranks)

    @cached_property
    def _sorted_titles(self) -> tuple[list[bytes], Array]:
        """The links field's vocabulary, and each concept's rank in it. Of equal titles, only one is linked to."""
        titles = [
            title.encode()
            for file, kept in zip(self._shards, self._kept, strict=True)
            for title in Shard(file.path).column(TITLE, kept)
        ]
        order = sorted(range(len(titles)), key=titles.__getitem__)
        return [titles[concept] for concept in order], np.argsort(order).astype(np.int32)

    def _stored(self, numbers: list[int]) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = defaultdict(list)
        for number in numbers:
            file, kept = self._shards[number], self._kept[number]
            shard = Shard(file.path)
            for name in (*DOCUMENT_COLUMNS, NAMES, EXAMPLES):
                columns[name] += shard.column(name, kept)
            columns[SOURCE] += [file.source.name] * len(kept)
            columns[SENSE] += [file.source.is_dictionary] * len(kept)
            columns[OUTGOING] += [""] * len(kept) if file.rules.articles_only else shard.strings(OUTGOING, kept)
        return columns | self.link_columns(numbers)
