"""`esa build`"""

from typing import Any

import click

from esa_search.cli.build_report import print_report
from esa_search.cli.options import (
    json_option,
    overwrite_option,
    reading_options,
    select_option,
    table_options,
    vocabulary_option,
)

_COUNT = click.IntRange(min=0)


@click.command("build")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--index", metavar="DIR", help="The folder to write. A wiki that is built by name needs none.")
@overwrite_option
@click.option(
    "--language", metavar="CODE", help="Picks the stemmer and stop list. [default: the dump's, else detected]"
)
@select_option
@click.option("--min-words", type=_COUNT, metavar="N", help="Drop texts with fewer non-stop words. [wikipedia: 100]")
@click.option(
    "--min-links", type=_COUNT, metavar="N", help="Drop pages with fewer links both in and out. [wikipedia: 5]"
)
@click.option("--min-df", type=_COUNT, metavar="N", help="Drop terms found in fewer concepts. [wikipedia: 3]")
@click.option(
    "--max-concepts", type=click.IntRange(min=1), metavar="N", help="Keep the best linked. [wikipedia: 250000]"
)
@table_options
@reading_options
@vocabulary_option
@click.option(
    "--examples", metavar="FILE", help="A table of texts with their subjects, whose words add to those concepts."
)
@click.option("--allow-partial", is_flag=True, help="Index what there is of a dump that is cut short.")
@click.option(
    "--pages", metavar="WARC", multiple=True, help="Crawled pages of a web directory's sites. Repeat it for several."
)
@click.option("--all-languages", is_flag=True, help="Keep a web directory's non-English branches.")
@click.option("--mirror", metavar="URL", help="Download dumps from this mirror.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="How many cores to use. [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask cluster.")
@json_option
def command(
    sources: tuple[str, ...], columns: dict[str, Any], reading: dict[str, Any], as_json: bool, **options: Any
) -> None:
    """Build an index from a wiki, a dump or your own documents.

    A SOURCE is a file, a folder, a wiki's name (simplewiki, enwiki, dewiki, ...), `starter` or `wordnet`.
    Run an interrupted build again, and it resumes.

    \b
    Examples:
      esa build simplewiki
      esa build dump.xml.bz2 wordnet --index wiki
      esa build articles.jsonl --select wikipedia --index wiki
      esa build notes/ --index notes-index
      esa build thesaurus.ttl --examples labelled.csv --index subjects
      esa build starter glossary.csv --index mine
      esa build tickets.csv --group-by product --text-column body --index products
    """
    from esa_search.tasks.indexing.building import build

    print_report(build(list(sources), **columns, **reading, **options), as_json)
