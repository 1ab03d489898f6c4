"""Markup that goes by the line: tables, headings, lists and paragraphs."""

import re

from esa_indexer.wikitext.page import Page

_ONLY_ATTRIBUTES = re.compile(r"""\s*+(?:(?:style|class|align|valign|bgcolor|width|scope|(?:col|row)span)\s*=.*)""")
_MARKS = frozenset("{|!=*#:;-")


def strip_blocks(text: str, page: Page) -> str:
    """Remove the marks. Tables and indented notes above the first prose move to the end."""
    lines: list[str] = []
    above_prose = 0
    has_prose = False
    open_tables = 0
    for line in text.split("\n"):
        line = line.strip()
        mark = line[:1]
        if mark not in _MARKS:
            if line and not has_prose and not open_tables:
                has_prose, above_prose = True, len(lines)
        elif mark == "|":
            # A template may have opened the table, so a row counts wherever it stands.
            if line.startswith("|}"):
                open_tables = max(open_tables - 1, 0)
                line = "\n" + line[2:]
            elif line.startswith("|-"):
                continue
            else:
                line = _cells(line[2:] if line.startswith("|+") else line[1:])
                if not line:
                    continue
        elif mark == "!":
            line = _cells(line[1:].replace("!!", "||"))
        elif line.lstrip(": ").startswith("{|"):
            open_tables += 1
            line = ""
        elif mark == "=" and line.endswith("="):
            line = f"\n{line.strip('= ')}\n"
        elif mark == "-":
            line = "\n" + line.lstrip("-") if line.startswith("----") else line
        else:
            line = line.lstrip("*#:; ")
        lines.append(line)
    page.malformed |= open_tables > 0
    return "\n".join([*lines[above_prose:], "", *lines[:above_prose]])


def _cells(row: str) -> str:
    contents = (cell.split("|", 1)[-1].strip() for cell in row.split("||"))
    # A template that closes a cell's attributes, such as {{yes}}, leaves them behind when it is cut.
    return "\n".join([cell for cell in contents if cell and not ("=" in cell and _ONLY_ATTRIBUTES.match(cell))])
