"""Whoosh's forks cannot stand beside it, so `scripts/test-forks` makes an environment for each."""

from pathlib import Path

_PYTHONS = {
    fork: Path(__file__).parents[2] / f".venv-{fork}" / "bin" / "python" for fork in ("whoosh-reloaded", "whoosh3")
}
FORK_PYTHONS = {fork: python for fork, python in _PYTHONS.items() if python.exists()}
