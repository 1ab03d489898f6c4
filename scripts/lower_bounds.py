"""Prints pip constraints that pin each dependency, and each extra for users, to its lower bound."""

import re
import sys
import tomllib
from pathlib import Path

DEVELOPERS_EXTRAS = {"test", "bench", "lint"}


def main() -> None:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [group for name, group in project["optional-dependencies"].items() if name not in DEVELOPERS_EXTRAS]
    for group in project["dependencies"], *extras:
        for requirement in group:
            bound = re.match(r"([\w.-]+)(?:\[.*\])?[>=]=([\w.]+)", requirement)
            if bound is None:
                sys.exit(f"pyproject.toml gives {requirement!r} no lower bound.")
            print(f"{bound[1]}=={bound[2]}")


if __name__ == "__main__":
    main()
