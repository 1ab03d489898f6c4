"""Top k against a full sort."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.base.top_k import top_k, top_k_by_row

scores = st.lists(st.sampled_from([-3.0, 0.0, 0.01, 0.2, 0.2, 1.0, 3.0]), max_size=12)


@given(scores, st.integers(1, 14))
def test_top_k_is_the_start_of_a_stable_sort(values, k):
    expected = sorted((n for n, value in enumerate(values) if value > 0), key=lambda n: -values[n])[:k]
    assert top_k(np.array(values), k).tolist() == expected


@given(st.lists(scores, max_size=4), st.integers(1, 6), st.randoms())
def test_each_row_keeps_its_largest_entries_in_their_order(rows, k, chance):
    entries = [list(zip(chance.sample(range(20), len(row)), row, strict=True)) for row in rows]
    flat = np.array([entry for row in entries for entry in row]).reshape(-1, 2)
    kept = top_k_by_row(Rows(starts_of([*map(len, rows)]), flat[:, 0].astype(int), flat[:, 1]), k)
    for number, row in enumerate(entries):
        best = sorted(row, key=lambda entry: (-abs(entry[1]), entry[0]))[:k]
        assert list(zip(*kept.between(number, number + 1)[1:], strict=True)) == [e for e in row if e in best]
