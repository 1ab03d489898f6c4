"""Every method against a naive ESA that reads the index through stock Whoosh."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_search import ESA
from support.naive import NaiveDefault, NaivePaper, unit

RECIPES = {
    "paper": NaivePaper,
    "paper,window=8": lambda folder: NaivePaper(folder, window=8),
    "default": NaiveDefault,
    "default,top_concepts=25": lambda folder: NaiveDefault(folder, top=25),
    "default,top_concepts=25,senses=together": lambda folder: NaiveDefault(folder, top=25, apart=False),
    "default,top_concepts=25,link_weight=0.5,link_generality=2": lambda folder: NaiveDefault(folder, 25, 0.5, 2),
}
words = st.integers(0, 470).map("w{}".format) | st.sampled_from(["w0", "W1", "the", "n7", "unheard", "unseen"])
texts = st.lists(words, max_size=12).map(" ".join)


@pytest.fixture(scope="module", params=RECIPES)
def both(request, random_index):
    return ESA(random_index, f"{request.param},ranking=vector"), RECIPES[request.param](random_index)


def dense(vector, size):
    array = np.zeros(size)
    array[list(vector)] = list(vector.values())
    return array


@settings(max_examples=25)
@given(texts)
def test_vectors(both, text):
    esa, naive = both
    expected = dense(unit(naive.vector(text)), len(esa))
    assert esa.transform([text]).toarray()[0] == pytest.approx(expected, abs=1e-6)
    interpretation = esa.interpret(text)
    assert sorted(interpretation.ids) == np.flatnonzero(expected).tolist()
    assert interpretation.weights == pytest.approx(expected[interpretation.ids], abs=1e-6)
    top = esa.concepts(text, 7)
    assert [c.weight for c in top] == pytest.approx(sorted(expected[expected > 0], reverse=True)[:7], abs=1e-6)
    assert [c.weight for c in top] == pytest.approx([expected[c.id] for c in top], abs=1e-6)
    assert [c.title for c in top] == [naive.stored[c.id]["title"] for c in top]


@settings(max_examples=15)
@given(st.lists(texts, min_size=1, max_size=3), st.lists(texts, min_size=1, max_size=3))
def test_scores(both, rows, columns):
    esa, naive = both
    pairs = [(a, b) for a in rows for b in columns]
    expected = pytest.approx([naive.relatedness(*pair) for pair in pairs], abs=1e-6)
    assert [esa.relatedness(*pair) for pair in pairs] == expected
    assert [esa.explain(*pair).score for pair in pairs] == expected
    assert esa.relatedness_pairs(pairs) == expected
    assert esa.relatedness_matrix(rows, columns).ravel() == expected


@settings(max_examples=25)
@given(texts, texts, st.sampled_from([1, 5, None]))
def test_an_explanation_adds_up(both, a, b, k):
    esa, naive = both
    why = esa.explain(a, b, k)
    listed = sum(part.contribution for part in [*why.concepts, *why.shared_unknown])
    assert listed + why.rest + why.background == pytest.approx(why.score, abs=1e-9)
    assert len(why.shared_unknown) == len(naive.unknown(a).keys() & naive.unknown(b).keys())
    assert len(why.concepts) + why.rest_count == len(naive.vector(a).keys() & naive.vector(b).keys())
    for concept in why.concepts[:2]:
        assert concept.words_a and all(concept.id in naive.vector(word) for word in concept.words_a + concept.words_b)
