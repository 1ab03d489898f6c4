"""The peers, each with its best settings. `python -m benchmarks.peers NAME INDEX FOLDER...` builds one's index."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

THREADS = 2


def documents(folders: Sequence[Path]) -> Iterator[dict[str, str]]:
    for path in (path for folder in folders for path in sorted(folder.iterdir())):
        with path.open("rb") as file:
            yield from map(orjson.loads, file)


def build_tantivy(index: Path, rows: Any) -> None:
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("title", stored=True, tokenizer_name="en_stem", index_option="freq")
    schema.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    writer = tantivy.Index(schema.build(), path=str(index)).writer(heap_size=1 << 30, num_threads=THREADS)
    for row in rows:
        writer.add_document(tantivy.Document(title=row["title"], text=row["text"]))
    writer.commit()
    writer.wait_merging_threads()


def build_whoosh(index: Path, rows: Any) -> None:
    from whoosh import analysis, fields
    from whoosh.index import create_in

    analyzer = analysis.StandardAnalyzer() | analysis.PyStemmerFilter("english")
    schema = fields.Schema(title=fields.TEXT(analyzer, False, stored=True), text=fields.TEXT(analyzer, False))
    with create_in(str(index), schema).writer(limitmb=1024) as writer:
        for row in rows:
            writer.add_document(title=row["title"], text=row["text"])


class TantivySearch:
    def __init__(self, index: Path, stop_words: frozenset[str]) -> None:
        import tantivy

        self._stop = stop_words
        self._index = tantivy.Index.open(str(index))
        self._searcher = self._index.searcher()

    def top(self, text: str) -> list[str]:
        words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in self._stop]
        hits = self._searcher.search(self._index.parse_query(" ".join(words), ["text"]), 10, count=False).hits
        return [self._searcher.doc(address)["title"][0] for _, address in hits]


class Bm25s:
    def __init__(self, rows: Sequence[dict[str, str]]) -> None:
        import bm25s
        import Stemmer

        stemmer = Stemmer.Stemmer("english")
        self._tokenize = lambda texts, **options: bm25s.tokenize(
            texts, stopwords="en_plus", stemmer=stemmer, show_progress=False, **options
        )
        self._index = bm25s.BM25(backend="numba")
        self._index.index(self._tokenize([row["text"] for row in rows]), show_progress=False)

    def top(self, texts: list[str]) -> Any:
        tokens = self._tokenize(texts, return_ids=False)
        return self._index.retrieve(tokens, k=10, n_threads=THREADS, show_progress=False)


if __name__ == "__main__":
    name, index, *folders = sys.argv[1:]
    Path(index).mkdir()
    {"tantivy": build_tantivy, "whoosh": build_whoosh}[name](Path(index), documents([*map(Path, folders)]))
