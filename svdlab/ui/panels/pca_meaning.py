"""The PCA page's first tab: the map, how many components count, and what each one means."""

from functools import partial

import numpy as np
import streamlit as st

from svdcore.components.principal import variable_quality
from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis
from svdlab.locale import tr, translated
from svdlab.shaping.axes import Axis
from svdlab.studies.pca import figures as plots
from svdlab.studies.pca.contingency import Contingency
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.levels import variable_grid
from svdlab.studies.pca.mixed import Mixed
from svdlab.studies.pca.numeric import unrotated
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.rotation import Loadings
from svdlab.studies.pca.view import View
from svdlab.ui.panels import pca_pictures
from svdlab.ui.panels.pca_naming import naming
from svdlab.ui.panels.pca_plot import Here, pick_row, plot, show_plot
from svdlab.ui.widgets.copying import paper_table
from svdlab.ui.widgets.elements import aside, labelled_table, records, say

_TABLES = {
    "loadings": (
        msg("Weights"),
        msg("Each column has length 1: the weights that make the component."),
    ),
    "coordinates": (
        msg("Coordinates"),
        msg("Weights × the component's standard deviation; correlations, if standardised."),
    ),
    "contributions": (
        msg("Contributions"),
        msg("Each variable's share of a component, in percent."),
    ),
    "cos2": ("cos²", msg("The share of a variable's variance that a component shows.")),
}


def draw(here: Here, found: Findings, view: View) -> None:
    """Whoever rotates has come for the table, so then it leads. Otherwise the map does."""
    if pictures := found.part(Pictures):
        pca_pictures.draw(here, found, pictures, view)
    loadings = found.part(Loadings)
    if pictures or (loadings and not loadings.is_tabled(found)):
        loadings = None
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if loadings and loadings.is_asked:
            _table(found, loadings)
        else:
            plot(here, found)
        if isinstance(found.method, Mixed):
            show_plot(variable_grid(found.space, found.method.columns, found.k), "variables")
    with right:
        show_plot(found.shares_plot, "scree-plot")
        _in_words(here, found, loadings)
    if loadings and loadings.is_asked:
        plot(here, found)
    elif loadings:
        _table(found, loadings)
    elif found.analysis and found.axes.columns:
        _curves(here, found, found.analysis, found.axes.columns, view)
    elif isinstance(found.method, Contingency):
        _dimensions(found, found.method)
    if axis := found.axes.rows:
        show_plot(plots.score_curves(found.space, axis, found.k), "scores-in-order")
    _details(here, found)


def _table(found: Findings, loadings: Loadings) -> None:
    title = msg("Loadings") if loadings.kind == "none" else msg("Rotated loadings")
    st.markdown(f"**{translated(title)}**")
    paper_table(loadings.table(found.space).html(), "loadings")
    aside(loadings.caption(found.space))


def _in_words(here: Here, found: Findings, loadings: Loadings | None) -> None:
    for reading in found.method.readings(found):
        say(reading)
    naming(here, found, is_open=loadings is not None and loadings.is_asked)
    if loadings:
        method = loadings.method
        seconds = method.space.count**3 / 5e9
        test = msg("Testing the correlations")
        aside(here.work(test, (), seconds, lambda: method.adequacy_sentence))


def _curves(here: Here, found: Findings, analysis: Analysis, axis: Axis, view: View) -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left:
        show_plot(plots.loading_curves(found.space, axis, found.k), "loadings")
    with right:
        pick_row(here, found.space.table.row_labels, view.row, msg("Row to rebuild"))
        show_plot(plots.rebuilt_row(analysis, axis, view.row, found.k), "row-and-rebuild")


def _dimensions(found: Findings, fit: Contingency) -> None:
    space, count = found.space, min(max(found.k, 3), found.space.count)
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


def _details(here: Here, found: Findings) -> None:
    if not any(fine_print := found.method.fine_print):
        return
    fold = st.expander(
        tr("Details for comparing with other tools"), key="pca.details", on_change="rerun"
    )
    if not fold.open:
        return
    with fold:
        say(sentences(found.method.sentence, *fine_print))
        if found.analysis:
            _variable_tables(here, found, found.analysis)


def _variable_tables(here: Here, found: Findings, analysis: Analysis) -> None:
    table, space = analysis.table, unrotated(found)
    count = min(max(found.k, 3), space.count)
    titles = {key: translated(title) for key, (title, _) in _TABLES.items()}
    label = tr("Unrotated components")
    kind = st.radio(label, list(titles), 0, titles.get, "pca.table", horizontal=True)
    values = space.columns
    if kind != "loadings":
        measure = partial(variable_quality, analysis.model, table.values)
        quality = here.work(msg("Measuring the variables"), (), table.values.size / 5e7, measure)
        values = getattr(quality, kind)
    labelled_table(np.round(values[:, :count], 12) + 0.0, table.col_labels, space.names(count))
    aside(_TABLES[kind][1])
