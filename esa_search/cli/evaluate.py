"""`esa evaluate`"""

from pathlib import Path
from typing import Any

import click

from esa_indexer.base.errors import SourceError
from esa_search.cli.language import name_mismatch
from esa_search.cli.opening import open_esa
from esa_search.cli.options import (
    RECIPE_HELP,
    field_options,
    index_option,
    json_option,
    k_option,
    min_weight_option,
    pair_columns_option,
    reading_options,
)
from esa_search.cli.output import advise, print_json, print_table
from esa_search.esa import ESA


@click.command("evaluate")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@index_option
@click.option(
    "--recipe",
    "recipes",
    multiple=True,
    default=["default"],
    metavar="NAME",
    help=f"{RECIPE_HELP}. Repeat it to compare several.",
)
@click.option(
    "--resamples",
    default=1000,
    type=click.IntRange(0, 100_000),
    metavar="N",
    show_default=True,
    help="For the 95% intervals; 0 leaves them out.",
)
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Save a scatter plot (.png, .svg or .pdf)."
)
@k_option("For tagging: how many concepts count for precision, recall and F1.", default=5)
@min_weight_option
@pair_columns_option
@click.option("--score-column", metavar="NAME", help="The column with the scores.")
@reading_options
@field_options
@json_option
def command(
    files: tuple[str, ...],
    recipes: tuple[str, ...],
    resamples: int,
    plot: Path | None,
    k: int,
    min_weight: float,
    text_column: tuple[str, ...] | None,
    score_column: str | None,
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Compare scores with human judgements, or tags with the subjects that people gave.

    A FILE has two texts and a score in each row. A pair with no known word in one of its texts scores 0 and counts;
    coverage is the share of the other pairs. To measure tagging, give a FILE with the columns text and subjects.

    \b
    Examples:
      esa evaluate wordsim353.tsv
      esa evaluate lee.cor similarities0-1.txt --index wiki
      esa evaluate men.tsv --recipe default --recipe paper --plot men.png
      esa evaluate labelled.csv --index subjects -k 5
    """
    may_be_tagging = not (text_column or score_column) and all(Path(file).is_file() for file in files)
    if may_be_tagging and all(_has_subjects(file, reading) for file in files):
        if plot:
            raise click.UsageError("--plot is for pairs with scores, not for tagging.")
        opened = [open_esa(recipe=recipe, **opening) for recipe in recipes]
        _evaluate_tagging(files, opened, as_json, k=k, min_weight=min_weight, **reading)
        return
    from esa_search.cli.scatter import check_plot_file, save_scatter
    from esa_search.files import read_judgements
    from esa_search.tasks.evaluation import evaluate

    if plot:
        check_plot_file(plot)
    try:
        sets = read_judgements(files, text_column=text_column, score_column=score_column, **reading)
    except SourceError as error:
        if not may_be_tagging:
            raise
        raise SourceError(
            f"{error}\nTo measure tagging instead, each file needs the columns 'text' and 'subjects'."
        ) from error
    opened = [open_esa(recipe=recipe, **opening) for recipe in recipes]
    grid = [[evaluate(esa, one.pairs, one.scores, resamples) for esa in opened] for one in sets]
    names = [str(esa.recipe) for esa in opened]
    results = [(one.name, *pair) for one, row in zip(sets, grid, strict=True) for pair in zip(names, row, strict=True)]
    if as_json:
        print_json([{"file": name, "recipe": recipe} | _figures(result) for name, recipe, result in results])
    else:
        interval = " [95%]" if resamples else ""
        header = "File", "Recipe", "Pairs", f"Spearman{interval}", f"Pearson{interval}", "Coverage"
        print_table(
            header, [(name, recipe, *_cells(result)) for name, recipe, result in results], {"Pairs", "Coverage"}
        )
    for one, (result, *_) in zip(sets, grid, strict=True):
        name_mismatch(f"texts in {one.name}", result.other_language, opened[0].language)
    if plot:
        save_scatter(plot, sets, names, grid)


def _has_subjects(file: str, reading: dict[str, Any]) -> bool:
    from esa_indexer.io.file_options import FileOptions
    from esa_indexer.sources.vocabularies.examples import has_examples

    return has_examples(Path(file), FileOptions(**reading))


def _evaluate_tagging(files: tuple[str, ...], opened: list[ESA], as_json: bool, **options: Any) -> None:
    from esa_search.tasks.tagging import evaluate_tagging

    results = [(file, str(esa.recipe), evaluate_tagging(esa, file, **options)) for file in files for esa in opened]
    if as_json:
        print_json([{"file": file, "recipe": recipe} | vars(result) for file, recipe, result in results])
    else:
        k = options["k"]
        measures = f"Precision@{k}", f"Recall@{k}", f"F1@{k}", f"R-precision@{k}", "nDCG@10"
        rows = [
            (
                file,
                recipe,
                f"{one.texts:,}",
                *map("{:.3f}".format, (one.precision, one.recall, one.f1, one.r_precision, one.ndcg)),
            )
            for file, recipe, one in results
        ]
        print_table(("File", "Recipe", "Texts", *measures), rows, {"Texts", *measures})
    advise(dict.fromkeys(note for *_, result in results for note in result.advice))


def _figures(result: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if name != "scores"}


def _cells(result: Any) -> list[str]:
    correlations = _figure(result.spearman, result.spearman_interval), _figure(result.pearson, result.pearson_interval)
    return [f"{result.pairs:,}", *correlations, f"{result.coverage:.1%}"]


def _figure(value: float | None, interval: tuple[float, float] | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.3f} [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else f"{value:.3f}"
