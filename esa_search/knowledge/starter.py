"""The starter index, built from the bundled word counts on first use."""

import shutil
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import Stemmer
import xxhash

import esa_starter
from esa_indexer.base.folders import cache_folder
from esa_indexer.base.version import __version__


def starter_folder(rebuild: bool = False) -> Path:
    # The sizes stand for the data: reading it all would slow every look-up.
    sizes = sorted(path.stat().st_size for path in Path(esa_starter.__file__).parent.glob("*.xz"))
    digest = xxhash.xxh32_hexdigest(ascii((sizes, Stemmer.version())).encode())
    folder = cache_folder() / f"starter-{__version__}-{digest}"
    try:
        return _built(folder, rebuild)
    except OSError:  # the cache is not writable
        return _built(Path(_temporary_folder().name, folder.name), rebuild)


def is_starter(folder: Path) -> bool:
    folder = folder.expanduser().resolve()
    return folder.parent == cache_folder().resolve() and folder.name.startswith("starter-")


def _built(folder: Path, rebuild: bool) -> Path:
    if not rebuild and any(folder.glob("*.toc")):
        return folder
    from filelock import FileLock

    from esa_indexer.building.build import build
    from esa_indexer.sources.bundled import vital_articles, wordnet

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if rebuild or not any(folder.glob("*.toc")):  # another process may have built it while we waited
            if sys.stderr and sys.stderr.isatty():
                print("Building the starter index. This happens once.", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)  # a build would refuse what is too damaged to recognise
            build([vital_articles(), wordnet()], folder, overwrite=True)
    return folder


@cache
def _temporary_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="esa-starter-", ignore_cleanup_errors=True)
