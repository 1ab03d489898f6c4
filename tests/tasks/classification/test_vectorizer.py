import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from esa_search import BadIndexError, InputError, build
from esa_search.sklearn import ESAVectorizer
from esa_search.tasks.classification.contexts import paragraphs, sentences

LEVELS = ("sentence", "paragraph", "document")


def top_rows(esa, texts, k):
    rows = np.zeros((len(texts), len(esa)))
    for row, concepts in zip(rows, (esa.interpret(text).concepts(k) for text in texts), strict=True):
        row[[concept.id for concept in concepts]] = [concept.weight for concept in concepts]
    return rows


@pytest.mark.parametrize(("k", "largest_heap"), [(5, 200), (5, 1), (None, 200)])
def test_rows_are_the_top_concepts(random_esa, random_texts, monkeypatch, k, largest_heap):
    monkeypatch.setattr("esa_search.scoring.vectors._LARGEST_HEAP", largest_heap)
    texts = [*random_texts, "", "zzqq", "w390"]
    matrix = ESAVectorizer(random_esa, k=k).fit_transform(iter(texts))
    assert (matrix.format, matrix.dtype, matrix.has_canonical_format) == ("csr", np.float32, True)
    assert matrix.toarray() == pytest.approx(normalize(top_rows(random_esa, texts, k or 1000)), abs=1e-6)


def test_levels_add_up_each_distinct_context(small_esa):
    text = "Cats purr. Banks give loans.\n\nJets have wings."
    contexts = ["Cats purr.", "Banks give loans.", "Jets have wings.", "Cats purr. Banks give loans.", text]
    found = ESAVectorizer(small_esa, k=1, levels=LEVELS).transform(["", text, "dog"]).toarray()
    assert not found[0].any()
    assert found[1] == pytest.approx(normalize([top_rows(small_esa, contexts, 1).sum(axis=0)])[0], abs=1e-6)
    assert found[2] == pytest.approx(normalize(top_rows(small_esa, ["dog"], 1))[0])
    assert ESAVectorizer(small_esa, levels="sentence").transform([""]).nnz == 0


def test_sentences_and_paragraphs():
    text = "Dr. Who paid 3.5 dollars\nin the U.S. today. Why?\r\n \r\nA title\n\n猫。犬！"
    assert sentences(text) == ["Dr. Who paid 3.5 dollars\nin the U.S. today.", "Why?", "A title", "猫。", "犬！"]
    assert len(paragraphs(text)) == 3


@given(st.text('aB1 .?\n\r"。', max_size=40))
def test_splitting_loses_nothing(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_feature_names_are_distinct(tmp_path):
    index = build([("Bank", "money"), ("Cat", "fur"), ("Bank", "river")], tmp_path / "index").index
    assert ESAVectorizer(index).get_feature_names_out().tolist() == ["Bank #0", "Cat", "Bank #2"]


def test_grid_search_in_processes(small_index, examples):
    pipeline = make_pipeline(make_union(TfidfVectorizer(), ESAVectorizer(small_index)), LinearSVC())
    grid = {"featureunion__esavectorizer__k": [1, None], "featureunion__esavectorizer__recipe": ["paper"]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*examples)
    assert search.predict(["loyal pet"]).tolist() == ["animals"]
    assert "esavectorizer__Dog" in search.best_estimator_[:-1].get_feature_names_out()


def test_copies_leave_the_index_where_it_is(random_esa, random_texts):
    vectorizer = ESAVectorizer(random_esa, k=3).fit(random_texts)
    assert clone(vectorizer).index is random_esa
    assert len(data := pickle.dumps(vectorizer)) < 3000
    assert (pickle.loads(data).transform(random_texts) != vectorizer.transform(random_texts)).nnz == 0


def test_refuses_another_index_than_it_was_fitted_on(small_esa, random_esa):
    with pytest.raises(BadIndexError, match="Fit it again"):
        ESAVectorizer(small_esa).fit(["cat"]).set_params(index=random_esa).transform(["cat"])


@pytest.mark.parametrize(
    ("params", "texts", "message"),
    [({"k": 0}, ["cat"], "k must"), ({"levels": "word"}, ["cat"], "levels must"), ({}, "cat", "single str")],
)
def test_bad_arguments(small_esa, params, texts, message):
    with pytest.raises(InputError, match=message):
        ESAVectorizer(small_esa, **params).fit(texts)
