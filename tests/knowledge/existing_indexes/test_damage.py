import random
import shutil
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from whoosh import fields
from whoosh.codec import whoosh3

from esa_indexer.base.errors import BadIndexError
from esa_indexer.index.whoosh_format import pickles
from esa_search import ESA, build
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS
from support.stock import assert_same_scores, delete, write

DOCUMENTS = ANIMALS_AND_THINGS[:4]
ALL_WORDS = " ".join(text for _, text in DOCUMENTS)
FLIPS_PER_FILE = 40


@pytest.fixture(params=["compound", "loose", "ours"])
def needed_files(request, folder, monkeypatch):
    monkeypatch.setenv("ESA_CACHE", __file__)  # cannot be written
    if request.param == "ours":
        build(DOCUMENTS, folder)
    else:
        delete(write(folder, DOCUMENTS, compound=request.param == "compound"), "Dog")
    return sorted(
        path for path in folder.iterdir() if path.name.endswith((".toc", ".seg", ".trm", ".pst", "stored.col"))
    )


def use(folder):
    esa = ESA(folder)
    esa.info()
    return [esa.relatedness(ALL_WORDS, "cat"), *(concept.weight for concept in esa.concepts(ALL_WORDS))]


def assert_short(error, folder):
    assert str(folder) in str(error)
    assert len(str(error).replace(str(folder), "")) < 400


def test_a_file_that_is_missing_or_cut_short(folder, needed_files):
    for path in needed_files:
        whole = path.read_bytes()
        for size in None, 0, 3, len(whole) // 3, len(whole) // 2, len(whole) - 12:
            path.unlink()
            if size is not None:
                path.write_bytes(whole[:size])
            with pytest.raises(BadIndexError) as raised:
                use(folder)
            assert_short(raised.value, folder)
            assert path.stem in str(raised.value) or size is None
            path.write_bytes(whole)


def test_a_flipped_bit_gives_a_message_or_valid_scores(folder, needed_files):
    """Stock Whoosh keeps no checksums, so some flips in its indexes go unseen."""
    chance, refused = random.Random(0), 0
    for path in needed_files:
        whole = path.read_bytes()
        for _ in range(FLIPS_PER_FILE):
            damaged = bytearray(whole)
            damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
            path.unlink()
            path.write_bytes(damaged)
            try:
                scores = np.array(use(folder))
                assert ((scores >= 0) & (scores <= 1 + 1e-6)).all()
            except BadIndexError as error:
                assert_short(error, folder)
                refused += 1
        path.write_bytes(whole)
    assert refused > FLIPS_PER_FILE / 2


def test_a_file_that_shrinks_while_it_is_open(folder, needed_files):
    shutil.copytree(folder, folder.with_name("whole"))
    esa = ESA(folder)
    for path in needed_files:
        path.write_bytes(b"")
    with pytest.raises(BadIndexError, match="while it was open"):
        esa.concepts("cat")
    shutil.copytree(folder.with_name("whole"), folder, dirs_exist_ok=True)
    esa.refresh()
    assert_same_scores(esa, ESA(folder.with_name("whole")))


def test_a_damaged_summary_is_computed_again(folder):
    build(DOCUMENTS, folder)
    expected = use(folder)
    (summary,) = folder.glob("*.summary")
    summary.write_bytes(summary.read_bytes()[::-1])
    assert use(folder) == expected


@pytest.mark.parametrize("place", ["postings", "stored field"])
def test_a_deflate_bomb(folder, place, monkeypatch):
    monkeypatch.setattr(pickles, "LARGEST_INFLATED", 1 << 20)
    if place == "postings":
        bomb = zlib.compress(bytes(2 << 20))
        monkeypatch.setattr(whoosh3, "zlib", SimpleNamespace(compress=lambda data, level: bomb))
    title = "Cat" if place == "postings" else "x" * (2 << 20)
    write(folder, [(title, "purrs")], fields.Schema(title=fields.STORED, body=fields.TEXT))
    with pytest.raises(BadIndexError, match="inflates to over 1 MB"):
        ESA(folder)


def test_the_command_line_prints_one_line(folder):
    write(folder)
    (segment,) = folder.glob("*.seg")
    segment.write_bytes(segment.read_bytes()[:100])
    result = CliRunner().invoke(main, ["concepts", "cat", "--index", str(folder)])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert f"is damaged: {segment.name}" in result.stderr
