"""What there is to say about an index."""

from pathlib import Path
from typing import Any

from esa_indexer.index.schema import LINKS
from esa_indexer.index.whoosh_format.pickles import StandIn
from esa_search.knowledge.base import KnowledgeBase


def describe(base: KnowledgeBase) -> dict[str, Any]:
    snapshot, notes = base.snapshot, base.notes
    place = snapshot.files.place
    return {
        "index": str(place) if isinstance(place, Path) else None,
        "starter": base.reading.location.files is None,
        "format": notes.get("format"),
        "language": notes.get("language"),
        "concepts": base.size,
        "terms": len(base.terms()),
        "sources": notes.get("sources", {}),
        "links": bool(notes) and snapshot.has_field(LINKS),
        "segments": len(snapshot.segments),
        "deleted": sum(segment.doc_count for segment in snapshot.segments) - base.size,
        "size": snapshot.size,
        "fields": base.fields.text,
        "title_field": base.fields.title,
        "lead_field": base.fields.lead,
        "url_field": base.fields.url,
        "schema": {
            name: {
                "type": kind.stands_for if isinstance(kind, StandIn) else type(kind).__name__,
                "stored": bool(getattr(kind, "stored", False)),
            }
            for name, kind in snapshot.field_types().items()
        },
    }
