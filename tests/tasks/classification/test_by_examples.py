import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from esa_search import BadIndexError, ESAClassifier, InputError, build
from esa_search.tasks.classification import class_vectors, ridge
from support.corpus import ANIMALS_AND_THINGS

NEW = ["loyal pet", "pointing device", "bank"]


def test_predicts_from_words_that_no_example_has(small_esa, examples):
    classifier = ESAClassifier(small_esa).fit(*examples)
    assert classifier.predict(NEW).tolist() == classifier.classes_.tolist() == ["animals", "machines", "money"]
    assert classifier.decision_function(NEW).argmax(axis=1).tolist() == [0, 1, 2]
    result = classifier.classify(NEW, k=1)[2]
    assert (result.label, [concept.title for concept in result.concepts]) == ("money", ["Bank"])
    assert classifier.predict([]).shape == (0,)
    assert classifier.decision_function([]).shape == (0, 3)


def test_two_classes_give_one_column(small_esa):
    classifier = ESAClassifier(small_esa).fit(["cat", "loans"], [False, True])
    assert np.sign(classifier.decision_function(["fur", "credit", "zzqq"])).tolist() == [-1, 1, 0]
    assert classifier.predict(["fur", "credit"]).tolist() == [False, True]


def test_only_predict_guesses_for_an_unknown_text(small_esa):
    classifier = ESAClassifier(small_esa).fit(["cat", "loans", "money"], [3, 7, 7])
    assert classifier.predict(["zzqq"]).tolist() == [7]
    assert classifier.classify(["zzqq"])[0].label is None


def test_works_in_scikit_learn(small_index, examples):
    classifier = ESAClassifier(small_index, recipe="paper")
    assert is_classifier(classifier)
    twin = clone(classifier.fit(*examples))
    assert twin.get_params() == {"index": small_index, "recipe": "paper"}
    assert not hasattr(twin, "classes_")
    assert cross_val_score(twin, *examples, cv=2).mean() > 0.7
    texts, names = examples
    assert cross_val_score(twin, texts, np.array(names) == "money", cv=2, scoring="roc_auc").min() == 1


def test_works_without_scikit_learn(small_index):
    script = (
        "import sys; sys.modules['sklearn'] = None; import esa_search as e\n"
        "print(e.ESAClassifier(sys.argv[1]).fit(['cat', 'loans'], ['a', 'b']).predict(['credit'])[0])\n"
        "try: import esa_search.sklearn\n"
        "except e.MissingExtraError as error: print(error)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, small_index], text=True)
    assert output.startswith("b\n")
    assert "[sklearn]" in output


def test_a_pickle_follows_the_same_concepts_and_refuses_others(small_index, examples, tmp_path):
    classifier = ESAClassifier(small_index).fit(*examples)
    expected = classifier.decision_function(NEW)
    loaded = pickle.loads(pickle.dumps(classifier))
    loaded.set_params(index=build(ANIMALS_AND_THINGS, tmp_path / "same").index)
    assert loaded.decision_function(NEW) == pytest.approx(expected)
    with pytest.raises(BadIndexError, match="Fit it again"):
        loaded.set_params(recipe="paper").predict(NEW)
    with pytest.raises(BadIndexError, match="Fit it again"):
        loaded.set_params(recipe=None, index=build(ANIMALS_AND_THINGS[::-1], tmp_path / "other").index).predict(NEW)


def test_many_classes_stay_within_their_budget(random_esa, monkeypatch):
    monkeypatch.setattr(class_vectors, "_ENTRIES_IN_ALL", 0)
    monkeypatch.setattr(class_vectors, "_LEAST_ENTRIES_PER_CLASS", 40)
    texts = [f"w{first} w{first + 1} w{first + 150}" for first in range(30, 240)]
    classifier = ESAClassifier(random_esa).fit(texts, range(len(texts)))
    assert classifier._vectors.weights.sizes.max() == 40
    assert classifier.score(texts, range(len(texts))) > 0.95


def test_blocks_of_classes_change_nothing(random_esa, random_texts, monkeypatch):
    truth = np.arange(len(random_texts)) % 5
    whole = ESAClassifier(random_esa).fit(random_texts, truth).decision_function(random_texts)
    monkeypatch.setattr(class_vectors, "_CELLS_PER_BLOCK", 2 * len(random_esa))
    in_blocks = ESAClassifier(random_esa).fit(random_texts, truth).decision_function(random_texts)
    assert in_blocks == pytest.approx(whole, abs=1e-3)


def test_the_solver_reaches_the_weighted_ridge_solution(random_esa, random_texts, monkeypatch):
    monkeypatch.setattr(ridge, "_STEPS", 80)
    chance = np.random.default_rng(0)
    targets, weights = chance.normal(size=(60, 2)).astype("f"), chance.uniform(size=(60, 1)).astype("f")
    rows, background = (random_esa.transform(random_texts).toarray(), random_esa.interpreter.background())
    rows = rows / np.sqrt(1 - (rows @ background) ** 2)[:, None]
    expected = np.linalg.solve(rows.T @ (weights * rows) + np.eye(len(random_esa)), rows.T @ (weights * targets))
    found = ridge.RidgeRegression(random_esa.interpreter.vectors(random_texts))._solve(targets, weights, 1.0)
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("texts", "names", "message"),
    [
        (["cat", "dog"], ["pet", "pet"], "at least two classes, but got only 'pet'"),
        ([], [], "got none"),
        (["cat", "dog"], ["pet"], "2 texts but 1 classes"),
        (["cat", "dog"], ["pet", ""], "Example 2 has the class ''"),
        (["cat", "dog"], ["pet", float("nan")], "Example 2 has the class nan"),
        (["cat", "dog"], [0.5, 1], "whole numbers"),
        (["cat", "dog"], "ab", "as a list"),
        (["cat", "zzqq"], ["a", "b"], "no word in the examples of 'b'"),
    ],
)
def test_bad_examples(small_esa, texts, names, message):
    with pytest.raises(InputError, match=message):
        ESAClassifier(small_esa).fit(texts, names)


def test_misuse_is_named(small_esa, examples):
    for caught in (InputError, NotFittedError):
        with pytest.raises(caught, match="not fitted"):
            ESAClassifier(small_esa).predict(NEW)
    with pytest.raises(InputError, match="no parameter 'k'"):
        ESAClassifier(small_esa).set_params(k=3)
    with pytest.raises(InputError, match="Pass its folder"):
        ESAClassifier(small_esa, recipe="paper").fit(*examples)
