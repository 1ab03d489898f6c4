"""The ranking of concepts: senses, names, weights and their explanations."""

import json
import math
import pickle
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, Document, InputError, build
from esa_search.scoring.ranking import parts
from esa_search.scoring.ranking.model import FILE, VOCABULARY_FILE
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS, SENSE_SIGNALS
from support import stock
from support.corpus import ANIMALS_AND_THINGS

ARTICLES = {
    "Mercury (planet)": "Mercury is the planet nearest the Sun. The orbit of Mercury takes 88 days. It has craters.",
    "Mercury (element)": "Mercury is a liquid metal. Old thermometers hold mercury, and mercury is toxic.",
    "Freddie Mercury": "Freddie Mercury was a singer. With the band Queen, Mercury wrote songs. Fans loved Mercury.",
    "Hot dog": "A hot dog (also called frankfurter) is a sausage in a bun. Stadiums sell the hot dog with mustard.",
    "Dog": "The dog is a pet that barks. People walk a dog on a leash, and a dog fetches sticks.",
    "Kenya": "Kenya is a country in Africa. Nairobi is the capital of Kenya, where voters elect a president.",
    "History of Kenya": "Kenya was a colony. Later Kenya became independent, and Kenya grew.",
    "Economy of Kenya": "Kenya exports tea. Tourists visit Kenya, and Kenya trades with its neighbours.",
    "Election": "An election is how voters choose a president or parliament. Each election has a ballot.",
    "Stock market": "A stock market is where an investor buys shares. Each investor hopes that prices rise.",
    "World Health Organization": "The World Health Organization (WHO) is an agency that fights disease.",
    "The Who": "The Who are a rock band from London. Fans saw The Who smash guitars.",
    "Jerzy Kosiński": "Jerzy Kosiński was a novelist. Readers knew Jerzy Kosiński for one novel.",
    "Poland": "Poland is a country in Europe. Warsaw is the capital of Poland.",
    "C++": "C++ is a programming language with classes and templates.",
    "C": "C is the third letter of the alphabet.",
    "Rhys ap Gruffydd": "Rhys ap Gruffydd was a prince of Wales, and Rhys ap Gruffydd built castles.",
}
WORDS = sorted({word for pair in ARTICLES.items() for text in pair for word in text.split()})
texts = st.lists(st.sampled_from([*WORDS, "zzqq", "\n", "é東", "http://a.example/Dog"]), max_size=25).map(" ".join)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(ARTICLES, tmp_path_factory.mktemp("ranking") / "index").index


@pytest.fixture(scope="module")
def esa(index):
    return ESA(index)


def titles(concepts):
    return [one.title for one in concepts]


def named(esa, text, **options):
    return [(text[start:end], concept.title) for start, end, concept in esa.mentions(text, **options)]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("The thermometer is full of mercury", "Mercury (element)"),
        ("A probe saw craters on Mercury from orbit", "Mercury (planet)"),
        ("Fans heard Mercury sing with Queen", "Freddie Mercury"),
    ],
)
def test_the_context_chooses_among_senses(esa, text, title):
    first, *others = (one for one in esa.concepts(text) if "Mercury" in one.title)
    assert first.title == title and all(one.weight < first.weight / 2 for one in others)


def test_a_name_hides_the_names_within_it(esa):
    assert titles(esa.concepts("We ate hot dogs", min_weight=0.2)) == ["Hot dog"]
    assert named(esa, "Hot dogs for the dog") == [("Hot dogs", "Hot dog"), ("dog", "Dog")]
    assert named(esa, "It was hot, dogs barked") == [("dogs", "Dog")]


def test_near_copies_give_way(esa):
    text = "Kenya holds an election"
    assert set(titles(esa.concepts(text, min_weight=0.25))) == {"Kenya", "Election"}
    assert any("near_copy" in [reason.signal for reason in one.reasons] for one in esa.explain_concepts(text))


def test_a_stranger_does_not_evoke_a_namesake(esa):
    assert titles(esa.concepts("Poland is calm, said minister Jerzy Szmajdzinski", min_weight=0.15)) == ["Poland"]


def test_a_concept_need_not_be_named(esa):
    (found,) = esa.explain_concepts("investor")
    assert (found.concept.title, found.name, found.words) == ("Stock market", None, ("investor",))


def test_capitals_and_marks_tell_names_apart(esa):
    assert named(esa, "Doctors at the WHO met The Who, who left") == [
        ("WHO", "World Health Organization"),
        ("The Who", "The Who"),
    ]
    assert named(esa, "I write C++ daily") == [("C++", "C++")]
    assert named(esa, "see http://example.org/dog/kenya now") == []


