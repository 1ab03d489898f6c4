"""One row of the speed table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import print_table


class Comparison(NamedTuple):
    work: str
    peer: str
    ours_seconds: float
    peer_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.ours_seconds


def duration(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 0.1
        else f"{seconds * 1e3:.1f} ms"
        if seconds >= 1e-3
        else f"{seconds * 1e6:.1f} µs"
    )


def print_comparisons(comparisons: Sequence[Comparison]) -> None:
    rows = [
        (c.work, duration(c.ours_seconds), c.peer, duration(c.peer_seconds), f"{c.ratio:.2f}x") for c in comparisons
    ]
    print_table(("Work", "Ours", "Peer", "Its time", "Speed ratio"), rows)


def save_chart(comparisons: Sequence[Comparison], path: Path) -> None:
    """A bar for each comparison, from 1x: to the right where we are faster, to the left where we are slower."""
    from matplotlib.figure import Figure

    ranked = sorted(comparisons, key=lambda c: c.ratio)
    ratios = [c.ratio for c in ranked]
    figure = Figure((10, 0.24 * len(ranked) + 0.7), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [f"{c.work}; against {c.peer}".replace("`", "") for c in ranked],
        [ratio - 1 for ratio in ratios],
        left=1,
        color=["#4878a8" if ratio >= 1 else "#c0703c" for ratio in ratios],
    )
    axes.bar_label(bars, [f"{ratio:.2f}x" for ratio in ratios], padding=4, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(min(1, *ratios) / 2, 2 * max(1, *ratios)), xlabel="Times as fast as the peer")
    axes.margins(y=0.01)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.tick_params(axis="y", labelsize=8, length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(path, dpi=110)
