from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

from svdcore.components.correspondence import correspondence
from svdlab.studies.pca import figures as plots
from tests import years_table
from tests.years_table import FRAME, MODEL, SCORES, YEARS, X, found_in, points

RNG = deepcopy(years_table.RNG)  # so that another file's draws do not change these


def test_rows_have_the_colour_and_the_shape_of_their_classes():
    chart = plots.main_plot(*found_in(shape="site", x=2, y=3)).figure
    legend = {trace.name: trace.marker for trace in chart.data if trace.showlegend is not False}
    assert (list(legend), chart.layout.legend.title.text) == ([*"xyz", "site:", *"pq"], "kind:")
    assert len({legend[name].color for name in "xyz"}) == 3
    assert legend["p"].symbol != legend["q"].symbol
    for first, trace in enumerate(chart.data[:3]):
        assert points(trace) == pytest.approx(SCORES[first::3, 1:3])
        assert trace.marker.color == legend["xyz"[first]].color
        assert list(trace.marker.symbol) == [legend[x].symbol for x in FRAME.site[first::3]]
    assert chart.layout.xaxis.title.text == f"PC2 ({100 * MODEL.explained_variance_ratio_[1]:.3g}%)"


def test_a_continuous_column_colours_by_its_values_as_read():
    chart = plots.main_plot(*found_in(colour="2000", transform="snv", drop_rows=("r0",))).figure
    assert chart.data[0].marker.color == pytest.approx(X[1:, 2])
    assert chart.data[0].marker.colorbar.title.text == "2000"


def test_each_ellipse_is_centred_on_its_group():
    chart = plots.main_plot(*found_in(ellipses=True)).figure
    for first, outline in enumerate(chart.data[3:]):
        assert points(outline)[1:].mean(axis=0) == pytest.approx(SCORES[first::3, :2].mean(axis=0))
    assert len(chart.data) == 6


def test_the_biplot_has_one_scale_and_names_at_the_tips():
    chart = plots.main_plot(*found_in(plot="biplot")).figure
    layout, names = chart.layout, chart.data[-1]
    assert (layout.yaxis.scaleanchor, layout.yaxis.scaleratio) == ("x", 1)
    tips = np.array([(arrow.x, arrow.y) for arrow in layout.annotations])
    loadings = MODEL.components_[:2, list(map(YEARS.index, names.text))].T
    assert len(tips) == 6
    assert tips / loadings == pytest.approx(abs(tips[0, 0] / loadings[0, 0]))
    assert points(names).tolist() == tips.tolist()
    assert {"r0", "r3"} & set(chart.data[0].text)


def test_a_column_name_stays_text_in_an_axis_title():
    long = FRAME[YEARS].rename_axis("who").reset_index().melt("who", var_name="<i>when")
    found, _ = found_in(long, pivot=("who", "<i>when", "value"))
    chart = plots.loading_curves(found.space, found.axes.columns, 1).figure
    assert chart.layout.xaxis.title.text == "&lt;i&gt;when"


def test_the_chance_line_is_the_95th_percentile_for_unrelated_columns():
    unrelated = pd.DataFrame(RNG.standard_normal((30, 6)), FRAME.index, YEARS)
    kept, dropped, chance = (
        found_in(unrelated, prep="standardize")[0].method.shares_plot(2).figure.data
    )
    noise = [np.corrcoef(RNG.standard_normal((6, 30))) for _ in range(2000)]
    shares = 100 * np.linalg.eigvalsh(noise)[:, ::-1] / 6
    assert chance.y[:3] == pytest.approx(np.quantile(shares, 0.95, axis=0)[:3], rel=0.05)
    wanted = 100 * np.linalg.eigvalsh(unrelated.corr())[::-1] / 6
    assert (kept.y, dropped.y) == (pytest.approx(wanted[:2]), pytest.approx(wanted[2:]))


def test_loadings_and_rebuilds_run_over_the_years():
    found, _ = found_in()
    curves = plots.loading_curves(found.space, found.axes.columns, 1).figure.data
    assert list(curves[1].x) == list(map(int, YEARS))
    assert np.array([curve.y for curve in curves]) == pytest.approx(MODEL.components_[:3])
    own, rebuilt = plots.rebuilt_row(found.analysis, found.axes.columns, 7, 2).figure.data
    assert own.y == pytest.approx(X[7])
    assert rebuilt.y == pytest.approx(SCORES[7, :2] @ MODEL.components_[:2] + MODEL.mean_)