def test_a_name_may_be_wrapped_but_spans_no_paragraphs(esa):
    assert named(esa, "I ate a hot\r\ndog") == [("hot\r\ndog", "Hot dog")]
    assert named(esa, "It is hot\n\ndog barks") == [("dog", "Dog")]


def test_accents_count_alike_in_any_unicode_form(esa, index):
    composed, decomposed = (unicodedata.normalize(form, "We met Jerzy Kosiński") for form in ("NFC", "NFD"))
    assert esa.concepts(decomposed) == esa.concepts(composed) != []
    assert ESA(index, stop_words=["Jerzy Kosiński"]).concepts(decomposed) == []


def test_other_names(esa):
    assert named(esa, "A frankfurter for the Polish guest") == [("frankfurter", "Hot dog"), ("Polish", "Poland")]


def test_aliases_and_anchor_texts_are_names(tmp_path):
    documents = [
        Document("Myocardial infarction", "Blood stops flowing to a muscle.", aliases=["heart attack"]),
        Document("Petroleum", "A fuel from wells."),
        Document("Olive", "A fruit of trees."),
        Document("Notes", "Remarks.", links=[("Petroleum", "black gold")] * 9 + [("Olive", "black gold")]),
    ]
    esa = ESA(build(documents, tmp_path / "index").index)
    assert named(esa, "Black gold gave him a heart attack") == [
        ("Black gold", "Petroleum"),
        ("heart attack", "Myocardial infarction"),
    ]


@pytest.mark.parametrize(
    ("language", "title", "text", "written"),
    [
        ("de", "Rotes Kreuz", "Helfer des Roten Kreuzes kamen", "Roten Kreuzes"),
        ("es", "Banco central", "Los bancos centrales suben los tipos", "bancos centrales"),
        ("ru", "Чёрная дыра", "Учёные изучают чёрные дыры давно", "чёрные дыры"),
        ("tr", "İstanbul", "Dün İstanbul'da kar yağdı", "İstanbul"),
        ("zh", "中央银行", "今天中央银行提高了利率", "中央银行"),
        ("ja", "東京タワー", "昨日東京タワーに行った", "東京タワー"),
        ("ko", "중앙 은행", "오늘 중앙 은행은 금리를 올렸다", "중앙 은행은"),
        ("he", "ירושלים", "הוא גר בירושלים שנים", "בירושלים"),
        ("ar", "البنك المركزي", "رفع البنك المركزي الفائدة", "البنك المركزي"),
        ("hi", "भारतीय रेल", "आज भारतीय रेल बंद है", "भारतीय रेल"),
        ("th", "กรุงเทพ", "ฉันไปกรุงเทพวันนี้", "กรุงเทพ"),
        ("el", "Αιγαίο Πέλαγος", "Ταξίδι στο Αιγαίο Πέλαγος φέτος", "Αιγαίο Πέλαγος"),
    ],
)
def test_names_in_other_languages(tmp_path, language, title, text, written):
    esa = ESA(build([(title, f"{title} xyz"), ("Other", "abc")], tmp_path / "index", language=language).index)
    assert named(esa, text) == [(written, title)]


def test_another_applications_index_has_its_titles_for_names(tmp_path):
    stock.write(tmp_path, ANIMALS_AND_THINGS)
    assert named(ESA(tmp_path), "Move the computer mouse, cat!") == [
        ("computer mouse", "Computer mouse"),
        ("cat", "Cat"),
    ]


@given(texts, st.integers(1, 20), st.floats(0, 1))
def test_options_only_cut_one_ranking(esa, text, k, min_weight):
    everything = esa.concepts(text, len(esa))
    weights = [one.weight for one in everything]
    assert weights == sorted(weights, reverse=True) and all(0 < weight < 1 for weight in weights)
    assert len({one.id for one in everything}) == len(everything)
    assert {one.id for one in everything} >= set(esa.interpret(text).ids.tolist())
    wanted = [one for one in everything if one.weight >= min_weight and one.title not in ("Dog", "Kenya")]
    assert esa.concepts(text, k, min_weight=min_weight, exclude=["dog", "Kenya", "Nowhere"]) == wanted[:k]


def test_the_rest_of_the_vector_follows_the_candidates(random_index):
    random_esa = ESA(random_index)
    text = " ".join(f"w{number}" for number in range(30))
    everything = random_esa.concepts(text, 10**9)
    assert {one.id for one in everything} == set(random_esa.interpret(text).ids.tolist())
    assert all(random_esa.concepts(text, k) == everything[:k] for k in (1, 20, 21, 70, 300))
    assert random_esa.concepts(text, 5, exclude=everything[:90]) == everything[90:95]
    assert random_esa.explain_concepts(text, 300)[-1].reasons[0].signal == "rest"


