"""Every command that reads a file takes the same options, and its messages name them."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from esa_search import ESA, SourceError, build
from esa_search.cli import main
from support.reading import write

# Nothing here can be detected: the encoding is EBCDIC, the delimiter "~", and the header has no usual name.
FILES = {
    "pairs.csv": "one~other\ncat~fur\nbank~loans\n",
    "judged.csv": "one~other~how near\ncat~fur~5\nbank~loans~4\ncat~loans~1\n",
    "texts.csv": "said\ncats purr\nbanks give loans\n",
    "labels.csv": "desk~covers\npets~fur\nfinance~money\n",
    "examples.csv": "said~desk\nsoft fur~pets\nmoney~finance\n",
    "titles.csv": "one~other\nCat~Dog\nDog~Cat\n",
    "note.txt": "cats purr",
}
READING = ["--encoding", "cp500", "--delimiter", "~", "--header"]


@pytest.fixture
def run(small_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ESA_INDEX", str(small_index))
    for name, content in FILES.items():
        write(tmp_path / name, content, "cp500")
    return lambda command, *more, stdin=None: CliRunner().invoke(main, [*command.split(), *more], stdin)


@pytest.fixture
def answer(run):
    def answer(command, options=READING, stdin=None):
        result = run(command, *options, "--json", stdin=stdin)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return answer


def test_pairs_and_judgements(answer, small_index):
    assert [(row["a"], row["b"]) for row in answer("compare --pairs pairs.csv")] == [("cat", "fur"), ("bank", "loans")]
    assert answer("compare --pairs pairs.csv --text-column other --text-column one")[0]["a"] == "fur"
    assert answer("evaluate judged.csv --resamples 0 --score-column hownear")[0]["pairs"] == 3
    assert answer(f"compare purrs barks --index-b {small_index} --alignment titles.csv")["score"] > 0.5


def test_classifying(answer):
    for labels in ("--labels-file labels.csv", "--examples examples.csv --label-column desk --text-column said"):
        rows = answer(f"classify --file texts.csv {labels} --labels-header")
        assert [row["label"] for row in rows] == ["pets", "finance"]


@pytest.mark.parametrize(("labels", "texts"), [("a.csv", "b.csv"), ("a.txt", "b.csv"), ("a.txt", "b.txt")])
def test_a_header_of_texts_costs_no_label(answer, labels, texts):
    write(Path(labels), "cat\nbank\n")
    write(Path(texts), "said\ncats purr\n")
    assert [row["label"] for row in answer(f"classify --labels-file {labels} --file {texts}", ["--header"])] == ["cat"]


def test_a_doubt_about_the_labels_names_their_own_option(run):
    write(Path("a.csv"), "Department\ncat\nbank\n")
    write(Path("b.csv"), "text\ncats purr\n")
    assert "--labels-header or --no-labels-header" in run("classify --labels-file a.csv --file b.csv").stderr


@pytest.mark.parametrize("content", ["cats purr, a lot\nloans\n", "n\tsaid\n1\tcats purr, a lot\n2\tloans\n"])
def test_the_examples_column_need_not_be_in_a_text_file(answer, content):
    write(Path("a.csv"), "said,label\nsoft fur,pets\nmoney,finance\n")
    write(Path("b.txt"), content)
    rows = answer("classify --examples a.csv --text-column said --file b.txt", [])
    assert [row["text"] for row in rows] == ["cats purr, a lot", "loans"]


def test_a_header_of_labels_costs_no_line_of_text(answer):
    rows = answer("classify --labels-file labels.csv", stdin="cats purr\nloans\n".encode("cp500"))
    assert [row["text"] for row in rows] == ["cats purr", "loans"]


def test_building_and_searching(answer):
    assert answer("build texts.csv --index made")["kept"] == 2
    assert answer("search index texts.csv --collection found")["documents"] == 2
    rows = answer("search --queries examples.csv --text-column said --collection found")
    assert [(row["query"], row["hits"][0]["id"]) for row in rows] == [("soft fur", 0), ("money", 1)]


@pytest.mark.parametrize("command", ["concepts --file note.txt", "related --file note.txt"])
def test_one_text(answer, command):
    found = answer(command, ["--encoding", "cp500"])
    assert found == answer(command.split()[0], ["cats purr"])
    assert not found["unknown"]


def test_a_message_names_the_option_or_the_keyword(run, tmp_path):
    path = write(tmp_path / "a.csv", "said\ncats purr\n")
    assert "with --header or --no-header." in run("build a.csv --index made").stderr
    with pytest.raises(SourceError, match="with `header=True` or `header=False`"):
        build(path, tmp_path / "made")
    write(path, "`kind`,said\nnote,cats purr\n")
    assert "'`kind`', 'said'. Choose with --text-column" in run("classify --labels cat,bank --file a.csv").stderr
    build(path, tmp_path / "made", text_column="said")
    assert len(ESA(tmp_path / "made")) == 1


def test_a_keywords_value_is_written_as_the_option_takes_it(run, small_index):
    write(Path("a.csv"), "title,text\nCat,cats purr\n")
    assert "Use --min-df 1, or --select all." in run("build a.csv --index made --min-df 2").stderr
    assert "Use --overwrite to replace it" in run(f"build a.csv --index {small_index}").stderr
    message = run(f"compare cat dog --index-b {small_index} --alignment titles.csv --languages en").stderr
    assert "as in --languages en,es," in message
