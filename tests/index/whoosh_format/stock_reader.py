"""Prints all that stock Whoosh sees in an index. Our packages cannot be imported here."""

import json
import sys

sys.modules.update(dict.fromkeys(["esa_indexer", "esa_search", "numpy"]))

from whoosh.index import open_dir  # noqa: E402
from whoosh.qparser import MultifieldParser, OrGroup  # noqa: E402

index = open_dir(sys.argv[1])
with index.searcher() as searcher:
    reader = searcher.reader()
    terms = {}
    for field, term in reader.all_terms():
        info = reader.term_info(field, term)
        terms[f"{field}:{term.decode()}"] = [
            list(reader.postings(field, term).items_as("frequency")),
            list(reader.postings(field, term).items_as("weight")),
            [info.weight(), info.doc_frequency(), info.min_length(), info.max_length(), info.max_weight()],
            [info.min_id(), info.max_id()],
        ]
    fields = ["text", "title", "lead"]
    query = MultifieldParser(fields, index.schema, group=OrGroup).parse(sys.argv[2])
    seen = {
        "terms": terms,
        "stored": [stored for _, stored in reader.iter_docs()],
        "totals": [reader.field_length(field) for field in fields],
        "lengths": [[reader.doc_field_length(doc, field) for doc in reader.all_doc_ids()] for field in fields],
        "hits": [(hit.docnum, round(hit.score, 9)) for hit in searcher.search(query, limit=None)],
        "prefixed": [term.decode() for term in reader.expand_prefix("text", "w12")],
    }
print(json.dumps(seen))
