"""Whether a build has room on disk, judged before it starts.

A build is refused only if its shards alone cannot fit. Its peak is less certain, and earns a warning.
docs/download.md has the measurements behind the ratios.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from esa_indexer.base.errors import BuildError
from esa_indexer.building.selection import Rules
from esa_indexer.building.shard import Analysis, ShardTask, count_shard, forget_words
from esa_indexer.sources.source import Source
from esa_indexer.sources.wiki.download import Download

AMPLE_PER_SOURCE_BYTE = 20
"""Twice the highest peak that was measured. With this much room, nothing is sampled."""
PEAK_PER_SHARD_BYTE = 2.5
PEAK_PER_SHARD_BYTE_IF_ALL_KEPT = 4
SHARDS_PER_DUMP_BYTE, PEAK_PER_DUMP_BYTE = 1.7, 2.9
"""For articles under bzip2. These stand in for a sample until the dump is on disk."""
LEAST_OF_A_WIKI = 0.2
"""A dump opens with its oldest and longest articles. Stubs and other namespaces follow, which need far less."""
SAMPLE_BATCHES = 3


def check_build_space(
    sources: Sequence[Source], rules: Sequence[Rules], analysis: Analysis, shard_folder: Path, warn: bool
) -> None:
    """Extrapolate from each source's first batches. The shards of an interrupted build need no more room."""
    free = shutil.disk_usage(shard_folder).free
    if _is_switched_off() or free >= AMPLE_PER_SOURCE_BYTE * sum(source.size or 0 for source in sources):
        return
    least = likely = 0.0
    for source, own_rules in zip(sources, rules, strict=True):
        sampled, rest = _shard_bytes(source, own_rules, analysis)
        least += sampled + rest * (LEAST_OF_A_WIKI if source.is_wiki else 1)
        growth = PEAK_PER_SHARD_BYTE if own_rules.articles_only else PEAK_PER_SHARD_BYTE_IF_ALL_KEPT
        likely += (sampled + rest) * growth
    done = sum(shard.stat().st_size for shard in shard_folder.iterdir())
    _judge("The build", least - done, likely - done, free, shard_folder.parent, warn)


def check_download_space(download: Download, work_folder: Path, warn: bool) -> None:
    """Spare the user hours of downloading a dump that could not then be indexed."""
    if _is_switched_off():
        return
    shares_disk = download.folder.stat().st_dev == work_folder.stat().st_dev
    subject, dump = ("The download with its build", download.missing) if shares_disk else ("The build", 0)
    least = dump + download.size * SHARDS_PER_DUMP_BYTE * LEAST_OF_A_WIKI
    likely = dump + download.size * PEAK_PER_DUMP_BYTE
    _judge(subject, least, likely, shutil.disk_usage(work_folder).free, work_folder.parent, warn)


def _shard_bytes(source: Source, rules: Rules, analysis: Analysis) -> tuple[int, float]:
    """The size of the first batches' shards, and of the rest at the same rate."""
    # A Python object may not be read twice.
    if not (source.files and source.size):
        return 0, 0
    read = counted = 0
    try:
        for batch in islice(source.batches(), SAMPLE_BATCHES):
            arrays = count_shard(ShardTask(batch, analysis, rules.articles_only))
            counted += sum(array.nbytes for array in arrays.values())
            read += batch.size
    finally:
        forget_words()
    return counted, max(source.size - read, 0) * counted / read if read else 0


def _judge(subject: str, least: float, likely: float, free: int, work_folder: Path, warn: bool) -> None:
    from tqdm import tqdm

    least_size, likely_size, free_size = (tqdm.format_sizeof(size, "B") for size in (least, likely, free))
    room = f"{free_size} is free in {work_folder.parent}"
    if free < least:
        raise BuildError(
            f"{subject} needs at least {least_size} and perhaps {likely_size}, but {room}. "
            "Make room, or put the index on a larger disk. To try anyway, set ESA_SKIP_SPACE_CHECK=1."
        )
    if free < likely and warn:
        print(f"{subject} may need {likely_size}, and {room}. If room runs out, make more and rerun.", file=sys.stderr)


def _is_switched_off() -> bool:
    return bool(os.environ.get("ESA_SKIP_SPACE_CHECK"))
