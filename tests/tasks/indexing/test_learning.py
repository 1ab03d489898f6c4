"""The parts of fitting a ranking to examples, each against a slower way to the same result."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from esa_indexer.base.rows import Rows
from esa_indexer.sources.vocabularies.examples import Example, added_text
from esa_search import ESA, build
from esa_search.knowledge.centrality import centrality_and_repetition
from esa_search.knowledge.subjects import subject_finder
from esa_search.scoring.ranking.fitting import Choices, all_right, fit
from esa_search.tasks.indexing.folds import WithoutExamples
from esa_search.tasks.indexing.learning import subject_rows

ENTRIES = [("Cat", "fur purr"), ("Dog", "fur bark bark"), ("Bank", "loan coin"), ("Mint", "coin")]
WORDS = ["fur", "purr", "bark", "loan", "coin", "cat", "mint", "paw", "vault"]
examples = st.builds(
    Example,
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=40).map(" ".join),
    st.lists(st.sampled_from([title for title, _ in ENTRIES]), min_size=1, max_size=3),
)


@settings(max_examples=8)
@given(st.lists(examples, min_size=1, max_size=5), st.lists(examples, min_size=1, max_size=5))
def test_a_fold_reads_as_an_index_built_without_its_examples(tmp_path_factory, kept, held_back):
    whole, rebuilt = (
        ESA(build(ENTRIES, tmp_path_factory.mktemp("fold") / "index", examples=own).index).knowledge
        for own in (kept + held_back, kept)
    )
    subjects = subject_rows(subject_finder(whole), held_back)
    fold = WithoutExamples(whole, [added_text(text) for text, _ in held_back], subjects)
    ours, theirs = (one.occurrences(whole.terms(), with_lead_and_title=True) for one in (fold, rebuilt))
    assert [array.tolist() for array in (*ours.text, *ours[1:], fold.lengths())] == [
        array.tolist() for array in (*theirs.text, *theirs[1:], rebuilt.lengths())
    ]


def test_a_word_of_a_short_example_says_more(tmp_path):
    long = "paw " + " ".join(f"word{number}" for number in range(60))
    esa = ESA(build(ENTRIES, tmp_path / "index", examples=[(long, ["Cat"]), ("paw", ["Dog"])]).index)
    assert esa.knowledge.occurrences([b"paw"]).text.values.tolist() == [1, 8]


def normalize(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_centrality_is_the_cosine_with_the_centroid(tmp_path):
    knowledge = ESA(build(ENTRIES, tmp_path / "index").index).knowledge
    tfs = knowledge.occurrences(knowledge.terms()).text.to_csr(len(ENTRIES)).toarray().T
    vectors = normalize(np.log1p(tfs) * np.log1p(len(tfs) / np.maximum((tfs > 0).sum(axis=0), 1)))
    cosines = vectors @ normalize(vectors.mean(axis=0, keepdims=True))[0]
    centrality, repetition = centrality_and_repetition(knowledge)
    assert centrality == pytest.approx(10 * (cosines - cosines.mean()), abs=1e-5)
    assert repetition.argmax() == 1


@pytest.mark.parametrize("seed", range(4))
def test_newtons_method_finds_the_minimum_within_bounds(seed):
    random, bounds, centre = np.random.default_rng(seed), [(-9, 9), (0, 9), (-9, 0), (2, 2), (-9, 9)], np.ones(5)
    signals = (random.normal(size=(200, 6, 5)) * [1, 1, 1, 1, 0]).astype(np.float32)
    right = (signals @ [2, -1, -1, 1, 0] + random.gumbel(size=(200, 6))).argmax(axis=1)

    def loss(weights):
        return -log_softmax(signals @ weights, axis=1)[np.arange(200), right].mean() + 0.01 * sum(
            (weights - centre) ** 2
        )

    grades = np.eye(6)[right].ravel()
    choices = Choices(signals.reshape(-1, 5), Rows(np.arange(0, 1201, 6), grades, grades))
    found = fit([(choices, 1)], all_right, bounds, np.zeros(5), 0.01, centre)
    assert found == pytest.approx(minimize(loss, np.zeros(5), bounds=bounds).x, abs=0.06)
