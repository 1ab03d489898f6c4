"""Duplicates and clusters, through the library and the command line."""

import json
import random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from esa_search import ESA, InputError, build
from esa_search.cli import main
from esa_search.tasks.groups import partition

THEMES = {
    "Scala": "compiler syntax function variable library programming",
    "Visual Studio": "window menu toolbar screen button keyboard",
    "mortgage": "bank loan interest debt payment credit",
    "cricket": "wicket batsman bowler innings umpire team",
}
LONG = "my laptop computer crashes and the screen freezes when the operating system software starts on the network"


@pytest.fixture(scope="module")
def esa():
    return ESA()


def themed(count):
    chance = random.Random(0)
    labels = [chance.choice([*THEMES]) for _ in range(count)]
    return [f"{name} and {' '.join(chance.sample(THEMES[name].split(), 3))}" for name in labels], labels


@pytest.mark.parametrize(
    ("a", "b", "are_duplicates"),
    [
        ("The printer is broken", "Printer broken!", True),
        (LONG, f"Please, {LONG} again", True),
        ("???", " ???", True),
        (f"{LONG} with Kyocera", f"{LONG} with Lexmark", False),
        (f"{LONG} with Kyocera", LONG, False),
        (f"Ticket 4711: {LONG}", f"Ticket 4712: {LONG}", False),
        ("I can log in to my account", "I can't log in to my account", False),
        ("2024-03-01 12:00:01 disk full on node 17", "2024-03-01 12:00:01 disk full on node 18", False),
        ("2024-03-01 12:00:01 user zxqvk logged in", "2024-03-01 12:00:01 user qqwrt logged in", False),
        (f"{LONG} {[*range(100, 140)]} 17", f"{LONG} {[*range(100, 140)]} 18", True),
        ("The server is up", "The server is down", False),
        ("The alarm on the door is on", "The alarm on the door is off", False),
        ("The server is down on Monday", "Server down Monday", True),
        ("Invoice no. 4711 is overdue", "Invoice 4711 is overdue", True),
        ("", " ", False),
        ("the", "of", False),
    ],
)
def test_what_counts_as_a_duplicate(esa, a, b, are_duplicates):
    assert esa.duplicates([a, "A cat", b], 0.8) == [[0, 2]] * are_duplicates


def test_negation_in_another_language(tmp_path):
    articles = {
        "Impresora": "la impresora funciona con tinta",
        "Gato": "el gato come pescado",
        "Banco": "presta dinero",
    }
    spanish = ESA(build(articles, tmp_path / "index", language="es").index)
    assert spanish.duplicates(["La impresora funciona", "La impresora no funciona", "Impresora: funciona"]) == [[0, 2]]


def test_a_large_group_holds_together(esa):
    words, chance = LONG.split(), random.Random(0)
    assert esa.duplicates([" ".join(chance.sample(words, len(words))) for _ in range(50)], 1) == [[*range(50)]]


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(["cat", "Cats!", "dog", "a dog", "tax law", "law tax", "bank", "", "the"])), st.randoms()
)
def test_the_order_of_the_texts_changes_no_group(esa, texts, chance):
    def groups(own):
        found = esa.duplicates(own), [cluster.members for cluster in esa.cluster(own)]
        return [sorted(sorted(own[at] for at in group) for group in kind) for kind in found]

    assert groups(texts) == groups(chance.sample(texts, len(texts)))


@pytest.mark.parametrize(("k", "most_in_graph"), [(4, 1000), (4, 40)])
def test_clusters_are_the_themes_and_have_their_names(esa, monkeypatch, k, most_in_graph):
    monkeypatch.setattr(partition, "_MOST_IN_GRAPH", most_in_graph)
    texts, labels = themed(120)
    found = esa.cluster(texts, k)
    assert adjusted_rand_score(labels, found.labels) == 1
    assert [found.names[label] for label in found.labels] == labels
    sizes = found.to_frame()["size"].tolist()
    assert sizes == sorted(sizes, reverse=True) == np.bincount(found.labels).tolist()
    for label, (name, words, concepts, members) in enumerate(found):
        assert {*words[1:]} <= {*THEMES[name].split()} and (found.labels[members] == label).all()
        assert "La Scala" not in [concept.title for concept in concepts]
    assert found[found.names.index("cricket")].concepts[0].title == "Cricket"


