import gzip
import json
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.documents import table_files
from support.reading import documents_of, records_of, skipped_of, sources_of, write

DOCUMENTS = [("Café", "A café sells coffee.\nIt’s small."), ("Dog", "It barks"), ("Dog", "A hot one")]
ROWS = [{"title": title, "text": text} for title, text in DOCUMENTS]


def lines(rows, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n \n"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    assert documents_of(write(tmp_path / "a.jsonl", lines(ROWS, end), encoding)) == DOCUMENTS


@pytest.mark.parametrize("name", ["a.json", "a.JSONL", "a"])
@pytest.mark.parametrize(
    "content",
    [
        lines(ROWS).rstrip(),
        lines(DOCUMENTS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 3, "items": ROWS}, indent=2).replace('{\n  "count"', '{"count"'),
        pd.DataFrame(ROWS).to_json(),
        pd.DataFrame(ROWS).to_json(orient="split"),
        pd.DataFrame(ROWS).to_json(orient="index"),
        lines([ROWS[0], {"Title": "Dog", "Body": "It barks"}, {**ROWS[2], "extra": float("nan")}]),
    ],
)
def test_the_content_says_what_shape_a_file_has(tmp_path, name, content):
    assert documents_of(write(tmp_path / name, content)) == DOCUMENTS


def test_an_object_of_titles_and_texts(tmp_path):
    assert documents_of(write(tmp_path / "a.json", json.dumps(dict(DOCUMENTS[:2])))) == DOCUMENTS[:2]


@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=1, max_size=30), st.integers(1, 200))
def test_batches_of_any_size_give_the_same_texts(tmp_path_factory, texts, size):
    path = write(tmp_path_factory.getbasetemp() / "any.jsonl", lines({"title": "T", "text": t} for t in texts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_files, "BATCH_BYTES", size)
        assert [text for _, text in documents_of(path)] == texts
        assert sum(batch.size for batch in sources_of(path)[0].batches()) == path.stat().st_size


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"title": "A", "text": "unfini', "is not valid JSON: it is cut short"),
        ("{'title': 'A'}\n", "is not valid JSON: key must be a string"),
        ("42\n", "is no document"),
        ("[" * 100_000 + "\n", "nests too deeply"),
    ],
    ids=range(4),
)
def test_a_bad_line_is_named_in_any_batch(tmp_path, monkeypatch, bad, cause):
    monkeypatch.setattr(table_files, "BATCH_BYTES", 1000)
    path = write(tmp_path / "a.jsonl.gz", gzip.compress((lines(ROWS * 1000) + "\n" + bad).encode()))
    with pytest.raises(SourceError, match=rf"a\.jsonl\.gz, line 3002 {cause}"):
        records_of(path)


@pytest.mark.parametrize("content", ["", "\n\n", "[]"])
def test_an_empty_file_is_refused(tmp_path, content):
    with pytest.raises(SourceError, match=r"a\.json is empty"):
        sources_of(write(tmp_path / "a.json", content))


def test_no_record_is_lost_silently(tmp_path):
    rows = [ROWS[0], {"title": "A"}, {"title": "B", "text": None}, {}, {"text": "No title here"}]
    path = write(tmp_path / "a.jsonl", lines([*rows, {"title": 1984, "text": ["a", "b"]}]))
    assert documents_of(path)[1:] == [("No title here", "No title here"), ("1984", "a\nb")]
    assert skipped_of(path) == ["no text"] * 3


def test_half_an_emoji_does_not_stop_a_file(tmp_path):
    path = write(tmp_path / "a.jsonl", lines(ROWS) + json.dumps({"title": "A", "text": "cut \ud83d"}))
    assert documents_of(path)[-1] == ("A", "cut ?")


def test_urls_links_and_categories(tmp_path):
    extras = {"url": "https://example.org/", "links": ["Dog", ["Cat", "cats"]], "categories": ["Food"]}
    rows = [ROWS[0] | extras, ROWS[1], ROWS[1] | {"links": []}, ROWS[1] | {"links": [{"rel": "self"}]}]
    first, *others = records_of(write(tmp_path / "a.jsonl", lines(rows)))
    assert (first.url, first.links, first.categories) == (extras["url"], [("Dog", ""), ("Cat", "cats")], ["Food"])
    assert [document.links for document in others] == [None, [], None]


def test_wikiextractor_json_is_a_wiki(tmp_path):
    row = {"id": "1", "revid": "2", "url": "https://simple.wikipedia.org/wiki?curid=1", "title": "A"}
    for folder in ("AA", "AB"):
        write(tmp_path / "out" / folder / "wiki_00", lines([row | {"text": "R&amp;D"}]))
    (source,) = sources_of(tmp_path / "out")
    assert (source.name, source.is_wiki, source.language) == ("simplewiki", True, "en")
    assert documents_of(tmp_path / "out") == [("A", "R&D")] * 2


def test_ones_own_notes_on_articles_are_no_wiki(tmp_path):
    path = write(tmp_path / "a.jsonl", lines([ROWS[0] | {"url": "https://en.wikipedia.org/wiki/Cafe"}]))
    assert not sources_of(path)[0].is_wiki


def test_nothing_heavy_is_imported(tmp_path):
    script = (
        "import sys; from esa_indexer.sources.detect import ReadOptions, open_sources\n"
        "[b.parse() for s in open_sources(sys.argv[1], ReadOptions()) for b in s.batches()]\n"
        "print(*{'pandas', 'pyarrow', 'lxml', 'markdown_it', 'mwparserfromhell'} & set(sys.modules))"
    )
    path = write(tmp_path / "a.jsonl", lines(ROWS))
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == ""


def test_the_linked_corpus(shared):
    documents = records_of(shared / "data/corpora/linked")
    assert len(documents) == 4598
    assert ("Scotland", "") in documents[0].links
