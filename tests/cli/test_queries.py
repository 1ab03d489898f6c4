import json

import pytest
from click.testing import CliRunner
from scipy import stats

from esa_search import build
from esa_search.cli import main
from esa_search.cli.app import COMMANDS

JUDGED = [
    ("cat", "mouse", 8),
    ("cat", "dog", 7.5),
    ("bank", "money", 9),
    ("cat", "loan", 1),
    ("zebra", "cat", 6),
    ("river", "keyboard", 0),
]


@pytest.fixture
def run(small_index):
    def run(*arguments, stdin=None, index=small_index):
        return CliRunner().invoke(main, [*map(str, arguments), "--index", str(index)], stdin, catch_exceptions=False)

    return run


@pytest.fixture
def judged(tmp_path):
    path = tmp_path / "judged.tsv"
    path.write_text("a\tb\tscore\n" + "".join(f"{a}\t{b}\t{score}\n" for a, b, score in JUDGED))
    return path


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(name):
    assert f"esa {name}" in CliRunner().invoke(main, [name, "--help"]).stdout.partition("Examples:")[2]


def test_concepts_from_an_argument_a_file_or_a_pipe(run, small_esa, tmp_path):
    text = "Jaguar car models okapi"
    (tmp_path / "text.txt").write_text(text, encoding="utf-16")
    expected = {"concepts": [c._asdict() for c in small_esa.concepts(text, 2)], "unknown": ["okapi"]}
    for arguments in ([text], ["-"], [], ["--file", tmp_path / "text.txt"]):
        result = run("concepts", *arguments, "-k", 2, "--json", stdin=text)
        assert (json.loads(result.stdout), result.stderr) == (expected, "Unknown words: okapi\n")
    assert "Jaguar Cars" in run("concepts", text).stdout.splitlines()[1]


def test_compare(run, small_esa):
    score = small_esa.relatedness("cat", "mouse")
    assert run("compare", "cat", "-", stdin="mouse").stdout == f"{score:.4f}\n"
    assert json.loads(run("compare", "cat", "mouse", "--json").stdout)["score"] == pytest.approx(score)
    *parts, total = (
        float(line.split()[0]) for line in run("compare", "cat", "mouse", "--explain", "-k", 1).stdout.splitlines()[1:]
    )
    assert len(parts) == 3 and sum(parts) == pytest.approx(total, abs=2e-4)


def test_compare_pairs(run, small_esa, judged):
    expected = small_esa.relatedness_pairs([row[:2] for row in JUDGED]).tolist()
    result = run("compare", "--pairs", judged)
    assert [float(line.split("\t")[2]) for line in result.stdout.splitlines()[1:]] == pytest.approx(expected, abs=1e-6)
    assert "zebra" in result.stderr
    assert [
        row["score"] for row in json.loads(run("compare", "--pairs", "-", "--json", stdin=judged.read_text()).stdout)
    ] == expected


def test_texts_stay_text_in_a_spreadsheet_and_a_terminal(run, tmp_path):
    rows = run("compare", "--pairs", "-", stdin='a,b\n=1+1,"cat\tdog"\n@cmd,100%s\n').stdout.splitlines()
    assert [row.split("\t")[:2] for row in rows[1:]] == [["'=1+1", "cat dog"], ["'@cmd", "100%s"]]
    build([("Bell\x07\x1b]0;title", "cat")], tmp_path / "odd")
    assert run("concepts", "cat", index=tmp_path / "odd").stdout.replace("\n", "").isprintable()


def test_evaluate_counts_unknown_pairs_as_zero(run, small_esa, judged, tmp_path):
    ours, human = [small_esa.relatedness(a, b) for a, b, _ in JUDGED], [score for *_, score in JUDGED]
    both = ["--recipe", "default", "--recipe", "paper"]
    default, paper = json.loads(run("evaluate", judged, *both, "--json", "--plot", tmp_path / "plot.png").stdout)
    assert (default["pairs"], default["coverage"], paper["recipe"]) == (6, pytest.approx(5 / 6), "paper")
    assert default["spearman"] == pytest.approx(stats.spearmanr(ours, human).statistic)
    assert default["pearson"] == pytest.approx(stats.pearsonr(ours, human).statistic)
    low, high = default["pearson_interval"]
    assert -1 <= low < default["pearson"] < high <= 1
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert f"{default['spearman']:.3f} [" in run("evaluate", judged).stdout


def test_evaluate_with_nothing_known(run, tmp_path):
    (tmp_path / "zoo.tsv").write_text("a\tb\tscore\ngnu\tokapi\t1\nemu\tyak\t2\nelk\tibex\t3\n")
    assert run("evaluate", tmp_path / "zoo.tsv").stdout.split()[-3:] == ["undefined", "undefined", "0.0%"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["concepts", "--file", "absent.txt"], "absent.txt"),
        (["concepts", "cat", "--recipe", "best"], "no recipe 'best'"),
        (["concepts", __file__], "is a file"),
        (["compare", "cat"], "Give two texts"),
        (["evaluate", "absent.tsv"], "absent.tsv"),
        (["evaluate", "absent.tsv", "--plot", "plot.doc"], "plot.doc"),
    ],
)
def test_mistakes_get_a_message(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code and not result.stdout and message in result.stderr


def test_a_folder_that_is_no_index(run, tmp_path):
    assert "is no Whoosh index" in run("info", index=tmp_path).stderr
    assert "no index at" in run("info", index=tmp_path / "absent").stderr
