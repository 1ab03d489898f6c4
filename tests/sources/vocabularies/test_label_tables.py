"""Tables and lists of labels, the hierarchy, examples, and measuring the tagging."""

import json
import logging
import math
import pickle
import random

import pandas
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.index.document import Document
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.source import ReadOptions
from esa_search import ESA, InputError, SourceError, add, build, evaluate_tagging
from esa_search.cli import main
from support.dumps import records

TABLE = """id,label,synonyms,description,parent
1,Animals,,,
2,Cats,kitty|feline,They purr.,1
3,"Dogs, working",hound,,animals
4,Sheepdogs,,,3
5,Money,cash,,
"""


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return save


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [*map(str, arguments)], stdin, catch_exceptions=False)


def titles(concepts):
    return [one.title for one in concepts]


@pytest.mark.parametrize("kind", ["csv", "semicolons", "jsonl"])
def test_a_table_of_labels(save, kind):
    frame = pandas.read_csv(save("t.csv", TABLE), dtype=str)
    name = {
        "csv": lambda: "t.csv",
        "semicolons": lambda: save(
            "u.csv", "Our terms\n\n" + frame.rename(columns=str.upper).to_csv(sep=";", index=False)
        ),
        "jsonl": lambda: save("t.jsonl", frame.to_json(orient="records", lines=True)),
    }[kind]()
    esa = ESA(build(name, "index").index)
    assert esa.titles == ["Animals", "Cats", "Dogs, working", "Sheepdogs", "Money"]
    assert [(one.key, one.broader) for text in ("a kitty", "hounds", "cash") for one in esa.concepts(text, 1)] == [
        ("2", {"1": "Animals"}),
        ("3", {"1": "Animals"}),
        ("5", {}),
    ]
    assert titles(esa.concepts("purr")) == ["Cats"]
    assert "Animals" in run("concepts", "kitty", "-k", 1, "--index", "index").stdout


def test_texts_with_their_classes_are_no_vocabulary(save):
    rows = "".join(f"{number},{'spam' if number % 2 else 'ham'},message {number}\n" for number in range(6))
    assert ESA(build(save("t.csv", f"id,label,text\n{rows}"), "index").index).titles[0] == "message 0"


def test_texts_under_an_unusual_name_are_not_dropped_for_their_classes(save):
    rows = "".join(f"message {number},{'spam' if number % 2 else 'ham'}\n" for number in range(6))
    with pytest.raises(SourceError, match="`text_column`"):
        build(save("t.csv", f"review,label\n{rows}"), "index")


def test_a_repeated_id_is_refused(save):
    with pytest.raises(SourceError, match=r"'5' stands twice in t.csv, line 7"):
        build(save("t.csv", f"{TABLE}5,Loans,,,\n"), "index")


def read(name, **options):
    (source,) = open_sources(name, ReadOptions(**options))
    return source.language, [one for one in records(source) if isinstance(one, Document)]


@pytest.mark.parametrize(
    "header",
    [
        "URI,skos:prefLabel@en,skos:altLabel@en,skos:altLabel@en,skos:definition@en,skos:broader,owner,deprecated",
        "Class ID,Preferred Label,Synonyms,hiddenLabel,Definitions,Parents,owner,Obsolete",
        "code,Preferred term,UF,UF,Scope note,BT,owner,is_obsolete",
    ],
)
def test_the_columns_of_thesaurus_editors(save, header):
    rows = "a,Animals,,,,,x,false\nc,Cats,kitty,feline,They purr.,a,x,\nu,Unicorns,,,,a,x,TRUE\n"
    _, (_, cats) = read(save("t.csv", f"{header}\n{rows}"))
    assert (cats.key, cats.aliases, cats.text) == ("c", ["feline", "kitty"], "Cats\nThey purr.")
    assert cats.metadata == {"broader": {"a": "Animals"}}


def test_columns_name_their_language(save):
    name = save("t.csv", "uri,label_fi,label_sv,altLabel_fi,altLabel_sv\na,kissa,katt,kisu,kisse\nb,koira,,,\n")
    for wanted, expected in (None, ("fi", "kissa", ["kisu"])), ("sv", ("sv", "katt", ["kisse"])):
        language, (cat, *_) = read(name, language=wanted)
        assert (language, cat.title, cat.aliases) == expected
    with pytest.raises(SourceError, match=r"no labels in 'de'. It has: fi, sv"):
        read(name, language="de")


