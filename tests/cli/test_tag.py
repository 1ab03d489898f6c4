import csv
import io
import json

import pandas
import pytest
from click.testing import CliRunner

from esa_search import build
from esa_search.cli import main


@pytest.fixture
def run(small_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, index=small_index):
        return CliRunner().invoke(main, [*map(str, arguments), "--index", str(index)], stdin, catch_exceptions=False)

    return run


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t", quoting=csv.QUOTE_NONE))


def firsts(result):
    return [(row["id"], row["concept"]) for row in rows(result) if row["rank"] in ("1", "")]


TABLE = pandas.DataFrame(
    {"id": ["007", "b", "c"], "title": ["Dogs", "", ""], "text": ["barks", "", "loans\nat a bank"]}
)
SAVERS = {
    "t.csv": lambda path: TABLE.to_csv(path, index=False),
    "semicolons.csv": lambda path: TABLE.rename(columns=str.upper).to_csv(path, sep=";", encoding="utf-16"),
    "t.tsv.gz": lambda path: TABLE.to_csv(path, sep="\t", index=False),
    "t.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "t.parquet": TABLE.to_parquet,
    "t.xlsx": lambda path: TABLE.to_excel(path, index=False, startrow=2),
}


@pytest.mark.parametrize("name", SAVERS)
def test_each_row_keeps_its_id_even_if_it_is_empty(run, name):
    SAVERS[name](name)
    assert firsts(run("tag", name)) == [("007", "Dog"), ("b", ""), ("c", "Bank")]


def test_the_results_are_the_librarys(run, small_esa):
    SAVERS["t.csv"]("t.csv")
    expected = small_esa.concepts_batch(["Dogs\n\nbarks", "", "loans\nat a bank"], 2, exclude=["Cat"])
    found = json.loads(run("tag", "t.csv", "-k", 2, "--exclude", "Cat", "--json").stdout)
    assert found == [
        {"id": id, "concepts": [one._asdict() for one in own]} for id, own in zip(TABLE["id"], expected, strict=True)
    ]
    wide = rows(run("tag", "t.csv", "-k", 2, "--exclude", "Cat", "--wide"))
    assert [row["concepts"] for row in wide] == ["|".join(one.title for one in own) for own in expected]


def test_rows_without_ids_are_numbered_as_the_table_has_them(run, tmp_path):
    (tmp_path / "t.csv").write_text('text\n"a dog\nbarks\n"\n""\n\na river\n')
    assert firsts(run("tag", "t.csv")) == [("1", "Dog"), ("2", ""), ("3", ""), ("4", "River")]


@pytest.mark.parametrize("header", ["id,title", "id,comment", "key,body"])
def test_the_only_other_column_is_the_text(run, tmp_path, header):
    (tmp_path / "t.csv").write_text(f"{header}\n1,a dog\n1,a river\n")
    assert firsts(run("tag", "t.csv")) == [("1", "Dog"), ("1", "River")]


def test_unusual_columns_must_be_chosen(run, tmp_path):
    (tmp_path / "t.csv").write_text("ticket,subject,complaint\nT1,Help,dog barks\n")
    assert "--text-column" in run("tag", "t.csv").stderr
    assert firsts(run("tag", "t.csv", "--id-column", "ticket", "--text-column", "complaint")) == [("T1", "Dog")]


def test_a_folder_names_its_files_and_reports_the_rest(run, tmp_path):
    (tmp_path / "docs" / "sub").mkdir(parents=True)
    files = {"a.md": "# Dogs\nbark", "sub/b.html": "<p>river</p>", "sub/t.csv": "text\nbank loans\n", "z.png": "x"}
    for name, text in files.items():
        (tmp_path / "docs" / name).write_text(text)
    result = run("tag", "docs")
    assert firsts(result) == [("a.md", "Dog"), ("sub/b.html", "River"), ("sub/t.csv:1", "Bank")]
    assert "z.png" in result.stderr
    assert [id for id, _ in firsts(run("tag", "docs/a.md", "docs/sub"))] == [
        "docs/a.md",
        "docs/sub/b.html",
        "docs/sub/t.csv:1",
    ]


def test_records_at_the_end_count_even_if_they_are_empty(run, tmp_path):
    (tmp_path / "t.json").write_text('[{"text": "dog"}, {"text": ""}, {"text": null}]')
    assert firsts(run("tag", "t.json")) == [("1", "Dog"), ("2", ""), ("3", "")]


def test_tables_that_share_ids_stay_apart(run, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,dog\nid,text\n2,dog\n")
    (tmp_path / "b.csv").write_text("id,text\n2,river\n3,river\n")
    assert [id for id, _ in firsts(run("tag", "a.csv", "b.csv"))] == ["1", "2", "b.csv:2", "3"]


def test_a_documents_title_counts_and_its_files_name_does_not(run, tmp_path):
    (tmp_path / "a.md").write_text("---\ntitle: Rivers\n---\nSee attached.\n")
    (tmp_path / "dog.md").write_text("See attached.\n")
    assert firsts(run("tag", "a.md", "dog.md")) == [("a.md", "River"), ("dog.md", "")]


def test_lines(run, tmp_path):
    expected = [("1", "Dog"), ("2", ""), ("3", "River")]
    assert firsts(run("tag", stdin="dog\n\nriver\n")) == expected
    (tmp_path / "t.txt").write_text("dog\n\nriver\n")
    assert firsts(run("tag", "t.txt", "--lines")) == expected
    (tmp_path / "t.txt").write_text("dog\n" * 9)
    result = run("tag", "t.txt")
    assert firsts(result) == [("t.txt", "Dog")] and "--lines" in result.stderr


def test_keys_and_urls_are_written_and_text_stays_text(run, tmp_path):
    index = build([{"id": "@k", "title": "=Dog", "text": "barks", "url": "https://a.example/"}], tmp_path / "own").index
    (tmp_path / "t.csv").write_text('id,text\n"=1\t2",barks\n')
    (row,) = rows(run("tag", "t.csv", index=index))
    assert [row[name] for name in ("id", "concept", "key", "url")] == ["'=1 2", "'=Dog", "'@k", "https://a.example/"]


def test_guesses_and_boilerplate_can_be_left_out(run):
    assert firsts(run("tag", "--min-weight", 0.99, stdin="dog\n")) == [("1", "")]
    assert firsts(run("tag", "--stop-word", "Dog", stdin="dog dog river\n")) == [("1", "River")]
    assert "'Zebra'" in run("tag", "--exclude", "Zebra", stdin="dog\n").stderr


def test_a_missing_file_writes_nothing(run):
    result = run("tag", "absent.csv")
    assert (result.exit_code, result.stdout) == (1, "") and "absent.csv" in result.stderr


def test_concepts_points_to_tag_for_a_table(run):
    SAVERS["t.csv"]("t.csv")
    result = run("concepts", "--file", "t.csv")
    assert result.exit_code == 2 and "esa tag t.csv" in result.stderr


def test_concepts_shows_reasons_and_mentions(run):
    assert 'named by "computer mouse"' in run("concepts", "my computer mouse", "--explain").stdout
    (found,) = json.loads(run("concepts", "my computer mouse", "--mentions", "--json").stdout)["mentions"]
    assert (found["start"], found["end"], found["concept"]["title"]) == (3, 17, "Computer mouse")
    assert "--min-weight" in run("concepts", "dog", "--min-weight", 1).stderr
