"""The YAML or TOML block that may open a Markdown file."""

import re
import tomllib

import yaml

_BLOCK = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_TITLE_LINE = re.compile(r"^title[ \t]*[:=](.*)", re.M | re.I)


def split_front_matter(source: str) -> tuple[str, str]:
    """The title in the front matter, or else empty, and the Markdown after it."""
    block = _BLOCK.match(source)
    if block is None:
        return "", source
    try:
        fields = _yaml_fields(block[2]) if block[1] == "---" else tomllib.loads(block[2])
    except (yaml.YAMLError, ValueError, RecursionError):
        # People write `title: Dune: a review`. The block stays in the text, as it may be prose between two rules.
        line = _TITLE_LINE.search(block[2])
        return line[1].strip().strip("\"'") if line else "", source
    if fields is None:
        return "", source
    return next((str(value) for name, value in fields.items() if name.lower() == "title"), ""), source[block.end() :]


def _yaml_fields(block: str) -> dict[str, str] | None:
    """The scalar fields of a mapping. Nodes keep `title: No` as it is written, and aliases are never expanded."""
    root = yaml.compose(block, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode):
        return None
    return {key.value: value.value for key, value in root.value if key.id == value.id == "scalar"}
