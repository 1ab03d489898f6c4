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
    target: float | None = None
    """The least ratio aimed at."""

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
        (c.work, duration(c.ours_seconds), c.peer, duration(c.peer_seconds), f"{c.ratio:.2f}x", _verdict(c))
        for c in comparisons
    ]
    print_table(("Work", "Ours", "Peer", "Its time", "Speed ratio", "Target"), rows)


def _verdict(comparison: Comparison) -> str:
    if comparison.target is None:
        return ""
    return f"{comparison.target:.2g}x" + ("" if comparison.ratio >= comparison.target else ", missed")


def save_chart(comparisons: Sequence[Comparison], path: Path) -> None:
    from matplotlib.figure import Figure

    shown = [c for c in comparisons if c.target and c.target > 1][::-1]
    figure = Figure((9, 0.42 * len(shown) + 1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [f"{c.work}\nagainst {c.peer}".replace("`", "") for c in shown], [c.ratio for c in shown], color="#4878a8"
    )
    axes.scatter(
        [c.target for c in shown], range(len(shown)), marker="|", s=300, color="black", label="target", zorder=3
    )
    axes.bar_label(bars, fmt="%.1fx", padding=6)
    axes.set(xscale="log", xlim=(1, 1.5 * max(c.ratio for c in shown)), xlabel="Times as fast as the peer")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.tick_params(axis="y", labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)
