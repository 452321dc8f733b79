from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.sparse import csr_array

from svdcore.components.alarms import alarm_limit, fit_monitor, runs_of
from svdcore.components.gaussian import fit_gaussian
from svdcore.scaling import fit_scaling


def rows_of(seed, width, draw="normal"):
    """A source of rows with three factors behind them."""
    rng = np.random.default_rng(seed)
    weights = rng.standard_normal((3, width))

    def noise(shape):
        if draw == "heavy":
            return rng.standard_t(3, shape)
        if draw == "following":
            started = lfilter([0.44], [1, -0.9], rng.standard_normal((shape[0] + 50, shape[1])), 0)
            return started[50:]
        return rng.standard_normal(shape)

    return lambda count: noise((count, 3)) @ weights + 0.5 * noise((count, width))


@pytest.mark.parametrize("shape", [(40, 6), (8, 15)])
def test_the_model_agrees_with_the_inverse_of_its_covariance(shape):
    draw = rows_of(0, shape[1])
    X, new = draw(shape[0]) * np.arange(1, shape[1] + 1), draw(5)
    model = replace(fit_gaussian(X, 99, fit_scaling(X, "standardize")), shrinkage=0.1)
    covariance = 0.9 * np.cov(X.T) + 0.1 * np.diag(X.var(axis=0, ddof=1))
    centred = new - X.mean(axis=0)

    def given_the_rest(row, gaps):
        weights = np.linalg.solve(covariance[~gaps][:, ~gaps], covariance[~gaps][:, gaps])
        left = covariance[gaps][:, gaps] - covariance[gaps][:, ~gaps] @ weights
        return X.mean(axis=0)[gaps] + centred[row, ~gaps] @ weights, np.diag(left)

    squares = (centred @ np.linalg.inv(covariance) * centred).sum(axis=1)
    assert model.squared_distances(model.parts(new)) == pytest.approx(squares)
    expected, scores = model.surprises(new)
    mean, variance = given_the_rest(1, np.arange(shape[1]) == 2)
    assert [expected[1, 2]] == pytest.approx(mean)
    assert [scores[1, 2]] == pytest.approx((new[1, 2] - mean) ** 2 / variance)
    gaps = np.arange(shape[1]) < np.array([1, 2, 2, shape[1] - 1, 0])[:, None]
    completed = model.completed(np.where(gaps, np.nan, new))
    for row in range(4):
        assert completed[row, gaps[row]] == pytest.approx(given_the_rest(row, gaps[row])[0])


@pytest.mark.parametrize(
    ("rows", "width", "draw", "rate", "least"),
    [
        (500, 10, "normal", 0.01, 0.3),
        (300, 10, "normal", 0.05, 0.3),
        (400, 10, "heavy", 0.01, 0.5),
        (500, 10, "following", 0.01, 0.05),
        (60, 50, "normal", 0.05, 0.1),
        (25, 80, "normal", 0.05, 0.01),
    ],
)
def test_the_stated_rate_holds(rows, width, draw, rate, least):
    shares = []
    for seed in range(6):
        source = rows_of(seed, width, draw)
        monitor = fit_monitor(source(rows))
        limit = monitor.limit(rate)
        shares.append(np.mean(monitor.measure(source(4000), limit) > limit))
    assert least * rate < np.mean(shares) < 1.3 * rate


def test_a_fault_within_each_columns_range_is_found_and_named():
    draw = rows_of(1, 12)
    X, new = draw(400), draw(200)
    column = int(X.std(axis=0).argmax())
    new[:, column] += 6
    monitor = fit_monitor(X)
    limit, causes = monitor.limit(0.01), monitor.causes(new)
    assert np.mean(monitor.measure(new, limit) > limit) > 0.9
    assert causes.scores.mean(axis=0).argmax() == column
    assert (causes.values - causes.expected)[:, column].mean() == pytest.approx(6, abs=0.3)


