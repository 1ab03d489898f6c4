"""No pickle runs code. The payload only makes a marker folder, and stock Whoosh shows that it is live."""

import importlib
import io
import os
import pickle
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner
from whoosh import analysis, fields, index
from whoosh.codec import whoosh3
from whoosh.filedb.compound import CompoundStorage
from whoosh.filedb.filetables import HashWriter
from whoosh.util.loading import find_object

from esa_indexer.base.errors import BadIndexError, UntrustedIndexError
from esa_indexer.index.whoosh_format.pickles import load_inert, load_plain
from esa_indexer.index.whoosh_format.schema_pickle import load_schema
from esa_search import ESA, optimize
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS
from support.stock import assert_same_scores, plain_schema, stock_postings, write


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def wrap(monkeypatch, owner, name, before):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda self, *arguments: (before(self), original(self, *arguments))[1])


def plant(place, payload, folder, monkeypatch):
    schema, documents, options = plain_schema(), ANIMALS_AND_THINGS, {}
    if place == "schema":
        schema["body"].extra = payload
    elif place == "segment":
        wrap(monkeypatch, whoosh3.W3Segment, "set_doc_count", lambda self: setattr(self, "extra", payload))
    elif place == "codec":
        options["codec"] = whoosh3.W3Codec()
        options["codec"].extra = payload
    elif place in ("compound directory", "compound options"):
        write_dir = CompoundStorage.write_dir

        def with_payload(file, start, directory, _=None):
            if place == "compound directory":
                return write_dir(file, start, directory | {"extra": payload})
            return write_dir(file, start, directory, {"extra": payload})

        monkeypatch.setattr(CompoundStorage, "write_dir", staticmethod(with_payload))
    elif place == "term table":
        wrap(monkeypatch, HashWriter, "close", lambda self: self.extras.update(extra=payload))
    elif place in PARTS:
        size, at = PARTS[place]

        def dumps(value, protocol):
            return pickle.dumps((*value[:at], payload, *value[at + 1 :]) if len(value) == size else value, protocol)

        monkeypatch.setattr(whoosh3, "dumps", dumps)
        if place == "inline postings":
            monkeypatch.setattr(whoosh3.W3TermInfo, "set_inline", whoosh3.W3TermInfo.set_inlined, raising=False)
            options["codec"] = whoosh3.W3Codec(inlinelimit=100)
    else:
        schema.add("extra", fields.STORED)
        name = {"title": "_stored_title", "stored field": "extra"}[place]
        documents = [{"title": title, "body": body, name: payload} for title, body in documents]
    write(folder, documents, schema, **options)


PARTS = {"block header": (6, 2), "deltas": (3, 0), "weights": (3, 1), "values": (3, 2), "inline postings": (3, 1)}
NEVER_READ = ["segment", "codec", "compound options", "weights", "stored field"]


@pytest.mark.parametrize(
    "place", dict.fromkeys(["schema", "compound directory", "term table", "title", *PARTS, *NEVER_READ])
)
def test_a_payload_never_runs(folder, tmp_path, place, monkeypatch):
    marker = tmp_path / "marker"
    with monkeypatch.context() as patch:
        plant(place, Call(os.makedirs, str(marker), 0o700, True), folder, patch)
    with suppress(FileNotFoundError):
        marker.rmdir()  # the writer reads its own table of contents
    if place in NEVER_READ:
        assert ESA(folder).concepts("purrs")[0].title == "Cat"
    else:
        with pytest.raises(UntrustedIndexError, match=r"os\.makedirs"):
            ESA(folder)
    with suppress(UntrustedIndexError):
        optimize(folder, tmp_path / "copy", analyzer=analysis.StemmingAnalyzer())
        ESA(tmp_path / "copy", trust=True).relatedness("cat", "dog")
    assert not marker.exists()
    with suppress(Exception):
        stock = index.open_dir(folder)
        list(stock.reader().all_stored_fields())
        stock_postings(stock, "body")
    assert marker.exists()


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (Call(find_object, "os.getcwd"), "whoosh.util.loading.find_object"),
        (Call(getattr, analysis.StemFilter, "clear"), "builtins.getattr"),
        (Call(eval, "1"), "__builtin__.eval"),
    ],
)
def test_a_schema_cannot_reach_past_stock_classes(call, name):
    assert load_schema(pickle.dumps(call, 2))[1] == [name]


