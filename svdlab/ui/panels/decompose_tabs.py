"""The tabs below the Decompose page's first screen."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.values import window
from svdlab.analysis import Analysis
from svdlab.exports.script import script_needs
from svdlab.figures.heatmaps import heatmap, least_width
from svdlab.forms import in_form
from svdlab.matrix import Matrix
from svdlab.studies.decompose.files import why_not_dense
from svdlab.studies.decompose.inspection import (
    MOST_BLOCKS,
    WINDOW,
    WorstFit,
    cells_of,
    labels_of,
    worst_fit_of,
)
from svdlab.studies.decompose.report import sigma_table
from svdlab.studies.decompose.study import DecomposeOptions, report
from svdlab.studies.matrices import Factored
from svdlab.ui.page import Page
from svdlab.ui.runtime.downloads import download, download_all
from svdlab.ui.widgets.charts import wide_chart
from svdlab.ui.widgets.elements import aside, records, say
from svdlab.wording import number, quoted

Here = Page[Matrix, DecomposeOptions, Factored]
_MATRICES = {"A": "A", "Ak": "Aₖ", "residual": msg("Residual"), "U": "U", "S": "Σ", "Vt": "Vᵀ"}


def singular_values(analysis: Analysis) -> None:
    records(sigma_table(analysis))


def worst_fit(here: Here, analysis: Analysis, k: int) -> None:
    if analysis.errors[k] <= analysis.noise:
        say(msg("At k = {k} every cell is fitted exactly. Lower k to see what is lost first.", k=k))
        return
    seconds = analysis.table.values.size / 2e7
    worst = here.work(msg("Measuring the residual"), k, seconds, lambda: worst_fit_of(analysis, k))
    left, right = st.columns(2)
    with left:
        _map(heatmap(*worst.blocks, signed=False), "size-of-the-residual")
        meaning = (
            msg("Pooled: the root mean square of every cell in each block.")
            if max(analysis.result.shape) > MOST_BLOCKS
            else msg("The size of the residual in each cell.")
        )
        in_sd = msg("Colours, RMS errors and the order of cells are in standard deviations.")
        aside(sentences(meaning, in_sd if analysis.fit.scaling.is_standardised else ""))
    with right:
        _worst_places(analysis, worst)


def _worst_places(analysis: Analysis, worst: WorstFit) -> None:
    table, (i, j, gap) = analysis.table, worst.cells[0]
    say(
        msg(
            "The worst cell is row {row}, column {column}: {value}, missed by {gap}.",
            row=quoted(table.row_labels[i]),
            column=quoted(table.col_labels[j]),
            value=number(window(table.values, slice(i, i + 1), slice(j, j + 1)).item()),
            gap=number(abs(gap)),
        )
    )
    records(
        {
            msg("worst row"): [table.row_labels[row] for row in worst.rows],
            msg("position"): worst.rows + 1,
            msg("RMS error"): worst.row_errors,
        }
    )
    rows, columns, gaps = zip(*worst.cells, strict=True)
    records(
        {
            msg("row of worst cell"): [table.row_labels[row] for row in rows],
            msg("position"): np.add(rows, 1),
            msg("column"): [table.col_labels[column] for column in columns],
            "A − Aₖ": gaps,
        }
    )


def inspect(here: Here, analysis: Analysis, k: int) -> None:
    settings, factors = here.settings, in_form(analysis.result, here.options.form, k)
    with st.container(horizontal=True):
        name = settings.choice("cells_of", msg("Matrix"), _MATRICES, width=170)
        rows, columns = labels_of(analysis, factors, name)
        top = settings.integer("from_row", msg("From row"), 1, len(rows), width=170)
        left = settings.integer("from_column", msg("From column"), 1, len(columns), width=170)
    cells = cells_of(analysis, factors, name, k, top - 1, left - 1)
    m, n = cells.values.shape
    meaning: str = msg("{rows}×{columns} cells at full resolution.", rows=m, columns=n)
    if cells.filled is not None and cells.filled.any():
        marked = msg("Grey cells, in brackets, were missing: they are filled in, and are not data.")
        meaning = sentences(meaning, marked)
    _map(heatmap(*cells, numbered_columns=WINDOW[1]), "cells-at-full-resolution", meaning)


def _map(figure: go.Figure, key: str, meaning: str = "") -> None:
    wide_chart(figure, key, least_width(figure), meaning)


def downloads(here: Here, factored: Factored, k: int) -> None:
    analysis, cells = factored.analysis, factored.analysis.table.values.size
    download_all(here, k, "svd.zip", cells)
    contents = msg(
        "Labelled and at full precision. U, S and Vt hold every computed component; Ak and the "
        "residual are at k = {k}.",
        k=k,
    )
    aside(sentences(why_not_dense(analysis) or contents, script_needs(analysis.table)))
    build = partial(report, factored, here.options, k)
    download(here, msg("HTML report"), "svd-report.html", build, k=k, seconds=cells / 5e6)
    aside(msg("This view as one file that opens offline, slider included."))
