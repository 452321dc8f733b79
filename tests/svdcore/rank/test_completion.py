import numpy as np
import pytest

from svdcore.rank.completion import complete, fill_with_means
from svdcore.rank.fill_trial import extrapolated


def miss(filled, whole, gaps):
    return np.sqrt(np.mean((filled - whole)[gaps] ** 2))


def two_scales(rng, rows=400):
    """Two unrelated blocks of five columns, each nearly of rank one."""
    return np.repeat(rng.standard_normal((rows, 2)), 5, axis=1) + rng.normal(0, 0.1, (rows, 10))


def curves(rng, rows=300):
    level, slope = np.linspace(0, 5, rows), rng.standard_normal(rows) / 3
    return level[:, None] + np.outer(slope, np.linspace(0, 1, 8)) + rng.normal(0, 0.02, (rows, 8))


def test_cells_that_go_missing_together_are_tested_together():
    rng = np.random.default_rng(0)
    whole, gaps = two_scales(rng), np.zeros((400, 10), dtype=bool)
    gaps[rng.random(400) < 0.25, :5] = True
    found = complete(np.where(gaps, np.nan, whole))
    # Scattered cells would be predicted to 0.1, but nothing predicts a whole block.
    assert found.error == pytest.approx(miss(found.values, whole, gaps), rel=0.25)
    assert found.error > 0.7


def test_the_error_is_that_of_the_columns_with_gaps():
    rng = np.random.default_rng(1)
    whole, gaps = two_scales(rng) * np.geomspace(1, 1e4, 10), np.zeros((400, 10), dtype=bool)
    gaps[::7, 0] = True
    found = complete(np.where(gaps, np.nan, whole))
    assert found.error == pytest.approx(miss(found.values, whole, gaps), rel=0.4)


@pytest.mark.parametrize("seed", range(4))
def test_a_column_that_the_others_do_not_predict_is_never_filled_worse_than_by_its_mean(seed):
    rng = np.random.default_rng(seed)
    whole = np.column_stack([two_scales(rng, 60), 1000 * rng.standard_normal(60)])
    gaps = rng.random(whole.shape) < 0.15
    holed = np.where(gaps, np.nan, whole)
    found = complete(holed)
    assert found.error <= found.mean_error
    means = fill_with_means(holed)
    np.testing.assert_allclose(found.values[:, found.by_means], means[:, found.by_means])
    assert miss(found.values[:, :10], whole[:, :10], gaps[:, :10]) < 0.5


def test_one_gap_in_a_long_table_is_still_tested():
    whole = two_scales(np.random.default_rng(2), 30_000)
    holed = whole.copy()
    holed[12_345, 3] = np.nan
    found = complete(holed)
    assert found.error == pytest.approx(0.11, rel=0.2)
    assert found.values[12_345, 3] == pytest.approx(whole[12_345, 3], abs=0.4)


def test_a_series_that_starts_late_follows_its_neighbours_and_claims_no_error():
    whole, gaps = curves(np.random.default_rng(3)), np.zeros((300, 8), dtype=bool)
    gaps[:120, 2] = True
    found = complete(np.where(gaps, np.nan, whole))
    assert miss(found.values, whole, gaps) < 0.3
    assert np.flatnonzero(found.untested).tolist() == [2]
    assert np.isnan(found.error)


def test_gaps_among_like_rows_are_no_extrapolation():
    rng = np.random.default_rng(4)
    scattered, in_a_run = curves(rng), two_scales(rng)
    scattered[rng.random(300) < 0.8, 2] = in_a_run[:300, 2] = np.nan
    assert not extrapolated(scattered).any()
    assert not extrapolated(in_a_run).any()
