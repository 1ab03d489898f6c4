import csv
import io
import sys
import tracemalloc

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.base.errors import SourceError
from esa_search.files import read_pairs
from support.reading import write

PAIRS = [("cat", "café"), ("left", "right"), ("747", "plane")]
TSV = "cat\tcafé\nleft\tright\n747\tplane\n"


def pairs_of(path, *names):
    return [pair for chunk in read_pairs(path, *names) for pair in chunk]


@pytest.mark.parametrize(
    "content",
    [
        TSV,
        TSV.rstrip(),
        TSV.replace("\n", "\r\n"),
        TSV.replace("\n", "\t\n \n"),
        TSV.replace("\t", " "),
        TSV.replace("\t", ", "),
        TSV.replace("\t", ";").replace("\n", ";7,5\n"),
        TSV.replace("café", "café\t1.5"),
        "a\tb\n" + TSV,
        "Word 1\tWord 2\n" + TSV,
        "Column1\tColumn2\n" + TSV,
        "name_a\tname_b\n" + TSV,
        "source_text\ttarget_text\n" + TSV,
        "# made by a script\n" + TSV,
        "My pairs\n\n" + TSV,
        "Exported today\n\ntext_a\ttext_b\n" + TSV,
        "sep=;\n" + TSV.replace("\t", ";"),
        pd.DataFrame(PAIRS, columns=["left", "right"]).to_csv(),
        "Query\tProduct\tClicks\n" + TSV.replace("\n", "\t3\n"),
        "id,note,B,A\n1,x,café,cat\n2,y,right,left\n3,z,plane,747\n",
        '"cat","café"\n"left","right"\n"747","plane"\n',
        '{"a": "cat", "b": "café"}\n{"b": "right", "a": "left"}\n{"a": 747, "b": "plane"}\n',
        '["cat", "café"]\n["left", "right"]\n["747", "plane"]\n',
        pd.DataFrame(PAIRS, columns=["sentence1", "sentence2"]).to_csv(),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_files_as_people_save_them(tmp_path, content, encoding):
    assert pairs_of(write(tmp_path / "pairs", content, encoding)) == PAIRS


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(TSV.encode()))))
    assert pairs_of("-") == PAIRS


@pytest.mark.parametrize(
    ("content", "pairs"),
    [
        ("cat,dog", [("cat", "dog")]),
        ("cat,dog\na,b\n", [("cat", "dog"), ("a", "b")]),
        ("a,b,1\nc,d,2\n", [("a", "b"), ("c", "d")]),
        ("cat,dog,n/a\nc,d,2\ne,f,3\n", [("cat", "dog"), ("c", "d"), ("e", "f")]),
        ("747,737\n", [("747", "737")]),
        ("cat\t\n\tdog\n", [("cat", ""), ("", "dog")]),
        ("cat\tscore\n", [("cat", "score")]),
        ('"Stop," he said\tone, two\n', [('"Stop," he said', "one, two")]),
    ],
)
def test_data_is_not_taken_for_a_header(tmp_path, content, pairs):
    assert pairs_of(write(tmp_path / "pairs", content)) == pairs


def test_the_caller_may_name_the_header(tmp_path):
    assert pairs_of(write(tmp_path / "titles.tsv", "es\ten\nPerro\tDog\n"), ("en", "es")) == [("Dog", "Perro")]


@given(st.lists(st.tuples(*[st.text('xy ",;', max_size=8).map("x{}".format).map(str.strip)] * 2), min_size=1))
def test_unquoted_tsv_and_quoted_csv_are_read_back(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "any-pairs"
    assert pairs_of(write(path, "".join(f"{a}\t{b}\n" for a, b in pairs))) == pairs
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("a", "b"), *pairs])
    assert pairs_of(path) == pairs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no pairs"),
        ("a,b\n", "holds no pairs"),
        ("cat\ndog\n", "line 1 has one text"),
        ("cat\tdog\n" * 20_000 + "alone\n", "line 20001 is no pair"),
        ("cat,dog\ncow,pig\nyes, sir,no\n", "line 3 has 3 cells"),
        ("red,green,blue\n", "3 columns of text"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(tmp_path, content, message):
    with pytest.raises(SourceError, match=f"pairs.*{message}"):
        pairs_of(write(tmp_path / "pairs", content))


def test_memory_is_flat(tmp_path):
    row = f"{'x' * 500}\t{'y' * 500}\n"
    path = write(tmp_path / "pairs", row * 60_000)
    tracemalloc.start()
    try:
        assert sum(map(len, read_pairs(path))) == 60_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
