"""`esa search`"""

from collections.abc import Sequence
from itertools import chain, starmap
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from esa_search.cli.build_report import print_skipped_files
from esa_search.cli.options import (
    combined,
    esa_options,
    file_option,
    given_text,
    json_option,
    k_option,
    reading_options,
    table_options,
)
from esa_search.cli.output import as_dicts, joined_titles, notice, print_facts, print_json, print_table, shortened
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.esa import ESA
from esa_search.results.matches import Hit
from esa_search.scoring.batches import text_chunks
from esa_search.tasks.search.collection import MODES, Collection
from esa_search.tasks.search.origin import open_collection_index, open_origin

_WORDS_SHOWN = 5
_QUERY_CHARACTERS = 4_000  # at once; their hits hold whole texts
_collection_option = click.option("--collection", required=True, metavar="DIR", help="The collection's folder.")
_ranking_options = combined(
    _collection_option,
    k_option("How many documents."),
    click.option(
        "--mode", default="fused", type=click.Choice(MODES, case_sensitive=False),
        show_default=True, help="Rank by concepts and words together, or by one of them.",
    ),
    esa_options,
    json_option,
)  # fmt: skip


class _QueryByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["query", *args])


@click.group("search", cls=_QueryByDefault)
def command() -> None:
    """Index your documents by their concepts, and search them by meaning.

    A collection remembers its index and recipe. The word `query` may be left out.

    \b
    Examples:
      esa search index notes/ --collection my-notes
      esa search "trouble with loans" --collection my-notes
      esa search similar "Meeting with the bank" --collection my-notes
    """


@command.command("index")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@_collection_option
@click.option("--overwrite", is_flag=True, help="Replace a collection that is already there.")
@click.option("--language", metavar="CODE", help="Picks the stemmer for BM25. [default: the index's, else en]")
@table_options
@reading_options
@esa_options
@json_option
def index(sources: tuple[str, ...], collection: str, reading: dict[str, Any], as_json: bool, **opening: Any) -> None:
    """Save documents as a collection. A SOURCE is anything that `esa build` reads.

    \b
    Example:
      esa search index tickets.csv --title-column subject --collection tickets --index wiki
    """
    options = {name: opening.pop(name) for name in ("overwrite", "language", "title_column", "text_column", "group_by")}
    made = Collection.build(list(sources), collection, ESA(**opening), **reading, **options)
    if as_json:
        print_json(
            {
                "collection": made.folder,
                "documents": len(made),
                "skipped": made.skipped,
                "skipped_files": made.skipped_files,
            }
        )
    else:
        skipped = [("Skipped", f"{count:,} ({reason})") for reason, count in made.skipped.items()]
        print_facts([("Collection", collection), ("Documents", f"{len(made):,}"), *skipped])
        print_skipped_files(made.skipped_files)


@command.command("query")
@click.argument("text", required=False)
@file_option
@click.option("--queries", metavar="FILE", help="Search for each line of a file, or of standard input for -.")
@click.option("--text-column", metavar="NAME", help="The column of queries, if they are in a table.")
@reading_options
@click.option("--no-feedback", is_flag=True, help="Do not widen the query by its best documents.")
@_ranking_options
def query(
    text: str | None,
    file: str | None,
    queries: str | None,
    text_column: str | None,
    reading: dict[str, Any],
    no_feedback: bool,
    collection: str,
    k: int,
    mode: str,
    as_json: bool,
    **opening: Any,
) -> None:
    """Show the documents that best match a text.

    \b
    Examples:
      esa search query "printer will not start" --collection tickets -k 5
      esa search query --queries questions.txt --collection tickets > hits.tsv
    """
    options: dict[str, Any] = {"k": k, "mode": mode, "feedback": not no_feedback}
    if queries is None:
        text = given_text(text, file, reading["encoding"])
        _show(_open(collection, opening).search(text, **options), as_json)
    elif text is None and file is None:
        _search_file(_open(collection, opening), queries, reading | {"column": text_column}, options, as_json)
    else:
        raise click.UsageError("--queries takes no text or --file.")


@command.command("similar")
@click.argument("title", required=False)
@click.option("--id", "id_", type=int, metavar="N", help="Name the document by its id rather than its title.")
@_ranking_options
def similar(
    title: str | None, id_: int | None, collection: str, k: int, mode: str, as_json: bool, **opening: Any
) -> None:
    """Show the documents nearest to one of the collection's own.

    \b
    Example:
      esa search similar --id 17 --collection tickets
    """
    if (document := title if id_ is None else id_) is None or (title is not None and id_ is not None):
        raise click.UsageError("Give a document's title or its --id.")
    _show(_open(collection, opening).similar(document, k, mode=mode), as_json)


def _open(folder: str, opening: dict[str, Any]) -> Collection:
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in opening.items() if source_of(name) is ParameterSource.COMMANDLINE}
    path = Path(folder).expanduser()
    _, origin = open_collection_index(path)
    return Collection(folder, open_origin(path, origin, **given))


def _show(hits: Sequence[Hit], as_json: bool) -> None:
    if as_json:
        print_json({"hits": [_as_dict(hit) | {"text": hit.text} for hit in hits]})
    elif hits:
        rows = [
            (rank, f"{hit.score:.3f}", hit.id, shortened(hit.title), *_reasons(hit)) for rank, hit in enumerate(hits, 1)
        ]
        print_table(("#", "Score", "Id", "Document", "Shared concepts", "Words"), rows, {"#", "Score", "Id"})
    else:
        notice("No document shares a word or a concept with it.")


def _search_file(
    collection: Collection, path: str, reading: dict[str, Any], options: dict[str, Any], as_json: bool
) -> None:
    from esa_search.files import read_texts

    chunks = text_chunks(chain.from_iterable(read_texts(path, **reading)), _QUERY_CHARACTERS)
    found = (pair for chunk in chunks for pair in zip(chunk, collection.search_batch(chunk, **options), strict=True))
    if as_json:
        write_json_array([{"query": text, "hits": [*map(_as_dict, hits)]}] for text, hits in found)
    else:
        write_tsv(("query", "rank", "score", "id", "title", "concepts", "words"), starmap(_as_columns, found))


def _as_columns(text: str, hits: Sequence[Hit]) -> list[Sequence[Any]]:
    rows = [(text, rank, hit.score, hit.id, hit.title, *_reasons(hit)) for rank, hit in enumerate(hits, 1)]
    return [*zip(*rows, strict=True)]


def _as_dict(hit: Hit) -> dict[str, Any]:
    return {name: value for name, value in hit._asdict().items() if name != "text"} | {
        "concepts": as_dicts(hit.concepts)
    }


def _reasons(hit: Hit) -> tuple[str, str]:
    return joined_titles(hit.concepts), ", ".join(hit.words[:_WORDS_SHOWN])
