"""Our writer against stock Whoosh's `add_document`, and our reader against our writer."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import fields
from whoosh.index import create_in, open_dir

from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.reader import Index
from esa_indexer.index.whoosh_format.segment_writer import write_segment
from esa_indexer.index.whoosh_format.toc import commit
from esa_search import ESA, BadIndexError, Document, build
from support.corpus import ANIMALS_AND_THINGS, random_documents


def seen_by_stock(folder, query):
    script = Path(__file__).with_name("stock_reader.py")
    return json.loads(subprocess.check_output([sys.executable, script, folder, query]))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_stock_whoosh_sees_what_add_document_gives(tmp_path, language):
    pairs = [*ANIMALS_AND_THINGS, *random_documents(300), ("Ñandú 東京", "Größe ΟΔΟΣ 東京都 " * 300), ("The", "of the")]
    documents = [
        Document(title, text, url=f"https://example.org/{n}", lead=" ".join(text.split()[:8]))
        for n, (title, text) in enumerate(pairs)
    ]
    build(documents, tmp_path / "ours", language=language)
    ours = open_dir(str(tmp_path / "ours"))
    source = next(ours.searcher().documents())["source"]
    (tmp_path / "stock").mkdir()
    with create_in(str(tmp_path / "stock"), ours.schema).writer() as writer:
        for one in documents:
            writer.add_document(title=one.title, text=one.text, lead=one.lead, url=one.url, source=source)
    query = "cats hunting w3 w40 größe 東京"
    seen = seen_by_stock(tmp_path / "ours", query)
    assert seen["hits"] and seen["prefixed"]
    assert seen == seen_by_stock(tmp_path / "stock", query)


def test_stock_whoosh_can_go_on_writing(small_index, tmp_path):
    folder = shutil.copytree(small_index, tmp_path / "index")
    extra = ("Volcano", "A volcano erupts lava near the river.")
    expected = ESA(build([*ANIMALS_AND_THINGS, extra], tmp_path / "whole").index).relatedness("lava", "fish")
    writer = open_dir(str(folder)).writer()
    writer.add_document(title=extra[0], text=extra[1], lead=extra[1])
    writer.commit(merge=False)
    assert ESA(folder).relatedness("lava", "fish") == pytest.approx(expected)
    open_dir(str(folder)).optimize()
    assert ESA(folder).relatedness("lava", "fish") == pytest.approx(expected)
    assert not list(folder.glob("*.summary"))


def round_trip(folder, postings, doc_count):
    """Writes `postings`, a dict of term to {doc: count}, and reads them with our reader and with stock Whoosh."""
    terms = sorted(postings)
    entries = np.array([entry for term in terms for entry in sorted(postings[term].items())], np.uint32)
    rows = Rows(starts_of([len(postings[term]) for term in terms]), entries[:, 0].copy(), entries[:, 1].copy())
    lengths = np.bincount(rows.ids, rows.values, doc_count).astype(np.int64)
    (folder / "staging").mkdir()
    segment = write_segment(
        folder / "staging", {"f": FieldPostings(terms, rows, lengths)}, [b""] * doc_count, doc_count, 2
    )
    commit(folder / "staging", folder / "index", fields.Schema(f=fields.TEXT(phrase=False)), [segment], {})
    read = Index(folder / "index").postings("f", [*terms, b"\xfe"])
    assert [part.tolist() for part in read.between(0, len(terms))] == [part.tolist() for part in rows]
    assert read.sizes[-1] == 0
    with open_dir(str(folder / "index")).reader() as reader:
        assert {term: dict(reader.postings("f", term).items_as("weight")) for term in terms} == postings


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.text(min_size=1, max_size=5).map(lambda text: text.encode("utf-8", "replace")),
        st.dictionaries(st.integers(0, 599), st.sampled_from([1, 2, 255, 256, 65_535, 65_536]), min_size=1, max_size=9),
        min_size=1,
        max_size=40,
    )
)
def test_any_postings_round_trip(tmp_path_factory, postings):
    round_trip(tmp_path_factory.mktemp("postings"), postings, 600)


def test_several_blocks_wide_deltas_and_a_crowded_term_table(tmp_path):
    postings = {b"common": {doc: doc % 3 + 1 for doc in range(70_000)}, b"far": {3: 1, 69_999: 2}}
    round_trip(tmp_path, postings | {b"t%d" % number: {number: 1} for number in range(4000)}, 70_000)


def test_a_later_format_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("esa_indexer.index.notes.FORMAT_VERSION", 99)
        build(ANIMALS_AND_THINGS, tmp_path / "later")
    with pytest.raises(BadIndexError, match=r"has format 99.*up to 2"):
        ESA(tmp_path / "later")
