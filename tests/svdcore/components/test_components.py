import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from svdcore import InputError, pca
from svdcore.components import horn
from svdcore.components.principal import (
    Distances,
    distance_limits,
    distances,
    row_quality,
    variable_quality,
)
from svdcore.components.quantiles import chi2_quantile
from svdcore.rank.worth_reading import horn_of
from svdlab import read_matrix
from tests import published

RNG = np.random.default_rng(0)
X = RNG.standard_normal((3000, 5)) @ RNG.standard_normal((5, 5)) + 7


def assert_up_to_sign(found, expected, atol):
    assert_allclose(found * np.sign((found * expected).sum(axis=0)), expected, atol=atol)


def test_prcomp_on_usarrests(public_file):
    model = pca(read_matrix(public_file("files/usarrests_r_write_csv.csv")).values, scale=True)
    assert_allclose(model.variances**0.5, published.USARRESTS_SDEV, atol=1e-7)
    assert_up_to_sign(model.loadings, published.USARRESTS_ROTATION, 1e-7)
    assert_up_to_sign(model.scores[:2], published.USARRESTS_ALABAMA_ALASKA, 1e-7)


def test_factominer_on_the_decathlon(public_file):
    table = read_matrix(public_file("files/decathlon_factominer.csv")).values[:, :10]
    model = pca(table, scale=True)
    assert_allclose(model.variances, published.DECATHLON_EIGENVALUES, atol=6e-4)
    for found, expected in zip(
        variable_quality(model, table), published.DECATHLON_VARIABLES, strict=True
    ):
        assert_up_to_sign(found[:, :3], expected, 6e-4)
    rows = row_quality(model, table, 3)
    rows = rows._replace(coordinates=rows.coordinates * (41 / 40) ** 0.5)
    for found, expected in zip(rows, published.DECATHLON_ATHLETES, strict=True):
        assert_up_to_sign(found[:5], expected, 6e-4)


def test_prcomps_output_from_a_table_with_usarrests_correlations():
    basis = np.linalg.qr(X[:50, :4] - X[:50, :4].mean(axis=0))[0] * 7
    table = basis * published.USARRESTS_SDEV @ np.transpose(published.USARRESTS_ROTATION)
    model = pca(table * [4, 83, 14, 9] + 100, scale=True)
    assert_allclose(model.variances**0.5, published.USARRESTS_SDEV, atol=1e-6)
    assert_up_to_sign(model.loadings, published.USARRESTS_ROTATION, 1e-6)


@pytest.mark.parametrize(("scale", "moments"), [(False, np.cov), (True, np.corrcoef)])
def test_variances_are_eigenvalues(scale, moments):
    model = pca(X, scale=scale)
    assert_allclose(model.variances, np.linalg.eigvalsh(moments(X.T))[::-1])
    assert_allclose(model.svd.reconstruct() * model.scales + model.means, X)
    assert_allclose(model.transform(X[:3]), model.scores[:3], atol=1e-12)
    assert_allclose(variable_quality(model, X).cos2.sum(axis=1), 1)


def test_t2_is_the_mahalanobis_distance_and_the_limits_hold():
    model, centred = pca(X), X - X.mean(axis=0)
    assert_allclose(
        distances(model, X, 5).t2, (centred @ np.linalg.inv(np.cov(X.T)) * centred).sum(axis=1)
    )
    found = distances(model, X, 2)
    for values, limit in zip(found, distance_limits(found, 2), strict=True):
        assert 0.004 < (values > limit).mean() < 0.02


@pytest.mark.parametrize("rows", [25, 400])
def test_horn_finds_planted_factors_and_none_in_noise(rows):
    rng = np.random.default_rng(1)
    noise = rng.standard_normal((rows, 30))
    for table, k in (
        (noise, 0),
        (noise + 2 * np.repeat(rng.standard_normal((rows, 2)), 15, axis=1), 2),
    ):
        assert horn_of(pca(table, scale=True)).k == k


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("work", "draws", "fewest"), [(4e6, 19, 3), (0, 0, 0)])
def test_horn_holds_its_false_alarm_rate(monkeypatch, scale, work, draws, fewest):
    monkeypatch.setattr(horn, "_WORK", work)
    rng, spreads = np.random.default_rng(2), np.linspace(1, 2, 20)
    found = [
        horn_of(pca(rng.standard_normal((60, 20)) * spreads, scale=scale)) for seed in range(200)
    ]
    assert found[0].draws == draws
    assert fewest <= sum(analysis.k > 0 for analysis in found) <= 20  # 10 ± 3 are expected


