"""Whoosh's forks install under the same name, `whoosh`, so installing our dependency can overwrite one."""

import os
import re
import warnings
from functools import cache
from pathlib import Path

import whoosh

_FORK_METADATA = re.compile(r"(whoosh_reloaded|whoosh3)-(.+)\.dist-info", re.IGNORECASE)


@cache
def warn_of_overwritten_fork() -> None:
    """pip says nothing when it happens. The folder is listed since importlib.metadata would slow every look-up."""
    packages = Path(whoosh.__file__).parents[1]
    names = os.listdir(packages) if packages.is_dir() and whoosh.__version__ == (2, 7, 4) else []
    for match in filter(None, map(_FORK_METADATA.fullmatch, names)):
        fork, version = match[1].lower().replace("_", "-"), match[2]
        if version != "2.7.4":  # whoosh-reloaded's first release cannot be told from Whoosh by its version
            warnings.warn(
                f"{fork} {version} is installed, but Whoosh 2.7.4, which esa-search depends on, has overwritten it. "
                f"esa-search runs on either. To get the fork back, run: "
                f"pip install --force-reinstall --no-deps {fork}=={version}",
                stacklevel=2,
            )
