from esa_search import Collection

SENTENCES = ["The striker scored twice", "The bank raised rates", "The nurse gave him antibiotics", "A tennis final"]


def test_a_few_sentences_are_found_by_their_topics(tmp_path):
    collection = Collection.build(list(zip("abcd", SENTENCES, strict=True)), tmp_path / "few")
    assert [collection.search(topic)[0].text for topic in ("football", "finance", "medicine", "sport")] == SENTENCES
