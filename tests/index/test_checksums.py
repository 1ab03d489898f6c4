"""Damage to an index of ours is an error or harmless, and never changes a result."""

import random
import shutil
import subprocess
import sys

import pytest

from esa_indexer.index.whoosh_format import checksums, term_table
from esa_search import ESA, BadIndexError, Collection, Document, build, optimize
from support.corpus import ANIMALS_AND_THINGS, random_documents

DOCUMENTS = [
    Document(title, text, f"https://example.org/{title}", [("Cat", "feline")])
    for title, text in [*ANIMALS_AND_THINGS, *random_documents(20, longest=10)]
]
TEXTS = [f"{document.title} {document.text} feline" for document in DOCUMENTS]


def look_ups(folder, _):
    esa = ESA(folder, "default,link_weight=0.5")
    return esa.concepts_batch(TEXTS, 40), esa.related_words("cat", 50), esa.info()


def searches(folder, esa):
    return Collection(folder, esa).search_batch(TEXTS, 40)


def flip(path, position, bit):
    damaged = bytearray(path.read_bytes())
    damaged[position] ^= 1 << bit
    path.unlink()
    path.write_bytes(damaged)


@pytest.mark.parametrize("kind", ["index", "copy", "collection"])
def test_no_flipped_bit_changes_a_result_silently(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("ESA_CACHE", __file__)  # cannot be written
    monkeypatch.setattr(checksums, "_PAGE_BITS", 7)  # so that a check of one page vouches for little else
    folder, use = tmp_path / kind, searches if kind == "collection" else look_ups
    esa = ESA(build(DOCUMENTS, tmp_path / "original").index)
    shutil.copytree(tmp_path / "original", tmp_path / "index")
    optimize(tmp_path / "original", tmp_path / "copy")
    Collection.build(DOCUMENTS, tmp_path / "collection", esa)
    files = sorted(path for path in folder.iterdir() if path.stat().st_size and not path.name.endswith("_len.col"))
    expected, chance, refused = use(folder, esa), random.Random(0), 0
    for _ in range(300 if kind == "index" else 100):
        path = chance.choice(files)
        place = chance.randrange(path.stat().st_size), chance.randrange(8)
        flip(path, *place)
        try:
            assert use(folder, esa) == expected, (path.name, place)
        except BadIndexError as error:
            assert "is damaged" in str(error)
            refused += 1
        flip(path, *place)
    assert refused > 30


def test_a_look_up_checks_all_that_it_reads(tmp_path, monkeypatch):
    """Every byte of the term table in turn, for a call that never reads all of it."""
    monkeypatch.setattr(checksums, "_PAGE_BITS", 4)
    monkeypatch.setattr(term_table, "_LONGEST_OWN_EXTRAS", 128)
    folder = build([("Cat", "purrs purrs fur"), ("Dog", "fur")], tmp_path / "index").index
    (table,) = folder.glob("*.trm")
    expected = ESA(folder).concepts("cat purrs fur dog")
    for position in [*range(800), *range(800, table.stat().st_size, 41)]:
        flip(table, position, position % 8)
        try:
            assert ESA(folder).concepts("cat purrs fur dog") == expected, position
        except BadIndexError as error:
            assert table.stem in str(error)
        flip(table, position, position % 8)


AFTER_TRUNCATING = """
import pathlib, sys
from esa_search import ESA, BadIndexError

folder, cache, pattern = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3]
ESA(folder, "paper")
esa = ESA(folder, "paper")
esa.interpreter.vectors(["w300"])
files = [*folder.glob(pattern), *cache.glob(pattern)]
assert files
for path in files:
    path.write_bytes(b"")
for call in (esa.concepts, esa.related_words, esa.interpret):
    try:
        assert call("w300")
    except BadIndexError as error:
        assert "while it was open" in str(error)
"""


@pytest.mark.parametrize("pattern", ["*.summary", "*.forms", "*.checksums", "*.pst", "*.trm", "statistics/*"])
def test_a_file_that_is_emptied_while_open_does_not_kill_the_process(pattern, tmp_path, monkeypatch):
    monkeypatch.setenv("ESA_CACHE", str(tmp_path / "cache"))
    folder = build(random_documents(4000), tmp_path / "index").index
    subprocess.run([sys.executable, "-c", AFTER_TRUNCATING, folder, tmp_path / "cache", pattern], check=True)


def test_an_open_index_keeps_its_surface_forms_through_a_rebuild(small_index, tmp_path):
    esa = ESA(shutil.copytree(small_index, tmp_path / "index"))
    build([("Other", "words")], tmp_path / "index", overwrite=True)
    assert "luxury" in [one.word for one in esa.related_words("models", 50)]
