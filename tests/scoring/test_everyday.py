"""The frequencies of everyday English apply to general English, with any analyzer, and to nothing else."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import analysis, fields, index

from esa_search import ESA, build
from esa_search.knowledge.everyday import everyday_shares
from support.corpus import random_documents
from support.naive import WORDS_BY_ZIPF, NaiveDefault

WITHOUT = "default,everyday_power=0,stock_word_weight=1,everyday_background=0"
words = st.sampled_from(["Wednesday", "told", "reporters", "people", "money", "maybe", "river", "guitar", "zq1"])
texts = st.lists(words, max_size=6).map(" ".join)


@pytest.fixture(scope="module")
def documents():
    """Flatter than everyday English, so that its commonest words are damped."""
    chance = random.Random(0)
    weights = {word: 10 ** (0.7 * float(zipf)) for zipf, band in WORDS_BY_ZIPF.items() for word in band.split()}
    common = dict(list(weights.items())[:2500]) | {"wednesday": 1000}
    return [(f"n{number}", " ".join(chance.choices([*common], [*common.values()], k=6000))) for number in range(40)]


@pytest.fixture(scope="module")
def both(documents, tmp_path_factory):
    folder = build(documents, tmp_path_factory.mktemp("english") / "index", language="en").index
    return ESA(folder), NaiveDefault(folder, english=True)


@settings(max_examples=25)
@given(texts, texts)
def test_scores_against_naive(both, a, b):
    esa, naive = both
    assert esa.relatedness(a, b) == pytest.approx(naive.relatedness(a, b), abs=1e-5)


def test_stock_phrases_do_not_make_stories_related():
    story = "The central bank raised interest rates on Wednesday, its governor told reporters."
    unrelated = "The striker injured his knee on Wednesday, the coach told reporters."
    related = "Borrowing will cost more after monetary policy was tightened."
    esa, without = ESA(), ESA(recipe=WITHOUT)
    assert esa.relatedness(story, related) > 2 * esa.relatedness(story, unrelated)
    assert without.relatedness(story, unrelated) > 3 * esa.relatedness(story, unrelated)


def test_a_stock_word_stays_known_at_no_weight():
    assert ESA(recipe="default,stock_word_weight=0").unknown_words("Wednesday") == []


def test_the_words_go_through_the_analyzer_in_use(documents, tmp_path):
    schema = fields.Schema(title=fields.STORED, text=fields.TEXT(analysis.SimpleAnalyzer(), phrase=False))
    with index.create_in(tmp_path, schema).writer() as writer:
        for title, text in documents:
            writer.add_document(title=title, text=text)
    shares = everyday_shares(ESA(tmp_path).knowledge)
    assert shares[b"the"] > shares[b"reporters"] > 0
    assert sum(shares.values()) == pytest.approx(1)
    assert b"the" not in everyday_shares(ESA(tmp_path, analyzer=analysis.StandardAnalyzer()).knowledge)


@pytest.mark.parametrize("kind", ["German", "small", "specialised"])
def test_other_indexes_are_left_alone(kind, documents, tmp_path):
    jargon = [*random_documents(60, longest=6000), ("Note", "people told reporters about money")]
    source = {"German": documents, "small": documents[:3], "specialised": jargon}[kind]
    folder = build(source, tmp_path / "index", language="de" if kind == "German" else "en").index
    pair = "people told w1", "money reporters w2"
    assert ESA(folder).relatedness(*pair) == ESA(folder, WITHOUT).relatedness(*pair)
