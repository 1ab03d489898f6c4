import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from whoosh import index

from esa_indexer.analysis.sentences import passage_starts
from esa_search import Collection
from esa_search.cli import main

FILLER = "Dr. Lee said that the river flows to the sea. " * 100
NEEDLE = "The aircraft lost one of its jet engines. "
ROWS = [
    {"id": "book", "title": "Memoirs", "text": FILLER + NEEDLE + FILLER, "shelf": 1},
    {"id": "note", "title": "Note", "text": "Engines, and a river.", "shelf": 2},
]


@pytest.fixture
def library(tmp_path, small_esa):
    return Collection.build(ROWS, tmp_path / "library", small_esa)


@given(st.lists(st.sampled_from(["word", " ", ". ", "A", "\n", "\n\n", "。", "x" * 40]), max_size=300).map("".join))
def test_passages_cover_a_text_and_are_of_about_one_size(text):
    starts = passage_starts(text, 60)
    sizes = [stop - start for start, stop in zip(starts, [*starts[1:], len(text)], strict=True)]
    assert starts[0] == 0
    assert all(20 <= size <= 100 for size in sizes) or sizes == [len(text)]
    assert max(sizes) <= 100


def test_passages_end_with_a_paragraph_or_else_a_sentence():
    assert all(FILLER[start:].startswith("Dr. Lee") for start in passage_starts(FILLER, 300))
    assert passage_starts(f"{FILLER[:230]}\n\n{FILLER[:368]}", 300) == [0, 232]


def test_a_long_document_is_one_hit_with_its_best_passage(library):
    book, note = library.search("aircraft jet engines")
    assert (len(library), book.key, book.text, book.metadata) == (2, "book", ROWS[0]["text"], {"shelf": 1})
    assert NEEDLE.strip() in book.passage
    assert len(book.passage) < 1500
    assert (note.passage, book.words) == (note.text, ("aircraft", "jet", "engines"))
    assert [hit.key for hit in library.search("river", 2)] in (["book", "note"], ["note", "book"])
    assert [hit.key for hit in library.search("jet", where={"shelf": 1})] == ["book"]
    assert [hit.key for hit in library.similar(key="book")] == ["note"]
    assert (
        "The aircraft lost" in CliRunner().invoke(main, ["search", "aircraft", "--collection", library.folder]).stdout
    )


def test_deleting_a_passage_with_stock_whoosh_deletes_its_document(library):
    stock = index.open_dir(library.folder)
    stock.delete_by_term("text", "aircraft")
    assert library.refresh()
    assert [hit.key for hit in library.search("river")] == ["note"]
    library.add([("Other", "words")])
    assert index.open_dir(library.folder).doc_count() == 2


def test_a_stock_merge_keeps_passages_and_filters(library):
    library.add([ROWS[0] | {"id": "copy"}])
    before = library.search("jet engines", where={"shelf": 1})
    with index.open_dir(library.folder).writer() as writer:
        writer.optimize = True
    assert Collection(library.folder).search("jet engines", where={"shelf": 1}) == before
