import json

import pytest

from esa_indexer.building.language import choose_language
from esa_indexer.index.document import Document
from esa_indexer.sources.source import Batch, Source
from esa_search import ESA, add, build
from support.languages import ENGLISH, GERMAN


def write(path, rows):
    path.write_text("\n".join(json.dumps({"title": title, "text": text}) for title, text in rows))
    return path


@pytest.mark.parametrize(
    ("rows", "named", "language", "origin"),
    [
        (GERMAN, None, "de", "detected"),
        (ENGLISH, None, "en", "detected"),
        (GERMAN[:1], None, "en", "default"),
        (GERMAN, "nl", "nl", "named"),
    ],
)
def test_the_report_says_what_settled_the_language(tmp_path, rows, named, language, origin):
    report = build(rows, tmp_path / "index", language=named)
    assert (report.language, report.language_origin, report.advice) == (language, origin, [])
    assert ESA(report.index).language == language


def test_a_detected_language_picks_the_stemmer(tmp_path):
    assert ESA(build(GERMAN, tmp_path / "index").index).concepts("Haus")[0].title == "Garten"


@pytest.mark.parametrize("options", [{}, {"select": "wikipedia", "min_words": 0, "min_df": 1}])
def test_iterators_lose_nothing(tmp_path, monkeypatch, options):
    monkeypatch.setattr("esa_indexer.sources.documents.python_objects.MAX_BATCH_ROWS", 70)
    rows = [(f"Blatt {n}", GERMAN[n % 4][1]) for n in range(1000)]
    report = build([iter(rows[:500]), iter(rows[500:])], tmp_path / "index", **options)
    assert (report.language, ESA(report.index).titles) == ("de", [title for title, _ in rows])


def test_the_sample_is_parsed_once_and_the_source_can_be_read_again():
    parsed = []

    def parse():
        parsed.append(True)
        return [Document(*row) for row in GERMAN]

    _, (source,) = choose_language(None, [Source("notes", lambda: iter([Batch(parse, 1)]))])
    for count in (1, 2):
        assert [len(batch.parse()) for batch in source.batches()] == [len(GERMAN)]
        assert len(parsed) == count


@pytest.mark.parametrize(("few", "many", "language"), [(ENGLISH, GERMAN, "de"), (GERMAN, ENGLISH, "en")])
def test_the_larger_source_decides(tmp_path, few, many, language):
    sources = [write(tmp_path / "few.jsonl", few[:1]), write(tmp_path / "many.jsonl", many * 20)]
    assert build(sources, tmp_path / "index").language == language


@pytest.mark.parametrize("is_dictionary", [False, True])
def test_a_source_that_knows_its_language_wins_with_a_notice(tmp_path, is_dictionary):
    batch = Batch(lambda: [Document(*row) for row in ENGLISH], 1)
    known = Source("known", lambda: iter([batch]), language="en", is_dictionary=is_dictionary)
    report = build([known, GERMAN], tmp_path / "index")
    assert (report.language, report.language_origin) == ("en", "source")
    assert "German (de)" in report.advice[0]


def test_an_addition_keeps_the_language_with_a_notice(tmp_path):
    index = build(ENGLISH[:2], tmp_path / "index").index
    assert add(ENGLISH[2:], index).advice == []
    assert "German (de)" in add(GERMAN, index).advice[0]
    assert ESA(index).language == "en"
