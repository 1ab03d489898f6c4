"""Search by meaning: `python -m benchmarks.search accuracy|speed`.

`accuracy` rewrites its table in docs/accuracy.md.
"""

import csv
import json
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import analysis, fields, index, qparser

from benchmarks.data import CORPORA, news, records, reference_index
from benchmarks.harness import DATA, ESA_COMMAND, WORK, print_table, run, seconds, write_accuracy_table
from esa_search import ESA, Collection

CRANFIELD = DATA / "tasks" / "cranfield"
FOLDER = WORK / "search"
QUERIES = 300
WHOOSH_QUERIES = 100
SETTINGS: dict[str, dict[str, Any]] = {
    "BM25": {"mode": "bm25"},
    "Concepts": {"mode": "concepts"},
    "Fused": {"feedback": False},
    "Fused, with feedback (default)": {},
}


def ndcg(ranked: list[str], gains: dict[str, int]) -> float:
    discounts = 1 / np.log2(np.arange(2, 12))
    ideal = sum(gain * discount for gain, discount in zip(sorted(gains.values())[::-1], discounts, strict=False))
    return float(sum(gains.get(doc, 0) * one for doc, one in zip(ranked, discounts, strict=False)) / ideal)


def accuracy() -> None:
    documents, queries = records(CRANFIELD / "docs.jsonl"), records(CRANFIELD / "queries.jsonl")
    relevant: dict[str, dict[str, int]] = defaultdict(dict)
    with (CRANFIELD / "qrels.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if int(row["score"]) > 0:
                relevant[row["query"]][row["doc"]] = 1
    collection = Collection.build(documents, FOLDER / "cranfield", ESA(reference_index()), overwrite=True)
    rows = []
    for name, settings in SETTINGS.items():
        scores = [
            ndcg([str(hit.key) for hit in collection.search(one["text"], **settings)], relevant[one["id"]])
            for one in queries
        ]
        rows.append([name, *(f"{np.mean(part):.3f}" for part in (scores, scores[::2], scores[1::2]))])
    write_accuracy_table("search", ["nDCG@10", "All queries", "Odd (tuned on)", "Even (held out)"], rows)
    no_match([one["text"] for one in queries[1::2]], documents, [relevant[one["id"]] for one in queries[1::2]])


def no_match(queries: list[str], documents: list[dict[str, Any]], relevant: list[dict[str, int]]) -> None:
    """How often each threshold lets a query have a hit: one that the documents answer, and a news headline."""
    headlines, rows = [" ".join(item["text"].split()[:7]) for item in news()[:500]], []
    for size in 10, 100, len(documents):
        wanted = {min(gains) for gains in relevant[:size]}
        chosen = [one for one in documents if one["id"] in wanted or size == len(documents)]
        collection = Collection.build(chosen, FOLDER / "no-match", ESA(reference_index()), overwrite=True)
        best = [
            np.array([hits[0].score if hits else 0 for hits in collection.search_batch(texts, 1)])
            for texts in (queries[:size], headlines)
        ]
        shares = (f"{np.mean(scores >= least):.0%}" for least in (0.2, 0.4) for scores in best)
        rows.append([f"{len(collection):,}", *shares])
    header = [f"{kind}, {least}" for least in (0.2, 0.4) for kind in ("Own queries", "Headlines")]
    write_accuracy_table("no-match", ["Documents", *header], rows)


def stock_index(folder: Path, documents: list[dict[str, Any]]) -> Any:
    """One segment, without positions: the form that Whoosh searches fastest. Kept between runs."""
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        analyzer = analysis.StandardAnalyzer() | analysis.PyStemmerFilter("english")
        schema = fields.Schema(title=fields.STORED, text=fields.TEXT(analyzer, phrase=False, stored=True))
        with index.create_in(folder, schema).writer(limitmb=1024) as writer:
            for document in documents:
                writer.add_document(title=document["title"], text=f"{document['title']}\n{document['text']}")
        (folder / "done").touch()
    return index.open_dir(folder)


def stock_seconds(stock: Any, queries: list[str]) -> float:
    """Per query, for BM25 over any of its words."""
    parser = qparser.QueryParser("text", stock.schema, plugins=[], group=qparser.OrGroup)
    with stock.searcher() as searcher:
        searcher.search(parser.parse("warm up"))
        return seconds(lambda: [[hit["title"] for hit in searcher.search(parser.parse(q))] for q in queries]) / len(
            queries
        )


def time_size(documents: list[dict[str, Any]], headlines: list[str]) -> dict[str, str]:
    size = len(documents)
    source, folder, query_file = (FOLDER / name for name in (f"{size}.jsonl", f"collection-{size}", "queries.txt"))
    source.write_text("".join(f"{json.dumps(document)}\n" for document in documents))
    query_file.write_text("\n".join(headlines[:QUERIES]))
    where = ESA_COMMAND, "search"
    indexed = run(*where, "index", source, "--collection", folder, "--index", reference_index(), "--overwrite")
    built = seconds(lambda: Collection.build(source, folder, ESA(reference_index()), overwrite=True))
    collection = Collection(folder)

    def each(work: Any, items: Any) -> float:
        return seconds(lambda: [*map(work, items)]) / len(items)

    each(collection.search, headlines[-10:])  # loads the compiled kernels
    unseen = headlines[:WHOOSH_QUERIES]
    first, warm = each(collection.search, unseen), each(collection.search, unseen)
    batch = seconds(lambda: collection.search_batch(headlines[QUERIES:-10])) / len(headlines[QUERIES:-10])
    later = each(collection.search, headlines[WHOOSH_QUERIES:QUERIES])
    stock = stock_index(FOLDER / f"stock-{size}", documents)
    stock_first, stock_later = (stock_seconds(stock, part) for part in (unseen, headlines[WHOOSH_QUERIES:QUERIES]))
    some_ids = [hit.id for query in unseen for hit in collection.search(query, 1)]
    command = run(*where, "--queries", query_file, "--collection", folder)
    return {
        "Index, library": f"{built:.2f} s",
        "Index, command": f"{indexed.seconds:.2f} s",
        "Stock Whoosh search": f"{stock_first * 1e3:.1f} ms",
        "Search, first 100 queries": f"{first * 1e3:.2f} ms ({stock_first / first:.1f}x)",
        "Search, new queries after 1,000": f"{later * 1e3:.2f} ms ({stock_later / later:.1f}x)",
        "Search, repeated queries": f"{warm * 1e3:.2f} ms ({stock_first / warm:.1f}x)",
        "Search, a batch of 900 new queries": f"{batch * 1e3:.2f} ms ({stock_later / batch:.1f}x)",
        "Search without feedback": f"{each(partial(collection.search, feedback=False), unseen) * 1e3:.2f} ms",
        "Similar documents": f"{each(collection.similar, some_ids) * 1e3:.2f} ms",
        "One query, command": f"{run(*where, headlines[0], '--collection', folder).seconds:.2f} s",
        f"{QUERIES} queries, command": f"{command.seconds:.2f} s",
    }


def time_related(words: list[str]) -> None:
    esa = ESA(reference_index())
    first = seconds(lambda: esa.related_words("volcano"))
    each = seconds(lambda: [*map(esa.related_words, words)]) / len(words)
    concepts = seconds(lambda: [*map(esa.related_concepts, range(100))]) / 100
    command = run(ESA_COMMAND, "related", "volcano", "--index", reference_index()).seconds
    print_table(
        ["Related words, first call", f"Each of {len(words):,} texts", "Related concepts", "Command"],
        [[f"{first:.2f} s", f"{each * 1e3:.1f} ms", f"{concepts * 1e3:.1f} ms", f"{command:.2f} s"]],
    )


def speed() -> None:
    """Simple English articles, searched with the first seven words of news items."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    articles = [record for record in records(CORPORA / "simplewiki") if record["text"].strip()]
    headlines = [" ".join(item["text"].split()[:7]) for item in news()[: QUERIES + 910]]
    small, large = (time_size(articles[:size], headlines) for size in (1_000, 100_000))
    print_table(["", "1,000 documents", "100,000 documents"], [[name, small[name], large[name]] for name in small])
    time_related(headlines[:1000])


if __name__ == "__main__":
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]]()
