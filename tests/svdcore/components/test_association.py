import numpy as np
import pytest
from scipy.stats import chi2, f_oneway

from svdcore.components.association import ellipse, share_by_class, share_by_line

SCORES = np.random.default_rng(0).standard_normal((30, 2)) @ [[3, 1], [0, 1]] + 5


def test_a_measurement_shares_its_squared_correlation():
    amounts = np.append(SCORES[:-1, 0] + np.arange(29), np.nan)
    wanted = np.corrcoef(amounts[:-1], SCORES[:-1].T)[0, 1:] ** 2
    assert share_by_line(SCORES, amounts) == pytest.approx(wanted)


def test_classes_share_what_an_analysis_of_variance_gives_them():
    codes = np.arange(30) % 4 - 1
    F = f_oneway(*(SCORES[codes == code] for code in range(3))).statistic
    assert share_by_class(SCORES, codes) == pytest.approx(2 * F / (2 * F + 22 - 3))


def test_an_ellipse_lies_at_the_95_percent_distance():
    offsets = ellipse(SCORES) - SCORES.mean(axis=0)
    squares = (offsets @ np.linalg.inv(np.cov(SCORES.T)) * offsets).sum(axis=1)
    assert squares == pytest.approx(chi2.ppf(0.95, 2))