@pytest.mark.parametrize("shape", [(600, 60), (40, 900)])
def test_the_tracy_widom_law_stays_just_above_the_simulation(monkeypatch, shape):
    table = np.random.default_rng(3).standard_normal(shape) * np.linspace(1, 2, shape[1])
    simulated = horn_of(pca(table))
    monkeypatch.setattr(horn, "_WORK", 0)
    ratios = horn_of(pca(table)).chance[:3] / simulated.chance[:3]
    assert simulated.draws > 100
    assert 0.99 < ratios[0] < 1.06
    assert (ratios[1:] > 1).all()


@pytest.mark.parametrize(("n", "k"), [(12, 3), (3, 1), (5, 3), (400, 1), (2_000_000, 50)])
def test_t2_limits_are_beta_for_fitted_rows_and_f_for_new_ones(n, k):
    fitted = Distances(np.zeros(n), np.zeros(n))
    beta = (n - 1) ** 2 / n * stats.beta.ppf(0.99, k / 2, (n - k - 1) / 2)
    f = k * (n * n - 1) / (n * (n - k)) * stats.f.ppf(0.99, k, n - k)
    assert distance_limits(fitted, k) == pytest.approx((beta, 0))
    assert distance_limits(fitted, k, new=True) == pytest.approx((f, 0))


def test_with_every_component_each_fitted_row_is_at_the_limit():
    found = distances(pca(X[:4]), X[:4], 3)
    assert_allclose(found.t2, distance_limits(found, 3)[0])


@pytest.mark.parametrize("degrees", [0.1, 1, 7.5, 3000, 2e8])
def test_chi2_quantile(degrees):
    assert chi2_quantile(0.99, degrees) == pytest.approx(stats.chi2.ppf(0.99, degrees), rel=1e-4)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("offset", [5000, 1e9])
def test_rounding_before_centring_is_not_rank(scale, offset):
    rng = np.random.default_rng(4)
    assert pca(offset + rng.integers(10, size=(7, 12)), scale=scale).svd.rank == 6
    low_rank = rng.standard_normal((900, 2)) @ rng.standard_normal((2, 8))
    assert pca(offset + low_rank, scale=scale).svd.rank == 2
    assert pca(offset + low_rank + 1e-4 * rng.random((900, 8)), scale=scale).svd.rank == 8


def test_awkward_shapes():
    assert_allclose(pca([[1], [2], [3]]).variances, [1])
    assert_allclose(pca([[1, 0.1], [2, 0.1], [3, 0.1]], scale=True).variances, [1, 0])
    assert_allclose(pca(X[:3]).variances[2], 0, atol=1e-20)
    assert_allclose(pca(X * 1e300, scale=True).variances, pca(X, scale=True).variances)
    with pytest.raises(InputError, match="at least 2 rows"):
        pca([[1, 2]])
    with pytest.raises(InputError, match="2 columns"):
        pca(X).transform([[1, 2]])


def test_named_columns_are_matched_to_the_fit_or_refused():
    frame = pd.DataFrame(np.random.default_rng(0).random((9, 3)), columns=list("abc"))
    model = pca(frame)
    assert model.transform(frame[list("bca")]) == pytest.approx(model.scores)
    assert model.transform(frame[list("cab")].iloc[4]) == pytest.approx(model.scores[4:5])
    assert model.transform(frame.to_numpy().tolist()) == pytest.approx(model.scores)
    for other, cause in [
        (frame.rename(columns={"b": "x"}), "lack these columns of the fit: b"),
        (frame.assign(x=1), "the fit lacks: x"),
        (frame[list("abca")], "share a name"),
    ]:
        with pytest.raises(InputError, match=cause):
            model.transform(other)
