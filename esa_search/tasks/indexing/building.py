"""The public `build`. The indexer cannot rank, so fitting the ranking to examples is added here."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec

from esa_indexer.building.build import build as build_index
from esa_indexer.building.report import BuildReport
from esa_indexer.io.file_options import FileOptions
from esa_indexer.sources.vocabularies.examples import read_examples

Arguments = ParamSpec("Arguments")
LEAST_EXAMPLES = 20
"""For fitting the ranking."""


def _learning_from_examples(plain: Callable[Arguments, BuildReport]) -> Callable[Arguments, BuildReport]:
    return wraps(plain, assigned=("__name__", "__qualname__", "__doc__", "__annotations__"))(_build)  # type: ignore[return-value]


def _build(sources: Any, index: Any = None, **options: Any) -> BuildReport:
    if (given := options.get("examples")) is None:
        return build_index(sources, index, **options)
    options["examples"] = examples = read_examples(given, FileOptions(encoding=options.get("encoding")))
    report = build_index(sources, index, **options)
    if len(examples) < LEAST_EXAMPLES:
        return report
    from esa_search.tasks.indexing.learning import fit_ranking

    started = time.perf_counter()
    note = fit_ranking(report.index, examples, options.get("jobs"), options.get("progress", True))
    return replace(report, advice=[*report.advice, note], seconds=report.seconds + time.perf_counter() - started)


build = _learning_from_examples(build_index)
