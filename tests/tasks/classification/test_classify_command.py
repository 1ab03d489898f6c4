import json

import pytest
from click.testing import CliRunner

from esa_search import SourceError
from esa_search.cli import main
from esa_search.files.labels import read_labels

INLINE = ("-l", "animals: pet, fur", "-l", "finance=money")
LABELS = {"animals": "pet, fur", "finance": "money"}


@pytest.fixture
def classify(small_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, input=None: CliRunner().invoke(
        main, ["classify", "--index", str(small_index), *arguments], input=input
    )


def test_arguments_give_a_table(classify):
    result = classify("It barks", "zzqq", "--labels", "pet, money")
    _, first, second = (line.split() for line in result.stdout.splitlines())
    assert (first[0], first[2], second[0]) == ("pet", "Dog", "(none)")
    assert "Unknown words: zzqq" in result.stderr


@pytest.mark.parametrize("refine", [False, True])
def test_json_is_what_the_library_gives(classify, small_esa, refine):
    texts = ["It barks", "credit", "zzqq"]
    result = classify(*INLINE, "--json", *["--refine"] * refine, input="\n".join(texts))
    expected = small_esa.classify(texts, LABELS, refine=refine)
    assert json.loads(result.stdout) == [
        {"text": text} | one.as_dict() for text, one in zip(texts, expected, strict=True)
    ]


def test_a_table_gives_a_safe_row_for_each_of_its_own(classify, tmp_path, monkeypatch):
    monkeypatch.setattr("esa_search.tasks.classification.scorer.CHUNK_CHARACTERS", 10)
    (tmp_path / "mail.csv").write_text('id,note\n1,"=dog\nbarks"\n2,\n3,credit\n')
    result = classify(*INLINE, "--file", "mail.csv", "--text-column", "note", "-k", "0")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [(label, concepts, text) for label, _, concepts, text in rows] == [
        ("label", "concepts", "text"),
        ("animals", "", "'=dog barks"),
        ("", "", ""),
        ("finance", "", "credit"),
    ]


def test_learns_from_examples(classify, tmp_path):
    (tmp_path / "known.csv").write_text("Text;Kind\ncat purrs;A\nloans;B\n")
    result = classify("credit", "--examples", "known.csv", "--label-column", "kind", "--json")
    assert json.loads(result.stdout)[0]["label"] == "B"
    assert "--label-column" in classify("credit", "--examples", "known.csv").stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.txt", "animals: pet, fur\r\n\r\nfinance\tmoney"),
        ("labels.json", json.dumps(LABELS, indent=1)),
        ("labels.json", json.dumps([{"name": name, "description": text} for name, text in LABELS.items()])),
        ("labels.csv", 'animals,"pet, fur"\nfinance,money\n'),
        ("labels.csv", "Our labels;\n\nDescription;Label\npet, fur;animals\nmoney;finance\n"),
    ],
)
def test_label_files(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8-sig")
    assert read_labels(tmp_path / name) == LABELS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "got none"),
        ("a.txt", "cat\nCat\n", "repeated"),
        ("a.json", '{"a": "b", "a": "c", "d": ""}', "repeated"),
    ],
)
def test_bad_label_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SourceError, match=f"{name}.*{message}"):
        read_labels(tmp_path / name)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fur"], "labels in one way"),
        (["fur", "--labels", "cat"], "at least two"),
        (["fur", "--labels", "cat,,dog"], "Label 2 is empty"),
        (["fur", "--labels", "cat: pet, fur"], "names alone"),
        (["fur", "--file", "a.txt", *INLINE], "not both"),
        (["--file", "missing.txt", *INLINE], "missing.txt"),
        (["fur", "--examples", "a.csv", "--refine"], "Leave it out"),
    ],
)
def test_mistakes_get_a_message(classify, arguments, message):
    result = classify(*arguments)
    assert result.exit_code
    assert message in result.stderr
    assert not result.stdout
