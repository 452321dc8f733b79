import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from svdcore import InputError
from svdcore.values import (
    as_values,
    block_edges,
    column_moments,
    column_ranges,
    entries,
    pooled,
    transposed,
    window,
)

RNG = np.random.default_rng(0)
DENSE = RNG.standard_normal((30, 12)) * (RNG.random((30, 12)) < 0.3)
DENSE[:, 3], DENSE[:, 4], DENSE[:, 5] = 0, 7, -1 - RNG.random(30)
both_kinds = pytest.mark.parametrize("values", [DENSE, sparse.csr_array(DENSE)])


@both_kinds
def test_windows(values):
    rows, columns = np.array([9, 2]), np.array([4, 0, 5])
    assert_array_equal(window(values, rows, columns), DENSE[rows][:, columns])
    assert_array_equal(window(values, slice(25, 99), columns), DENSE[25:, columns])
    assert_array_equal(window(transposed(values)), DENSE.T)


@both_kinds
def test_block_means(values):
    found = pooled(values, block_edges(30, 6), block_edges(12, 6))
    assert_allclose(found, DENSE.reshape(6, 5, 6, 2).mean(axis=(1, 3)), atol=1e-15)


@both_kinds
def test_column_figures_count_the_zeros(values):
    assert_array_equal(column_ranges(values), [DENSE.min(axis=0), DENSE.max(axis=0)])
    units, centres = np.arange(1.0, 13), np.linspace(-1, 1, 12)
    moved = DENSE / units - centres
    assert_allclose(
        column_moments(values, units, centres), [moved.sum(axis=0), (moved**2).sum(axis=0)]
    )


def test_runs_of_entries_cover_empty_and_split_rows():
    A = DENSE * (np.arange(30) % 4 > 0)[:, None]
    runs = list(entries(sparse.csr_array(A), width=50_000))
    rows, columns, data = np.hstack(runs)
    assert len(runs) > 10
    assert_array_equal([rows, columns, data], [*np.nonzero(A), A[A != 0]])


def test_sparse_input_is_checked_and_left_unchanged():
    twice = sparse.csr_array(([1.0, 2.0], [1, 1], [0, 0, 2]), shape=(2, 2))
    assert as_values(twice).data.tolist() == [3]
    assert twice.data.tolist() == [1, 2]
    with pytest.raises(InputError, match="Row 2, column 1 is nan"):
        as_values(sparse.coo_matrix([[0, 1], [np.nan, 0]]))
    with pytest.raises(InputError, match="complex"):
        as_values(sparse.csc_array([[1j]]))
