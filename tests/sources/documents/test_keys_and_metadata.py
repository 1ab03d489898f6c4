import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from langchain_core.documents import Document as LangChainDocument

from esa_search import ESA, Collection, Document, SourceError, build
from support.corpus import write_jsonl

ROWS = [
    {"id": 7, "title": "New York", "text": "A city.", "synonyms": ["NYC", "Big Apple"], "team": "east"},
    {"id": 8, "title": "Orchard", "text": "Trees bear fruit.", "synonyms": [], "team": "west"},
]


def described(folder, text):
    return [(one.title, one.key, one.metadata) for one in ESA(folder).concepts(text)]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".json", ".parquet", ".xlsx", None])
def test_every_kind_of_table_gives_the_same(tmp_path, suffix):
    frame, source = pd.DataFrame(ROWS), tmp_path / f"rows{suffix}"
    {
        ".csv": lambda: frame.rename(columns={"id": "ID ", "synonyms": "Synonyms"}).to_csv(source, sep=";"),
        ".jsonl": lambda: write_jsonl(source, ROWS),
        ".json": lambda: frame.to_json(source, orient="records"),
        ".parquet": lambda: frame.to_parquet(source),
        ".xlsx": lambda: frame.to_excel(source, index=False),
        None: lambda: None,
    }[suffix]()
    folder = build(source if suffix else frame.set_index("id"), tmp_path / "index", keep=["team"]).index
    assert described(folder, "nyc") == [("New York", "7", {"team": "east"})]
    assert ESA(folder).knowledge.index.column("aliases").tolist() == ["NYC\nBig Apple", ""]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("a|b c", "a\nb c"),
        ("a, b", "a\nb"),
        ("Paris, Texas; b", "Paris, Texas\nb"),
        ("""["Bob's", 'a, b']""", "Bob's\na, b"),
        (None, ""),
    ],
)
def test_names_in_one_cell(tmp_path, cell, names):
    build([{"title": "t", "text": "words", "aka": cell}], tmp_path / "index", alias_column="aka")
    assert ESA(tmp_path / "index").knowledge.index.column("aliases").tolist() == [names]


def test_concepts_with_one_title_keep_their_own_aliases(tmp_path):
    rows = [Document("Bank", "money", key=1, aliases=["lender"]), Document("Bank", "river", key=2, aliases=["shore"])]
    assert described(build(rows, tmp_path / "index").index, "shore") == [("Bank", "2", {})]


def test_an_index_keeps_only_categories_unless_asked(tmp_path):
    folder = build([ROWS[0] | {"categories": ["Cities"]}], tmp_path / "index").index
    assert described(folder, "city") == [("New York", "7", {"categories": ["Cities"]})]


def test_a_repeated_key_is_named(tmp_path, small_esa):
    source = write_jsonl(tmp_path / "rows.jsonl", [*ROWS, ROWS[1] | {"id": " 7"}])
    for make in build, lambda *where, **options: Collection.build(*where, small_esa, **options):
        with pytest.raises(SourceError, match=r"'7' stands twice in .*rows.jsonl.*`id_column=False`"):
            make(source, tmp_path / "made")
        assert not (tmp_path / "made").exists()
    assert described(build(source, tmp_path / "made", id_column=False).index, "city") == [("New York", None, {})]


@pytest.mark.parametrize("option", ["id_column", "alias_column", "keep"])
def test_a_missing_column_is_named(tmp_path, option):
    with pytest.raises(SourceError, match=f"no column 'tema' for `{option}`.*'team'"):
        build(ROWS, tmp_path / "index", **{option: "tema"})


def test_fields_that_only_some_records_have(tmp_path):
    rows = [{"title": f"t{n}", "text": "filler"} for n in range(60)] + [ROWS[0], {"id": 9, "text": "untitled"}]
    folder = build(rows, tmp_path / "index", keep=["team"]).index
    assert described(folder, "nyc") + described(folder, "untitled") == [
        ("New York", "7", {"team": "east"}),
        ("untitled", "9", {}),
    ]


def test_a_collection_keeps_the_other_columns_as_plain_values(tmp_path, small_esa):
    odd = {
        "day": datetime.date(2020, 1, 2), "missing": float("nan"), "count": np.int64(3), "huge": 1 << 70,
        "half": "\ud83d", "nested": {1: (True, None)}, "image": b"\x89PNG", "embedding": np.zeros(64),
    }  # fmt: skip
    (hit,) = Collection.build([{"id": 1, "title": "t", "text": "cat"} | odd], tmp_path / "c", small_esa).search("cat")
    assert hit.metadata == {
        "day": "2020-01-02", "missing": None, "count": 3, "huge": str(1 << 70), "half": "?",
        "nested": {"1": [True, None]},
    }  # fmt: skip
    narrowed = Collection.build(ROWS, tmp_path / "d", small_esa, keep=[])
    assert [(hit.key, hit.metadata) for hit in narrowed.search("nyc")] == [("7", {})]


def test_langchain_documents_bring_their_ids(tmp_path, small_esa):
    document = LangChainDocument("cat", id="a1", metadata={"source": "pets.txt", "tags": ["x"]})
    (hit,) = Collection.build([document], tmp_path / "c", small_esa).search("cat", where={"tags": "x"})
    assert (hit.key, hit.metadata) == ("a1", {"source": "pets.txt", "tags": ["x"]})


def test_a_concept_is_still_a_tuple_of_five(tmp_path):
    esa = ESA(build(ROWS, tmp_path / "index", keep="team").index)
    concepts = esa.concepts("city")
    _, title, _, _, _ = concept = concepts[0]
    assert (title, {concept: 1}[concept], concept._asdict()["key"]) == ("New York", 1, "7")
    for copy in pickle.loads(pickle.dumps(concept)), concept._replace(weight=0):
        assert (copy.key, copy.metadata) == ("7", {"team": "east"})
    concept.metadata.clear()
    assert esa.concepts("city").to_frame().loc[0, ["key", "metadata"]].tolist() == ["7", {"team": "east"}]
    assert esa.explain("city", "nyc").concepts[0].key == "7"
    assert "<code>7</code>" in concepts._repr_html_()
    assert esa.concept_words("7") == esa.concept_words("New York")