@given(st.lists(texts, max_size=5))
def test_a_result_does_not_depend_on_its_batch(esa, batch):
    batch = [*batch, "The dog barks. " * 500, *batch[::-1]]
    assert esa.concepts_batch(batch) == [esa.concepts(text) for text in batch]


@given(texts, st.sampled_from([1, 1, 60]))
def test_reasons_add_up_to_the_weight(esa, text, repeats):
    text = f"{text}. " * repeats + "Poland"
    explanations = esa.explain_concepts(text)
    assert [one.concept for one in explanations] == esa.concepts(text)
    for one in explanations:
        total = sum(reason.contribution for reason in one.reasons)
        assert 1 / (1 + math.exp(-total)) == pytest.approx(one.concept.weight, abs=1e-6)
        assert one.name is None or one.name in text
    json.dumps([one.to_dict() for one in explanations])


@given(texts | st.text())
def test_mentions_stand_in_order_and_apart(esa, text):
    places = [place for one in esa.mentions(text, min_weight=0) for place in one[:2]]
    assert places == sorted(places) and all(0 <= place <= len(text) for place in places)


def test_a_long_text_gets_the_subjects_of_all_its_parts(esa):
    subjects = ["Hot dog", "Poland", "Stock market", "Mercury (planet)"]
    text = "\n\n".join([f"{ARTICLES['Kenya']} " * 600, *(f"{ARTICLES[title]} " * 50 for title in subjects)])
    first, *others = titles(esa.concepts(text, 6))
    assert first == "Kenya" and set(subjects) <= set(others)
    places = [one.start for one in esa.mentions(text) if one.concept.title == "Poland"]
    assert places == [match.start() for match in re.finditer("Poland", text)]


@given(st.text("ab .\n", max_size=200))
def test_parts_join_up_to_the_text(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_CHARACTERS", 16)
        pieces = [text[start:end] for start, end in parts.part_bounds(text)]
    assert "".join(pieces) == text and max(map(len, pieces)) <= 16 and (all(pieces) or not text)


def test_stop_words_are_ignored_everywhere(esa, index):
    text, quiet = "(AP) Hot  dog news from Kenya", ESA(index, stop_words=["ap", "hot dog", " "])
    assert "Rhys ap Gruffydd" in titles(esa.concepts(text))
    assert set(titles(quiet.concepts(text))) == set(titles(esa.concepts("news from Kenya")))
    assert quiet.relatedness(text, "news from Kenya") == pytest.approx(1)
    assert named(quiet, text) == [("Kenya", "Kenya")] and quiet.unknown_words(text) == ["news"]
    assert quiet.unknown_words("apple") == ["apple"], "only whole words go"
    assert pickle.loads(pickle.dumps(quiet)).concepts(text) == quiet.concepts(text)


@pytest.mark.parametrize("recipe", ["paper", "default,ranking=vector"])
def test_the_vector_ranking_is_the_vectors_top(index, recipe):
    esa, text = ESA(index, recipe), "Kenya holds an election"
    plain = esa.interpret(text).concepts(4)
    assert titles(esa.concepts(text, 3, exclude=[plain[1]])) == titles([plain[0], *plain[2:]])
    assert [one.weight for one in esa.concepts(text, 4)] == pytest.approx([one.weight for one in plain])
    with pytest.raises(InputError, match="no reasons"):
        esa.explain_concepts(text)


@pytest.mark.parametrize(
    "options",
    [{"min_weight": 30}, {"min_weight": "0.3"}, {"min_weight": math.nan}, {"exclude": "Dog"}, {"exclude": [None]}],
)
def test_bad_options_are_named(esa, options):
    with pytest.raises(InputError, match=next(iter(options))):
        esa.concepts("dog", **options)


def test_a_lone_stop_word_is_refused(index):
    with pytest.raises(InputError, match="stop_words must be a list"):
        ESA(index, stop_words="AP")


@pytest.mark.parametrize("file", [FILE, VOCABULARY_FILE])
def test_every_weight_has_a_signal_and_its_side(file):
    weights = json.loads(file.read_text())
    for kind, signals in {"senses": SENSE_SIGNALS, "evoked": CONCEPT_SIGNALS, "named": CONCEPT_SIGNALS}.items():
        assert all(weight * signals[name].side >= 0 for name, weight in weights[kind].items())
