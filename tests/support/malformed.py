"""Pathological pages, by size factor. On the first twelve, mwparserfromhell takes over 10 s or overflows the stack."""

MALFORMED = {
    "URLs in open links": lambda n: "[[http://example.org w " * 30 * n + "]" * 30 * n,
    "open tags, tables and templates": lambda n: "<b>\n{| {{a|b=<b>" * 40 * n + "</b>\n;" * 40 * n,
    "tables in links": lambda n: "[[a|</b>\n{| " * 40 * n + "\n;]]" * 40 * n,
    "open templates": lambda n: "{{a|" * 8000 * n,
    "open tables": lambda n: "{|\n|-\n| cell\n" * 3000 * n,
    "open HTML cells": lambda n: "<table>" + "<tr><td>a<td>b\n" * 8000 * n + "</table>",
    "unfinished ref tags": lambda n: "Some words.<ref name=a " * 4000 * n,
    "open refs": lambda n: "Some words.<ref>a note " * 8000 * n,
    "open file links": lambda n: "[[File:a.jpg|thumb|a [[b]] " * 4000 * n,
    "open font tags": lambda n: "<font color=red><center><big>word " * 4000 * n,
    "less-than signs": lambda n: "if a <b then " * 3000 * n,
    "nested braces": lambda n: "{" * 2000 * n + "a" + "}" * 2000 * n,
    "nested prose": lambda n: "{{box|Some words that read as [[prose]]. " * 2000 * n + "}}" * 2000 * n,
    "nested boxes": lambda n: "{{box\n|b=[[c]]\n|caption=Words\n" * 2000 * n + "}}" * 2000 * n,
    "a line of templates": lambda n: "word {{box|b c}}" * 4000 * n,
    "endless arguments": lambda n: "{{box" + "|b c" * 8000 * n + "|" + "d " * 8000 * n + "=" + "e:'(" * 8000 * n + "}}",
}