def test_a_table_like_escos(save):
    rows = 'a,weld,"join, by heat",released\nb,lead,"head\nmanage",released\nc,telex,,obsolete\n'
    _, found = read(save("t.csv", f"conceptUri,preferredLabel,altLabels,status\n{rows}"))
    assert [one.aliases for one in found] == [["join, by heat"], ["head", "manage"]]


def test_several_parents_and_unknown_ones(save, caplog):
    rows = '1,A,,B\n2,B,99,\n3,C,1,\n3,C,2,\n4,D,"1, 2",\n'
    _, found = read(save("t.csv", f"id,label,parent_id,related\n{rows}"))
    both = {"broader": {"1": "A", "2": "B"}}
    assert [one.metadata for one in found] == [{"related": {"2": "B"}}, {}, both, both]
    assert "no row: 1. '99'" in caplog.text


def test_nested_entries_are_not_lost_in_silence(save, caplog):
    read(save("t.json", '[{"id": 1, "label": "A", "children": [{"id": 2, "label": "B"}]}]'))
    assert "'children' is not read" in caplog.text


def test_a_plain_list_needs_the_option_and_says_so(save):
    name = save("skills.txt", "".join(f"skill w{number}\n\n" for number in range(30)))
    assert "--vocabulary" in run("build", name, "--index", "one").stderr and len(ESA("one")) == 1
    assert run("build", name, "--index", "many", "--vocabulary").stderr == "" and len(ESA("many")) == 30
    assert add(save("more.txt", "welding\n"), "many", vocabulary=True).added == 1


def test_results_roll_up(save):
    esa, text = ESA(build(save("t.csv", TABLE), "index").index), "Sheepdogs, a kitty and cash"
    plain = {one.title: one.weight for one in esa.concepts(text)}
    assert {one.title: one.weight for one in esa.concepts(text, level=1)} == {
        "Animals": max(plain["Sheepdogs"], plain["Cats"]),
        "Money": plain["Money"],
    }
    assert set(titles(esa.concepts(text, level=2, exclude=["Cats"]))) == {"Dogs, working", "Money"}
    assert esa.concepts(text, level=9) == esa.concepts(text)
    assert "Animals" in run("tag", "--level", 1, "--index", "index", stdin="kitty\n").stdout


def test_a_level_needs_a_hierarchy(small_esa):
    with pytest.raises(InputError, match="no broader entries"):
        small_esa.concepts("cat", level=1)


@settings(max_examples=20)
@given(st.lists(st.sets(st.integers(0, 5), max_size=2), min_size=6, max_size=6), st.integers(1, 3))
def test_rolling_up_gives_ancestors_whatever_the_loops(tmp_path_factory, parents, level):
    parents[0] |= {1}
    rows = "".join(f"{at},w{at},{'|'.join(map(str, own))}\n" for at, own in enumerate(parents))
    (path := tmp_path_factory.mktemp("loops") / "t.csv").write_text(f"id,label,parent\n{rows}")
    esa = ESA(build(path, path.with_name("index")).index)
    for concept in range(6):
        above = {concept}
        for _ in parents:
            above |= {parent for one in above for parent in parents[one]}
        found = {int(one.key) for one in esa.concepts(f"w{concept}", level=level)}
        assert found and found <= above and (level > 1 or found >= {one for one in above if not parents[one] - {one}})


def test_a_named_relative_speaks_for_a_concept(save):
    name = save("t.csv", "id,label,parent\na,Chemistry,\nb,Astronomy,\nc,Mercury,a\nd,Mercury,b\n")
    esa = ESA(build(name, "index").index)
    for text, key in ("mercury in chemistry", "c"), ("mercury in astronomy", "d"):
        assert next(one.key for one in esa.concepts(text) if one.title == "Mercury") == key


EXAMPLES = {
    "e.csv": 'Text,Subjects\nwhiskers and fur,cats;Unicorns\nherding flocks,"Dogs, working"\nbarks at coins,"3, 5"\n',
    "e.jsonl": '{"text": "whiskers and fur", "subjects": ["kitty", "Unicorns"]}\n'
    '{"text": "herding flocks", "subjects": [3]}\n{"text": "barks at coins", "subjects": ["3", "Money"]}\n',
    "e.tsv": "whiskers and fur\t<2> <Unicorns>\nherding flocks\t<3>\nbarks at coins\t<3> <5>\n",
}


