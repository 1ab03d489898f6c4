import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from whoosh import fields
from whoosh.index import create_in

from esa_search import ESA, Collection, build, evaluate
from esa_search.cli import main
from support.languages import ENGLISH, ENGLISH_TEXTS, GERMAN, GERMAN_TEXTS

NOTICE = "seems to be German (de), but the index's is English (en)"
COMMANDS = [
    "concepts TEXT",
    "related TEXT",
    "compare cat TEXT",
    "compare TEXT TEXT",
    "compare --pairs pairs.tsv",
    "evaluate judged.tsv",
    "classify TEXT --labels cat,train",
    "classify --file texts.txt --labels cat,train",
    "classify --file texts.txt --labels cat,train --refine",
    "add documents.json",
    "search index documents.json --collection new",
    "search add documents.json --collection notes",
    "search query TEXT --collection notes",
    "search query --queries texts.txt --collection notes",
]


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def their_index(folder, rows):
    folder.mkdir()
    with create_in(folder, fields.Schema(title=fields.ID(stored=True), body=fields.TEXT(stored=True))).writer() as out:
        for title, text in rows:
            out.add_document(title=title, body=text)
    return folder


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build(ENGLISH, "index")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("rows", "notices"), [(GERMAN, 1), (ENGLISH, 0)], ids=["German", "English"])
def test_commands_notice_another_language_once(tmp_path, command, rows, notices):
    texts = [text for _, text in rows]
    files = {
        "texts.txt": texts * 60,
        "pairs.tsv": ["a\tb", *(f"{text}\t{text}" for text in texts)],
        "judged.tsv": ["a\tb\tscore", *(f"{text}\t{texts[0]}\t{n}" for n, text in enumerate(texts))],
        "documents.json": [json.dumps(dict(rows))],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    Collection.build(ENGLISH, "notes", ESA("index"))
    result = run(*(texts[0] if word == "TEXT" else word for word in command.split()), "--index", "index", "--json")
    assert result.stderr.count(NOTICE) == result.stderr.count("--language de") == notices
    printed = json.loads(result.stdout)
    if "texts.txt" in command:
        assert len(printed) == len(files["texts.txt"])


def test_a_build_says_that_it_detected(tmp_path):
    (tmp_path / "documents.json").write_text(json.dumps(dict(GERMAN)))
    assert "de (detected)" in run("build", "documents.json", "--index", "de").stdout
    assert "de (detected)" in run("search", "index", "documents.json", "--collection", "c", "--index", "index").stdout


def test_an_evaluation_names_the_other_language():
    sides = [ENGLISH_TEXTS, GERMAN_TEXTS]
    found = [evaluate(ESA("index"), zip(ENGLISH_TEXTS, side, strict=True), range(4)).other_language for side in sides]
    assert found == [None, "de"]


def test_across_languages_each_text_has_its_own_index(tmp_path):
    build(GERMAN, "de")
    (tmp_path / "titles.tsv").write_text("Cat\tKatze\nTrain\tZug\nGarden\tGarten\n")
    options = "--index", "index", "--index-b", "de", "--alignment", "titles.tsv"
    assert "seems to be" not in run("compare", ENGLISH_TEXTS[0], GERMAN_TEXTS[0], *options).stderr
    assert f"first text {NOTICE}" in run("compare", GERMAN_TEXTS[0], GERMAN_TEXTS[0], *options).stderr


def test_another_applications_index_gives_no_notice(tmp_path):
    their_index(tmp_path / "theirs", ENGLISH)
    assert "seems to be" not in run("concepts", GERMAN_TEXTS[0], "--index", "theirs").stderr
    assert Collection.build(GERMAN, "notes", ESA("theirs")).language == "de"


def test_a_collection_stems_in_the_language_of_its_documents(tmp_path):
    esa = ESA("index")
    assert Collection.build(iter(GERMAN), "notes", esa).search("Haus", mode="bm25")[0].title == "Garten"
    assert run("search", GERMAN_TEXTS[0], "--collection", "notes", "--mode", "bm25").stderr == ""
    assert Collection.build(their_index(tmp_path / "theirs", GERMAN), "followed", esa).language == "de"
    assert Collection.build(GERMAN, "named", esa, language="en").language == "en"
    assert Collection.build([("Hund", "bellt")], "short", ESA(build(GERMAN, "de").index)).language == "de"


@pytest.mark.parametrize(("text", "loaded"), [("Katze und Maus", []), (GERMAN_TEXTS[0], ["gcld3"])])
def test_only_a_long_look_up_loads_the_detector(text, loaded):
    code = (
        f"import sys; from esa_search.cli import main; main(['concepts', {text!a}, '--index', 'index'], "
        "standalone_mode=False); print(sorted({'gcld3', 'scipy', 'nltk', 'numba'} & {*sys.modules}))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == str(loaded)
