import json
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pytest
from click.testing import CliRunner
from whoosh.analysis import LanguageAnalyzer, NgramWordAnalyzer, StandardAnalyzer, StemmingAnalyzer
from whoosh.fields import BOOLEAN, ID, KEYWORD, NGRAM, NGRAMWORDS, NUMERIC, STORED, TEXT, Schema

from esa_indexer.base.errors import BadIndexError, InputError
from esa_search import ESA
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS
from support.stock import RECIPES, TEXTS, assert_same_scores, counts_by_stock, paper_vector, write


def filled(folder, **kinds):
    write(folder, [dict.fromkeys(kinds, text) for _, text in ANIMALS_AND_THINGS[:3]], Schema(**kinds))
    return folder


@pytest.mark.parametrize(
    ("kinds", "text", "title"),
    [
        ({"title": TEXT(stored=True), "path": ID(stored=True), "content": TEXT}, "content", "title"),
        ({"Name": TEXT(stored=True), "about": TEXT, "author": TEXT}, "about", "Name"),
        ({"body": TEXT, "notes": TEXT, "isbn": ID(stored=True, unique=True), "shelf": STORED}, "body", "isbn"),
        ({"story": TEXT(StemmingAnalyzer(), spelling=True), "code": STORED}, "story", "code"),
        ({"story": TEXT, "text": NGRAM, "body": NGRAMWORDS, "content": TEXT(NgramWordAnalyzer(2))}, "story", None),
        ({"story": TEXT(stored=True), "seen": BOOLEAN, "tags": KEYWORD}, "story", "story"),
        ({"story": TEXT, "path": STORED, "size": STORED}, "story", "path"),
        ({"title": TEXT(stored=True)}, "title", "title"),
    ],
)
def test_a_clear_choice_is_made(folder, kinds, text, title):
    info = ESA(filled(folder, **kinds)).info()
    assert (info["fields"], info["title_field"]) == ({text: 1}, title)


@pytest.mark.parametrize(
    ("names", "texts", "title"),
    [
        ("title summary date", ["summary"], "title"),
        ("company_name job_title description", ["company_name", "description"], "job_title"),
        ("title authors", ["authors", "title"], "title"),
        ("question answer url", ["answer", "question"], "question"),
        ("productName description features image_url created_at", ["description", "features"], "productName"),
        ("subject from_user message_body pubDate", ["message_body"], "subject"),
        ("author_name pros cons", ["cons", "pros"], "author_name"),
    ],
)
def test_several_fields_of_prose_need_no_choice(folder, names, texts, title):
    info = ESA(filled(folder, **{name: TEXT(stored=True) for name in names.split()})).info()
    assert (sorted(info["fields"]), info["title_field"]) == (texts, title)


def test_a_field_of_numbers_is_left_out_whatever_its_name(folder):
    documents = [{"story": text, "when": f"2020-01-{day}"} for day, (_, text) in enumerate(ANIMALS_AND_THINGS, 10)]
    write(folder, documents, Schema(story=TEXT, when=TEXT))
    assert ESA(folder).info()["fields"] == {"story": 1}


def test_the_command_line_says_what_it_guessed(folder):
    command = ["concepts", "cat", "--index", str(filled(folder, question=TEXT(stored=True), answer=TEXT))]
    assert "from answer, question, and the titles from question" in CliRunner().invoke(main, command).stderr
    assert CliRunner().invoke(main, [*command, "--field", "answer"]).stderr == ""


def test_an_index_without_prose_lists_its_fields(folder):
    with pytest.raises(BadIndexError, match=r"no text field.*grams, tags.*`field`"):
        ESA(filled(folder, grams=NGRAM, tags=KEYWORD))


PRODUCTS = [("Copper kettle", "Boils water on any stove."), ("Teapot", "Keeps water hot."), ("Kettles", "All of them.")]


@pytest.mark.parametrize("name", [TEXT(stored=True), ID(stored=True), STORED], ids=["text", "id", "stored"])
def test_title_words_count_however_they_are_indexed(folder, name):
    body = TEXT(StemmingAnalyzer())
    write(folder, PRODUCTS, Schema(title=name, body=body))
    write(folder / "alike", PRODUCTS, Schema(title=TEXT(StemmingAnalyzer(), stored=True), body=body))
    assert [one.title for one in ESA(folder).concepts("kettle")] == ["Kettles", "Copper kettle"]
    assert_same_scores(ESA(folder), ESA(folder / "alike"), ["kettle", "copper teapots", "hot water kettle"])
    assert ESA(folder, field="body").concepts("kettle") == []


def test_the_unique_field_is_the_key(folder):
    documents = [{"sku": number, "name": name, "body": body} for number, (name, body) in enumerate(PRODUCTS, 7)]
    write(folder, documents, Schema(sku=NUMERIC(stored=True, unique=True), name=STORED, body=TEXT))
    assert ESA(folder).concepts("teapot")[0].key == "8"


