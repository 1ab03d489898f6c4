"""Results as notebook tables and as DataFrames. An index's titles and URLs are untrusted, and stay text."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from esa_indexer.base.extras import require
from esa_search.results.concepts import Concept
from esa_search.scoring.evidence import Explanation, SharedConcept

_WEB_ADDRESS = re.compile(r"https?://[^\s/\x00-\x1f][^\x00-\x1f]*", re.IGNORECASE)
_MOST_ROWS = 100
_MOST_WORDS = 20
_BAR_EMS = 9
_COLUMN_TYPES = {"id": "Int64", "weight": float, "contribution": float}


def web_address(url: str | None) -> str | None:
    """`url` if it is safe to link to. Other schemes can run code or open local files."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def frame(rows: Iterable[tuple[Any, ...]], columns: Sequence[str]) -> Any:
    table = require("pandas", "pandas").DataFrame(list(rows), columns=columns)
    return table.astype({name: kind for name, kind in _COLUMN_TYPES.items() if name in columns})


def concepts_html(concepts: Sequence[Concept], total: int, unknown: Sequence[str] = ()) -> str:
    """`concepts` are the first of `total`."""
    shown = concepts[:_MOST_ROWS]
    longest = max((concept.weight for concept in shown), default=0)
    rows = [
        (str(rank), _link(concept), _bar(concept.weight, longest, 3), escape(concept.source or ""))
        for rank, concept in enumerate(shown, 1)
    ]
    table = _table(("#", "Concept", "Weight", "Source"), rows) if rows else "<p>No concepts.</p>"
    more = f"<p>The first {len(shown)} of {total:,} concepts.</p>" if total > len(shown) else ""
    return _block(table + more + _unknown(unknown))


def explanation_html(explanation: Explanation) -> str:
    shown, hidden = explanation.concepts[:_MOST_ROWS], explanation.concepts[_MOST_ROWS:]
    longest = max((concept.contribution for concept in shown), default=0)
    rows = [
        (_link(one), _bar(one.contribution, longest, 4), *(escape(", ".join(w)) for w in (one.words_a, one.words_b)))
        for one in shown
    ]
    others = explanation.remainder()
    if hidden:
        others.insert(0, (f"({len(hidden):,} concepts not shown)", sum(one.contribution for one in hidden)))
    rows += [(f"<i>{name}</i>", f"{part:.4f}", "", "") for name, part in others]
    rows.append(("<b>Relatedness</b>", f"<b>{explanation.score:.4f}</b>", "", ""))
    unknown = list(dict.fromkeys([*explanation.unknown_a, *explanation.unknown_b]))
    return _block(_table(("Concept", "Adds", "From A", "From B"), rows) + _unknown(unknown))


def _block(content: str) -> str:
    # Without these classes a notebook typesets whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"


def _link(concept: Concept | SharedConcept) -> str:
    title, url = escape(concept.title), web_address(concept.url)
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{title}</a>' if url else title


def _bar(value: float, longest: float, digits: int) -> str:
    width = _BAR_EMS * max(value, 0) / longest if longest > 0 else 0
    style = f"display:inline-block;width:{width:.2f}em;height:.7em;border-radius:2px;background:#2a9d8f"
    return f'<span style="white-space:nowrap">{value:.{digits}f} <span style="{style}"></span></span>'


def _unknown(words: Sequence[str]) -> str:
    more = f" and {len(words) - _MOST_WORDS:,} more" if len(words) > _MOST_WORDS else ""
    return f"<p>Unknown words: {escape(', '.join(words[:_MOST_WORDS]))}{more}</p>" if words else ""
