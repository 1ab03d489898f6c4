"""python exchange.py write|read FOLDER...: what test_forks.py runs on each distribution of Whoosh."""

import json
import sys
from pathlib import Path

from whoosh import analysis, fields, index, qparser

from esa_search import ESA, Collection, build, optimize

DOCUMENTS = [
    ("Cat", "Cats purr and hunt mice in the café."),
    ("Star", "A star*burst of 3.5 suns lights the sky."),
    ("東京", "東京都は日本の首都です。"),
    ("Mouse", "Mice hide from a hunting cat."),
]
QUERY = "hunting cats cafe burst 首都"


def write(folder):
    for language in "en", "zh":
        build(DOCUMENTS, folder / language, language=language)
    Collection.build(DOCUMENTS, folder / "collection", ESA(folder / "en"))
    # The forks' default pattern differs from Whoosh's.
    schema = fields.Schema(title=fields.ID(stored=True), text=fields.TEXT(analysis.StemmingAnalyzer(r"\w+")))
    (folder / "application").mkdir()
    with index.create_in(str(folder / "application"), schema).writer() as writer:
        for title, text in DOCUMENTS:
            writer.add_document(title=title, text=text)
    optimize(folder / "application", folder / "optimized")


def whoosh_hits(folder):
    stock = index.open_dir(str(folder))
    query = qparser.QueryParser("text", stock.schema, group=qparser.OrGroup).parse(QUERY)
    with stock.searcher() as searcher:
        return [(hit.docnum, round(hit.score, 6)) for hit in searcher.search(query)]


def read(folder):
    indexes = ["en", "zh", "application", "optimized"]
    hits = Collection(folder / "collection", ESA(folder / "en")).search(QUERY)
    return {
        **{f"concepts of {name}": [one[:3] for one in ESA(folder / name).concepts(QUERY)] for name in indexes},
        **{f"Whoosh's hits in {name}": whoosh_hits(folder / name) for name in [*indexes, "collection"]},
        "our hits": [(hit.title, hit.score) for hit in hits],
    }


if __name__ == "__main__":
    action = {"write": write, "read": read}[sys.argv[1]]
    print(json.dumps([action(Path(folder)) for folder in sys.argv[2:]]))
