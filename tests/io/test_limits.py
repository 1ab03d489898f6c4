import bz2
import gzip
import io
import random
import sys

import pandas as pd
import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.io.limits import TooLargeError
from esa_search.files import read_pairs, read_text, read_texts
from esa_search.files.labels import read_labels
from support.reading import documents_of, write

# The first chunk must not come: a command would spend its time on it.
READERS = [
    read_text,
    lambda path: next(read_texts(path)),
    lambda path: next(read_pairs(path)),
    read_labels,
    documents_of,
]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("name", "unit"), [("a.txt", b"word "), ("a.tsv", b"ink\tpen\n"), ("a.jsonl", b'["a", "b"]\n')]
)
def test_a_bomb_is_refused_before_any_row(tmp_path, read, name, unit):
    path = write(tmp_path / f"{name}.gz", gzip.compress(unit * 200_000) * 1000)
    with pytest.raises(TooLargeError, match="250 times its size"):
        read(path)


def test_a_bomb_on_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(bz2.compress(b"\n" * 1_000_000) * 8000)))
    with pytest.raises(TooLargeError, match="250 times its size"):
        next(read_texts("-"))


def test_a_bomb_behind_an_ordinary_opening(tmp_path):
    opening = gzip.compress(random.Random(0).randbytes(140_000).hex().encode())
    path = write(tmp_path / "a.txt.gz", opening + gzip.compress(b" " * 1_000_000 + b"\n") * 1000)
    with pytest.raises(TooLargeError, match="250 times its size"):
        list(read_texts(path))


def test_a_parquet_bomb(tmp_path):
    pd.DataFrame({"text": ["a" * 40_000_000]}).to_parquet(tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(TooLargeError, match="250 times its size"):
        documents_of(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("limit", "name", "opening", "unit", "message"),
    [
        ("text.MAX_TEXT_CHARACTERS", "a.txt", "", "word\n", "a text of over"),
        ("text.MAX_TEXT_CHARACTERS", "a.csv", "text\n", "word ", "a line of over"),
        ("delimited.MAX_TEXT_CHARACTERS", "a.csv", 'text\n"', "word\n", "a quoted cell of over"),
        ("delimited.MAX_ROW_LINES", "a.csv", 'text\n"', "\n", "a quoted cell of over"),
        ("delimited.MAX_ROW_CELLS", "a.csv", "title,text\n", ",", "a row with over"),
        ("json_files.MAX_JSON_BYTES", "a.json", "[\n", '"word",\n', "a JSON value of over"),
        ("json_files.MAX_JSON_BYTES", "a.jsonl", '["a", "b"]\n["', "word ", "a JSON value of over"),
    ],
)
def test_plain_input_past_a_limit(tmp_path, monkeypatch, limit, name, opening, unit, message):
    monkeypatch.setattr(f"esa_indexer.io.{limit}", 100_000)
    with pytest.raises(TooLargeError, match=message):
        documents_of(write(tmp_path / name, opening + unit * 600_000))


@pytest.mark.parametrize("depth", [250, 900, 100_000])
def test_deep_nesting(tmp_path, depth):
    path = write(tmp_path / "a.jsonl", f'{{"title": "a", "text": {"[" * depth}{"]" * depth}}}\n')
    for read in READERS[1:]:
        with pytest.raises(SourceError, match="line 1 nests too deeply"):
            read(path)
    nested = []
    for _ in range(min(depth, 300)):
        nested = [nested]
    with pytest.raises(SourceError, match="nests too deeply"):
        documents_of([{"title": "a", "text": nested}])
