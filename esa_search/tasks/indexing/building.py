"""The public `build`. The indexer cannot rank, so fitting the ranking to examples is added here."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from esa_indexer.building.build import build as build_index
from esa_indexer.building.report import BuildReport
from esa_indexer.io.file_options import FileOptions
from esa_indexer.sources.vocabularies.examples import Example, read_examples

Arguments = ParamSpec("Arguments")
LEAST_EXAMPLES = 20
"""For fitting the ranking."""


def _learning_from_examples(plain: Callable[Arguments, BuildReport]) -> Callable[Arguments, BuildReport]:
    return wraps(plain, assigned=("__name__", "__qualname__", "__doc__", "__annotations__"))(_build)  # type: ignore[return-value]


def _build(sources: Any, index: Any = None, **options: Any) -> BuildReport:
    if (given := options.get("examples")) is None:
        return build_index(sources, index, **options)
    sources = [*sources] if isinstance(sources, Iterator) else sources
    examples = read_examples(given, FileOptions(encoding=options.get("encoding")))
    # A file's permissions limit the index's, so the build must see its path.
    options["examples"] = given if isinstance(given, str | os.PathLike) else examples
    report = build_index(sources, index, **options)
    if len(examples) < LEAST_EXAMPLES:
        return report
    from esa_search.tasks.indexing.learning import fit_ranking

    def build_with(own: list[Example], folder: Path) -> Path:
        quiet: dict[str, Any] = {"examples": own, "overwrite": True, "progress": False, "language": report.language}
        return build_index(sources, folder, **options | quiet).index

    note = fit_ranking(report.index, build_with, examples, options.get("progress", True))
    return replace(report, advice=[*report.advice, note])


build = _learning_from_examples(build_index)
