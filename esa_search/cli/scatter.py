"""Plots scores against human judgements."""

from collections.abc import Sequence
from pathlib import Path

from esa_indexer.base.errors import InputError
from esa_indexer.base.extras import require
from esa_search.files import Judgements
from esa_search.tasks.evaluation import Evaluation

_FORMATS = (".png", ".svg", ".pdf")
_LINEAR_BELOW = 1e-3  # most scores are small, so the axis is logarithmic above this


def check_plot_file(path: Path) -> None:
    """Fails before the work rather than after it."""
    require("matplotlib", "plot")
    if path.suffix.lower() not in _FORMATS or not path.parent.is_dir():
        raise InputError(f"Cannot save a plot as {path}. Give a {', '.join(_FORMATS)} file in a folder that exists.")


def save_scatter(
    path: Path, sets: Sequence[Judgements], recipes: Sequence[str], grid: Sequence[Sequence[Evaluation]]
) -> None:
    """A panel for each set (down) and recipe (across)."""
    figure = require("matplotlib.figure", "plot").Figure((4.5 * len(recipes), 3.6 * len(sets)), layout="constrained")
    for judgements, results, panels in zip(
        sets, grid, figure.subplots(len(sets), len(recipes), squeeze=False), strict=True
    ):
        for recipe, result, panel in zip(recipes, results, panels, strict=True):
            panel.scatter(judgements.scores, result.scores, s=8, alpha=0.5, linewidths=0)
            panel.set_yscale("symlog", linthresh=_LINEAR_BELOW)
            panel.set(xlabel="Human score", ylabel="ESA relatedness", ylim=(-_LINEAR_BELOW / 5, 1.3))
            agreement = (
                "" if result.spearman is None else f"\nSpearman {result.spearman:.3f}, Pearson {result.pearson:.3f}"
            )
            panel.set_title(f"{judgements.name}, {recipe}{agreement}", fontsize=10, parse_math=False)
    figure.savefig(path, dpi=130)
