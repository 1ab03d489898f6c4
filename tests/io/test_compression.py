import bz2
import gzip
import lzma
import random

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import HEAD_BYTES, open_input, read_head
from support.reading import write

DATA = random.Random(0).randbytes(100_000).hex().encode()
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("named", [True, False])
def test_every_stream_is_read_and_progress_ends_at_the_size_on_disk(tmp_path, suffix, named):
    path = write(tmp_path / f"a{suffix * named}", PACKERS[suffix](DATA) + PACKERS[suffix](b"more"))
    with open_input(path) as file:
        start, step = file.read(10), file.advance()
        assert start + file.read() == DATA + b"more"
        assert step + file.advance() == path.stat().st_size
    assert read_head(path) == DATA[:HEAD_BYTES]


@pytest.mark.parametrize("suffix", PACKERS)
def test_cut_off_and_damaged_data_is_named(tmp_path, suffix):
    packed = PACKERS[suffix](DATA)
    for content, cause in [(packed[:-500], "is cut short"), (packed[:99] + bytes(99) + packed[198:], "is damaged")]:
        path = write(tmp_path / f"a{suffix}", content)
        with pytest.raises(SourceError, match=f"a{suffix} {cause}"), open_input(path) as file:
            file.read()


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(SourceError, match="nothing does not exist"):
        read_head(tmp_path / "nothing")
    with pytest.raises(SourceError, match="is a folder"):
        read_head(tmp_path)


def test_the_callers_own_errors_pass_through(tmp_path):
    with pytest.raises(KeyError), open_input(write(tmp_path / "a", "text")):
        raise KeyError
