"""Queries through the command line, whole process."""

import compileall
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from unittest.mock import patch

import esa_indexer
import esa_search
from benchmarks.comparison import Comparison
from benchmarks.data import news, reference_index
from benchmarks.harness import ESA_COMMAND, WORK, run

_IN_THE_LIBRARY = """
import sys
from esa_search import ESA
ESA(sys.argv[1]).relatedness_pairs([line.split("\\t") for line in open(sys.argv[2]).read().splitlines()[1:]])
"""


def comparisons() -> Iterator[Comparison]:
    index = reference_index()
    for package in (esa_indexer, esa_search):  # as pip does on installing
        compileall.compile_dir(package.__path__[0], quiet=1)
    imports = (sys.executable, "-c", "import numpy, whoosh.index")
    # With an empty folder for compiled code, any wait for compilation would show.
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        for kind, text in {"three words": "Jaguar car models", "a news text": news()[5]["text"]}.items():
            rounds = [(run(ESA_COMMAND, "concepts", text, "--index", index), run(*imports)) for _ in range(10)]
            ours, peer = (min(runs).seconds for runs in zip(*rounds, strict=True))
            yield Comparison(f"`esa concepts`, {kind}", "importing numpy and Whoosh", ours, peer)
        with patch.dict(os.environ, ESA_CACHE=empty):
            print(
                f"First use of the starter, compilation included: {run(ESA_COMMAND, 'concepts', 'cat').seconds:.1f} s"
            )

    rounds = [
        [run(ESA_COMMAND, name, "volcano", "--index", index) for name in ("related", "concepts")] for _ in range(3)
    ]
    yield Comparison("`esa related`", "`esa concepts`", *(min(runs).seconds for runs in zip(*rounds, strict=True)))

    words = sorted({word for row in news() for word in row["text"].lower().split() if word.isalpha()})
    chance, path = random.Random(0), WORK / "word-pairs.tsv"
    command = (ESA_COMMAND, "compare", "--pairs", path, "--index", index)
    for count in (100_000, 10_000_000, 1_000_000):
        with path.open("w") as file:
            file.write("a\tb\n")
            file.writelines(f"{chance.choice(words)}\t{chance.choice(words)}\n" for _ in range(count))
        peak = run(*command, watch_memory=True).peak_bytes
        print(f"Peak memory of `esa compare --pairs`, {count:,} pairs: {peak / 1e6:.0f} MB")
    library = run(sys.executable, "-c", _IN_THE_LIBRARY, index, path)
    yield Comparison(
        "`esa compare --pairs`, 1M word pairs", "a script on the library", run(*command).seconds, library.seconds
    )
