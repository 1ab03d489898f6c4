"""`esa evaluate`"""

from pathlib import Path
from typing import Any

import click

from esa_search.cli.language import name_mismatch
from esa_search.cli.opening import open_esa
from esa_search.cli.options import (
    RECIPE_HELP,
    field_options,
    index_option,
    json_option,
    pair_columns_option,
    reading_options,
)
from esa_search.cli.output import print_json, print_table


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
    text_column: tuple[str, ...] | None,
    score_column: str | None,
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Compare scores with human judgements.

    A FILE has two texts and a score in each row. A pair with no known word in one of its texts scores 0 and counts;
    coverage is the share of the other pairs.

    \b
    Examples:
      esa evaluate wordsim353.tsv
      esa evaluate lee.cor similarities0-1.txt --index wiki
      esa evaluate men.tsv --recipe default --recipe paper --plot men.png
    """
    from esa_search.cli.scatter import check_plot_file, save_scatter
    from esa_search.files import read_judgements
    from esa_search.tasks.evaluation import evaluate

    if plot:
        check_plot_file(plot)
    sets = read_judgements(files, text_column=text_column, score_column=score_column, **reading)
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


def _figures(result: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if name != "scores"}


def _cells(result: Any) -> list[str]:
    correlations = _figure(result.spearman, result.spearman_interval), _figure(result.pearson, result.pearson_interval)
    return [f"{result.pairs:,}", *correlations, f"{result.coverage:.1%}"]


def _figure(value: float | None, interval: tuple[float, float] | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.3f} [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else f"{value:.3f}"
