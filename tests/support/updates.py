"""Random changes to keyed documents, and a process that is killed in the middle of one."""

import subprocess
import sys

from hypothesis import strategies as st

WORDS = st.lists(st.integers(0, 30).map("w{}".format), min_size=1, max_size=12).map(" ".join)
KEYS = st.integers(0, 11).map("k{}".format)


def changes(rows):
    """Each is a list of rows to add, or a set of keys to remove."""
    added = st.lists(rows, min_size=1, max_size=4, unique_by=lambda row: row["id"])
    return st.lists(added | st.sets(KEYS, min_size=1, max_size=3), min_size=1, max_size=7)


def apply(change, model, add, remove):
    """`model` holds the rows by key, in the order that a clean build would get them."""
    if isinstance(change, set):
        keys = sorted(change & model.keys())
        report = remove(keys)
        assert (report.added, report.replaced, report.removed) == (0, 0, len(keys))
        for key in keys:
            del model[key]
    else:
        replaced = sum(model.pop(row["id"], None) is not None for row in change)
        report = add(change)
        assert (report.added, report.replaced, report.removed) == (len(change) - replaced, replaced, 0)
        model.update((row["id"], row) for row in change)
    assert report.total == len(model)


_DYING = """
import os, shutil, sys
from esa_search import ESA, Collection, add, remove
from esa_search.tasks.search import changes

def run(folder, steps):
    def count(event, arguments):
        nonlocal steps
        writes = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.rename", "os.remove", "os.mkdir")) and (steps := steps - 1) < 0:
            os._exit(9)

    sys.addaudithook(count)
    exec(sys.argv[2])
    os._exit(0)

for steps in range(1000):
    folder = shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{steps:03d}")
    if not (child := os.fork()):
        run(folder, steps)
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != 9:
        sys.exit(status)
"""


def killed_copies(folder, statement):
    """A copy of `folder` for each file operation of `statement`, left as a kill just before it would leave it."""
    subprocess.run([sys.executable, "-c", _DYING, folder, statement], check=True)
    return sorted(folder.parent.glob(f"{folder.name}-[0-9]*"))
