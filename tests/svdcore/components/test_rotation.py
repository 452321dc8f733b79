import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition._factor_analysis import _ortho_rotation

from svdcore.components.adequacy import adequacy, chi2_tail
from svdcore.components.rotation import rotate

RNG = np.random.default_rng(0)


def mixed(loadings):
    count = loadings.shape[1]
    return loadings @ np.linalg.qr(RNG.standard_normal((count, count)))[0]


@pytest.mark.parametrize("k", [2, 3, 6])
def test_varimax_is_scikit_learns_on_normalised_rows(k):
    given = mixed(np.tile(np.eye(k), (4, 1)) * 0.7 + RNG.normal(0, 0.15, (4 * k, k)))
    lengths = np.linalg.norm(given, axis=1)[:, None]
    wanted = _ortho_rotation(given / lengths, tol=1e-15, max_iter=5000).T * lengths
    wanted = wanted[:, np.argsort(-(wanted**2).sum(axis=0))]
    assert rotate(given, "varimax").loadings == pytest.approx(
        wanted * np.sign(wanted.sum(axis=0)), abs=1e-5
    )


def test_two_equal_scales_are_told_apart():
    found = rotate(np.array([[0.6, 0.5], [0.6, 0.5], [0.6, -0.5], [0.6, -0.5]]), "varimax")
    assert sorted(found.loadings[0]) == pytest.approx(np.array([0.1, 1.1]) / np.sqrt(2))


def test_promax_finds_correlated_scales_and_keeps_what_the_components_held():
    pattern = np.repeat(np.diag([0.9, 0.8, 0.7]), 4, axis=0)
    correlations = np.array([[1, 0.3, 0.2], [0.3, 1, 0.1], [0.2, 0.1, 1]])
    given = mixed(pattern @ np.linalg.cholesky(correlations))
    found = rotate(given, "promax")
    assert found.loadings == pytest.approx(pattern, abs=0.01)
    assert found.correlations == pytest.approx(correlations, abs=0.01)
    assert found.turn @ found.loadings.T == pytest.approx(given.T)
    assert found.variances.sum() == pytest.approx((given**2).sum())


def test_a_column_without_loadings_changes_nothing():
    given = RNG.standard_normal((6, 3))
    padded = rotate(np.vstack([given, np.zeros(3)]), "promax").loadings
    assert padded[:-1] == pytest.approx(rotate(given, "promax").loadings)


def test_kmo_and_bartlett_follow_their_definitions():
    R = np.corrcoef(RNG.standard_normal((5, 40)) + 0.5 * RNG.standard_normal(40))
    inverse, off = np.linalg.inv(R), ~np.eye(5, dtype=bool)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    kmo = (R[off] ** 2).sum() / ((R[off] ** 2).sum() + (partial[off] ** 2).sum())
    chi2 = -36.5 * np.log(np.linalg.det(R))
    wanted = kmo, chi2, 10, stats.chi2.sf(chi2, 10)
    assert adequacy(mixed(np.linalg.cholesky(R)), 40) == pytest.approx(wanted)


@pytest.mark.parametrize("df", [1, 2, 3, 15, 300, 4951])
def test_the_tail_of_chi_squared(df):
    for chi2 in 0, df / 3, df, 1.2 * df + 30:
        assert chi2_tail(chi2, df) == pytest.approx(stats.chi2.sf(chi2, df), rel=1e-8)