def test_scores_run_over_the_dates_of_the_rows():
    found, _ = found_in(FRAME.set_axis(pd.date_range("2024-01-01", periods=30)))
    first = plots.score_curves(found.space, found.axes.rows, 1).figure.data[0]
    assert first.y == pytest.approx(SCORES[:, 0])
    assert first.hovertext[-1] == "2024-01-30"


def test_the_map_of_counts_shows_rows_and_columns_on_one_scale():
    counts = pd.DataFrame(RNG.integers(1, 90, (4, 5)), list("abcd"), list("vwxyz"))
    chart = plots.main_plot(*found_in(counts, method="correspondence")).figure
    wanted = correspondence(counts)
    assert points(chart.data[0]) == pytest.approx(wanted.rows[:, :2])
    assert points(chart.data[1]) == pytest.approx(wanted.columns[:, :2])
    assert "".join(chart.data[0].text + chart.data[1].text) == "abcdvwxyz"
    assert chart.layout.yaxis.scaleanchor == "x"


def r_squared(scores, classes):
    return pd.Series(scores).groupby(list(classes)).transform("mean").var() / scores.var(ddof=1)


def test_the_sentence_under_the_scores_has_their_share_and_their_link_with_the_colour():
    meaning = plots.main_plot(*found_in(x=2, y=3)).meaning
    links = {f"PC{one + 1}": r_squared(SCORES[:, one], FRAME.kind) for one in (1, 2)}
    best = max(links, key=links.get)
    assert f"hold {100 * MODEL.explained_variance_ratio_[1:3].sum():.3g}% of" in meaning
    assert f"{best} goes most with “kind” (r² = {links[best]:.2f})" in meaning


def test_the_sentences_under_the_curves_name_the_right_places():
    days = pd.date_range("2024-01-01", periods=30).strftime("%F")
    found, _ = found_in(FRAME.set_axis(days))
    high, low = days[SCORES[:, 0].argmax()], days[SCORES[:, 0].argmin()]
    meaning = plots.score_curves(found.space, found.axes.rows, 1).meaning
    assert f"highest at “{high}” and lowest at “{low}”" in meaning
    meaning = plots.loading_curves(found.space, found.axes.columns, 1).meaning
    assert f"“{YEARS[abs(MODEL.components_[0]).argmax()]}” most" in meaning
    meaning = plots.rebuilt_row(found.analysis, found.axes.columns, 7, 2).meaning
    misfit = abs(SCORES[7, 2:] @ MODEL.components_[2:]).max()
    assert f"“{days[7]}” is off by {misfit:.3g} " in meaning


def test_the_grid_of_links_has_each_annotation_in_its_own_row():
    frame = FRAME.assign(site=np.where(SCORES[:, 1] > 0, "p", "q"))
    chart, meaning = plots.association_plot(found_in(frame)[0])
    wanted = [[r_squared(one, frame[name]) for one in SCORES.T] for name in ("site", "kind")]
    assert chart.layout.yaxis.ticktext == ("site", "kind")
    assert chart.data[0].z == pytest.approx(np.array(wanted))
    assert chart.layout.annotations[1].text == f"{wanted[0][1]:.2f}"
    assert f"“site” with PC2 (r² = {wanted[0][1]:.2f})." in meaning


def test_the_sentences_on_counts_have_the_published_figures():
    caith = [[326, 38, 241, 110, 3], [688, 116, 584, 188, 4], [343, 84, 909, 412, 26]]
    counts = pd.DataFrame([*caith, [98, 48, 403, 681, 85]], list("abcd"), list("vwxyz"))
    found, shown = found_in(counts, method="correspondence")
    assert "hold 99.6% of the inertia" in plots.main_plot(found, shown).meaning
    assert found.method.shares_plot(1).meaning.startswith(
        "1 dimension keeps 86.6% of the inertia. Canonical correlations: 0.446, 0.173, 0.029. "
        "The total inertia is 0.2302:"
    )
