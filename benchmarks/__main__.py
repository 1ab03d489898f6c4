"""Prints the speed table: ours, the peer and the ratio."""

from pathlib import Path

import click

from benchmarks import build_speed, command_speed, query_speed
from benchmarks.comparison import print_comparisons, save_chart

PARTS = {"build": build_speed, "query": query_speed, "command": command_speed}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--chart", type=click.Path(path_type=Path), help="Also save a chart.")
def main(parts: tuple[str, ...], chart: Path | None) -> None:
    """Measure all PARTS, or those that are named."""
    comparisons = []
    for part in parts or PARTS:
        for comparison in PARTS[part].comparisons():
            click.echo(f"{comparison.ratio:6.2f}x  {comparison.work}", err=True)
            comparisons.append(comparison)
    print_comparisons(comparisons)
    if chart:
        save_chart(comparisons, chart)


if __name__ == "__main__":
    main()
