"""`esa info`"""

from typing import Any

import click

from esa_search.cli.options import esa_options, json_option
from esa_search.cli.output import format_size, print_facts, print_json, print_table
from esa_search.esa import ESA

_STARTER = """
This is the starter: the openings of Wikipedia's vital articles, and WordNet. It is for trying things out.
For real work, build a real index and name it with --index or $ESA_INDEX:
  esa build simplewiki wordnet
  esa concepts "Jaguar car models" --index simplewiki"""


@click.command("info")
@esa_options
@json_option
def command(as_json: bool, **opening: Any) -> None:
    """Describe an index, and which of its fields are used.

    \b
    Examples:
      esa info
      esa info --index their/index --json
    """
    info = ESA(**opening).info()
    if as_json:
        print_json(info)
        return
    facts = [
        ("Index", info["index"]),
        ("Written by", f"esa-search, format {info['format']}" if info["format"] else "another application"),
        ("Language", info["language"] or "as the field's analyzer has it"),
        ("Concepts", f"{info['concepts']:,}"),
        *(("", f"{count:>9,}  {source}") for source, count in info["sources"].items()),
        ("Terms", f"{info['terms']:,}"),
        ("Links", "yes" if info["links"] else "no"),
        ("Segments", f"{info['segments']}, with {info['deleted']:,} deleted documents"),
        ("Size", format_size(info["size"])),
        ("Recipe", info["recipe"]),
    ]
    print_facts(facts)
    click.echo()
    rows = [
        (name, field["type"], "yes" if field["stored"] else "no", _use(name, info))
        for name, field in info["schema"].items()
    ]
    print_table(("Field", "Type", "Stored", "Used as"), rows)
    if info["starter"]:
        click.echo(_STARTER)


def _use(field: str, info: dict[str, Any]) -> str:
    uses = [
        role
        for role in ("title", "title words", "lead", "url", "key")
        if info[f"{role}_field".replace(" ", "_")] == field
    ]
    if weight := info["fields"].get(field):
        uses.append("text" if weight == 1 else f"text x {weight:g}")
    return ", ".join(uses)
