"""The tabs below the Decompose page's first screen."""

from functools import partial

import numpy as np
import streamlit as st

from svdcore import svd
from svdcore.accuracy import PASS_MARK, lapack_ratios
from svdcore.approximation import block_edges
from svdcore.messages import msg
from svdlab.exports.report import html_report
from svdlab.exports.tables import components
from svdlab.figures.heatmaps import (
    MOST_COMPONENTS,
    MOST_LINES,
    block_labels,
    factor_heatmaps,
    factors_note,
    heatmap,
)
from svdlab.matrix import Matrix
from svdlab.studies.decompose import DecomposeOptions
from svdlab.studies.matrices import Factored
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download, download_all
from svdlab.ui.elements import aside, records, say
from svdlab.ui.page import Page
from svdlab.wording import number, quoted

Here = Page[Matrix, DecomposeOptions, Factored]
_FULL_SIDE, _WINDOW = 60, (20, 12)


def factors(here: Here, loaded: Factored, k: int) -> None:
    table, fit = loaded.analysis.table, loaded.analysis.fit
    result, forms = fit.result, {"thin": "Thin", "truncated": "Truncated to k"}
    if max(result.shape) <= _FULL_SIDE:
        forms["full"] = "Full"
    with st.container(horizontal=True):
        form = here.settings.choice(
            "form",
            "Form",
            forms,
            radio=True,
            horizontal=True,
            alias={"full": "full" if "full" in forms else "thin"},
        )
        if form == "full":
            result = here.work(
                msg("Completing U and V"),
                (),
                0.0,
                lambda: svd(fit.scaling.apply(table.values), full=True),
            )
        elif form == "truncated":
            result = result.truncate(k)
        first = 0
        if len(result.s) > MOST_COMPONENTS and form != "full":
            with st.container(width=170):
                first = here.settings.integer("first", "From component", 1, len(result.s), 1) - 1
    kept = min(k, first + MOST_LINES)
    drawing = here.work.given(form, first, kept, len(result.s))
    maps = drawing(
        msg("Drawing the factors"),
        (),
        0.0,
        partial(factor_heatmaps, result, k, table.row_labels, table.col_labels, first),
    )
    for column, factor, sign in zip(
        st.columns([5, 4, 5]),
        maps,
        ("A ≈" if form == "truncated" or not result.complete else "A =", "·", "·"),
        strict=True,
    ):
        with column:
            st.markdown(f"{sign} **{factor.name}** ({factor.shape[0]:,}×{factor.shape[1]:,})")
            chart(factor.figure, f"heatmap-of-{factor.name}")
    say(
        "Each column of U is a pattern over the rows, each row of Vᵀ a pattern over the columns, "
        f"and σ is the weight of the pair. Components past k = {k} are dimmed."
    )
    prepared = (
        "" if fit.scaling.mode == "none" else " These are the factors of the prepared columns."
    )
    aside(factors_note(result, first) + prepared)


def worst_fit(here: Here, loaded: Factored, k: int) -> None:
    analysis, table = loaded.analysis, loaded.analysis.table
    if analysis.errors[k] <= analysis.noise:
        say(f"At k = {k} every cell is fitted exactly. Lower k to see what is lost first.")
        return
    misfit = here.work(
        msg("Measuring the residual"),
        k,
        table.values.size / 2e7,
        lambda: analysis.fit.misfit(k, MOST_LINES),
    )
    rows = np.argsort(-np.nan_to_num(misfit.row_rms), kind="stable")[:5]
    rows = rows[misfit.row_rms[rows] > analysis.noise]
    cells = [
        cell for cell in misfit.worst_cells if abs(cell[2]) > analysis.noise
    ] or misfit.worst_cells[:1]
    i, j, gap = cells[0]
    left, right = st.columns(2)
    with left:
        labels = [
            block_labels(x, block_edges(len(x), MOST_LINES))
            for x in (table.row_labels, table.col_labels)
        ]
        chart(
            heatmap(misfit.block_rms, labels[0], labels[1], noise=analysis.noise, signed=False),
            "size-of-the-residual",
        )
        pooled = max(table.values.shape) > MOST_LINES
        aside(
            "Pooled: the root mean square of every cell in each block."
            if pooled
            else "The size of the residual in each cell."
        )
    with right:
        say(
            f"The worst cell is row {quoted(table.row_labels[i])}, column "
            f"{quoted(table.col_labels[j])}: {number(table.values[i, j])}, missed by "
            f"{number(abs(gap))}."
        )
        records(
            {
                "worst row": [table.row_labels[r] for r in rows],
                "position": (rows + 1).tolist(),
                "RMS error": misfit.row_rms[rows],
            }
        )
        records(
            {
                "row of worst cell": [table.row_labels[cell[0]] for cell in cells],
                "column": [table.col_labels[cell[1]] for cell in cells],
                "A − Aₖ": [cell[2] for cell in cells],
            }
        )


