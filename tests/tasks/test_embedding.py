"""Dense vectors, against numpy's SVD; and `transform` with a `k`."""

import numpy as np
import pytest

from esa_search import ESA, InputError, build
from esa_search.scoring.subspace import leading_eigenvectors
from esa_search.tasks import embedding
from support.corpus import random_documents

TEXTS = [text for _, text in random_documents(30, seed=4, longest=6)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(random_documents(60), tmp_path_factory.mktemp("embedding") / "index").index


@pytest.mark.parametrize("dimensions", [8, 100])
def test_it_projects_onto_the_singular_vectors(index, monkeypatch, dimensions):
    monkeypatch.setattr(embedding, "_OWN_DIRECTION", 0)
    monkeypatch.setenv("ESA_CACHE", str(index.with_name("exact")))
    esa = ESA(index)
    words = [term.decode() for term in esa.knowledge.terms()]
    vectors = esa.transform(words).toarray()
    directions = np.linalg.svd(vectors, full_matrices=False)[2]
    expected = vectors @ (directions[1 : dimensions + 1] if dimensions < len(esa) else directions).T
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    found = esa.embed(words, dimensions)
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=0.01)


def test_vectors_do_not_depend_on_the_run_the_cache_or_the_batch(index, monkeypatch, tmp_path):
    first = ESA(index, jobs=2).embed(TEXTS, 16)
    assert first.dtype == np.float32 and np.linalg.norm(first, axis=1) == pytest.approx(1)
    assert (ESA(index).embed(TEXTS[::-1], 16)[::-1] == first).all()
    monkeypatch.setenv("ESA_CACHE", str(tmp_path))
    assert (ESA(index, jobs=1).embed(TEXTS[3:4], 16) == first[3]).all()


def test_stored_vectors_stay_comparable_with_those_of_this_release(small_esa):
    assert small_esa.embed(["cat zzq"], 4)[0] == pytest.approx([0.24, -0.556, -0.717, -0.345], abs=2e-3)


def test_unknown_words_count_and_no_words_give_zeros(index):
    vectors = ESA(index).embed(["zzq", "zzq!", "qqz", "", "the"])
    assert vectors @ vectors[0] == pytest.approx([1, 1, 0, 0, 0], abs=0.2) and not vectors[3:].any()
    assert ESA(index).embed([], 7).shape == (0, 7)
    for dimensions in 0, 2049:
        with pytest.raises(InputError, match="dimensions"):
            ESA(index).embed(["w1"], dimensions)


def test_subspace_iteration_finds_the_eigenvalues_of_a_low_rank():
    random = np.random.default_rng(0)
    factor = random.normal(size=(30, 4))
    values, _ = leading_eigenvectors(lambda basis: factor @ (factor.T @ basis), random.normal(size=(30, 9)), 1)
    assert values == pytest.approx(np.linalg.svd(factor)[1] ** 2)


@pytest.mark.parametrize("k", [3, 500])
def test_transform_keeps_the_strongest(index, k):
    whole, cut = (ESA(index).transform(TEXTS, own).toarray() for own in (None, k))
    expected = -np.sort(-whole)[:, :k]
    np.testing.assert_allclose(-np.sort(-cut)[:, :k], expected / np.linalg.norm(expected, axis=1)[:, None], atol=1e-6)
    assert (np.count_nonzero(cut, axis=1) <= k).all() and (whole[cut > 0] > 0).all()
