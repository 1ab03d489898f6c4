import dataclasses

import pytest

from esa_search import ESA, BadIndexError, InputError, Recipe


def test_a_recipe_is_a_value():
    changed = Recipe.named("paper").replace(window=50)
    assert Recipe.named(str(changed)) == changed != Recipe.named("paper")
    assert (str(Recipe()), str(changed)) == ("default", "paper,window=50")
    assert len({Recipe(), Recipe.named("Default")}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        changed.window = 10


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("best", "no recipe 'best'"),
        ("default,top=5", "no setting 'top'"),
        ("default,top_concepts=0.5", "top_concepts must be a whole number"),
        ("default,background=2", "background must be a number from 0 to 1"),
        ("default,saturation=nan", "saturation must be"),
        ("default,pruning=some", "'top' or 'window' or 'none'"),
    ],
)
def test_bad_settings_are_named(spec, message):
    with pytest.raises(InputError, match=message):
        Recipe.named(spec)


@pytest.mark.parametrize("weighting", ["saturating", "tfidf"])
@pytest.mark.parametrize("pruning", ["top", "window", "none"])
@pytest.mark.parametrize("extreme", [0, 1])
def test_extreme_settings_still_score(random_index, weighting, pruning, extreme):
    numbers = {f.name: extreme if f.type is float else 1 for f in dataclasses.fields(Recipe) if f.type in (int, float)}
    esa = ESA(random_index, Recipe(weighting=weighting, pruning=pruning, **numbers))
    scores = esa.relatedness_matrix(["w3 w9", "w200", "w3"])
    assert scores.diagonal().tolist() == [1, 1, 1]
    assert scores[0, 2] > 0


def test_links_need_an_index_that_has_them(small_index):
    with pytest.raises(BadIndexError, match="has no links"):
        ESA(small_index, Recipe(link_weight=0.5))
