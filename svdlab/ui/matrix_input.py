"""The sidebar and import summary that the pages of a matrix share."""

from typing import Any

import numpy as np
import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.values import stored
from svdlab import sharing
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.readers.workbook import SheetError
from svdlab.shaping.missing import MISSING_CHOICES
from svdlab.studies.matrices import Factored
from svdlab.ui.editor import editor
from svdlab.ui.elements import aside, labelled_table, literal
from svdlab.ui.imports import import_summary
from svdlab.ui.page import Page

_PREPARATIONS = {
    "none": msg("As they are"),
    "center": msg("Centre"),
    "standardize": msg("Standardise"),
}


def matrix_controls(here: Page[Matrix, Any, Any], *, centred: bool = False) -> None:
    """A `centred` page has no use for raw columns."""
    matrix, settings = here.data.content, here.settings
    has_gaps = here.stage(
        msg("Looking for missing cells"), (), 0, lambda: bool(np.isnan(stored(matrix.values)).any())
    )
    _summary(here, matrix)
    with st.sidebar:
        offered = {key: text for key, text in _PREPARATIONS.items() if key != "none" or not centred}
        alias = {"none": next(iter(offered))}
        settings.choice("prep", msg("Columns"), offered, radio=True, alias=alias)
        settings.flag("transpose", msg("Transpose"))
        if has_gaps or any(value is None for *_, value in here.options.edits):
            settings.choice("missing", msg("Missing cells"), MISSING_CHOICES)
        editor(here)


def say_what_was_done(here: Page[Matrix, Any, Any], factored: Factored) -> None:
    analysis = factored.analysis
    count, most = len(analysis.result.s), min(analysis.result.shape)
    with here.head:
        for doubt in analysis.table.doubts:
            st.warning(literal(doubt), icon=":material/help:")
        aside(sentences(*analysis.notes))
        if count < most:
            _offer_more(here, count, most)


def _offer_more(here: Page[Matrix, Any, Any], count: int, most: int) -> None:
    more = min(2 * count, most)
    reason = tr(
        "To spare you a wait, only the leading {count} of {most:,} components are computed.",
        count=count,
        most=most,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(reason, width="content")
        label = tr("Compute {count}", count=more)
        st.button(label, "more", on_click=here.settings.set, args=("components", more))


def _summary(here: Page[Matrix, Any, Any], matrix: Matrix) -> None:
    m, n = matrix.values.shape
    size = msg("Read as {rows:,}×{columns:,}.", rows=m, columns=n)
    with import_summary(here, size, matrix.notes, matrix.doubts) as controls:
        if controls is None:
            return
        problem = here.workspace.refused and here.workspace.refused.problem
        if not controls.source.files[0].start.startswith(sharing.MAGIC):
            own_sheets = matrix._reading.sheets * controls.is_loaded
            with st.container(horizontal=True):
                if sheets := problem.sheets if isinstance(problem, SheetError) else own_sheets:
                    controls.select("sheet", msg("Sheet"), sheets)
                controls.text_format()
                controls.count("label_columns", msg("Label columns"))
                controls.count("skip_footer", msg("Footer rows"))
                controls.missing_code()
        if controls.is_loaded:
            labelled_table(matrix.values, matrix.row_labels, matrix.col_labels, most=8)
