import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, CrossLingualESA, InputError, build
from esa_search.cli.app import main
from support.corpus import random_documents

DOCUMENTS = [(f"n{number}", text) for number, (_, text) in enumerate(random_documents(120, vocabulary=150))]
texts = st.lists(st.integers(0, 160).map("w{}".format), max_size=6).map(" ".join)


def translated(text):
    return text.replace("w", "v")


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """Two indexes that share concepts 30 to 89, in opposite orders, and an index of just those."""
    folder = tmp_path_factory.mktemp("languages")
    parts = DOCUMENTS[:90], [(title, translated(text)) for title, text in DOCUMENTS[:29:-1]], DOCUMENTS[30:90]
    return [build(part, folder / str(number)).index for number, part in enumerate(parts)]


def open_pair(indexes, **options):
    return CrossLingualESA(ESA(indexes[0]), ESA(indexes[1]), {title: title for title, _ in DOCUMENTS}, **options)


@pytest.fixture(scope="module")
def both(indexes):
    return open_pair(indexes)


@pytest.mark.parametrize("recipe", ["default", "default,top_concepts=8", "paper,window=5"])
def test_a_perfect_translation_scores_as_an_index_of_the_aligned_concepts_does(indexes, recipe):
    firsts, seconds = ["w3", "w40 w41", "w9 w9 w100", "zzyzx"], ["w3", "w20 w70", "w1 w55"]
    expected = ESA(indexes[2], recipe).relatedness_matrix(firsts, seconds)
    both = open_pair(indexes, recipe=recipe, spread=False)
    assert both.relatedness_matrix(firsts, map(translated, seconds)) == pytest.approx(expected, abs=1e-6)


def test_spreading_adds_what_the_strongest_concepts_titles_evoke(tmp_path):
    documents = [("Cat", "purr whiskers"), ("Lion", "a big cat with a mane"), ("Bank", "money")]
    esa = ESA(build(documents, tmp_path / "index").index, "default,background=0")
    alignment = {title: title for title, _ in documents}
    purr, mane, cat, lion = esa.transform(["purr", "mane", "cat", "lion"]).toarray()
    a, b = purr + 0.5 * cat, mane + 0.5 * lion
    expected = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert CrossLingualESA(esa, esa, alignment).relatedness("purr", "mane") == pytest.approx(expected, abs=1e-6)
    assert CrossLingualESA(esa, esa, alignment, spread=False).relatedness("purr", "mane") == 0 < expected


@given(st.lists(st.tuples(texts, texts.map(translated)), min_size=1, max_size=4))
def test_every_way_of_asking_agrees(both, pairs):
    scores = both.relatedness_pairs(pairs)
    assert scores.tolist() == [both.relatedness(a, b) for a, b in pairs]
    assert np.diag(both.relatedness_matrix(*zip(*pairs, strict=True))) == pytest.approx(scores, abs=1e-6)
    explained = both.explain(*pairs[0], k=2)
    parts = sum(concept.contribution for concept in explained.concepts) + explained.rest + explained.background
    assert [explained.score, parts] == pytest.approx([scores[0]] * 2, abs=1e-6)


def test_a_pickled_copy_agrees_whatever_came_before(both):
    pairs = [(f"w{n} w{n + 9}", f"v{2 * n}") for n in range(30)]
    one_by_one = [both.relatedness(a, b) for a, b in pairs]
    assert pickle.loads(pickle.dumps(both)).relatedness_pairs(pairs[::-1]).tolist() == one_by_one[::-1]
    assert both.relatedness_pairs([]).shape == (0,)


def test_an_explanation_names_the_first_indexs_concepts_and_both_texts_words(small_esa, spanish):
    both = CrossLingualESA(small_esa, spanish.esa, spanish.titles)
    explained = both.explain("Loans and cheese", "préstamos y arroz")
    concept = explained.concepts[0]
    assert (concept.title, small_esa.titles[concept.id]) == ("Bank", "Bank")
    assert (concept.words_a, concept.words_b) == (("Loans",), ("préstamos",))
    assert (explained.unknown_a, explained.unknown_b) == (["cheese"], ["arroz"])
    assert both.relatedness("purrs", "ronronea") > both.relatedness("purrs", "dinero") == 0


def test_a_word_that_one_index_lacks_is_borrowed_from_the_other(small_esa, spanish):
    both = CrossLingualESA(small_esa, spanish.esa, spanish.titles)
    assert both.explain("aircraft", "el 747").concepts[0].title == "Boeing 747"
    assert both.unknown_words("zzyzx", "747") == (["zzyzx"], [])


def test_bad_arguments_are_refused(small_esa, small_index, both):
    with pytest.raises(InputError, match="two ESA objects"):
        CrossLingualESA(small_esa, small_index, {})
    with pytest.raises(InputError, match="second language"):
        both.relatedness_matrix(["w1"], None)


def test_compare_takes_a_second_index(small_index, small_esa, spanish, tmp_path):
    (tmp_path / "titles.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in spanish.titles.items()), "utf-8")
    where = ["--index", small_index, "--index-b", spanish.index, "--alignment", tmp_path / "titles.tsv"]

    def run(*arguments, **options):
        return CliRunner().invoke(main, ["compare", *map(str, arguments)], **options)

    expected = CrossLingualESA(small_esa, spanish.esa, spanish.titles).relatedness("pet", "gato")
    assert json.loads(run("pet", "gato", "--json", *where).stdout)["score"] == pytest.approx(expected)
    assert "Cat" in run("pet", "gato", "--explain", *where).stdout
    scored = run("--pairs", "-", *where, input="pet\tgato\npet\tzzyzx\n")
    assert scored.stdout.splitlines()[1] == f"pet\tgato\t{expected:.6f}"
    assert "zzyzx" in scored.stderr
    assert run("pet", "gato", *where[:4]).exit_code == 2


def test_a_word_that_both_indexes_lack_counts(small_esa, spanish):
    both = CrossLingualESA(small_esa, spanish.esa, spanish.titles)
    english, others = "zq7 cat zq1", ["gato zq1", "gato zq2", "zq3"]
    shared, unshared, none = scores = both.relatedness_pairs((english, other) for other in others)
    assert shared > unshared > none == 0
    assert both.relatedness_matrix([english], others)[0] == pytest.approx(scores, abs=1e-6)
    why = both.explain(english, others[0])
    assert ([word.word_b for word in why.shared_unknown], why.score) == (["zq1"], pytest.approx(shared, abs=1e-6))