@pytest.mark.parametrize("name", [*EXAMPLES, "pairs"])
def test_examples_add_their_words(save, name):
    pairs = [("whiskers and fur", ["2", "Unicorns"]), ("herding flocks", "3"), ("barks at coins", [3, 5])]
    report = build(
        save("t.csv", TABLE), "index", examples=save(name, EXAMPLES[name]) if name in EXAMPLES else iter(pairs)
    )
    esa = ESA("index")
    assert [sorted(titles(own)) for own in esa.concepts_batch(["whiskers", "flock", "coins"])] == [
        ["Cats"],
        ["Dogs, working"],
        ["Dogs, working", "Money"],
    ]
    assert report.advice == ["Subjects that the vocabulary lacks: 1, given 1 in all. 'Unicorns' (1)."]
    assert esa.mentions("whiskers") == []


def test_examples_that_fit_nothing_are_refused(save):
    with pytest.raises(SourceError, match=r"No example has a subject.*Unicorns"):
        build(save("t.csv", TABLE), "index", examples=[("horn", ["Unicorns"])])
    with pytest.raises(SourceError, match="`text` and `subjects`"):
        build("t.csv", "index", examples=save("e.csv", "a,b\nc,d\n"))


def test_the_ranking_is_fitted_where_that_helps(save):
    """These indexers never choose what a text names, but what its other word goes with."""
    chance = random.Random(0)
    name = save("t.csv", "id,label\n" + "".join(f"{number},label{number}\n" for number in range(20)))
    rows = [(f"label{chance.randrange(10)} clue{(one := chance.randrange(10, 20))}", [one]) for _ in range(400)]
    build(name, "few", examples=rows[:19])
    report = build(name, "many", examples=rows[:300])
    assert "is fitted" in report.advice[0] and not ESA("few").knowledge.index.notes.ranking
    assert evaluate_tagging(ESA("many"), rows[300:], k=1).precision > 0.95
    add([("Another", "concept")], "many")
    assert evaluate_tagging(ESA("many"), rows[300:], k=1).precision > 0.95, "an update keeps the weights"


def test_the_measures(save):
    esa = ESA(build(save("t.csv", TABLE), "index").index)
    rows = [("kitty and cash", ["Money", "Animals", "Unicorns"]), ("zzz", ["Cats"]), ("hound", ["Unicorns"])]
    rank = titles(esa.concepts(rows[0][0])).index("Money")
    result = evaluate_tagging(esa, rows, k=2)
    assert (result.texts, result.unknown_subjects) == (2, {"Unicorns": 2})
    assert (result.precision, result.recall, result.f1, result.r_precision) == (0.25, 0.25, 0.25, 0.25)
    assert result.ndcg == pytest.approx(1 / math.log2(rank + 2) / (1 + 1 / math.log2(3)) / 2)
    name = save("e.jsonl", "".join(json.dumps({"text": text, "subjects": own}) + "\n" for text, own in rows))
    shown = run("evaluate", name, "-k", 2, "--index", "index", "--json")
    assert json.loads(shown.stdout)[0]["ndcg"] == result.ndcg and "Unicorns" in shown.stderr
    assert "F1@5" in run("evaluate", name, "--index", "index").stdout


@pytest.mark.parametrize("rows", ["text\nA cat purrs\n", "id,text\n1,A cat purrs\n", "text,topic\nA cat purrs,Cats\n"])
def test_texts_without_subjects_are_told_the_columns_for_tagging(save, rows):
    shown = run("evaluate", save("e.csv", rows))
    assert shown.exit_code and "columns 'text' and 'subjects'" in shown.stderr
    assert "tagging" not in run("evaluate", "e.csv", "--score-column", "gold").stderr


def test_a_long_list_of_labels_goes_on_without_unknown_ones(small_esa, caplog):
    labels = ["zzz", "cat", "dog", "bank", "river", "computer", "cheese", "jet", "qqq", "car"]
    with caplog.at_level(logging.WARNING):
        assert [one.label for one in small_esa.classify(["loans", "barks"], labels)] == ["bank", "dog"]
    assert "'zzz', 'qqq'" in caplog.text
    with pytest.raises(InputError, match="zzz"):
        small_esa.classify(["loans"], labels[:3])


def test_build_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(build)) is build


def test_dotted_codes_give_the_hierarchy_where_no_column_does(save):
    _, found = read(save("t.csv", "code,label\n01,Crops\n01.1,Cereals\n01.1.5,Rice\n02.3,Moss\n"))
    assert [one.metadata.get("broader") for one in found] == [None, {"01": "Crops"}, {"01.1": "Cereals"}, None]
    _, found = read(save("u.csv", "code,label,parent\n01,Crops,\n01.1,Cereals,\n"))
    assert not any(one.metadata for one in found)
