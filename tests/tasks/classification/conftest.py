import pytest

from esa_search import ESA, build
from support.corpus import random_documents


@pytest.fixture(scope="session")
def random_esa(tmp_path_factory):
    return ESA(build(random_documents(150), tmp_path_factory.mktemp("random") / "index").index)


@pytest.fixture(scope="session")
def random_texts():
    return [text for _, text in random_documents(60, seed=1, longest=12)]


@pytest.fixture
def examples():
    animals = ["cat purrs", "dog barks", "rodent with a tail", "soft fur"]
    machines = ["keyboard and screen", "software", "processor memory", "cursor buttons"]
    money = ["loans", "interest rates", "credit", "money"]
    return animals + machines + money, ["animals"] * 4 + ["machines"] * 4 + ["money"] * 4
