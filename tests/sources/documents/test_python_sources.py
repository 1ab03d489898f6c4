from collections import namedtuple
from itertools import count
from xml.etree import ElementTree

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from langchain_core.documents import Document as Chunk
from pydantic import BaseModel

from esa_indexer.base.errors import ESAError, InputError
from esa_indexer.index.document import Document
from support.reading import documents_of, skipped_of, sources_of, write

PAIRS = [("Cat", "It purrs"), ("Dog", "It barks")]
FRAME = pd.DataFrame(PAIRS, columns=["title", "text"])
COLUMNS = FRAME.to_dict("list")
CHUNKS = [Chunk(text, metadata={"title": title, "page": 1}) for title, text in PAIRS]


class Note(BaseModel):
    title: str = "Cat"
    text: str = "It purrs"


def refilled():
    row = {}
    for row["title"], row["text"] in PAIRS:
        yield row


@pytest.mark.parametrize(
    "make",
    [
        lambda: PAIRS,
        lambda: tuple(PAIRS),
        lambda: iter(PAIRS),
        lambda: [PAIRS],
        lambda: [list(pair) for pair in PAIRS],
        lambda: dict(PAIRS),
        lambda: [dict(PAIRS)],
        lambda: dict(PAIRS).items(),
        lambda: [Document(*pair) for pair in PAIRS],
        lambda: [namedtuple("Row", "text title")(text, title) for title, text in PAIRS],
        lambda: FRAME,
        lambda: [FRAME[:1], FRAME[1:]],
        lambda: FRAME.set_index("title"),
        lambda: FRAME.set_index("title").text,
        lambda: FRAME.itertuples(),
        lambda: FRAME.to_dict("records"),
        lambda: FRAME.to_dict("list"),
        refilled,
        lambda: FRAME.to_dict(),
        lambda: FRAME.to_dict("index"),
        lambda: {"name": COLUMNS["title"], "body": COLUMNS["text"]},
        lambda: FRAME.to_numpy(),
        lambda: pl.DataFrame(COLUMNS),
        lambda: pl.LazyFrame(COLUMNS),
        lambda: pl.DataFrame(COLUMNS).iter_slices(1),
        lambda: pa.table(COLUMNS),
        lambda: pa.table(COLUMNS).to_batches(1),
        lambda: pa.table(COLUMNS).to_reader(1),
        lambda: CHUNKS,
        lambda: [CHUNKS],
        lambda: iter(CHUNKS),
        lambda: {title: Chunk(text) for title, text in PAIRS},
        lambda: [Chunk(text, metadata={"source": f"notes/{title}.pdf"}) for title, text in PAIRS],
    ],
)
def test_every_kind_of_collection_gives_the_same_documents(make):
    assert documents_of(make()) == PAIRS


def test_a_list_mixes_paths_sources_and_collections(tmp_path):
    path = write(tmp_path / "Bird.txt", "It sings")
    mixed = [PAIRS[0], str(path), *sources_of([("Fish", "It swims")]), iter(PAIRS[1:])]
    assert [title for title, _ in documents_of(mixed)] == ["Cat", "Bird", "Fish", "Dog"]


def test_a_generator_is_streamed_and_read_once():
    numbers = count()
    (source,) = sources_of((f"T{number}", "word " * 20_000) for number in numbers)
    assert len(next(source.batches()).parse()) == next(numbers) < 100
    with pytest.raises(InputError, match="read already"):
        source.batches()


def test_missing_cells_of_a_data_frame():
    frame = pd.DataFrame({"name": [1984, None, 3], "body": ["A novel", "No title", pd.NA]})
    assert documents_of(frame) == [("1984", "A novel"), ("No title", "No title")]
    assert skipped_of(frame) == ["no text"]


def test_a_langchain_documents_metadata_are_columns():
    assert documents_of(Chunk("It purrs")) == [("It purrs", "It purrs")]
    assert [title for title, _ in documents_of(CHUNKS, group_by="page")] == ["1"]


def test_a_data_frame_is_grouped():
    assert documents_of(FRAME.assign(kind="Pet"), group_by="kind") == [("Pet", "Cat\n\nIt purrs\n\nDog\n\nIt barks")]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([], "the list is empty"),
        (None, "Cannot build from None"),
        ("", "is no path"),
        (["a text rather than a path"], "does not exist"),
        (["long " * 100], "cannot be read"),
        ([PAIRS[0], ("a", "b", "c")], "Item 2 is no document"),
        (Note(), "of type Note"),
        ([Note(), Note()], "of type Note"),
        (iter([Note()]), "Item 1 is no document"),
        (ElementTree.Element("note", title="Cat"), "of type Element"),
        ([("Cat", Note())], "Item 1 holds a Note"),
        ({"train": FRAME}, "Item 1 holds a DataFrame"),
        ([(CHUNKS[0], 0.5)], "Cannot build from 0.5"),
        (pl.Series(["It purrs", "It barks"]), "Item 1 is no document"),
        (iter(["ab"]), "Item 1 is no document"),
        (pd.DataFrame(PAIRS), "no obvious text column among '0', '1'"),
    ],
)
def test_bad_input_is_named(inputs, message):
    with pytest.raises(ESAError, match=message):
        documents_of(inputs)
