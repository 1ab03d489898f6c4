import json
import lzma
import pickle
import re
from collections import Counter

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources import bundled


def read(source):
    return [record for batch in source.batches() for record in batch.parse()]


@pytest.fixture(scope="module")
def senses():
    return {sense.title: sense for sense in read(bundled.wordnet())}


def test_the_package_is_small_and_carries_its_credits():
    assert sum(path.stat().st_size for path in bundled.FOLDER.iterdir() if path.is_file()) < 10_000_000
    credits = (bundled.FOLDER / "CREDITS.md").read_text()
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in credits
    assert "CC BY-SA 4.0" in credits


def test_articles_repeat_each_shipped_word_by_its_count():
    source = bundled.vital_articles()
    with lzma.open(source.files[0], "rt", encoding="utf-8") as lines:
        entries = [json.loads(line) for line in lines]
    assert len({entry["title"] for entry in entries}) == 10_033
    for entry, article in zip(entries, read(source), strict=True):
        assert article.title == entry["title"]
        for text, counts in (article.text, entry["words"]), (article.lead, entry["lead"]):
            assert Counter(text.replace("The ", "").replace(",", "").split()) == counts
        assert list(entry["words"]) == sorted(entry["words"]), "word order would give sentences away"


def test_articles_link_to_wikipedia():
    urls = {article.title: article.url for article in read(bundled.vital_articles())}
    assert urls["2001: A Space Odyssey"] == "https://en.wikipedia.org/wiki/2001:_A_Space_Odyssey"
    assert urls["São Paulo"] == "https://en.wikipedia.org/wiki/S%C3%A3o_Paulo"


def test_titles_tell_senses_apart(senses):
    assert "deposits" in senses["bank (financial institution)"].lead.split()
    assert "slope" in senses["bank (slope, riverbank)"].lead.split()
    assert "tails" in senses["mouse (rodent)"].lead.split()
    assert all(re.fullmatch(r".+ \(.+\)", title) for title in senses)
    assert len({title.casefold() for title in senses}) == len(senses)


def test_a_sense_holds_its_surroundings_and_stresses_usual_words(senses):
    bank = Counter(senses["bank (financial institution)"].text.split())
    assert bank["bank"] > bank["depository"] > 0
    dog = Counter(senses["dog (canine)"].text.split())
    assert dog["dog"] > dog["poodle"] > 0, "a kind of dog"
    assert dog["terrier"] > 0, "a kind of hunting dog, two pointers away"
    assert "the" not in dog


def test_wordnet_is_an_english_dictionary_of_the_credited_size(senses):
    source = bundled.wordnet()
    assert (source.name, source.language, source.is_dictionary) == ("wordnet", "en", True)
    assert f"{len(senses):,} senses" in (bundled.FOLDER / "CREDITS.md").read_text()


def test_batches_travel_to_workers_and_add_up_to_the_size():
    source = bundled.vital_articles()
    batches = pickle.loads(pickle.dumps(list(source.batches())))
    assert sum(batch.size for batch in batches) == source.size
    assert isinstance(next(iter(batches[0].parse())), Document)


def test_a_damaged_installation_is_named(tmp_path, monkeypatch):
    shipped = bundled.wordnet().files[0]
    (tmp_path / shipped.name).write_bytes(shipped.read_bytes()[:1000])
    monkeypatch.setattr(bundled, "FOLDER", tmp_path)
    with pytest.raises(SourceError, match=r"wordnet\.jsonl\.xz is damaged"):
        read(bundled.wordnet())
