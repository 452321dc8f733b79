from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from svdlab.studies.pca.projection import Projection
from svdlab.studies.pca.textbook import outlier_plot, outliers, projection_plot
from tests import years_table
from tests.years_table import FRAME, MODEL, SCORES, YEARS, X, found_in, points

RNG = deepcopy(years_table.RNG)  # so that another file's draws do not change these


def test_the_most_unusual_row_is_named_and_the_limits_are_stated():
    frame = pd.DataFrame(RNG.standard_normal((2000, 3)), columns=list("abc"))
    frame.loc[1990] = 9
    found, _ = found_in(frame.rename(index="row {}".format))
    chart, meaning = outlier_plot(outliers(found.analysis, 2), found.space.table.row_labels, 2)
    assert chart.data[0].text[1990] == "row 1990"
    limit = 1999**2 / 2000 * stats.beta.ppf(0.99, 1, 1997 / 2)
    assert chart.layout.shapes[0].x0 == pytest.approx(limit)
    assert f"{limit:.3g} for T²" in meaning


def test_unusual_rows_have_t2_across_and_the_residual_upwards():
    data = X.copy()
    data[4] = MODEL.mean_ + 400 * MODEL.components_[0]
    found, _ = found_in(pd.DataFrame(data, FRAME.index, YEARS))
    unusual, scores = outliers(found.analysis, 2), PCA().fit_transform(data)
    chart, meaning = outlier_plot(unusual, found.space.table.row_labels, 2)
    t2 = (scores[:, :2] ** 2 / scores[:, :2].var(axis=0, ddof=1)).sum(axis=1)
    residuals = np.linalg.norm(scores[:, 2:], axis=1)
    assert points(chart.data[0]) == pytest.approx(np.column_stack([t2, residuals]))
    assert chart.layout.xaxis.title.text == "Hotelling's T²"
    across, up = chart.layout.shapes
    beyond = ((t2 > across.x0) | (residuals > up.y0)).sum()
    assert meaning.startswith(f"{beyond} row")
    assert "the most unusual is “r4”" in meaning
    assert f"{up.y0:.3g} for the residual" in meaning


def test_new_rows_are_drawn_on_the_plotted_components():
    found, shown = found_in(x=3, y=1)
    new = Projection(["new"], X[:1], np.arange(6.0)[None], [])
    fitted, added = projection_plot(found.space, new, shown).figure.data
    assert points(fitted) == pytest.approx(SCORES[:, [2, 0]])
    assert points(added).tolist() == [[2, 0]]


def test_fitted_rows_have_the_beta_limit_and_new_ones_the_f_limit():
    analysis = found_in(FRAME[:12])[0].analysis
    fitted, scores = outliers(analysis, 3), PCA(3, whiten=True).fit_transform(X[:12])
    assert fitted.found.t2 == pytest.approx((scores**2).sum(axis=1))
    assert fitted.limits[0] == pytest.approx(121 / 12 * stats.beta.ppf(0.99, 1.5, 4), rel=1e-4)
    limit = 3 * 143 / (12 * 9) * stats.f.ppf(0.99, 3, 9)
    assert outliers(analysis, 3, X[12:]).limits[0] == pytest.approx(limit, rel=1e-4)
