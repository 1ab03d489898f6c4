"""`esa duplicates`."""

from typing import Any

import click

from esa_search.cli.documents import GivenDocuments, document_options
from esa_search.cli.options import esa_options, json_option, stop_word_option
from esa_search.cli.output import notice
from esa_search.cli.streams import opening_of, write_json_array, write_tsv
from esa_search.esa import DUPLICATE_SCORE


@click.command("duplicates")
@click.option(
    "--min-score", default=DUPLICATE_SCORE, type=click.FloatRange(0, 1, min_open=True), show_default=True,
    help="The least relatedness of two duplicates.",
)  # fmt: skip
@stop_word_option
@document_options
@esa_options
@json_option
def command(min_score: float, as_json: bool, **options: Any) -> None:
    """Group the rows of a table, or the documents of a folder, that say nearly the same.

    It writes a tab-separated row for each text that has a duplicate, with its id first.

    \b
    Examples:
      esa duplicates tickets.csv --id-column ticket --text-column body
      esa duplicates reports/ --min-score 0.97 --json
    """
    given = GivenDocuments(**options)
    ids, texts = given.all()
    groups = given.esa.duplicates(texts, min_score)
    if as_json:
        write_json_array([[{"group": number, "ids": [ids[at] for at in own]} for number, own in enumerate(groups, 1)]])
    else:
        rows = [(ids[at], number, opening_of(texts[at])) for number, own in enumerate(groups, 1) for at in own]
        write_tsv(("id", "group", "text"), [[*zip(*rows, strict=True)]])
    notice(f"Texts: {len(texts):,}. Groups of duplicates: {len(groups):,}, with {sum(map(len, groups)):,} texts.")
    given.name_skipped()
