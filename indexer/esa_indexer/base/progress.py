"""Progress bars, on standard error and only when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str, total: int | None, unit: str, wanted: bool = True) -> Iterator[Callable[[int], object]]:
    """Yields a function that advances the bar. Quick work shows none."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=unit, unit_scale=True, delay=0.3, leave=False) as bar:
        yield bar.update
