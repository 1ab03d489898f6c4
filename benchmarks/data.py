"""The corpora, indexes and texts that benchmarks share."""

import json
import lzma
import shutil
from pathlib import Path
from typing import Any

from benchmarks.harness import DATA, WORK
from esa_search import build

CORPORA = DATA / "corpora"
REFERENCE = [CORPORA / "enwiki", CORPORA / "simplewiki"]


def index_of(name: str, sources: Any, **options: Any) -> Path:
    """Built on first use. Delete the benchmarks' work folder to build it again."""
    folder = WORK / "indexes" / name
    if not any(folder.glob("*.toc")):
        build(sources, folder, **options)
    return folder


def reference_index() -> Path:
    return index_of("reference", REFERENCE, select="wikipedia")


def wordnet_index() -> Path:
    return index_of("reference-wordnet", [*REFERENCE, "wordnet"], select="wikipedia")


def spanish_index() -> Path:
    return index_of("spanish", CORPORA / "eswiki", select="wikipedia", language="es")


def records(path: Path) -> list[dict[str, Any]]:
    """Of a JSON Lines file, plain or xz, or of a folder of them."""
    if path.is_dir():
        return [record for part in sorted(path.iterdir()) for record in records(part)]
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


def uncompressed(corpus: Path) -> Path:
    folder = WORK / "uncompressed" / corpus.name
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        unfinished.mkdir(parents=True, exist_ok=True)
        for part in corpus.iterdir():
            with lzma.open(part) as packed, (unfinished / part.stem).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        unfinished.rename(folder)
    return folder


def news() -> list[dict[str, Any]]:
    return records(DATA / "tasks" / "agnews-test.jsonl.xz")


def questions() -> list[dict[str, Any]]:
    return records(DATA / "tasks" / "stackoverflow-titles.jsonl.xz")


def posts() -> list[dict[str, Any]]:
    """20 Newsgroups without the headers, which name the group."""
    return [
        post | {"text": post["text"].partition("\n\n")[2]}
        for post in records(DATA / "tasks" / "20newsgroups-test.jsonl.xz")
    ]
