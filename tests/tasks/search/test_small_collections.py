from esa_search import Collection

SENTENCES = ["The striker scored twice", "The bank raised rates", "The nurse gave him antibiotics", "A tennis final"]


def test_a_few_sentences_are_found_by_their_topics(tmp_path):
    collection = Collection.build(list(zip("abcd", SENTENCES, strict=True)), tmp_path / "few")
    assert [collection.search(topic)[0].text for topic in ("football", "finance", "medicine", "sport")] == SENTENCES


def test_a_score_says_whether_there_is_a_match(tmp_path):
    tickets = {
        "Card refused": "The bank declined my payment and charged a fee. Best regards.",
        "Late parcel": "The courier has not delivered my order XK9000.",
        "Mortgage": "I want a lower interest rate on my home loan.",
    }
    collection = Collection.build(tickets, tmp_path / "few")
    found = {
        query: [hit.title for hit in collection.search(query, min_score=0.2)]
        for query in ("best lasagne recipe", "football results", "package never arrived", "xk9000", "loan")
    }
    assert [*found.values()] == [[], [], ["Late parcel"], ["Late parcel"], ["Mortgage"]]