def test_a_title_from_beautiful_soup_is_plain_text(folder):
    bs4 = pytest.importorskip("bs4")
    title = bs4.BeautifulSoup("<title>Café &amp; bar</title><p>Coffee", "html.parser").title.string
    write(folder, [(title, "coffee")], Schema(title=TEXT(stored=True), body=TEXT))
    assert [(type(one), one) for one in ESA(folder).titles] == [(str, "Café & bar")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": "bdoy"}, "'bdoy'.*body"),
        ({"field": {"body": 0}}, "above 0"),
        ({"field": {"body": float("nan")}}, "above 0"),
        ({"field": []}, "`field` must be"),
        ({"title_field": "body"}, "stores no field 'body'.*title"),
        ({"analyzer": "english"}, "analyzer must be"),
    ],
)
def test_bad_options(folder, options, message):
    write(folder)
    with pytest.raises(InputError, match=message):
        ESA(folder, **options)


def test_dynamic_fields(folder):
    schema = Schema(title=STORED)
    schema.add("*_txt", TEXT, glob=True)
    write(folder, [{"title": title, "en_txt": text} for title, text in ANIMALS_AND_THINGS], schema)
    esa = ESA(folder)
    assert esa.concepts("purrs")[0].title == "Cat"
    assert esa.info()["schema"]["en_txt"]["type"] == "TEXT"


def test_titles_of_any_usual_type(folder):
    titles = {
        "12": 12,
        "café": "café".encode(),
        "a, b": ["a", "b"],
        "two lines": "two\n lines",
        "2020-01-02": date(2020, 1, 2),
        "2020-01-02 03:04:00": datetime(2020, 1, 2, 3, 4, tzinfo=UTC),
        "1.50": Decimal("1.50"),
        "x" * 300: "x" * 1000,
        "Document 8": None,
    }
    write(folder, [(title, "some words") for title in titles.values()], Schema(title=STORED, body=TEXT))
    assert ESA(folder).titles == [*titles]


def test_urls_come_with_concepts(folder):
    write(folder, [{"title": "Cat", "body": "purrs", "link": "/cat"}], Schema(title=STORED, link=STORED, body=TEXT))
    assert ESA(folder).concepts("purrs")[0].url == "/cat"


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("weights", [{"title": 3, "body": 1}, {"body": 0.5, "title": 1.5}])
def test_a_weight_counts_a_field_so_many_times(folder, recipe, weights):
    write(folder, schema=Schema(title=TEXT(StemmingAnalyzer(), stored=True), body=TEXT(StemmingAnalyzer())))
    write(folder / "joined", [(title, f"{title} {title} {title} {text}") for title, text in ANIMALS_AND_THINGS])
    assert_same_scores(ESA(folder, recipe, field=weights), ESA(folder / "joined", recipe, field="body"))


@pytest.mark.parametrize(
    "analyzers", [(StandardAnalyzer(), StemmingAnalyzer()), (LanguageAnalyzer("fr"), LanguageAnalyzer("en"))]
)
def test_each_field_keeps_its_own_analyzer(folder, analyzers):
    schema = Schema(title=TEXT(analyzers[0], stored=True), body=TEXT(analyzers[1]))
    write(folder, schema=schema)

    def counts(**texts):
        return Counter(
            {(name, term): n for name, text in texts.items() for term, n in counts_by_stock(schema[name], text).items()}
        )

    documents = [counts(title=title, body=body) for title, body in ANIMALS_AND_THINGS]
    expected = [paper_vector(documents, counts(title=text, body=text)) for text in TEXTS]
    esa = ESA(folder, "paper", field=["title", "body"])
    np.testing.assert_allclose(esa.transform(TEXTS).toarray(), expected, atol=1e-6)
    assert esa.unknown_words("cats zzz") == ["zzz"]
    assert esa.explain("cats", "mouse").score == pytest.approx(esa.relatedness("cats", "mouse"))


@pytest.mark.parametrize("recipe", RECIPES)
def test_weights_count_across_analyzers(folder, recipe):
    documents = [("otters", "fish river"), ("rivers", "otters otters"), ("other", "things")]
    write(folder, documents, Schema(title=TEXT(stored=True), body=TEXT(StemmingAnalyzer())))
    for heavy, best in ({"title": 20, "body": 1}, "otters"), ({"title": 1, "body": 20}, "rivers"):
        assert ESA(folder, recipe, field=heavy).concepts("otters")[0].title == best


def test_index_names(folder):
    write(folder, ANIMALS_AND_THINGS[:2], indexname="my_pets")
    assert len(ESA(folder)) == 2
    stock = write(folder, indexname="all")
    with pytest.raises(BadIndexError, match=r"all, my_pets.*`index_name`"):
        ESA(folder)
    assert (len(ESA(folder, index_name="my_pets")), len(ESA(stock))) == (2, 10)


def test_a_folder_of_indexes_names_them(folder):
    write(folder / "articles")
    with pytest.raises(BadIndexError, match="inside it: articles"):
        ESA(folder)


def test_info_shows_the_schema_and_the_choice(folder):
    write(folder, schema=Schema(title=TEXT(stored=True), body=TEXT, tags=KEYWORD))
    command = ["info", "--index", str(folder), "--field", "body", "--field", "title=3"]
    lines = [" ".join(line.split()) for line in CliRunner().invoke(main, command).output.splitlines()]
    assert {
        "Written by another application",
        "body TEXT no text",
        "tags KEYWORD no",
        "title TEXT yes title, text x 3",
    } <= {*lines}
    info = json.loads(CliRunner().invoke(main, [*command, "--json"]).output)
    assert (info["fields"], info["concepts"]) == ({"body": 1, "title": 3}, 10)
