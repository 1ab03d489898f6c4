"""Looks at the first documents of sources, and loses none of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import inf

from esa_indexer.analysis.detection import SAMPLE_CHARACTERS, sample_texts
from esa_indexer.index.document import Document
from esa_indexer.sources.source import Batch, Source

ENOUGH_DOCUMENTS, _ENOUGH_CHARACTERS = 200, 200_000
_MOST_SOURCES = 8
"""Each holds a batch in memory, and a file open, until its turn comes."""


def peek(source: Source, is_enough: Callable[[list[Document]], bool]) -> tuple[Source, list[Document]]:
    """A source to read in place of `source`, and the documents of its first batches.

    Its next reading goes on from this one, so an iterator loses nothing and no batch is parsed twice.
    """
    batches = source.batches()
    read: list[Batch] = []
    documents: list[Document] = []
    while not is_enough(documents) and (batch := next(batches, None)):
        records = list(batch.parse())
        read.append(Batch(partial(list, records), batch.size))
        documents += [record for record in records if isinstance(record, Document)]
    begun: list[Iterator[Batch]] = [chain(iter(read), batches)]
    return replace(source, batches=lambda: begun.pop() if begun else source.batches()), documents


def sample_sources(
    sources: Sequence[Source], is_wanted: Callable[[Source], bool] = lambda _: True
) -> tuple[list[Source], list[str]]:
    """The sources to read in place of these, and texts from the largest wanted ones, in proportion to their sizes."""
    sources, samples = list(sources), []
    wanted = [number for number, source in enumerate(sources) if is_wanted(source)]
    for number in sorted(wanted, key=lambda number: -(sources[number].size or inf))[:_MOST_SOURCES]:
        sources[number], documents = peek(sources[number], _shows_language)
        texts = [document.text for document in documents]
        samples.append((texts, max(sources[number].size or 0, sum(map(len, texts)))))
    total = sum(size for _, size in samples) or 1
    shares = ((texts, SAMPLE_CHARACTERS * size // total) for texts, size in samples)
    return sources, [text for texts, share in shares if share for text in sample_texts(texts, share)]


def _shows_language(documents: list[Document]) -> bool:
    return len(documents) >= ENOUGH_DOCUMENTS or sum(len(one.text) for one in documents) >= _ENOUGH_CHARACTERS