def inspect(loaded: Factored, k: int) -> None:
    analysis, table, fit = loaded.analysis, loaded.analysis.table, loaded.analysis.fit
    result, count = fit.result, len(fit.result.s)
    with st.container(horizontal=True):
        name = st.selectbox(
            "Matrix",
            ["A", "Aₖ", "Residual", "U", "Vᵀ"],
            key="inspect",
            width=170,
            persist_state="session",
        )
        row_labels = components("v", count) if name == "Vᵀ" else table.row_labels
        col_labels = components("u", count) if name == "U" else table.col_labels
        top, left = (
            st.number_input(
                label,
                1,
                len(labels),
                key=f"{label}.{len(labels)}",
                width=170,
                persist_state="session",
            )
            - 1
            for label, labels in (("From row", row_labels), ("From column", col_labels))
        )
    rows, columns = slice(top, top + _WINDOW[0]), slice(left, left + _WINDOW[1])
    if name in ("Aₖ", "Residual"):
        values, noise = (
            (fit.rebuilt if name == "Aₖ" else fit.residual)(k, rows, columns),
            analysis.noise,
        )
    else:
        values = {"A": table.values, "U": result.U, "Vᵀ": result.Vt}[name][rows, columns]
        noise = 0.0 if name == "A" else 1e-13
    figure = heatmap(
        values, row_labels[rows], col_labels[columns], noise=noise, numbered_columns=_WINDOW[1]
    )
    chart(
        figure,
        "cells-at-full-resolution",
        f"{values.shape[0]}×{values.shape[1]} cells at full resolution.",
    )


def downloads(here: Here, loaded: Factored, k: int, log: bool) -> None:
    analysis, cells = loaded.analysis, loaded.analysis.table.values.size
    download_all(here, k, "svd.zip", cells)
    say(
        f"Labelled and at full precision. U, S and Vt hold every computed component; Ak and the "
        f"residual are at k = {k}. reproduce.py repeats the analysis with numpy alone."
    )
    notes = loaded.matrix.notes + loaded.matrix.doubts
    download(
        here,
        msg("HTML report"),
        "svd-report.html",
        partial(html_report, analysis, k, loaded.name, notes, log),
        k=k,
        seconds=cells / 1e7,
    )
    say("This view as one file that opens offline, slider included.")


def accuracy_sentence(here: Here, loaded: Factored) -> str:
    fit = loaded.analysis.fit
    ratios = here.work(
        msg("Checking the accuracy"),
        (),
        fit.values.size / 1e7,
        lambda: lapack_ratios(fit.scaling.apply(fit.values), fit.result),
    )
    first = "A = UΣVᵀ" if fit.result.complete else "AV = UΣ"
    return (
        f"{loaded.analysis.facts_sentence()} Accuracy check "
        f"{'passed' if max(ratios) < PASS_MARK else 'FAILED'}: the errors in {first}, UᵀU = I and "
        f"VᵀV = I are {', '.join(number(ratio, 2, 0.001) for ratio in ratios)} in units of "
        f"rounding (LAPACK's test ratios; under {PASS_MARK} passes)."
    )
