"""The user's own documents beside a wiki, and what the report says of them."""

import json

import pytest
from click.testing import CliRunner

from esa_search import ESA, Collection, build
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS
from support.office import pdf
from support.reading import write
from support.wikis import Page, write_wiki

FILLER = "lava ash crater " * 40
OWN = [("List of suppliers", "List of suppliers: quokka"), ("2024", "plans"), ("Memo", "short"), ("Memo", "again")]


def wikipedia(prefix, count=200):
    """`count` articles, ten stubs and ten lists."""
    rows = [(f"{prefix} {n}", f"{prefix} {n} is a hill. {FILLER * (n < count)}") for n in range(count + 10)]
    return rows + [(f"List of {prefix} {n}", FILLER) for n in range(10)]


def jsonl(path, rows):
    return write(path, "".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in rows))


def notes(folder):
    for number, (title, text) in enumerate(OWN):
        write(folder / f"{number}.md", f"---\ntitle: '{title}'\n---\n{text}")
    return folder


WIKIS = {
    "dump": lambda folder: write_wiki(folder / "wiki.xml", [Page("Hill", FILLER), Page("Stub", "ash")]),
    "table": lambda folder: jsonl(folder / "wiki.jsonl", wikipedia("Hill")),
    "small table": lambda folder: jsonl(folder / "wiki.jsonl", wikipedia("Hill", 20)),
    "iterator": lambda _: iter(wikipedia("Hill")),
}
OWN_SOURCES = {
    "notes": lambda folder: notes(folder / "own"),
    "table": lambda folder: jsonl(folder / "own.jsonl", OWN),
    "iterator": lambda _: iter(OWN),
}


@pytest.mark.parametrize("own", OWN_SOURCES)
@pytest.mark.parametrize("wiki", WIKIS)
def test_own_documents_beside_a_wiki_are_all_kept(tmp_path, index, wiki, own):
    report = build([OWN_SOURCES[own](tmp_path), WIKIS[wiki](tmp_path)], index, select="wikipedia", min_links=0)
    mine, theirs = report.sources
    assert (mine.select, mine.read, mine.kept, mine.dropped) == ("all", 4, 4, {})
    assert (theirs.select, theirs.kept) == ("wikipedia", {"dump": 1, "small table": 20}.get(wiki, 200))
    assert theirs.dropped == report.dropped
    assert ESA(index).concepts("quokka")[0].title == "List of suppliers"


def test_each_wikipedia_is_selected_but_no_large_table_of_ones_own(tmp_path, index):
    folder = notes(tmp_path / "all")
    jsonl(folder / "hills.jsonl", wikipedia("Hill"))
    jsonl(folder / "lakes.jsonl", wikipedia("Lake"))
    jsonl(folder / "products.jsonl", [(f"Lamp {n}", f"Lamp {n} is bright.") for n in range(9000)])
    jsonl(folder / "diary.jsonl", [(f"May 1, {n}", f"May 1, {n} was warm.") for n in range(1700, 2000)])
    write(folder / "photo.png", "PNG")
    report = build(folder, index, select="wikipedia")
    assert {one.select: (one.read, one.kept) for one in report.sources} == {
        "all": (9305, 9304),
        "wikipedia": (440, 400),
    }
    assert list(report.skipped_files) == [str(folder / "photo.png")]


def test_the_only_source_gets_the_selection_that_was_asked_for(tmp_path, index):
    write(notes(tmp_path / "own") / "long.txt", FILLER)
    assert build(tmp_path / "own", index, select="wikipedia", min_df=1).kept == 1


@pytest.fixture
def mixed(tmp_path):
    write(tmp_path / "mixed/a.png", "PNG")
    write(tmp_path / "mixed/b.pdf", pdf("Cats purr"))
    write(tmp_path / "mixed/scan.pdf", pdf(""))
    return tmp_path / "mixed"


def test_the_report_names_files_and_counts_by_source(tmp_path, mixed, index, esa_build):
    table = jsonl(tmp_path / "own.jsonl", OWN)
    report = esa_build(mixed, table, "--index", index)
    assert list(report["skipped_files"]) == [str(mixed / "scan.pdf"), str(mixed / "a.png")]
    assert [(one["name"], one["read"], one["kept"]) for one in report["sources"]] == [("mixed", 3, 1), ("own", 4, 4)]
    printed = CliRunner().invoke(main, ["build", str(mixed), str(table), "--index", str(index), "--overwrite"]).stdout
    assert "scan.pdf is a PDF without text, such as a scan" in printed
    assert "mixed all 3 1 2" in [" ".join(line.split()) for line in printed.splitlines()]


def test_if_no_file_can_be_read_the_error_says_why(mixed, index, esa_build):
    (mixed / "b.pdf").unlink()
    assert "scan.pdf is a PDF without text" in esa_build(mixed, "--index", index)


def test_a_collection_names_the_files_too(tmp_path, mixed, index):
    build(ANIMALS_AND_THINGS, index)
    arguments = ["search", "index", str(mixed), "--collection", str(tmp_path / "made"), "--index", str(index)]
    assert "scan.pdf is a PDF without text" in CliRunner().invoke(main, arguments).stdout
    assert list(Collection(tmp_path / "made").skipped_files) == [str(mixed / "scan.pdf"), str(mixed / "a.png")]


def test_the_lettered_parts_of_a_wiki_are_one_table(tmp_path, index):
    rows = wikipedia("Hill")
    for number, name in enumerate(["xaa", "xab", "xac", "xad"]):
        jsonl(tmp_path / f"parts/{name}.jsonl", rows[number::4])
    jsonl(tmp_path / "parts/own.jsonl", OWN)
    report = build(tmp_path / "parts", index, select="wikipedia")
    assert {one.select: one.kept for one in report.sources} == {"all": 4, "wikipedia": 200}


def test_a_table_of_wikipedia_beside_a_dump_is_selected_too(tmp_path, index):
    report = build([WIKIS["dump"](tmp_path), WIKIS["table"](tmp_path)], index, select="wikipedia", min_links=0)
    assert [one.kept for one in report.sources] == [1, 200]


@pytest.mark.parametrize("wiki", WIKIS)
def test_a_glossary_with_a_few_lists_is_no_wiki(tmp_path, index, wiki):
    titles = [f"Widget {n}" for n in range(300)] + [f"List of parts {n}" for n in range(6)]
    glossary = jsonl(tmp_path / "own.jsonl", [(title, f"{title} is in our range") for title in titles])
    assert build([glossary, WIKIS[wiki](tmp_path)], index, select="wikipedia", min_links=0).sources[0].kept == 306
