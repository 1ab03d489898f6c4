"""python with_whoosh.py FOLDER < documents.json: two segments, less the last document.

It runs on any fork of Whoosh, and on Python 2, where it wrote ../python2/.
"""

import json
import sys
from datetime import datetime

from whoosh import analysis, fields, index

schema = fields.Schema(
    title=fields.ID(stored=True),
    body=fields.TEXT(analysis.StemmingAnalyzer()),
    counted=fields.TEXT(analysis.StemmingAnalyzer(), phrase=False),
    tags=fields.IDLIST(),
    year=fields.NUMERIC(stored=True),
    day=fields.DATETIME(stored=True),
    raw=fields.STORED(),
)
schema.add("*_note", fields.KEYWORD(), glob=True)
stock = index.create_in(sys.argv[1], schema)
documents = json.load(sys.stdin)
for part in documents[:2], documents[2:]:
    writer = stock.writer()
    for title, body in part:
        day, raw = datetime(2020, 1, 2), title.encode("utf-8")
        writer.add_document(title=title, body=body, counted=body, tags=title, year=2020, day=day, raw=raw)
    writer.commit(merge=False)
writer = stock.writer()
writer.delete_by_term("title", documents[-1][0])
writer.commit(merge=False)
