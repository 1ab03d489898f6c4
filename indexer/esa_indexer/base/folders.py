"""Where esa-search keeps things for the user, and whether a file has changed."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "esa-search"


def cache_folder() -> Path:
    """Holds only what can be made again: the starter index, statistics and downloaded dumps."""
    return Path(os.environ.get("ESA_CACHE") or platformdirs.user_cache_dir(APP_NAME))


def data_folder() -> Path:
    """Holds the indexes that were built by a wiki's name."""
    return Path(os.environ.get("ESA_DATA") or platformdirs.user_data_dir(APP_NAME))


def file_stamp(file: Path) -> tuple[str, int, int, int]:
    """Differs once the file is written again. A copy can keep the time of modification, but not that of change."""
    state = file.stat()
    return str(file.resolve()), state.st_size, state.st_mtime_ns, state.st_ctime_ns
