"""Each kind of spelling, in other words than the shared cases have."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.analysis import make_analyzer
from esa_indexer.analysis.analyzer import unstemmed_words
from esa_indexer.analysis.offsets import term_spans
from esa_indexer.analysis.word_analysis import terms_of
from esa_indexer.index.schema import is_stock
from esa_search import ESA, add, build, remove

ENGLISH = make_analyzer("en")


def terms(text, language="en"):
    return terms_of(ENGLISH if language == "en" else make_analyzer(language), text)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "U.N. B.Sc. Vue.js", "UN bsc vuejs"),
        ("en", "Hi-Fi T-shirts e-commerce F-16 DSC-W120", "hifi tshirts ecommerce f16 dscw120"),
        ("en", "long-term UK-based mid-1980s", "long term UK based mid 1980s"),
        ("en", "v1.2.3 2.5kg", "1.2.3 2.5 kg"),
        ("en", "inter-\r\n  national neigh\u00ad\nbour", "international neighbor"),
        (
            "en",
            "flavours apologised theatres licence paediatric tyres",
            "flavors apologized theaters license pediatric tires",
        ),
        ("en", "experiments departments", "experiment department"),
        ("en", 'tea <p class="a b">cr&egrave;me</p>&nbsp;(HTTP://x.org/a-b) B&amp;B', "tea crème B&B"),
        ("en", "WHO IS IT? IT'S MY E-MAIL, DO YOU SEE", "who is it? it's my e-mail, do you see"),
        ("en", "When I left, I saw. A man", "when i left, i saw. a man"),
        ("fr", "sœur élèves", "soeur eleves"),
        ("cs", "řeka", "reka"),
        ("ru", "доро́га", "дорога"),
        ("uk", "сім'я сімʼя", "сім’я сім’я"),
        ("uk", "університет книгами", "університетах книга"),
        ("bg", "градът книгата", "град книга"),
        ("ko", "학교에서 책을 친구들과", "학교 책 친구"),
        ("he", "שָׁלוֹם", "שלום"),
    ],
)
def test_spellings_that_are_one(language, one, other):
    assert terms(one, language) == terms(other, language) != []


@pytest.mark.parametrize(
    "words",
    [
        "F F# F++",
        "IT ITS",
        "net .NET",
        "1.5 5.1",
        "edition edit",
        "department depart",
        "engineering engine",
        "four for our hour",
    ],
)
def test_words_that_stay_apart(words):
    found = [term for word in words.split() for term in terms(word)]
    assert len(set(found)) == len(found) >= 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the CAN bus", ["can", "bus"]),
        ("hepatitis A virus", ["hepat", "a", "virus"]),
        ("Henry I of France", ["henri", "i", "franc"]),
        ("it is NOT so", []),
        ("#OpenData readFile YouTube", ["opendata", "open", "data", "readfil", "read", "file", "youtub"]),
        ("log-in non-stop", ["log", "login", "non", "stop", "nonstop"]),
        ("List<String> if a <b and c> d", ["list", "string", "b", "c", "d"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_a_word_that_is_not_stemmed_keeps_its_plural():
    assert {"animation", "marketing"} <= set(unstemmed_words())
    assert [word for word in unstemmed_words() if terms(word) != [word]] == []
    assert terms("animations authorities applicants") == terms("animation authority applicant")


@pytest.mark.parametrize("language", ["en", "fr", "uk", "he", "ko", "zh"])
def test_the_analyzer_is_made_of_stock_parts(language):
    assert is_stock(make_analyzer(language))
    assert b"esa_" not in pickle.dumps(make_analyzer(language), 2)


WORDS = [
    "Wi-Fi",
    "IT",
    "THE",
    "CAT",
    "A",
    "vitamin",
    "The",
    "Who",
    "getUser",
    "<br />",
    "co-\nop",
    "non-stop",
    "É",
    "2.5",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8), st.sampled_from([" ", ", ", "\n"]))
def test_spans_have_the_analyzers_terms(words, space):
    text = space.join(words)
    spans = [*term_spans(ENGLISH, text)]
    assert [span.term.decode() for span in spans] == terms(text)
    assert all(any(text[start:end] in word for word in words) for start, end, _ in spans)


@pytest.mark.parametrize("piece", ["a-", "A.", "<a b=", "&lt;", "AB ", "aB", "The Who ", "www.", "-\n", "#1"])
def test_a_long_run_of_one_pattern_gives_the_same_terms(piece, small_esa):
    assert small_esa.concepts(f"cheese {piece * 30_000}")[0].title == "Mouse"


def first_title(folder, text, recipe="default"):
    return next((concept.title for concept in ESA(folder, recipe).concepts(text)), None)


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "solar power for homes", "#solarpower"),
        ("de", "Der Garten braucht einen Zaun", "Gartenzaun"),
        ("de", "Die Krankenversicherungen zahlen", "Versicherung"),
        ("sv", "Vi köper smörgås", "smorgas"),
        ("pt", "A educação pública", "educacao"),
        ("he", "הוא הלך לספרייה", "ספרייה"),
    ],
)
def test_an_unknown_word_falls_back_on_known_ones(tmp_path, language, text, query):
    folder = build([("w1", text), ("w2", "w3")], tmp_path / "index", language=language).index
    assert (first_title(folder, query), ESA(folder).unknown_words(query)) == ("w1", [])


def test_the_fallback_makes_no_wild_guess_and_is_not_the_papers(tmp_path):
    folder = build([("w1", "kit ten solar power"), ("w2", "w3")], tmp_path / "index").index
    assert first_title(folder, "kitten") is first_title(folder, "solarpower", "paper") is None


def test_a_rare_word_is_not_taken_for_a_part(tmp_path):
    folder = build([("w1", "diff"), *((f"x{n}", "data base") for n in range(600))], tmp_path / "index").index
    assert ESA(folder).unknown_words("Datadiff database") == ["Datadiff"]


def test_a_removed_word_is_unknown_again(tmp_path):
    folder = build([("w1", "solar power"), *((f"x{n}", "w3") for n in range(200))], tmp_path / "index").index
    add([("w2", "solarpower")], folder)
    assert first_title(folder, "solarpower") == "w2"
    remove(["w2"], folder)
    assert first_title(folder, "solarpower") == "w1"


def test_related_words_are_shown_as_they_can_be_typed(tmp_path):
    folder = build([("w1", "Our IT staff fix (Wi-Fi) and C++, etc."), ("w2", "w3")], tmp_path / "index").index
    assert {one.word for one in ESA(folder).related_words("staff")} == {"IT", "fix", "wifi", "c++"}


def test_names_on_the_starter():
    esa = ESA()
    assert [esa.concepts(name)[0].title for name in ("AT&T", "IT")] == ["AT&T", "Information technology"]
    assert esa.relatedness("animal", "animation") < 0.3 < 0.99 < esa.relatedness("U.K. colour", "UK color")
