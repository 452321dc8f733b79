"""The PCA page's tabs. Each appears when the data calls for it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from svdcore.components.principal import variable_quality
from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis, seconds_to_factor
from svdlab.components.contingency import Contingency
from svdlab.components.findings import Findings
from svdlab.components.principal import (
    both_scalings,
    divisor_sentence,
    outlier_sentence,
    outliers,
    reading_of,
    variances_of,
)
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.exports.script import script_needs
from svdlab.figures import findings as plots
from svdlab.figures.points import signed_bars
from svdlab.locale import tr, translated
from svdlab.studies.pca import NEW_ROWS, files
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download, download_all
from svdlab.ui.elements import aside, labelled_table, literal, records, say
from svdlab.ui.pca_plot import Here, show_plot, show_rows
from svdlab.ui.uploads import attachment

Panels = dict[str, tuple[str, Callable[[], None]]]
_MOST_LISTED = 2000
_TABLES = {
    "loadings": (
        msg("Loadings"),
        msg("Each column has length 1: the weights that make the component."),
    ),
    "coordinates": (
        msg("Coordinates"),
        msg("Loadings × the component's standard deviation; correlations, if standardised."),
    ),
    "contributions": (
        msg("Contributions"),
        msg("Each variable's share of a component, in percent."),
    ),
    "cos2": ("cos²", msg("The share of a variable's variance that a component shows.")),
}


def second_opinions(found: Findings) -> None:
    if isinstance(found.fit, Analysis):
        with st.expander(tr("Other rules for k")):
            say(sentences(found.horn_sentence, *found.fit.advice.notes))


def panels(here: Here, found: Findings, view: View, k: int) -> Panels:
    fit, space = found.fit, found.space
    tabs: Panels = {}
    if isinstance(fit, Analysis):
        tabs["loadings"] = msg("Loadings"), partial(_loadings, here, found, fit, view, k)
    else:
        tabs["dimensions"] = msg("Dimensions"), partial(_dimensions, fit, k)
    if axis := found.axes.rows:
        draw = partial(plots.score_curves, space, axis, k)
        tabs["order"] = msg("Scores in order"), lambda: show_plot(draw(), "scores-in-order")
    if found.associations:
        grid = partial(plots.association_plot, found)
        tabs["annotations"] = msg("Annotations"), lambda: show_plot(grid(), "annotations")
    if isinstance(fit, Analysis):
        tabs["centre"] = msg("Centre or standardise?"), partial(_scalings, here, space, fit)
        tabs["unusual"] = msg("Unusual rows"), partial(_unusual_rows, here, fit, k)
        tabs["new"] = msg("New rows"), partial(_new_rows, here, found, fit, view, k)
    return tabs | {"download": (msg("Download"), partial(_downloads, here, found, k))}


def _loadings(here: Here, found: Findings, analysis: Analysis, view: View, k: int) -> None:
    space = found.space
    count = min(max(k, 3), space.count)  # the first three are worth reading at any k
    if axis := found.axes.columns:
        left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
        with left:
            show_plot(plots.loading_curves(space, axis, k), "loadings")
        with right:
            _pick_row(here, space.table.row_labels, view.row)
            show_plot(plots.rebuilt_row(analysis, axis, view.row, k), "row-and-rebuild")
    else:
        _loading_bars(space, count)
    _loading_table(here, space, analysis, count)


def _pick_row(here: Here, labels: list[str], row: int) -> None:
    label = msg("Row to rebuild")
    if len(labels) > _MOST_LISTED:
        here.settings.integer("row", label, 1, len(labels), width=260)
        return
    key = here.settings.bind("row", row, lambda index: index + 1)
    st.selectbox(translated(label), range(len(labels)), row, labels.__getitem__, key, width=260)


def _loading_bars(space: Space, count: int) -> None:
    for component in range(min(count, 8)):
        say(reading_of(space, component))
    for column, component in zip(st.columns(3), range(count), strict=False):
        with column:
            st.markdown(f"**{translated(space.title(component))}**")
            title = msg("loading on {name}", name=space.names(count)[component])
            bars = signed_bars(space.columns[:, component], space.table.col_labels, title=title)
            chart(bars, f"loadings-of-PC{component + 1}")


def _loading_table(here: Here, space: Space, analysis: Analysis, count: int) -> None:
    table = analysis.table
    titles = {key: translated(title) for key, (title, _) in _TABLES.items()}
    kind = st.radio(tr("Table"), list(titles), 0, titles.get, "pca.table", horizontal=True)
    values = space.columns
    if kind != "loadings":
        measure = partial(variable_quality, analysis.model, table.values)
        quality = here.work(msg("Measuring the variables"), (), table.values.size / 5e7, measure)
        values = getattr(quality, kind)
    labelled_table(np.round(values[:, :count], 12) + 0.0, table.col_labels, space.names(count))
    aside(_TABLES[kind][1])


def _dimensions(fit: Contingency, k: int) -> None:
    space, count = fit.space, min(max(k, 3), fit.space.count)
    records(
        {
            msg("dimension"): space.names(count),
            msg("canonical correlation"): fit.correlations[:count],
            msg("inertia"): fit.inertias[:count],
            msg("% of inertia"): np.round(100 * space.shares[:count], 3),
        }
    )
    left, right = st.columns(2)
    with left:
        labelled_table(space.scores(range(count)), space.table.row_labels, space.names(count))
    with right:
        labelled_table(space.columns[:, :count], space.table.col_labels, space.names(count))
    aside(msg("Principal coordinates of the rows and of the columns."))


def _scalings(here: Here, space: Space, analysis: Analysis) -> None:
    seconds = seconds_to_factor(analysis.result.shape)
    shares = here.work(msg("Comparing the two"), (), seconds, partial(both_scalings, analysis))
    count, is_scaled = len(shares.centred), analysis.fit.scaling.mode == "standardize"
    say(shares.sentence)
    st.markdown(
        tr(
            "Centred: {centred}. Standardised: {standardised}, with {variance}. Tools disagree "
            "mostly over this choice: R's `prcomp` and scikit-learn only centre by default, while "
            "FactoMineR standardises, with $n$ for $n-1$.",
            centred=r"$z=x-\bar x$",
            standardised=r"$z=(x-\bar x)/s$",
            variance=r"$s^2=\sum(x-\bar x)^2/(n-1)$",
        )
    )
    variances = variances_of(analysis, count)
    records(
        {
            msg("component"): space.names(count),
            msg("variance, standardised") if is_scaled else msg("variance, centred"): variances,
            msg("% of variance, centred"): np.round(100 * shares.centred, 3),
            msg("% of variance, standardised"): np.round(100 * shares.standardised, 3),
        }
    )
    aside(divisor_sentence(len(space.left)))


def _unusual_rows(here: Here, analysis: Analysis, k: int) -> None:
    table = analysis.table
    seconds = table.values.size / 5e7
    unusual = here.work(msg("Measuring the rows"), k, seconds, partial(outliers, analysis, k))
    left, right = st.columns([3, 2])
    with left:
        show_rows(here, table, plots.outlier_plot(unusual, table.row_labels, k), "unusual-rows")
    with right:
        worst = unusual.worst
        records(
            {
                msg("row"): [table.row_labels[row] for row in worst],
                msg("position"): (table.positions[worst] + 1).tolist(),
                "T²": unusual.found.t2[worst],
                msg("residual"): unusual.found.residual[worst],
            }
        )


def _new_rows(here: Here, found: Findings, analysis: Analysis, view: View, k: int) -> None:
    say(
        msg(
            "Place new rows on these components without changing the fit. Give them laid out like "
            "the first file: they are read and shaped in the same way."
        )
    )
    attachment(here, NEW_ROWS, msg("Upload new rows"))
    if not (new := found.projection):
        return
    for note in new.notes:
        st.warning(literal(note))
    if found.space.count > 1:
        show_plot(plots.projection_plot(found.space, new, view), "new-rows")
    measure = partial(outliers, analysis, k, new.values)
    unusual = here.work(msg("Measuring the new rows"), k, analysis.table.values.size / 5e7, measure)
    say(outlier_sentence(unusual, new.labels, k))
    labelled_table(new.scores[:, :k], new.labels, found.space.names(k))
    name, label = "new_scores.csv", msg("Scores of the new rows")
    build = files(found, here.options, k)[name]
    download(here, label, name, build, k=k, seconds=new.scores.size / 1e6)


def _downloads(here: Here, found: Findings, k: int) -> None:
    table = found.space.table
    download_all(here, k, "pca.zip", 3 * k * max(table.values.shape))
    is_scaled = isinstance(found.fit, Analysis) and here.options.prep == "standardize"
    aside(
        sentences(
            msg(
                "scores.csv holds the components kept or plotted, then the annotations. If labels "
                "repeat or rows were dropped, its last column gives each row's place in the data. "
                "report.html works offline."
            ),
            script_needs(table),
            divisor_sentence(len(table.row_labels)) if is_scaled else "",
        )
    )
