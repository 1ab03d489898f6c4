"""Imports of optional packages."""

import importlib
from types import ModuleType

from esa_indexer.base.errors import MissingExtraError


def require(module: str, extra: str, needed_by: object = "This") -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{needed_by} needs {module}, which is not installed. "
            f'In the esa-search folder, run: pip install ".[{extra}]"'
        ) from error
