"""Results as notebook tables and as DataFrames. An index's titles and URLs are untrusted, and stay text."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from esa_indexer.base.extras import require

_WEB_ADDRESS = re.compile(r"https?://[^\s/\x00-\x1f][^\x00-\x1f]*", re.IGNORECASE)
MOST_ROWS = 100
_MOST_WORDS = 20
_BAR_EMS = 9
_COLUMN_TYPES = {"id": "Int64", "weight": float, "contribution": float}


def web_address(url: str | None) -> str | None:
    """`url` if it is safe to link to. Other schemes can run code or open local files."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def frame(rows: Iterable[tuple[Any, ...]], columns: Sequence[str]) -> Any:
    table = require("pandas", "pandas").DataFrame(list(rows), columns=columns)
    return table.astype({name: kind for name, kind in _COLUMN_TYPES.items() if name in columns})


def html_table(header: Sequence[str], rows: Sequence[Sequence[str]], unknown: Sequence[str], note: str = "") -> str:
    """The cells and the note are HTML already."""

    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    table = f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>" if rows else ""
    notes = "".join(f"<p>{text}</p>" for text in (note, escape(unknown_words_note(unknown))) if text)
    # Without these classes a notebook typesets whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def html_link(title: str, url: str | None) -> str:
    title, url = escape(title), web_address(url)
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{title}</a>' if url else title


def html_key(key: str | None) -> str:
    return f" <code>{escape(key)}</code>" if key else ""


def html_bar(value: float, longest: float, digits: int) -> str:
    width = _BAR_EMS * max(value, 0) / longest if longest > 0 else 0
    style = f"display:inline-block;width:{width:.2f}em;height:.7em;border-radius:2px;background:#2a9d8f"
    return f'<span style="white-space:nowrap">{value:.{digits}f} <span style="{style}"></span></span>'


def unknown_words_note(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    more = f" and {len(distinct) - _MOST_WORDS:,} more" if len(distinct) > _MOST_WORDS else ""
    return f"Unknown words: {', '.join(distinct[:_MOST_WORDS])}{more}" if distinct else ""
