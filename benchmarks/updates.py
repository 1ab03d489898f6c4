"""Changing an index or a collection, against building it again: `python -m benchmarks.updates`."""

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from whoosh import analysis, fields, index

from benchmarks.data import CORPORA, REFERENCE, news, records, reference_index, uncompressed
from benchmarks.harness import ESA_COMMAND, WORK, print_table, run, seconds
from esa_search import ESA, Collection, add, build, remove

FOLDER = WORK / "updates"
DOCUMENTS, BATCH, SINGLE_UPDATES, QUERIES = 100_000, 100, 1_000, 300
Row = dict[str, Any]


def saved(rows: list[Row], name: str) -> Path:
    (FOLDER / name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return FOLDER / name


def share(part: float, whole: float) -> str:
    return f"{part:.3f} s (1/{whole / part:.0f})"


def batches(spare: list[Row], change: Callable[[list[Row]], object]) -> tuple[float, float]:
    """The mean time to add a batch, and to replace one by other texts, with any merge and the first query after it."""
    added = [spare[first : first + BATCH] for first in range(0, 5 * BATCH, BATCH)]
    others = [
        [row | {"id": f"{old['id']}"} for row, old in zip(spare[-BATCH * n :], added[n - 1], strict=False)]
        for n in range(1, 6)
    ]
    return (
        fmean(seconds(lambda rows=rows: change(rows)) for rows in added),
        fmean(seconds(lambda rows=rows: change(rows)) for rows in others),
    )


def update_singly(
    change: Callable[[list[Row]], Any], drop: Callable[[list[str]], Any], old: list[str], spare: list[Row]
) -> float:
    """Adds, replaces and removes in turn. Returns the mean time of one."""
    chance = random.Random(0)
    victims = chance.sample(old, SINGLE_UPDATES)

    def update(number: int) -> None:
        if number % 3 == 2:
            drop([victims[number]])
        else:
            change([spare[number] | {"id": victims[number] if number % 3 else f"single-{number}"}])

    return seconds(lambda: [*map(update, range(SINGLE_UPDATES))]) / SINGLE_UPDATES


def query_seconds(openers: list[Callable[[], Callable[[str], object]]], queries: list[str]) -> list[float]:
    """Per query, on a newly opened index, so that every word is read for the first time. They take turns."""

    def once(ask: Callable[[str], object]) -> float:
        return seconds(lambda: [*map(ask, queries)]) / len(queries)

    rounds = [[once(open_it()) for open_it in openers] for _ in range(4)]
    return [min(times) for times in zip(*rounds, strict=True)]


def compared(updated: float, fresh: float) -> str:
    return f"{updated * 1e3:.2f} ms against {fresh * 1e3:.2f} ms ({updated / fresh:.2f}x)"


def time_index(spare: list[Row], queries: list[str]) -> list[str]:
    folder, fresh = FOLDER / "index", FOLDER / "fresh-index"
    sources = [*map(uncompressed, REFERENCE)]
    command = run(ESA_COMMAND, "build", *sources, "--select", "wikipedia", "--index", fresh, "--overwrite").seconds
    rebuild = seconds(lambda: build(sources, folder, select="wikipedia", overwrite=True))
    esa = ESA(folder)

    def change(rows: list[Row]) -> None:
        add(rows, folder)
        esa.refresh()
        esa.concepts(rows[0]["title"])

    added, replaced = batches(spare, change)
    by_command = run(ESA_COMMAND, "add", saved(spare[600:700], "batch.jsonl"), "--index", folder).seconds
    titles = sorted({*ESA(fresh).titles} - {row["title"] for row in spare})
    single = update_singly(lambda rows: add(rows, folder), lambda keys: remove(keys, folder), titles, spare[700:])
    asked = query_seconds([lambda: ESA(folder).concepts, lambda: ESA(fresh).concepts], queries)
    shares = share(added, rebuild), share(replaced, rebuild), share(by_command, command)
    return [f"{rebuild:.1f} s", *shares, f"{single * 1e3:.0f} ms", compared(*asked)]


def time_collection(rows: list[Row], spare: list[Row], queries: list[str]) -> list[str]:
    folder, fresh, source = FOLDER / "collection", FOLDER / "fresh-collection", saved(rows, "documents.jsonl")
    where = ESA_COMMAND, "search"
    command = run(*where, "index", source, "--collection", fresh, "--index", reference_index(), "--overwrite").seconds
    esa = ESA(reference_index())
    rebuild = seconds(lambda: Collection.build(source, folder, esa, overwrite=True))
    collection = Collection(folder, ESA(reference_index()))

    def change(rows: list[Row]) -> None:
        collection.add(rows)
        collection.search(rows[0]["title"])

    added, replaced = batches(spare, change)
    by_command = run(*where, "add", saved(spare[600:700], "batch.jsonl"), "--collection", folder).seconds
    single = update_singly(collection.add, collection.remove, [row["id"] for row in rows], spare[700:])
    asked = query_seconds([lambda: Collection(folder).search, lambda: Collection(fresh).search], queries)
    shares = share(added, rebuild), share(replaced, rebuild), share(by_command, command)
    return [f"{rebuild:.1f} s", *shares, f"{single * 1e3:.0f} ms", compared(*asked)]


def application_index(rows: list[Row], stores_text: bool) -> Any:
    """A copy of one that is kept between runs."""
    original, copy = FOLDER / f"application-{stores_text}", FOLDER / "application"
    if not (original / "done").exists():
        original.mkdir(exist_ok=True)
        text = fields.TEXT(analysis.StemmingAnalyzer(), phrase=False, stored=stores_text)
        schema = fields.Schema(id=fields.ID(unique=True, stored=True), title=fields.STORED, text=text)
        with index.create_in(original, schema).writer(limitmb=1024) as writer:
            for row in rows:
                writer.add_document(**row)
        (original / "done").touch()
    shutil.rmtree(copy, ignore_errors=True)
    return index.open_dir(shutil.copytree(original, copy))


def time_sync(rows: list[Row], spare: list[Row], stores_text: bool) -> list[str]:
    """A third each of the changes are additions, replacements and deletions."""
    theirs, folder, chance = application_index(rows, stores_text), FOLDER / "follower", random.Random(0)
    first = seconds(lambda: Collection.build(theirs, folder, ESA(reference_index()), overwrite=True))
    rebuild = seconds(lambda: Collection.build(theirs, folder, ESA(reference_index()), overwrite=True))
    times, new = [], iter(spare)
    for way in (lambda: Collection(folder).sync(), lambda: run(ESA_COMMAND, "search", "sync", "--collection", folder)):
        with theirs.writer() as writer:
            for number, row in enumerate(chance.sample(rows, len(rows) // 100)):
                if number % 3:
                    writer.delete_by_term("id", row["id"])
                if number % 3 < 2:
                    writer.add_document(**next(new) | ({"id": row["id"]} if number % 3 else {}))
        times.append(seconds(way))
    assert len(Collection(folder)) == theirs.doc_count()
    return [f"{first:.1f} s", f"{rebuild:.1f} s", *(share(one, rebuild) for one in times)]


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    articles = [row for row in records(CORPORA / "simplewiki") if row["text"].strip()]
    random.Random(0).shuffle(articles)
    articles = [
        {"id": f"doc-{number}", "title": row["title"], "text": row["text"]} for number, row in enumerate(articles)
    ]
    rows, spare = articles[:DOCUMENTS], articles[DOCUMENTS : DOCUMENTS + 2_000]
    queries = [" ".join(item["text"].split()[:7]) for item in news()[:QUERIES]]
    labels = (
        "Build it again", f"Add {BATCH}, and query", f"Replace {BATCH}, and query", f"Add {BATCH}, by command",
        "One single update", f"A query after {SINGLE_UPDATES:,} of those, against a fresh build's",
    )  # fmt: skip
    columns = time_index(spare, queries), time_collection(rows, spare, queries)
    print_table(["", "The reference index", f"A collection of {DOCUMENTS:,}"], [*zip(labels, *columns, strict=True)])
    labels = "First build", "Build it again", "Open and `sync`, 1% changed", "The same, by command"
    columns = time_sync(rows, spare, True), time_sync(rows, spare, False)
    print_table(["", "From stored text", "From postings"], [*zip(labels, *columns, strict=True)])


if __name__ == "__main__":
    main()
