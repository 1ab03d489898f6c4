import random

import pytest

from esa_indexer.index.document import Document
from esa_indexer.sources.source import Batch, Source
from esa_search import build
from support.corpus import random_documents


@pytest.fixture(scope="session")
def random_index(tmp_path_factory):
    """Articles with links and anchor text, and some word senses."""
    chance = random.Random(1)
    articles = random_documents(500, seed=1)
    titles = [title for title, _ in articles]
    popularity = [1 / rank for rank in range(1, len(titles) + 1)]
    documents = [
        Document(
            title, text, links=[(to, f"w{chance.randrange(450)}") for to in chance.choices(titles, popularity, k=4)]
        )
        for title, text in articles
    ]
    senses = [Document(f"{title} sense", text) for title, text in random_documents(80, seed=2, longest=20)]
    dictionary = Source("senses", lambda: iter([Batch(lambda: senses, 0)]), is_dictionary=True)
    return build([documents, dictionary], tmp_path_factory.mktemp("random") / "index").index
