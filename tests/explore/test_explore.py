import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh import analysis, fields, index

from esa_search import ESA, build
from esa_search.explore.highlights import highlight
from esa_search.explore.standing import UnrelatedPairs
from esa_search.explore.titles import TitleCompleter

TITLES = ["Sugar cane", "Can", "Canada", "Volcano", "Cañón", "CAN bus", "C++", "Tin can"]
WORDS = ["cat", "Cats", "mouse", "the", "zzqx", "😀", "ﬁsh", "İ", "\n", " ", ", "]


@pytest.fixture(scope="module")
def completer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("titles") / "index"
    return TitleCompleter(ESA(build([(title, "text") for title in TITLES], folder).index))


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (" CAN ", ["Can", "Cañón", "Canada", "CAN bus", "Tin can", "Sugar cane", "Volcano"]),
        ("canon", ["Cañón"]),
        ("tin_can", ["Tin can"]),
        ("c+", ["C++"]),
        (".*", []),
        ("", []),
    ],
)
def test_completion(completer, part, expected):
    assert [concept.title for concept in completer.complete(part)] == expected
    assert [concept.title for concept in completer.complete(part, 2)] == expected[:2]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map("".join))
def test_pieces_join_up_to_the_text(small_esa, text):
    assert "".join(piece.text for piece in highlight(small_esa, text, [c.id for c in small_esa.concepts(text)])) == text


def test_a_word_is_marked_for_the_concepts_that_it_evokes_alone(small_esa):
    text = "😀 The cats, zzqx and loans of a bank"
    ids = [concept.id for concept in small_esa.concepts(text)]
    pieces, shares = highlight(small_esa, text, ids), Counter()
    assert [piece.text for piece in pieces if piece.unknown] == ["zzqx"]
    for piece in pieces:
        assert set(piece.evokes) == {concept.id for concept in small_esa.concepts(piece.text)}
        shares.update(piece.evokes)
    assert shares == pytest.approx(dict.fromkeys(ids, 1))


def test_words_are_found_in_unspaced_scripts(tmp_path):
    esa = ESA(build([("甲", "北京"), ("乙", "天安门")], tmp_path / "zh", language="zh").index)
    pieces = highlight(esa, "我爱北京天安门 ok", [0, 1])
    assert ["".join(piece.text for piece in pieces if id in piece.evokes) for id in (0, 1)] == ["北京", "天安门"]
    assert "".join(piece.text for piece in pieces if piece.unknown) == "我爱ok"


def topical_words(chance, count):
    """Half from one of 40 topics, and half common to all."""
    topic = chance.randrange(40)
    return [
        f"t{topic}x{chance.randrange(60)}" if chance.random() < 0.5 else f"c{chance.randrange(300)}"
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    chance = random.Random(1)
    documents = [(f"n{number}", " ".join(topical_words(chance, 80))) for number in range(600)]
    esa = ESA(build(documents, tmp_path_factory.mktemp("topics") / "index").index)
    return esa, UnrelatedPairs(esa)


@pytest.mark.parametrize("length", [4, 30])
def test_new_unrelated_texts_of_any_length_stand_in_the_middle(topics, length):
    chance, (_, unrelated) = random.Random(2), topics
    pairs = [[" ".join(topical_words(chance, length)) for _ in "ab"] for _ in range(100)]
    above = np.array([unrelated.standing(*pair).above for pair in pairs])
    assert 0.3 < np.median(above) < 0.75
    assert np.mean(above > 0.95) < 0.15


def test_related_texts_stand_high_on_every_run(topics):
    esa, unrelated = topics
    a, b = "t1x1 t1x2 t1x3 t1x3 zzqx", "t1x4 t1x5 t1x6 t1x7 t1x8"
    standing = unrelated.standing(a, b)
    assert standing.above > 0.95
    assert (standing.score, standing.words) == (esa.relatedness(a, b), (4, 5))
    assert sum(standing.counts) == standing.pairs
    assert UnrelatedPairs(esa).standing(a, b) == standing
    assert unrelated.standing(a, "zzqx").words == (4, 1)
    assert unrelated.standing(a, "of the").pairs == 0


def test_another_applications_index_without_stored_text(tmp_path):
    schema = fields.Schema(name=fields.ID(stored=True), body=fields.TEXT(analysis.StandardAnalyzer()))
    with index.create_in(tmp_path, schema).writer() as writer:
        for number in range(6):
            writer.add_document(name=f"n{number}", body=f"own{number} more{number} shared")
    standing = UnrelatedPairs(ESA(tmp_path)).standing("own1", "more1")
    assert standing.pairs > 0
    assert standing.above > 0.5
