"""`esa search`"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from esa_search.cli.build_report import print_skipped_files, print_update
from esa_search.cli.language import check_text_language, checking_language, name_mismatch
from esa_search.cli.opening import open_esa
from esa_search.cli.options import (
    combined,
    encoding_option,
    esa_options,
    file_option,
    given_keys,
    given_text,
    json_option,
    k_option,
    keys_file_option,
    purge_option,
    reading_options,
    source_option,
    table_options,
)
from esa_search.cli.output import as_dicts, joined_titles, notice, print_facts, print_json, print_table, shortened
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.results.matches import Hit
from esa_search.scoring.batches import text_chunks
from esa_search.tasks.search.collection import Collection
from esa_search.tasks.search.origin import open_collection_index, open_origin
from esa_search.tasks.search.searcher import MODES

_WORDS_SHOWN = 5
_CHARACTERS_BEFORE_A_WORD = 12
_QUERY_CHARACTERS = 4_000  # at once; their hits hold whole texts


def _conditions(context: click.Context, option: click.Parameter, specs: tuple[str, ...]) -> dict[str, list[str]] | None:
    where: dict[str, list[str]] = {}
    for name, equals, value in (spec.partition("=") for spec in specs):
        if not equals or not name.strip() or name.rstrip()[-1] in "!<>" or value.startswith("="):
            raise click.BadParameter(f"{name + equals + value!r} is not NAME=VALUE, such as status=open.")
        where.setdefault(name.strip(), []).append(value)
    return where or None


_collection_option = click.option("--collection", required=True, metavar="DIR", help="The collection's folder.")
_ranking_options = combined(
    _collection_option,
    k_option("How many documents."),
    click.option(
        "--mode", default="fused", type=click.Choice(MODES, case_sensitive=False),
        show_default=True, help="Rank by concepts and words together, or by one of them.",
    ),
    click.option(
        "--where", metavar="NAME=VALUE", multiple=True, callback=_conditions,
        help="Only documents with this metadata. Repeat it: every name must match, with any of its values.",
    ),
    click.option("--min-score", type=float, default=0.0, metavar="X", help="Leave out weaker hits. Try 0.2."),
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
      esa search add notes/new.md --collection my-notes
    """


@command.command("index")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@_collection_option
@click.option("--overwrite", is_flag=True, help="Replace a collection that is already there.")
@click.option("--language", metavar="CODE", help="Picks the stemmer for BM25. [default: detected, else the index's]")
@table_options
@reading_options
@esa_options
@json_option
def index(
    sources: tuple[str, ...],
    collection: str,
    columns: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Save documents as a collection. A SOURCE is anything that `esa build` reads, or one Whoosh index.

    \b
    Examples:
      esa search index tickets.csv --title-column subject --collection tickets --index wiki
      esa search index their/index --collection by-meaning
    """
    from esa_search.tasks.search.whoosh_source import whoosh_location

    options = {name: opening.pop(name) for name in ("overwrite", "language")}
    if whoosh_location(sources) and opening["index"] is None:
        # With no other index named, the options for reading an index can only mean this one.
        columns["text_column"] = columns["text_column"] or [*(opening.pop("field") or ())] or None
        columns["title_column"] = columns["title_column"] or opening.pop("title_field")
        options["index_name"] = opening.pop("index_name")
    esa = open_esa(**opening)
    made = Collection.build(list(sources), collection, esa, trust=opening["trust"], **columns, **reading, **options)
    if made.language != esa.language:
        name_mismatch("the documents", made.language, esa.language)
    if as_json:
        print_json(
            {
                "collection": made.folder,
                "language": made.language,
                "documents": len(made),
                "skipped": made.skipped,
                "skipped_files": made.skipped_files,
            }
        )
    else:
        skipped = [("Skipped", f"{count:,} ({reason})") for reason, count in made.skipped.items()]
        is_detected = not options["language"] and made.language != (esa.language or "en")
        language = made.language + " (detected)" * is_detected
        print_facts([("Collection", collection), ("Language", language), ("Documents", f"{len(made):,}"), *skipped])
        print_skipped_files(made.skipped_files)


@command.command("add")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@_collection_option
@table_options
@reading_options
@esa_options
@json_option
def add(
    sources: tuple[str, ...],
    collection: str,
    columns: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Add documents to a collection, or replace them by their keys.

    \b
    Example:
      esa search add new-tickets.csv --collection tickets
    """
    print_update(_open(collection, opening).add(list(sources), **columns, **reading), "document", as_json)


@command.command("remove")
@click.argument("keys", metavar="KEY...", nargs=-1)
@_collection_option
@keys_file_option
@encoding_option
@source_option
@purge_option
@esa_options
@json_option
def remove(
    keys: tuple[str, ...],
    collection: str,
    file: str | None,
    encoding: str | None,
    source: str | None,
    purge: bool,
    as_json: bool,
    **opening: Any,
) -> None:
    """Remove documents from a collection, by key or by title.

    \b
    Example:
      esa search remove T-17 T-18 --collection tickets
    """
    names = given_keys(keys, file, encoding)
    print_update(_open(collection, opening).remove(names, source=source, purge=purge), "document", as_json)


@command.command("sync")
@click.argument("whoosh_index", required=False)
@_collection_option
@esa_options
@json_option
def sync(whoosh_index: str | None, collection: str, as_json: bool, **opening: Any) -> None:
    """Take over the changes in the Whoosh index that a collection was made from.

    Give WHOOSH_INDEX only if it has moved.

    \b
    Example:
      esa search sync --collection by-meaning
    """
    print_update(_open(collection, opening).sync(whoosh_index, trust=opening["trust"]), "document", as_json)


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
    where: dict[str, list[str]] | None,
    min_score: float,
    as_json: bool,
    **opening: Any,
) -> None:
    """Show the documents that best match a text.

    \b
    Examples:
      esa search query "printer will not start" --collection tickets -k 5
      esa search query --queries questions.txt --collection tickets > hits.tsv
    """
    options: dict[str, Any] = {
        "k": k,
        "mode": mode,
        "feedback": not no_feedback,
        "where": where,
        "min_score": min_score,
    }
    if queries is None:
        text = given_text(text, file, reading["encoding"])
        opened = _open(collection, opening)
        check_text_language(text, _query_language(opened, mode))
        _show(opened.search(text, **options), options, as_json)
    elif text is None and file is None:
        _search_file(_open(collection, opening), queries, reading | {"column": text_column}, options, as_json)
    else:
        raise click.UsageError("--queries takes no text or --file.")


