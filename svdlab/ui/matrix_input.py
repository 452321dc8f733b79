"""The sidebar and import summary that the pages of a matrix share."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from svdcore import InputError
from svdcore.messages import msg, sentences
from svdcore.values import stored
from svdlab import sharing
from svdlab.analysis import Analysis, most_components
from svdlab.components.contingency import suits_correspondence
from svdlab.locale import tr, translated
from svdlab.matrix import Matrix, is_numbered
from svdlab.readers.remarks import SheetError
from svdlab.shaping.missing import MISSING_CHOICES
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.table import Suggestion, Table
from svdlab.studies.matrices import Factored, reader_doubts
from svdlab.ui.editor import editor
from svdlab.ui.elements import aside, labelled_table, literal
from svdlab.ui.imports import import_summary
from svdlab.ui.shaping_input import Here, bound, change, shaping_fold

_PREPARATIONS = {
    "none": msg("As they are"),
    "center": msg("Centre"),
    "standardize": msg("Standardise"),
}
_LAYOUTS = {"table": msg("table"), "list": msg("row, column, value")}
_DOUBT = ":material/help:"


class _Needs(NamedTuple):
    has_gaps: bool = False
    has_counts: bool = False


def matrix_controls(here: Here, *, for_pca: bool = False) -> None:
    matrix_summary(here, here.data.content)
    with st.sidebar:
        # These depend on the table, but must not wait for it: a wrong pivot is undone below them.
        preparation = st.container()
        here.settings.flag("transpose", msg("Transpose"))
        missing = st.container()
        shaping_fold(here)
        editor(here)
    needs = _needs(here)
    with preparation:
        if for_pca:
            _method(here, needs.has_counts)
        else:
            here.settings.choice("prep", msg("Columns"), _PREPARATIONS, radio=True)
    if needs.has_gaps:
        with missing:
            here.settings.choice("missing", msg("Missing cells"), MISSING_CHOICES)


def _needs(here: Here) -> _Needs:
    try:
        table = lay_out(here.data.content, here.options, here.stage)
    except InputError:  # the page says what is wrong
        return _Needs()

    def look() -> _Needs:
        return _Needs(bool(np.isnan(stored(table.values)).any()), suits_correspondence(table))

    return here.stage(msg("Looking at the cells"), here.options.key(LayoutOptions), 0, look)


def _method(here: Here, has_counts: bool) -> None:
    """PCA has no use for raw columns, and correspondence analysis weighs them in its own way."""
    options, titles = here.options, {key: _PREPARATIONS[key] for key in ("center", "standardize")}
    chosen = "center" if options.prep == "none" else options.prep
    if options.method == "correspondence":
        chosen = options.method
    if has_counts or chosen == "correspondence":
        titles["correspondence"] = msg("Counts: correspondence analysis")

    def choose(key: str) -> None:
        change(here, {"method": None, "prep": key} if key in _PREPARATIONS else {"method": key})

    shown = {key: translated(title) for key, title in titles.items()}
    key = bound(here, "method", chosen, choose)
    st.radio(tr("Columns"), list(shown), list(shown).index(chosen), shown.__getitem__, key)


def say_what_was_done(here: Here, factored: Factored) -> None:
    say_how_shaped(here, factored.analysis.table, factored.analysis.notes)
    offer_more(here, factored.analysis)


def say_how_shaped(here: Here, table: Table, notes: Sequence[str]) -> None:
    """Doubts first, each with the button that settles it if there is one."""
    remedies = {suggestion.doubt: suggestion for suggestion in table.suggestions}
    with here.head:
        for doubt in table.doubts:
            if remedy := remedies.get(doubt):
                _suggest(here, remedy)
            else:
                st.warning(literal(doubt), icon=_DOUBT)
        aside(sentences(*notes))


def _suggest(here: Here, remedy: Suggestion) -> None:
    left, right = st.columns([4, 1], vertical_alignment="center")
    left.warning(literal(remedy.doubt), icon=_DOUBT)
    key, apply = f"suggested.{'.'.join(remedy.changes)}", partial(change, here, remedy.changes)
    right.button(translated(remedy.action), key, on_click=apply, width="stretch", wrap=True)


def offer_more(here: Here, analysis: Analysis) -> None:
    count, most = len(analysis.result.s), min(analysis.result.shape)
    more = min(2 * count, most_components(analysis.table.values))
    if count == most:
        return
    reason = tr(
        "To spare you a wait, only the leading {count} of {most:,} components are computed.",
        count=count,
        most=most,
    )
    with here.head.container(horizontal=True, vertical_alignment="center"):
        st.caption(reason, width="content")
        label = tr("Compute {count}", count=more)
        if more > count:
            st.button(label, "more", on_click=here.settings.set, args=("components", more))


def matrix_summary(here: Here, matrix: Matrix) -> None:
    (m, n), doubts = matrix.values.shape, reader_doubts(matrix, here.options, here.stage)
    size = msg("Read as {rows:,}×{columns:,}.", rows=m, columns=n)
    with import_summary(here, size, matrix.notes, doubts) as controls:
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
                if len(matrix._reading.columns) == 3 or is_numbered(matrix.row_labels):
                    controls.select("layout", msg("Layout"), _LAYOUTS)
        if controls.is_loaded:
            labelled_table(matrix.values, matrix.row_labels, matrix.col_labels, most=8)
