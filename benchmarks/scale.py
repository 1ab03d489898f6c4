"""How a build's time, memory and disk grow with the dump, and how a very large index answers.

python -m benchmarks.scale [--articles 100000 1000000]
"""

import argparse
import contextlib
import shutil
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.generated_dump import generated_dump, sentences
from benchmarks.harness import ESA_COMMAND, WORK, print_table, run, seconds
from esa_search import ESA
from esa_search.cli.output import format_size

SENTENCES = 300


def folder_size(folder: Path) -> int:
    size = 0
    with contextlib.suppress(FileNotFoundError):  # the build removes its work as we look
        for path in folder.rglob("*"):
            size += path.stat().st_size
    return size


def measure_build(articles: int, select: str) -> tuple[Path, float, list[str]]:
    """The index, the build's time and its row of the table."""
    dump, folder = generated_dump(articles), WORK / "scale" / f"{articles}-{select}"
    shutil.rmtree(folder, ignore_errors=True)
    index, finished = folder / "index", threading.Event()

    def peak_disk() -> int:
        peak = 0
        while not finished.wait(1):
            peak = max(peak, folder_size(folder))
        return max(peak, folder_size(folder))

    with ThreadPoolExecutor(1) as watcher:
        disk = watcher.submit(peak_disk)
        try:
            built = run(ESA_COMMAND, "build", dump, "--index", index, "--select", select, watch_memory=True)
        finally:
            finished.set()
    counts = [f"{articles:,}", select, f"{len(ESA(index).titles):,}", f"{built.seconds:.1f} s"]
    sizes = [dump.stat().st_size, built.peak_bytes, disk.result(), folder_size(index)]
    return index, built.seconds, [*counts, *map(format_size, sizes)]


def measure_queries(index: Path) -> list[list[str]]:
    started = time.perf_counter()
    esa = ESA(index)
    opening = time.perf_counter() - started
    texts = sentences(SENTENCES)
    first_touch, warm = (
        statistics.median(seconds(lambda text=text: esa.concepts(text)) for text in texts) for _ in range(2)
    )
    command = run(ESA_COMMAND, "concepts", texts[0], "--index", index)
    return [
        ["Opening", f"{opening:.3f} s"],
        ["A sentence's concepts, first touch (median)", f"{first_touch * 1e3:.2f} ms"],
        ["A sentence's concepts, warm (median)", f"{warm * 1e3:.2f} ms"],
        ["`esa concepts`, the whole process", f"{command.seconds:.2f} s"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, nargs="+", default=[100_000, 1_000_000], metavar="N")
    sizes = sorted(parser.parse_args().articles)
    measure_build(2_000, "all")  # numba compiles on first use, which would flatter the ratio
    builds = [measure_build(articles, "wikipedia") for articles in sizes]
    whole_index, _, whole_row = measure_build(sizes[-1], "all")
    print_table(
        ["Articles", "Selection", "Concepts", "Time", "Dump", "Peak memory", "Peak disk", "Index"],
        [*(row for _, _, row in builds), whole_row],
    )
    print(f"\n{sizes[-1] / sizes[0]:g}x the articles took {builds[-1][1] / builds[0][1]:.1f}x the time.")
    print_table([f"With {sizes[-1]:,} concepts", "Time"], measure_queries(whole_index))


if __name__ == "__main__":
    main()
