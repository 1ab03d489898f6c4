"""Building from uncompressed JSON Lines, whole process."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.comparison import Comparison
from benchmarks.data import CORPORA, REFERENCE, uncompressed
from benchmarks.harness import ESA_COMMAND, WORK, Run, run


def _ours(folders: Sequence[Path], *options: str, watch_memory: bool = False) -> Run:
    shutil.rmtree(WORK / "built", ignore_errors=True)
    return run(ESA_COMMAND, "build", *folders, "--index", WORK / "built", *options, watch_memory=watch_memory)


def _peer(name: str, folders: Sequence[Path]) -> Run:
    shutil.rmtree(WORK / "built", ignore_errors=True)
    return run(sys.executable, "-m", "benchmarks.peers", name, WORK / "built", *folders)


def comparisons() -> Iterator[Comparison]:
    reference = [*map(uncompressed, REFERENCE)]
    peak = _ours(reference, "--select", "wikipedia", watch_memory=True).peak_bytes  # this also compiles the kernels
    print(f"Peak memory of the reference build: {peak / 1e9:.2f} GB")
    rounds = [
        (_ours(reference, "--select", "wikipedia"), _ours(reference), _peer("tantivy", reference)) for _ in range(3)
    ]
    selected, everything, tantivy = (min(runs).seconds for runs in zip(*rounds, strict=True))
    yield Comparison("Build the reference index", "tantivy", selected, tantivy)
    yield Comparison("Build, keeping every document and term", "tantivy", everything, tantivy)
    simple = reference[1:]
    yield Comparison(
        "Build Simple English, 99 MB, keeping all",
        "stock Whoosh",
        _ours(simple).seconds,
        _peer("whoosh", simple).seconds,
    )
    spanish = [uncompressed(CORPORA / "eswiki")]
    ours = _ours(spanish, "--language", "es").seconds
    yield Comparison(
        "Build Spanish, 42 MB, keeping all", "tantivy, English stemmer", ours, _peer("tantivy", spanish).seconds
    )