@command.command("similar")
@click.argument("title", required=False)
@click.option("--key", metavar="KEY", help="Name the document by your own id for it.")
@click.option("--id", "id_", type=int, metavar="N", help="Name the document by its position, a hit's Id.")
@source_option
@_ranking_options
def similar(
    title: str | None, key: str | None, id_: int | None, collection: str, as_json: bool, **opening: Any
) -> None:
    """Show the documents nearest to one of the collection's own.

    \b
    Example:
      esa search similar --key T-17 --collection tickets
    """
    if [title, key, id_].count(None) != 2:
        raise click.UsageError("Give a document's title, its --key or its --id.")
    options = {name: opening.pop(name) for name in ("k", "mode", "where", "min_score", "source")}
    _show(_open(collection, opening).similar(title if id_ is None else id_, key=key, **options), options, as_json)


def _open(folder: str, opening: dict[str, Any]) -> Collection:
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in opening.items() if source_of(name) is ParameterSource.COMMANDLINE}
    path = Path(folder).expanduser()
    _, origin = open_collection_index(path)
    return Collection(folder, open_origin(path, origin, **given))


def _query_language(collection: Collection, mode: str) -> str | None:
    """BM25 alone makes no use of the index."""
    return collection.language if mode == "bm25" else collection.esa.language


def _show(hits: Sequence[Hit], options: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json({"hits": [_as_dict(hit) | {"text": hit.text} for hit in hits]})
    elif hits:
        # A position beside the user's own id would be taken for it.
        ids = "Key" if any(hit.key for hit in hits) else "Id"
        rows = [
            (
                rank,
                f"{hit.score:.3f}",
                hit.key if ids == "Key" else hit.id,
                shortened(hit.title),
                *_reasons(hit),
                _excerpt(hit),
            )
            for rank, hit in enumerate(hits, 1)
        ]
        print_table(("#", "Score", ids, "Document", "Shared concepts", "Words", "Passage"), rows, {"#", "Score", "Id"})
    else:
        which = "No document that passes --where" if options["where"] else "No document"
        notice(f"{which} {'reaches --min-score' if options['min_score'] else 'shares a word or a concept with it'}.")


def _excerpt(hit: Hit) -> str:
    """Of a long document's best passage, from near the first word that matched."""
    if hit.passage == hit.text:
        return ""
    passage = " ".join(hit.passage.split())
    found = [at for word in hit.words if (at := passage.lower().find(word.lower())) >= 0]
    start = passage.rfind(" ", 0, max(min(found, default=0) - _CHARACTERS_BEFORE_A_WORD, 0)) + 1
    return shortened(f"...{passage[start:]}" if start else passage)


def _search_file(
    collection: Collection, path: str, reading: dict[str, Any], options: dict[str, Any], as_json: bool
) -> None:
    from esa_search.files import read_texts

    texts = chain.from_iterable(read_texts(path, **reading))
    chunks = text_chunks(checking_language(texts, _query_language(collection, options["mode"])), _QUERY_CHARACTERS)
    found = (pair for chunk in chunks for pair in zip(chunk, collection.search_batch(chunk, **options), strict=True))
    if as_json:
        write_json_array([{"query": text, "hits": [*map(_as_dict, hits)]}] for text, hits in found)
    else:
        header = ("query", "rank", "score", "id", "title", "concepts", "words") + ("key",) * collection.has_keys
        write_tsv(header, (_as_columns(text, hits)[: len(header)] for text, hits in found))


def _as_columns(text: str, hits: Sequence[Hit]) -> list[Sequence[Any]]:
    rows = [
        (text, rank, hit.score, hit.id, hit.title, *_reasons(hit), hit.key or "") for rank, hit in enumerate(hits, 1)
    ]
    return [*zip(*rows, strict=True)]


def _as_dict(hit: Hit) -> dict[str, Any]:
    return {name: value for name, value in hit._asdict().items() if name != "text"} | {
        "concepts": as_dicts(hit.concepts)
    }


def _reasons(hit: Hit) -> tuple[str, str]:
    return joined_titles(hit.concepts), ", ".join(hit.words[:_WORDS_SHOWN])
