"""Look-ups on indexes that stock Whoosh wrote, beside stock Whoosh's own search.

python -m benchmarks.existing_index
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from whoosh import analysis, fields, index, query

from benchmarks.data import CORPORA, news, records
from benchmarks.harness import WORK, print_table, seconds
from esa_search import ESA, optimize

ARTICLES = 4_598
ARTICLE_CHARACTERS = 3_500
QUERIES = 100
_TIME_OPENING = """
import sys, time
from esa_search import ESA
started = time.perf_counter()
ESA(sys.argv[1])
print(time.perf_counter() - started)
"""


def linked_articles() -> Iterator[tuple[str, str]]:
    return ((article["title"], article["text"]) for article in records(CORPORA / "linked"))


def tenfold_articles() -> Iterator[tuple[str, str]]:
    """Other articles cut to the same length. Copies would not grow the vocabulary."""
    pieces = (
        (f"{article['title']} {number + 1}", article["text"][start : start + ARTICLE_CHARACTERS])
        for part in sorted((CORPORA / "enwiki").iterdir())
        for article in records(part)
        for number, start in enumerate(range(0, len(article["text"]) - ARTICLE_CHARACTERS, ARTICLE_CHARACTERS))
    )
    return islice(pieces, 10 * ARTICLES)


CASES = {"stock-linked": linked_articles, "stock-tenfold": tenfold_articles}


def stock_index(name: str) -> Path:
    """As Whoosh's quick start writes it: positions, compressed blocks, a compound file. Slow, once."""
    folder = WORK / "indexes" / name
    if not folder.exists():
        print(f"Writing {name} with stock Whoosh", file=sys.stderr)
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        schema = fields.Schema(title=fields.TEXT(stored=True), body=fields.TEXT(analysis.StemmingAnalyzer()))
        with index.create_in(unfinished, schema).writer(limitmb=512) as writer:
            for title, text in CASES[name]():
                writer.add_document(title=title, body=text)
        unfinished.rename(folder)
    return folder


def opening_seconds(folder: Path) -> float:
    """In a new process, without the imports."""
    return float(subprocess.check_output([sys.executable, "-c", _TIME_OPENING, folder]))


def stock_seconds(folder: Path, texts: list[str]) -> float:
    with index.open_dir(folder, readonly=True).searcher() as searcher:
        body = searcher.schema["body"]

        def search() -> None:
            for text in texts:
                terms = [query.Term("body", term) for term in set(body.process_text(text, mode="query"))]
                [hit["title"] for hit in searcher.search(query.Or(terms), limit=10)]

        return seconds(search)


def look_up_seconds(folder: Path, texts: list[str], others: list[str]) -> tuple[float, float]:
    """A text at a time: on an index just opened, and again with the terms' vectors in memory."""
    ESA(folder).concepts_batch(others)  # loads the compiled kernels, which a process does once
    esa = ESA(folder)

    def look_up() -> None:
        for text in texts:
            esa.concepts(text)

    return seconds(look_up), seconds(look_up, repeats=3)


def measure(folder: Path, texts: list[str], others: list[str]) -> Iterator[tuple[str, str]]:
    stock = stock_seconds(folder, texts)

    def look_up_row(label: str, taken: float) -> tuple[str, str]:
        return label, f"{1000 * taken / len(texts):.2f} ms, {stock / taken:,.0f}x stock"

    yield "Stock Whoosh OR search, top 10", f"{1000 * stock / len(texts):.1f} ms"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ESA_CACHE"] = scratch
        yield "First opening", f"{opening_seconds(folder):.2f} s"
        yield "Later opening", f"{min(opening_seconds(folder) for _ in range(3)):.3f} s"
        first_touch, warm = look_up_seconds(folder, texts, others)
        yield look_up_row("Top 10, first touch", first_touch)
        yield look_up_row("Top 10, warm", warm)
        alone = sum(seconds(partial(ESA(folder).concepts, text)) for text in texts)
        yield look_up_row("Top 10, each text on a fresh opening", alone)
        copy = Path(scratch) / "copy"
        yield "`esa optimize`", f"{seconds(lambda: optimize(folder, copy)):.2f} s"
        yield look_up_row("Top 10 on the copy, first touch", look_up_seconds(copy, texts, others)[0])


def main() -> None:
    texts = [item["text"] for item in news()[: 2 * QUERIES]]
    for name in CASES:
        folder = stock_index(name)
        documents = index.open_dir(folder, readonly=True).doc_count()
        rows = list(measure(folder, texts[:QUERIES], texts[QUERIES:]))
        print_table((f"{documents:,} articles", "Measured"), rows)


if __name__ == "__main__":
    main()
