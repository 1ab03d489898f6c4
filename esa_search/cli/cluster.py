"""`esa cluster`."""

from typing import Any

import click

from esa_search.cli.documents import GivenDocuments, document_options
from esa_search.cli.options import esa_options, json_option, stop_word_option
from esa_search.cli.output import as_dicts, notice, print_table
from esa_search.cli.streams import opening_of, write_json_array, write_tsv
from esa_search.results.groups import Cluster


@click.command("cluster")
@click.option("-k", type=click.IntRange(min=1), help="How many clusters. [default: chosen to suit the texts]")
@click.option("--summary", is_flag=True, help="Print a line for each cluster, not for each text.")
@stop_word_option
@document_options
@esa_options
@json_option
def command(k: int | None, summary: bool, as_json: bool, **options: Any) -> None:
    """Group the rows of a table, or the documents of a folder, by theme, and name each group.

    It writes a tab-separated row for each text, with its id first.

    \b
    Examples:
      esa cluster tickets.csv --summary
      esa cluster tickets.csv --id-column ticket --text-column body -k 12 > themes.tsv
    """
    if summary and as_json:
        raise click.UsageError("Give --summary or --json, not both.")
    given = GivenDocuments(**options)
    ids, texts = given.all()
    clusters = given.esa.cluster(texts, k)
    wordless = [id for id, label in zip(ids, clusters.labels, strict=True) if label < 0]
    if as_json:
        objects = [_as_object(number, one, ids) for number, one in enumerate(clusters, 1)]
        rest = {"cluster": None, "name": None, "words": [], "concepts": [], "ids": wordless}
        write_json_array([objects, [rest] * bool(wordless)])
    elif summary:
        rows = [(at, f"{len(one.members):,}", one.name, ", ".join(one.words)) for at, one in enumerate(clusters, 1)]
        print_table(("Cluster", "Texts", "Name", "Words"), rows, right=("Cluster", "Texts"))
    else:
        numbers, names = [*map(str, range(1, len(clusters) + 1)), ""], [*clusters.names, ""]
        by_text = ([cells[label] for label in clusters.labels] for cells in (numbers, names))
        write_tsv(("id", "cluster", "name", "text"), [[ids, *by_text, [*map(opening_of, texts)]]])
    if k and len(clusters) < k:
        notice(f"Clusters: {len(clusters):,}, since too few texts differ for {k:,}.")
    if wordless:
        notice(f"Texts with no words to go by, and so in no cluster: {len(wordless):,}.")
    given.name_skipped()


def _as_object(number: int, cluster: Cluster, ids: list[str]) -> dict[str, Any]:
    name, words, concepts, members = cluster
    own = [ids[at] for at in members]
    return {"cluster": number, "name": name, "words": words, "concepts": as_dicts(concepts), "ids": own}
