import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, InputError
from esa_search.tasks.classification import scorer

LABELS = {"animals": "pet, fur", "machines": "computer, software", "finance": "money, loans"}
RANDOM_LABELS = ["w5 w80", "w9 w33 w120", "w14", "w60 w61", "w200 w7"]


def dense_label_vectors(esa, labels):
    vectors = esa.transform(labels).toarray().astype(float) ** 0.7
    return vectors, esa.interpreter.background()


def test_labels_texts_that_share_no_word_with_them(small_esa):
    results = small_esa.classify(["It barks", "a keyboard", "interest on credit"], LABELS)
    assert [result.label for result in results] == list(LABELS)
    assert [result.concepts[0].title for result in results] == ["Dog", "Computer", "Bank"]


@pytest.mark.parametrize("dense_cells", [0, 10**6])
def test_scores_and_concepts_match_dense_algebra(random_esa, random_texts, monkeypatch, dense_cells):
    monkeypatch.setattr(scorer, "_MOST_DENSE_CELLS", dense_cells)
    monkeypatch.setattr(scorer, "_MOST_TERMS_HELD", 7)
    esa = pickle.loads(pickle.dumps(random_esa))
    labels, background = dense_label_vectors(esa, RANDOM_LABELS)
    metric = np.eye(len(esa)) - np.outer(background, background)
    labels /= np.sqrt(np.diag(labels @ metric @ labels.T))[:, None]
    results = esa.classify(random_texts, RANDOM_LABELS, k=4)
    for result, text in zip(results, esa.transform(random_texts).toarray(), strict=True):
        cosines = labels @ metric @ text / np.sqrt(text @ metric @ text)
        assert result.label == RANDOM_LABELS[cosines.argmax()]
        assert result.score == pytest.approx(cosines.max(), abs=1e-5)
        parts = text * labels[cosines.argmax()]
        weights = [concept.weight for concept in result.concepts]
        assert weights == pytest.approx(np.sort(parts)[::-1][:4], abs=1e-6)
        assert weights == pytest.approx(parts[[concept.id for concept in result.concepts]], abs=1e-6)


@given(st.lists(st.integers(0, 59), max_size=6))
def test_a_result_does_not_depend_on_the_batch(random_esa, random_texts, places):
    texts = [random_texts[place] for place in places]
    assert random_esa.classify(texts, RANDOM_LABELS) == [
        random_esa.classify([text], RANDOM_LABELS)[0] for text in texts
    ]


def test_threads_and_a_cache_that_starts_afresh_change_nothing(random_esa, random_texts, monkeypatch):
    expected = [(one.label, one.score) for one in random_esa.classify(random_texts, RANDOM_LABELS)]
    monkeypatch.setattr("esa_search.tasks.classification.scorer.CHUNK_CHARACTERS", 100)
    monkeypatch.setattr("esa_search.scoring.term_cache._BYTES_PER_TERM", 1 << 30)
    esa = pickle.loads(pickle.dumps(random_esa))
    esa.jobs = 3
    results = esa.classify(random_texts, RANDOM_LABELS)
    assert [one.label for one in results] == [label for label, _ in expected]
    assert [one.score for one in results] == pytest.approx([score for _, score in expected], abs=1e-10)


def test_other_labels_are_not_answered_from_the_last_ones(small_esa):
    for labels, expected in ({"a": "cat", "b": "loans"}, "a"), ({"a": "loans", "b": "cat"}, "b"):
        assert small_esa.classify(["fur"], labels)[0].label == expected
    assert small_esa.classify(["fur"], {"b": "cat", "a": "loans"})[0].label == "b"


@pytest.mark.parametrize("refine", [False, True])
@pytest.mark.parametrize("text", ["", "the of", "zzqq", "aircraft wings"])
def test_a_text_without_evidence_gets_no_label(small_esa, text, refine):
    [result] = small_esa.classify([text], LABELS, refine=refine)
    assert (result.label, result.score, result.concepts) == (None, 0.0, [])
    assert small_esa.classify([], LABELS, refine=refine) == []


def test_a_pickled_result_holds_its_concepts_and_not_the_index(small_esa):
    results = small_esa.classify(["It barks", "zzqq"], LABELS)
    data = pickle.dumps(results)
    assert pickle.loads(data) == results
    assert b"Dog" in data
    assert b"Scorer" not in data


def test_refining_learns_words_from_the_texts(small_index):
    esa = ESA(small_index)
    texts = ["cat fur wings", "dog pet aircraft", "loans credit", "money rates", "aircraft wings"]
    labels = {"animals": "pet", "finance": "money"}
    assert esa.classify(texts, labels)[-1].label is None
    refined = esa.classify(iter(texts), labels, refine=True)
    assert [result.label for result in refined] == ["animals", "animals", "finance", "finance", "animals"]
    assert refined[-1].concepts[0].title == "Boeing 747"
    assert esa.classify(texts, labels)[-1].label is None


def test_refining_ignores_the_order(random_esa, random_texts):
    forward = random_esa.classify(random_texts, RANDOM_LABELS, refine=True)
    assert random_esa.classify(random_texts[::-1], RANDOM_LABELS, refine=True) == forward[::-1]
    assert all(0 <= result.score <= 1 for result in forward)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([], "at least two labels, but got none"),
        (["cat"], "only 'cat'"),
        (["cat", " "], "Label 2 is empty"),
        (["cat", "dog", "Cat "], "'Cat ' is repeated"),
        ("cat,dog", "list of names"),
        (["cat", 3], "must each be a str"),
        ({"cat": None, "dog": ""}, "must each be a str"),
        (["cat", "zzqq"], "no word of the label 'zzqq'"),
    ],
)
def test_bad_labels(small_esa, labels, message):
    with pytest.raises(InputError, match=message):
        small_esa.classify(["fur"], labels)


def test_a_lone_text_is_no_batch(small_esa):
    with pytest.raises(InputError, match="not a single str"):
        small_esa.classify("fur", LABELS)
