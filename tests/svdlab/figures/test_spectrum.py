import numpy as np
from numpy.testing import assert_allclose

from svdcore import svd
from svdlab.figures.spectrum import curves, scree, sigma_bars


def test_sigma_bars_split_at_k_under_the_cumulative_share():
    kept, dropped, line = sigma_bars(svd(np.diag([2, 4, 1, 2])), 1).data
    assert (list(kept.x), list(dropped.x), line.x0) == ([1], [2, 3, 4], 1)
    assert_allclose([*kept.y, *dropped.y], [4, 2, 2, 1])
    assert_allclose(line.y, [64, 80, 96, 100])


def test_the_scree_plot_is_in_percent_and_split_at_k():
    chart = scree(np.array([0.6, 0.3, 0.1]), 2, "PC", {"chance": np.array([0.45, 0.35, 0.3])})
    assert_allclose(np.concatenate([trace.y for trace in chart.data]), [60, 30, 10, 45, 35, 30])
    assert list(chart.data[1].x) == [3]


def test_curves_start_where_they_are_told_and_mark_k():
    chart = curves({"a": np.array([3.0, 2]), "b": np.array([5.0, 4])}, "k", "y", first=0, mark=1)
    assert [(c.name, c.x0, list(c.y)) for c in chart.data] == [("a", 0, [3, 2]), ("b", 0, [5, 4])]
    assert chart.layout.shapes[0].x0 == 1


def test_a_log_axis_is_in_powers_of_ten_throughout():
    axis = curves({"a": np.array([1e4, 10])}, "k", "σ", log=True).layout.yaxis
    assert (axis.type, axis.exponentformat) == ("log", "power")
