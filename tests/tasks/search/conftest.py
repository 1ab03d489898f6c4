import pytest

from esa_search import Collection

NOTES = [
    ("Vet visit", "Our cat needs her fur brushed."),
    ("Blank", ""),
    ("Mortgage", "The loan costs more interest this year."),
    ("Savings", "Money kept as credit."),
    ("Flight", "The aircraft lost one of its jet engines."),
    ("Serial", "Part XK9000 was replaced."),
    ("Walk", "The dog barks at cats and has wet fur."),
]


@pytest.fixture(scope="session")
def notes():
    return NOTES


@pytest.fixture(scope="session")
def collection(tmp_path_factory, small_esa):
    return Collection.build(NOTES, tmp_path_factory.mktemp("notes") / "collection", small_esa)
