"""What is written on Whoosh or one of its forks reads the same on the others."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import whoosh

from esa_indexer.analysis.forks import warn_of_overwritten_fork
from esa_search import ESA, UntrustedIndexError
from support.forks import FORK_PYTHONS

needs_forks = pytest.mark.skipif(len(FORK_PYTHONS) < 2, reason="needs the environments of scripts/test-forks")
EXCHANGE = Path(__file__).with_name("exchange.py")
WITH_WHOOSH3_ANALYZERS = """
import sys
from whoosh import analysis, fields, index
from esa_search import ESA

analyzer = analysis.NormalizingRegexTokenizer() | analysis.CJKFilter()
with index.create_in(sys.argv[1], fields.Schema(title=fields.STORED, text=fields.TEXT(analyzer))).writer() as writer:
    writer.add_document(title="Tokyo", text="東京都")
    writer.add_document(title="Fish", text="fish")
assert [ESA(sys.argv[1]).concepts(text)[0].title for text in ("京", "ﬁsh")] == ["Tokyo", "Fish"]
"""


@needs_forks
def test_every_distribution_reads_what_every_other_wrote(tmp_path):
    pythons = {"whoosh": sys.executable, **FORK_PYTHONS}
    for name, python in pythons.items():
        subprocess.run([python, EXCHANGE, "write", tmp_path / name], check=True)
    folders = [tmp_path / name for name in pythons]
    seen = [json.loads(subprocess.check_output([python, EXCHANGE, "read", *folders])) for python in pythons.values()]
    expected = seen[0][0]
    assert all(expected.values())
    assert seen == [[expected] * 3] * 3


@needs_forks
def test_the_analyzers_of_whoosh3_load_there_and_are_named_elsewhere(tmp_path):
    subprocess.run([FORK_PYTHONS["whoosh3"], "-c", WITH_WHOOSH3_ANALYZERS, tmp_path], check=True)
    with pytest.raises(UntrustedIndexError, match="needs whoosh3's NormalizingRegexTokenizer"):
        ESA(tmp_path)


@pytest.mark.parametrize(
    ("metadata", "running", "to_reinstall"),
    [
        ("whoosh3-3.54.0", (2, 7, 4), ["whoosh3==3.54.0"]),
        ("Whoosh_Reloaded-2.7.5", (2, 7, 4), ["whoosh-reloaded==2.7.5"]),
        ("whoosh3-3.54.0", (3, 54, 0), []),
        ("Whoosh-2.7.4", (2, 7, 4), []),
    ],
)
def test_an_overwritten_fork_is_reported(small_index, tmp_path, monkeypatch, metadata, running, to_reinstall):
    (tmp_path / f"{metadata}.dist-info").mkdir()
    monkeypatch.setattr(whoosh, "__file__", str(tmp_path / "whoosh" / "__init__.py"))
    monkeypatch.setattr(whoosh, "__version__", running)
    warn_of_overwritten_fork.cache_clear()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ESA(small_index)
    assert [str(one.message).split()[-1] for one in caught if one.category is UserWarning] == to_reinstall
