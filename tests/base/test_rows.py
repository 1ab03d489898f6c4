"""Our sparse rows against scipy's."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from esa_indexer.base.array_file import read_arrays, write_arrays
from esa_indexer.base.rows import Rows, aligned, from_dense, from_entries, side_by_side, stack, starts_of

matrices = arrays(np.uint32, (4, 6), elements=st.sampled_from([0, 0, 0, 1, 5]))


def rows_of(matrix):
    sparse = csr_matrix(matrix)
    return Rows(sparse.indptr.astype(np.int64), sparse.indices.astype(np.uint32), sparse.data)


def dense(rows):
    return csr_matrix((rows.values, rows.ids, rows.starts), (rows.row_count, 6)).toarray().tolist()


@given(matrices, matrices, matrices)
def test_operations(a, b, c):
    parts = [*map(rows_of, (a, b, c))]
    filled = aligned(parts)
    assert [*map(dense, filled)] == [a.tolist(), b.tolist(), c.tolist()]
    assert filled[0].ids.tolist() == rows_of(a + b + c).ids.tolist()
    joined = side_by_side(parts)
    assert (
        dense(joined) == dense(from_entries(joined.row_numbers(), joined.ids, joined.values, 4)) == (a + b + c).tolist()
    )
    assert dense(parts[0].take(np.array([3, 0, 3]))) == a[[3, 0, 3]].tolist()
    assert dense(parts[0].where(parts[0].values > 1)) == (a * (a > 1)).tolist()
    assert parts[0].sums(parts[0].values).tolist() == a.sum(axis=1).tolist()


@given(matrices, matrices)
def test_algebra(a, b):
    rows, numbers = rows_of(a), np.arange(6.0)
    assert dense(stack([rows, from_dense(b)], dtype=np.uint32)) == [*a.tolist(), *b.tolist()]
    assert rows.transposed(6).to_csr(4).toarray().tolist() == a.T.tolist()
    assert rows.dots(numbers).tolist() == (a @ numbers).tolist()
    assert dense(rows.times(numbers[:4])) == (a * numbers[:4, None]).tolist()
    np.testing.assert_allclose(dense(rows.unit()), normalize(a))
    assert dense(rows.renumbered(np.array([5, 4, 3, 2, -1, 0], np.int32))) == (a * (numbers != 4))[:, ::-1].tolist()


def test_an_array_file_is_read_only_when_whole(tmp_path):
    written = {"odd": np.arange(3, dtype=np.uint8), "none": np.zeros((0, 2)), "grid": np.eye(2)}
    write_arrays(tmp_path / "file", written)
    assert {k: v.tolist() for k, v in read_arrays(tmp_path / "file").items()} == {
        k: v.tolist() for k, v in written.items()
    }
    data = (tmp_path / "file").read_bytes()
    for damaged in (b"", data[:-1], data[:-12] + b"\1" + data[-11:]):
        (tmp_path / "damaged").write_bytes(damaged)
        assert read_arrays(tmp_path / "damaged") is None


@given(st.lists(st.lists(st.booleans(), max_size=5), max_size=5))
def test_split_gives_each_row_s_unflagged_and_then_its_flagged_entries(flags):
    flat = np.array([flag for row in flags for flag in row], bool)
    rows = Rows(starts_of([*map(len, flags)]), np.arange(len(flat)), np.arange(len(flat)) / 2)
    split = rows.split(flat)
    entries = [range(*rows.starts[row : row + 2]) for row in range(len(flags))]
    expected = [[entry for entry in row if flat[entry] == flag] for row in entries for flag in (False, True)]
    assert [split.between(row, row + 1).ids.tolist() for row in range(split.row_count)] == expected
    assert (split.values == split.ids / 2).all()
