"""Feeds every source's batches to the workers, and spills their shards to disk."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer

from esa_indexer.base.array_file import read_arrays, write_arrays
from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.base.folders import file_stamp
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.threads import map_ahead
from esa_indexer.building.executors import open_workers
from esa_indexer.building.selection import Rules, ShardFile
from esa_indexer.building.shard import Analysis, Shard, ShardTask, count_shard, forget_words
from esa_indexer.index.columns import KEY
from esa_indexer.sources.keys import KeyCheck
from esa_indexer.sources.source import ReadOptions, Source

_WORTH_PROCESSES = 1 << 20  # bytes of markup; a process takes a second to start
_MUCH_PLAIN_TEXT = 100 << 20  # over half the work on it holds the GIL


class Counted(NamedTuple):
    shards: list[ShardFile]
    resumed: int
    """How many shards an earlier attempt had finished."""


def job_name(sources: Sequence[Source], rules: Sequence[Rules], language: str, options: ReadOptions) -> str | None:
    """A digest of all that shards depend on, our own code included; None if a source cannot be read twice."""
    if not all(source.files for source in sources):
        return None
    files = [*(file for source in sources for file in source.files), *options.pages]
    if not all(file.is_file() for file in files):
        return None
    job = [*map(file_stamp, files)], [own.articles_only for own in rules], language, options, Stemmer.version()
    digest = hashlib.sha256(ascii(job).encode())
    for module in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()[:24]


def count_sources(
    sources: Sequence[Source],
    rules: Sequence[Rules],
    analysis: Analysis,
    folder: Path,
    jobs: int,
    scheduler: str | None,
    progress: bool,
) -> Counted:
    shards: list[ShardFile] = []
    in_flight: deque[tuple[Path, int]] = deque()
    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))
    markup = sum(source.size or _WORTH_PROCESSES for source in sources if source.has_markup)
    needs_processes = markup >= _WORTH_PROCESSES or (total or 0) >= _MUCH_PLAIN_TEXT

    def unfinished_tasks() -> Iterator[ShardTask]:
        for source, own_rules in zip(sources, rules, strict=True):
            for batch in source.batches():
                path = folder / str(len(shards))
                shards.append(ShardFile(path, source, own_rules))
                # A batch of size 0 may count skipped files, which the job's name does not cover, so it is redone.
                if not batch.size or read_arrays(path) is None:
                    in_flight.append((path, batch.size))
                    yield ShardTask(batch, analysis, own_rules.articles_only)
                else:
                    advance(batch.size)

    counted = 0
    try:
        with (
            open_workers(jobs, scheduler, needs_processes) as (executor, size),
            progress_bar("Reading", total, "B", progress) as advance,
            closing(map_ahead(executor, count_shard, unfinished_tasks(), 2 * size + 1)) as results,
        ):
            for arrays in results:
                path, batch_size = in_flight.popleft()
                write_arrays(path, arrays)
                advance(batch_size)
                counted += 1
    finally:
        forget_words()
    return Counted(shards, len(shards) - counted)


def check_counted(sources: Sequence[Source], shards: Sequence[ShardFile]) -> None:
    """Refuses a source without documents, or with a repeated key."""
    if not sources:
        raise InputError("There is nothing to index. Give at least one source or document.")
    keys = KeyCheck()
    for source in sources:
        has_records = False
        for shard in (Shard(file.path) for file in shards if file.source is source):
            has_records |= bool(len(shard.title_keys) or shard.stats["dropped"])
            keys.check(source, shard.column(KEY, np.arange(len(shard.title_keys))))
        if not has_records:
            raise SourceError(f"{source} holds no documents.")