def test_themes_that_share_no_word_are_found_and_counted(esa):
    texts = [
        "Telescope finds a distant galaxy", "Doctors test a drug for cancer", "Fry onions and garlic in olive oil",
        "Comet passes close to the Sun", "Hospital admits patients with measles", "Soup with carrots and lentils",
        "Astronomers discover a planet", "A vaccine protects against influenza", "Boil pasta and add tomato sauce",
    ]  # fmt: skip
    assert sorted(sorted(cluster.members) for cluster in esa.cluster(texts)) == [[0, 3, 6], [1, 4, 7], [2, 5, 8]]


@pytest.mark.parametrize(
    ("texts", "k", "labels"),
    [
        ([], None, []),
        (["", "the"], 2, [-1, -1]),
        (["cat"], 5, [0]),
        (["cat", "", "tax", "cat"], 9, [0, -1, 1, 0]),
        (["cat", "Cat", "cats"], 2, [0, 0, 0]),
        (["cat", "tax", "tax"], 1, [0, 0, 0]),
    ],
)
def test_few_texts(esa, texts, k, labels):
    found = esa.cluster(texts, k)
    assert found.labels.tolist() == labels and len(found) == len({*labels} - {-1}) and all(found.names)


def test_no_two_clusters_have_the_same_name(esa):
    names = esa.cluster([f"{line} {at}" for line in ("disk full on node", "bank loan") for at in range(60)], 8).names
    assert len({*names}) == 8 and any(name.endswith(" #2") for name in names)


def test_a_long_letterhead_is_not_the_name(esa):
    letterhead = "This message is confidential and is meant only for its addressee. " * 40
    texts = [letterhead + f"{word} " * 200 for word in ("volcano", "mortgage")]
    assert sorted(esa.cluster(texts, 2).names) == ["mortgage", "volcano"]


def test_bad_arguments(esa):
    for call, argument in (esa.cluster, 0), (esa.cluster, 2001), (esa.duplicates, 0), (esa.duplicates, "high"):
        with pytest.raises(InputError, match=r"^(k|min_score) "):
            call(["cat"], argument)


def test_a_notebook_shows_texts_as_text(esa):
    assert "<b" not in esa.cluster(["AT&T <b>cat</b>"])._repr_html_().replace("<tbody>", "")


def test_the_commands_keep_the_ids(tmp_path):
    path = tmp_path / "tickets.csv"
    path.write_text("id;text\nT1;=Printer out of toner\nT2;The bank lends money\nT3;printer: out of toner\nT4;the\n")

    def run(*arguments):
        return CliRunner().invoke(main, [*arguments, str(path)], catch_exceptions=False)

    assert run("duplicates").stdout.splitlines() == [
        "id\tgroup\ttext",
        "T1\t1\t'=Printer out of toner",
        "T3\t1\tprinter: out of toner",
    ]
    assert json.loads(run("duplicates", "--json").stdout) == [{"group": 1, "ids": ["T1", "T3"]}]
    result = run("cluster", "-k", "2")
    assert [line.split("\t")[:2] for line in result.stdout.splitlines()[1:]] == [
        ["T1", "1"], ["T2", "2"], ["T3", "1"], ["T4", ""]
    ]  # fmt: skip
    assert "in no cluster: 1" in result.stderr
    clusters = json.loads(run("cluster", "-k", "2", "--json").stdout)
    assert [sorted(one["ids"]) for one in clusters] == [["T1", "T3"], ["T2"], ["T4"]]
    assert clusters[0]["name"] in run("cluster", "-k", "2", "--summary").stdout


@pytest.mark.parametrize("command", ["duplicates", "cluster"])
def test_one_text_and_none(command):
    one, none = (CliRunner().invoke(main, [command], given, catch_exceptions=False) for given in ("A cat\n", ""))
    assert one.stdout.splitlines()[1:] == ["1\t1\tcat\tA cat"] * (command == "cluster")
    assert none.exit_code == 1 and "empty" in none.stderr
