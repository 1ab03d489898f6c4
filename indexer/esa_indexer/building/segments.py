"""Writes the chosen concepts as segments, each small enough to invert in memory."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis.surface_forms import FORMS_ENDING
from esa_indexer.base.rows import Array, Rows, runs, starts_of
from esa_indexer.base.threads import together
from esa_indexer.building.inversion import Part, invert, whole_part
from esa_indexer.building.selection import Choice, ShardFile
from esa_indexer.building.shard import COUNTED_FIELDS, Shard
from esa_indexer.building.vocabulary import Vocabulary
from esa_indexer.index.schema import ALIASES, INCOMING_LINKS, LINKS, PAGE_ID, SENSE, SOURCE, TITLE, URL
from esa_indexer.index.summary import write_summarised_segment
from esa_indexer.index.whoosh_format.segment_writer import FieldPostings

SEGMENT_POSTINGS = 64 << 20
"""Inverting takes 8 bytes a posting."""
_POSTINGS_PER_CONCEPT = 100  # what a concept's stored fields weigh in memory


class SegmentBuilder:
    def __init__(self, shards: Sequence[ShardFile], choice: Choice, vocabulary: Vocabulary, threads: int) -> None:
        self._shards, self._choice, self._vocabulary, self._threads = shards, choice, vocabulary, threads
        self._kept = [np.flatnonzero(choice.concepts[choice.of_shard(n)] >= 0) for n in range(len(shards))]
        self._first_concepts = starts_of([*map(len, self._kept)])

    def write(self, folder: Path, advance: Callable[[int], object]) -> list[Any]:
        segments = []
        sizes = self._vocabulary.posting_counts + _POSTINGS_PER_CONCEPT * np.diff(self._first_concepts)
        for first, stop in runs(sizes, SEGMENT_POSTINGS):
            if numbers := [number for number in range(first, stop) if len(self._kept[number])]:
                segments.append(self._write_segment(folder, numbers))
            advance(stop - first)
        self._vocabulary.write_forms(folder / f"{segments[0].segment_id()}{FORMS_ENDING}")
        return segments

    def _write_segment(self, folder: Path, numbers: list[int]) -> Any:
        first, stop = self._first_concepts[[numbers[0], numbers[-1] + 1]].tolist()
        vocabulary = self._vocabulary
        inverted = partial(invert, doc_count=stop - first, threads=self._threads)

        def shard_parts(field: str) -> Iterator[Part]:
            return (vocabulary.shard_part(number, field, first) for number in numbers)

        def links() -> FieldPostings:
            rows = self._links(numbers)
            titles, ranks = self._sorted_titles if len(rows.ids) else ([], np.zeros(0, np.int32))
            return inverted([whole_part(rows, ranks)].__iter__, titles)

        tasks: dict[str, Callable[[], Any]] = {
            **{field: partial(inverted, partial(shard_parts, field), vocabulary.terms) for field in COUNTED_FIELDS},
            ALIASES: partial(inverted, [vocabulary.alias_part(first, stop)].__iter__, vocabulary.terms),
            LINKS: links,
        }
        stored, *postings = together(
            [lambda: [one for number in numbers for one in self._stored(number)], *tasks.values()], self._threads
        )
        return write_summarised_segment(folder, dict(zip(tasks, postings, strict=True)), stored, self._threads)

    def _links(self, numbers: list[int]) -> Rows:
        """For each concept of these shards, the concepts that it links to."""
        choice, sizes, targets = self._choice, [], []
        for number in numbers:
            shard = Shard(self._shards[number].path)
            links = choice.resolver.links(shard, choice.first_candidates[number]).take(self._kept[number])
            links = links.where(choice.concepts[links.ids] >= 0)
            sizes.append(links.sizes)
            targets.append(choice.concepts[links.ids].astype(np.uint32))
        all_targets = np.concatenate(targets)
        return Rows(starts_of(np.concatenate(sizes)), all_targets, np.ones_like(all_targets))

    @cached_property
    def _sorted_titles(self) -> tuple[list[bytes], Array]:
        """The links field's vocabulary, and each concept's rank in it. Only one concept of a title has links."""
        titles = [
            title.encode()
            for file, kept in zip(self._shards, self._kept, strict=True)
            for title in Shard(file.path).strings(TITLE, kept)
        ]
        order = sorted(range(len(titles)), key=titles.__getitem__)
        return [titles[concept] for concept in order], np.argsort(order).astype(np.int32)

    def _stored(self, number: int) -> Iterator[dict[str, Any]]:
        file, kept = self._shards[number], self._kept[number]
        shard = Shard(file.path)
        incoming = self._choice.incoming[self._choice.of_shard(number)][kept].tolist()
        numbers = zip(incoming, shard.page_ids[kept].tolist(), strict=True)
        for title, url, (links, page_id) in zip(
            shard.strings(TITLE, kept), shard.strings(URL, kept), numbers, strict=True
        ):
            document: dict[str, Any] = {TITLE: title, SOURCE: file.source.name}
            if file.source.is_dictionary:
                document[SENSE] = True
            if url:
                document[URL] = url
            if links >= 0:
                document[INCOMING_LINKS] = links
            if page_id >= 0:
                document[PAGE_ID] = page_id
            yield document
