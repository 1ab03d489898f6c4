"""Neighbours and the matrix, against relatedness pair by pair."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_search import ESA, InputError, build
from esa_search.scoring import matrix
from support.corpus import random_documents

texts = st.lists(st.sampled_from([*(f"w{n}" for n in range(40)), "the", "zzq", "qqz"]), max_size=6).map(" ".join)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(random_documents(80), tmp_path_factory.mktemp("neighbours") / "index").index


def by_pairs(esa, rows, columns):
    return esa.relatedness_pairs((a, b) for a in rows for b in columns).reshape(len(rows), len(columns))


@pytest.mark.parametrize("lane_cost", [0, 10**6], ids=["by concepts", "by gram"])
@settings(max_examples=25)
@given(rows=st.lists(texts, max_size=40), others=st.none() | st.lists(texts, max_size=9), k=st.integers(1, 12))
def test_they_are_the_best_of_all_pairs(index, lane_cost, rows, others, k):
    esa, columns = ESA(index), rows if others is None else others
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix, "_LANE_COST", lane_cost)
        (ids, scores), whole = esa.neighbours(rows, k, others), esa.relatedness_matrix(rows, others)
    expected = by_pairs(esa, rows, columns)
    np.testing.assert_allclose(whole, expected, atol=1e-9)
    if others is None:
        np.fill_diagonal(expected, 0)
    expected = np.hstack([expected, np.zeros((len(rows), k))])
    np.testing.assert_allclose(scores, -np.sort(-expected)[:, :k], atol=1e-9)
    np.testing.assert_allclose(scores, np.take_along_axis(expected, ids, 1), atol=1e-9)
    assert ((ids < 0) == (scores == 0)).all() and all(len({*row[row >= 0]}) == sum(row >= 0) for row in ids)


def test_many_blocks_and_threads_change_nothing(index):
    rows = [text for _, text in random_documents(600, seed=3, longest=8)]
    ids, scores = ESA(index, jobs=2).neighbours(rows, 3)
    expected = by_pairs(ESA(index), rows[::50], rows)
    expected[range(12), range(0, 600, 50)] = 0
    np.testing.assert_allclose(scores[::50], -np.sort(-expected)[:, :3], atol=1e-9)
    assert (ESA(index, jobs=1).neighbours(iter(rows), 3)[0] == ids).all()


def test_of_equal_texts_the_first_win(index):
    ids, scores = ESA(index).neighbours(["w1 w2", "w2 w1"] * 4, 2)
    assert ids.tolist() == [[1, 2], [0, 2], *[[0, 1]] * 6] and (scores == 1).all()


@pytest.mark.parametrize("arguments", [("one text",), (["a"], 0), (["a"], 2, "one text"), ([None],), (["a"], 10**10)])
def test_bad_arguments(index, arguments):
    with pytest.raises(InputError):
        ESA(index).neighbours(*arguments)
