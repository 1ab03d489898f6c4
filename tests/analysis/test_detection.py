import json
import lzma
from itertools import islice, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.analysis import detection
from esa_indexer.analysis.detection import SAMPLE_CHARACTERS, detect_language, other_language, sample_texts
from support.languages import ENGLISH_TEXTS, GERMAN_TEXTS

PROSE = {
    "de": GERMAN_TEXTS[0],
    "en": " ".join(ENGLISH_TEXTS),
    "fr": "Le chat dort toute la journée sur le canapé et chasse les petites souris pendant la nuit.",
    "ru": "Кошка весь день спит на диване, а ночью она охотится на маленьких мышей в нашем старом доме.",
    "he": "החתול ישן כל היום על הספה ובלילה הוא צד עכברים קטנים בבית הישן שלנו",
    "ja": "猫は一日中ソファの上で眠り、夜になると小さなネズミを追いかけます。",
    "zh": "这只猫整天在沙发上睡觉，到了晚上就出去捉小老鼠。",
}
NAMES = [*map(" ".join, product(["Giuseppe", "Giovanni", "Francesca", "Alessandro"], ["Rossi", "Esposito", "Bianchi"]))]
NOT_FOREIGN = {
    "nothing": [],
    "short": ["Der Hund bellt"],
    "repeated": ["der Hund und die Katze " * 200],
    "synthetic": [f"w{n} w{n * 7} term{n}" for n in range(500)],
    "names": NAMES,
    "names in capitals": [name.upper() for name in NAMES],
    "products": [f"Bosch Serie {n} WAN{n}GB washer, {n} kg, white" for n in range(200)],
    "logs": [f"2024-05-01 12:00:{n} INFO kernel: usb 1-{n} /dev/sda{n} mounted, uid=0" for n in range(60)],
    "code": Path(detection.__file__).read_text("utf-8").splitlines(),
    "filler": ["Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore."],
    "a gloss": ["Minatomirai (みなとみらい駅,みなとみらいえき) is a railway station."],
    "a quotation": [*ENGLISH_TEXTS, "Der Zug fährt ab."],
}


@pytest.mark.parametrize("code", PROSE)
def test_prose_is_recognised(code):
    assert detect_language([PROSE[code]]) == code


def test_capitals_are_prose_too():
    assert detect_language([text.upper() for text in GERMAN_TEXTS]) == "de"


@pytest.mark.parametrize("kind", NOT_FOREIGN)
def test_no_false_alarm(kind):
    assert other_language(NOT_FOREIGN[kind], "en") is None


@pytest.mark.parametrize("expected", [None, "de", "lb", "bar"])
def test_no_alarm_for_an_unrecorded_related_or_undetectable_language(expected):
    assert other_language(GERMAN_TEXTS, expected) is None


@given(st.lists(st.text(st.characters() | st.sampled_from(" \0\ud800"), min_size=30)))
def test_any_text_is_accepted(texts):
    assert detect_language(texts) == detect_language(texts)


@pytest.mark.parametrize(("count", "length"), [(1, 10**6), (30, 10**4), (10**5, 12)])
def test_a_sample_is_bounded(count, length):
    assert SAMPLE_CHARACTERS / 2 <= len("".join(sample_texts(["x" * length] * count))) <= 2 * SAMPLE_CHARACTERS


@pytest.mark.parametrize(
    ("path", "found"),
    [("corpora/eswiki/part-00", "es"), ("tasks/abt-buy", None), ("tasks/stackoverflow-titles", None)],
)
def test_real_text(shared, path, found):
    with lzma.open(shared / "data" / f"{path}.jsonl.xz") as lines:
        texts = [row.get("text") or row["title"] for row in map(json.loads, islice(lines, 2000))]
    assert {other_language(texts[start : start + 200], "en") for start in range(0, 2000, 200)} == {found}
