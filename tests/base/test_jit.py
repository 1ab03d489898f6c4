"""Whatever state numba's cache is in, a kernel costs at most a compilation."""

import os
import subprocess
import sys

SCRIPT = """
import numpy as np
from esa_indexer.base.jit import Kernel

@Kernel
def total(values):
    return values[0] + values[1]

sums = [total(np.arange(5, 7, dtype=kind), steps=10**9) for kind in ("i8", "f8")]
print(*sums, len(total._compiled.stats.cache_hits))
"""


def test_a_damaged_cache_is_mended_and_an_unusable_one_passed_over(tmp_path):
    (tmp_path / "kernel.py").write_text(SCRIPT)
    cache = tmp_path / "cache"

    def cache_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        *sums, hits = subprocess.check_output([sys.executable, tmp_path / "kernel.py"], env=environment).split()
        assert sums == [b"11", b"11.0"]
        return int(hits)

    assert (cache_hits(), cache_hits()) == (0, 2)
    for pattern, share in ("*.nbi", 0), ("*.1.nbc", 0.5), ("*.2.nbc", 0):
        (path,) = cache.rglob(pattern)
        path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
        assert cache_hits() < 2
    cache_hits()
    assert cache_hits() == 2
    (index,) = cache.rglob("*.nbi")
    index.unlink()
    index.mkdir()  # unusable even for root
    assert cache_hits() == 0
