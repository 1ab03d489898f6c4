"""The architecture page matches the code. import-linter checks the imports themselves."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = [ROOT / "esa_search", ROOT / "indexer" / "esa_indexer"]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_every_file_on_the_map_exists():
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", PAGE))
    assert [name for name in named if not any((place / name).exists() for place in (ROOT, *PACKAGES))] == []


@pytest.mark.parametrize("package", [package.name for package in PACKAGES])
def test_the_map_lists_the_enforced_layers_in_their_order(package):
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (layers,) = (contract["layers"] for contract in contracts if contract.get("containers") == [package])
    enforced = [name for layer in reversed(layers) for name in layer.split(" | ") if name != "__main__"]
    table = re.search(rf"\| In `[\w/]*{package}/`.*?\n\n", PAGE, re.DOTALL)[0]
    first_cells = " ".join(row.split("|")[1] for row in table.strip().splitlines()[2:])
    assert re.findall(r"`(\w+)", first_cells) == enforced


def test_one_name_means_one_class():
    trees = (ast.parse(path.read_bytes()) for package in PACKAGES for path in package.rglob("*.py"))
    names = Counter(node.name.lstrip("_") for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