def test_a_gross_error_in_the_fit_stands_out_and_does_not_blind_the_alarm():
    X = rows_of(2, 5)(120)
    clean = fit_monitor(X).limit(0.01)
    X[7, 3] = 1e6
    monitor = fit_monitor(X)
    assert monitor.limit(0.01) < 2 * clean
    assert np.flatnonzero(monitor.distances > monitor.limit(0.01)).tolist() == [7]
    assert monitor.fitted_causes(X[7:8], np.array([7])).scores.argmax() == 3


def test_missing_cells_raise_no_alarms_and_a_broken_total_or_constant_does():
    draw = rows_of(3, 6)
    X, new = (np.c_[x, x.sum(axis=1), np.full(len(x), 0.1)] for x in (draw(300), draw(2000)))
    monitor = fit_monitor(X)
    limit = monitor.limit(0.01)
    gappy = np.where(np.random.default_rng(0).random(new.shape) < 0.3, np.nan, new)
    assert np.mean(monitor.measure(gappy, limit) > limit) < 0.013
    odd = new[:3].copy()
    odd[0, 6], odd[1, 7], odd[2, 0] = odd[0, 6] + 0.01, 0.11, 1e300
    assert (monitor.measure(odd, limit) > limit).all()
    assert monitor.causes(odd).scores[1].argmax() == 7


@pytest.mark.parametrize("starts_late", [False, True])
def test_cells_filled_in_the_fit_neither_raise_the_rate_nor_hide_a_fault(starts_late):
    gaps = np.random.default_rng(0).random((500, 10)) < 0.25
    if starts_late:
        gaps = (np.arange(500)[:, None] < 450) & (np.arange(10) == 1)
    shares = []
    for draw in (rows_of(seed, 10) for seed in range(6)):
        X, new = draw(500), draw(3000)
        monitor = fit_monitor(np.where(gaps, X.mean(axis=0), X), gaps)
        limit, faulty = monitor.limit(0.01), new + 4 * np.eye(10)[0]
        shares.append([np.mean(monitor.measure(rows, limit) > limit) for rows in (new, faulty)])
    false_alarms, found = np.mean(shares, axis=0)
    assert false_alarms < 0.013
    assert found > 0.9


def test_a_sparse_table_is_measured_without_filling_it():
    rng = np.random.default_rng(4)
    X, new = csr_array(rng.poisson(0.1, (300, 40)) * 1.0), rng.poisson(0.1, (50, 40)) * 1.0
    new[9, 5] = 20
    monitor = fit_monitor(X)
    found = monitor.measure(csr_array(new), 1.0)
    assert found == pytest.approx(monitor.measure(new, 1.0))
    assert found.argmax() == 9


def test_rows_that_tie_are_within_the_limit():
    assert 3 < alarm_limit(np.full(50, 3.0), 0.01, 50) < 3.001


def test_runs_bridge_pauses_no_longer_than_themselves():
    alarms = np.zeros(100, dtype=bool)
    alarms[[3, *range(20, 40), *range(50, 70), 95]] = True
    assert runs_of(alarms).tolist() == [[3, 4], [20, 70], [95, 96]]
    assert runs_of(alarms[:3]).tolist() == []


def test_the_tennessee_eastman_plant(public_file):
    def run(name):
        return pd.read_csv(public_file(f"tables/plant/{name}.csv.gz"))

    monitor = fit_monitor(run("normal").to_numpy())
    limit = monitor.limit(0.01)
    assert np.mean(monitor.measure(run("normal_later").to_numpy(), limit) > limit) <= 0.02
    for fault, least, cause in (4, 0.99, "XMV10"), (5, 0.95, "XMV11"), (10, 0.8, "XMEAS18"):
        faulty = run(f"fault_{fault}")[160:]
        assert np.mean(monitor.measure(faulty.to_numpy(), limit) > limit) >= least
        assert (
            faulty.columns[monitor.causes(faulty.to_numpy()).scores.sum(axis=0).argmax()] == cause
        )