@pytest.mark.parametrize("target", ["whoosh.fields\nTEXT", "unicodedata\nnormalize", "_codecs\nencode"])
def test_a_schema_cannot_change_classes_or_functions(target):
    with pytest.raises(UntrustedIndexError, match="change a class"):
        load_schema(f"c{target}\n(N(V__module__\nVchanged\ndtb.".encode())


@pytest.mark.parametrize("load", [load_inert, load_schema, lambda data: load_plain(io.BytesIO(data))])
@pytest.mark.parametrize("nesting", [b"\x85" * 200_000, b"2\x86" * 80], ids=["deep", "doubling"])
def test_nested_tuples_are_refused(load, nesting):
    with pytest.raises(ValueError, match="nests too deeply"):
        load(b"\x80\x02})" + nesting + b"Ns.")


def test_a_huge_memo_number_takes_no_memory():
    assert load_plain(io.BytesIO(b"\x80\x02K\x07r\xff\xff\xff\x7f.")) == 7


OWNERS_CODE = """
from whoosh import analysis, fields
from whoosh.codec.whoosh3 import W3Codec

class Shout(analysis.Filter):
    def __call__(self, tokens):
        for token in tokens:
            token.text = token.text.upper()
            yield token

def shout(word):
    return word.upper()

class Prose(fields.TEXT): pass
class Layout(fields.Schema): pass
class Codec(W3Codec): pass

class Name:
    def __str__(self):
        return "A name"
"""


@pytest.fixture
def owner(tmp_path, monkeypatch):
    (tmp_path / "their_app.py").write_text(OWNERS_CODE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("their_app")
    sys.modules.pop("their_app", None)


@pytest.mark.parametrize("name", ["Shout", "shout", "Prose", "Layout"])
def test_owners_classes_are_refused_and_each_way_on_works(folder, owner, name):
    analyzer = analysis.StandardAnalyzer() | {"Shout": owner.Shout(), "shout": analysis.StemFilter(owner.shout)}.get(
        name, analysis.PassFilter()
    )
    layout, prose = (
        owner.Layout if name == "Layout" else fields.Schema,
        owner.Prose if name == "Prose" else fields.TEXT,
    )
    write(folder, schema=layout(title=fields.STORED, body=prose(analyzer)))
    expected = ESA(write(folder.with_name("stock"), schema=plain_schema(analysis.StandardAnalyzer())))
    with pytest.raises(UntrustedIndexError, match=rf"their_app\.{name}\b.*opened.*analyzer=.*`trust=True`"):
        ESA(folder)
    for esa in ESA(index.open_dir(folder)), ESA(folder, analyzer=analyzer), ESA(folder, trust=True):
        assert_same_scores(esa, expected)
        assert_same_scores(pickle.loads(pickle.dumps(esa)), expected)
        assert esa.info()["fields"] == {"body": 1}
    command = ["concepts", "purrs", "--index", str(folder)]
    assert CliRunner().invoke(main, command).exit_code == 1
    assert "Cat" in CliRunner().invoke(main, [*command, "--trust"]).output
    optimize(folder, folder.with_name("copy"), trust=True)
    assert_same_scores(ESA(folder.with_name("copy"), trust=True), expected)


def test_classes_that_cannot_be_imported(folder, owner, tmp_path):
    write(folder, schema=plain_schema(analysis.StandardAnalyzer() | owner.Shout()))
    del sys.modules["their_app"]
    with pytest.raises(UntrustedIndexError):
        ESA(folder)
    assert "their_app" not in sys.modules
    sys.path.remove(str(tmp_path))
    with pytest.raises(BadIndexError, match=r"cannot be imported.*their_app"):
        ESA(folder, trust=True)
    analyzer = analysis.StandardAnalyzer() | analysis.StemFilter(str.upper)
    opened = index.open_dir(folder, schema=plain_schema(analyzer))
    for esa in ESA(folder, analyzer=analyzer), ESA(opened):
        assert esa.concepts("purrs")[0].title == "Cat"


def test_an_owners_codec(folder, owner):
    write(folder, codec=owner.Codec())
    with pytest.raises(UntrustedIndexError, match=r"their_app\.Codec"):
        ESA(folder)
    assert ESA(folder, trust=True).concepts("purrs")[0].title == "Cat"


def test_an_owners_class_as_the_title(folder, owner):
    write(folder, [(owner.Name(), "purrs")], fields.Schema(title=fields.STORED, body=fields.TEXT))
    assert ESA(folder, trust=True).titles == ["A name"]
    with pytest.raises(UntrustedIndexError, match=r"their_app\.Name.*`title_field`"):
        ESA(folder)
