"""The architecture page matches the code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_architecture_map_is_true():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", text))
    packages = [ROOT / "esa_search", ROOT / "indexer" / "esa_indexer"]
    assert [name for name in named if not any((place / name).exists() for place in (ROOT, *packages))] == []
    folders = {f"{init.parent.name}/" for package in packages for init in package.glob("*/__init__.py")}
    assert folders - named == set()
