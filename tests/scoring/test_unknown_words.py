"""A word that the index lacks acts as a concept of its own in relatedness, and nowhere else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, SharedWord, evaluate

words = st.sampled_from(["cat", "dog", "bank", "river", "the", "zq1", "zq2", "zq3", "zq4"])
texts = st.lists(words, max_size=7).map(" ".join)


@pytest.fixture(scope="module")
def ignoring(small_index):
    return ESA(small_index, "default,unknown_weight=0")


@given(texts, texts)
def test_shared_it_raises_a_score_and_unshared_it_lowers_it(small_esa, a, b):
    score = small_esa.relatedness(a, b)
    assert small_esa.relatedness(f"{a} xq9", f"{b} xq9") > score or score == 1
    assert small_esa.relatedness(f"{a} xq9", b) < score or score == 0


@given(texts)
def test_concepts_and_classes_ignore_it(small_esa, ignoring, text):
    assert small_esa.concepts(text) == ignoring.concepts(text)
    assert (small_esa.transform([text]) != ignoring.transform([text])).nnz == 0
    own, other = (esa.classify([text], ["cat", "bank"])[0] for esa in (small_esa, ignoring))
    assert (own.label, own.score) == (other.label, other.score)


@given(st.lists(texts, min_size=1, max_size=5))
def test_every_path_agrees_whatever_the_cache_holds(small_index, small_esa, batch):
    forgetful = ESA(small_index)
    forgetful.interpreter._cache._most_bytes = 0  # so each text numbers its terms anew
    pairs = [(a, b) for a in batch for b in batch[::-1]]
    expected = [small_esa.relatedness(*pair) for pair in pairs]
    assert forgetful.relatedness_pairs(pairs).tolist() == expected
    assert forgetful.relatedness_matrix(batch, batch[::-1]).ravel() == pytest.approx(expected, abs=1e-7)
    assert [forgetful.explain(*pair).score for pair in pairs] == pytest.approx(expected, abs=1e-7)


def test_an_explanation_has_a_line_for_each_shared_one(small_esa):
    why = small_esa.explain("cat zq1 Zq2 Zq2 zq3", "dog zq2 zq1 zq4", k=1)
    assert [word[:2] for word in why.shared_unknown] == [("Zq2", "zq2"), ("zq1", "zq1")]
    assert why.to_frame().contribution.sum() == pytest.approx(why.score)
    assert why.to_dict()["shared_unknown"][0]["word_a"] == "Zq2"
    assert "(unknown word: Zq2)" in why._repr_html_()
    assert small_esa.explain("zq1", "zq1").shared_unknown == [SharedWord("zq1", "zq1", pytest.approx(1))]


def test_a_related_word_scores_its_relatedness(small_esa):
    found = small_esa.related_words("cat zq1", 3)
    assert found
    assert [one.score for one in found] == pytest.approx([small_esa.relatedness("cat zq1", one.word) for one in found])


def test_the_paper_ignores_it(small_index):
    paper = ESA(small_index, "paper")
    assert paper.relatedness("cat zq1", "cat zq2") == 1
    assert paper.relatedness("zq1", "zq1") == 0


def test_it_is_no_coverage(small_esa):
    assert evaluate(small_esa, [("zq1", "zq1"), ("cat zq1", "dog")], [1, 2], resamples=0).coverage == 0.5
