"""What every benchmark needs: the data, a stopwatch and a table."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

DATA = Path(os.environ.get("ESA_BENCHMARK_DATA") or Path(__file__).parents[2] / "shared" / "data")
WORK = Path(os.environ.get("ESA_BENCHMARK_WORK") or Path(tempfile.gettempdir()) / "esa-benchmarks")
"""Generated corpora and indexes stay here between runs."""
ESA_COMMAND = str(Path(sys.executable).with_name("esa"))
ACCURACY_PAGE = Path(__file__).parents[1] / "docs" / "accuracy.md"


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of the process and all its children together; 0 unless memory was watched."""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least wall time of `repeats` runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run(*command: object, watch_memory: bool = False) -> Run:
    """Time a whole process, which must succeed. Its output is thrown away."""
    peak = 0
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=errors)
        while watch_memory and process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        failed = process.wait()
        elapsed = time.perf_counter() - started
        if failed:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()}")
    return Run(elapsed, peak)


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n{markdown_table(header, rows)}", flush=True)


def write_accuracy_table(name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table, and put it in docs/accuracy.md in place of the one under `<!-- table: NAME -->`."""
    print_table(header, rows)
    page = ACCURACY_PAGE.read_text(encoding="utf-8")
    before, marker, after = re.split(rf"(<!-- table: {name} -->\n)(?:\|.*\n)*", page)
    ACCURACY_PAGE.write_text(f"{before}{marker}{markdown_table(header, rows)}\n{after}", encoding="utf-8")
