"""The sidebar and import summary that the pages of a matrix share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import streamlit as st

from svdcore import InputError
from svdcore.messages import msg, sentences
from svdcore.values import stored
from svdlab import sharing
from svdlab.advice import Advice, columns_named
from svdlab.analysis import Analysis, most_components
from svdlab.locale import tr, translated
from svdlab.matrix import Matrix, is_numbered
from svdlab.readers.remarks import SheetError
from svdlab.scalings import SCALINGS
from svdlab.shaping.advisers.from_reader import open_doubts
from svdlab.shaping.answers import NumberedColumns
from svdlab.shaping.columns import ROLES
from svdlab.shaping.missing import MISSING_CHOICES
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.table import Table
from svdlab.shaping.unused import not_analysed
from svdlab.studies.matrices import Factored, advise
from svdlab.studies.pca.contingency import suits_correspondence
from svdlab.ui.runtime.loading import recommended
from svdlab.ui.widgets.advice import change, show_advice, show_set_up
from svdlab.ui.widgets.editor import editor
from svdlab.ui.widgets.elements import aside, labelled_table
from svdlab.ui.widgets.imports import import_summary
from svdlab.ui.widgets.shaping_input import Here, bound, shaping_fold

_SCALINGS: dict[str, str] = {key: scaling.name for key, scaling in SCALINGS.items()}
_LAYOUTS = {"table": msg("table"), "list": msg("row, column, value")}


class _Needs(NamedTuple):
    has_gaps: bool = False
    has_counts: bool = False
    has_numbers: bool = True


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
        if not for_pca:
            here.settings.choice("prep", msg("Columns"), _SCALINGS, radio=True)
        elif needs.has_numbers and not here.options.categories:  # categories have their own weights
            _method(here.without_content(), needs.has_counts)
    if needs.has_gaps:
        with missing:
            here.settings.choice("missing", msg("Missing cells"), MISSING_CHOICES)


def _needs(here: Here) -> _Needs:
    try:
        table = lay_out(here.data.content, here.options, here.stage)
    except InputError:  # the page says what is wrong
        return _Needs()

    def look() -> _Needs:
        has_gaps = bool(np.isnan(stored(table.values)).any())
        return _Needs(has_gaps, suits_correspondence(table), bool(table.col_labels))

    return here.stage(msg("Looking at the cells"), here.options.key(LayoutOptions), 0, look)


def _method(here: Here, has_counts: bool) -> None:
    """PCA has no use for raw columns, and correspondence analysis weighs them in its own way."""
    options, titles = here.options, {key: _SCALINGS[key] for key in _SCALINGS if key != "none"}
    chosen = "center" if options.prep == "none" else options.prep
    if options.method == "correspondence":
        chosen = options.method
    if has_counts or chosen == "correspondence":
        titles["correspondence"] = msg("Counts: correspondence analysis")

    def choose(key: str) -> None:
        change(here, {"method": None, "prep": key} if key in _SCALINGS else {"method": key})

    shown = {key: translated(title) for key, title in titles.items()}
    key = bound(here, "method", chosen, choose)
    st.radio(tr("Columns"), list(shown), list(shown).index(chosen), shown.__getitem__, key)


def say_what_was_done(here: Here, factored: Factored) -> None:
    say_how_shaped(here, factored.analysis.table, factored.analysis.notes)
    offer_more(here, factored.analysis)


def say_how_shaped(here: Here, table: Table, notes: Sequence[str]) -> None:
    with here.head:
        show_advice(here, table.doubts)
        # The line of the set-up has named the columns that are not analysed.
        aside(sentences(*(note for note in notes if getattr(note, "code", None) not in ROLES)))


def offer_more(here: Here, analysis: Analysis) -> None:
    count, most = len(analysis.result.s), min(analysis.result.shape)
    more = min(2 * count, most_components(analysis.table.values))
    if count == most or analysis.whole:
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
    """Takes the recommended set-up, and says what was read, what was done and what is in doubt."""
    here.settings.options, applied = recommended(
        here.study, here.workspace.inputs, here.data, here.stage
    )
    _import_summary(here, matrix)
    try:
        doubts = (here.study.advise or advise)(here.data, here.options, here.stage)
        unused = _unused(here, applied)
    except InputError:  # the page says what is wrong, and a doubt of the reader may say why
        doubts, unused = open_doubts(matrix, here.options), []
    with here.head:
        show_set_up(here.without_content(), applied, unused)
        show_advice(here, doubts)


def _unused(here: Here, applied: Sequence[Advice]) -> list[Advice]:
    """An example explains its own columns."""
    options = here.options

    def find() -> list[Advice]:
        columns = NumberedColumns(here.data.content, options.order)
        found = not_analysed(columns, options, columns_named(x for x in applied if _sets_aside(x)))
        is_example = here.workspace.inputs.source.example
        return [advice for advice in found if advice.code == "chosen" or not is_example]

    key = here.study.key, options.key(), tuple(applied)
    return here.stage(msg("Listing what is not analysed"), key, 0, find)


def _sets_aside(step: Advice) -> bool:
    return not step.changes.keys().isdisjoint(("as_annotation", "leave_out"))


def _import_summary(here: Here, matrix: Matrix) -> None:
    m, n = matrix.values.shape
    size = msg("Read as {rows:,}×{columns:,}.", rows=m, columns=n)
    with import_summary(here, size, matrix.notes, ()) as controls:
        if controls is None:
            return
        problem = here.workspace.refused and here.workspace.refused.problem
        if not controls.source.files[0].start.startswith(sharing.MAGIC):
            own_sheets = matrix._reading.sheets * controls.is_loaded
            with st.container(horizontal=True):
                if sheets := problem.sheets if isinstance(problem, SheetError) else own_sheets:
                    controls.sheet(sheets, matrix._reading.sheet * controls.is_loaded)
                controls.text_format()
                controls.count("label_columns", msg("Label columns"))
                controls.count("skip_footer", msg("Footer rows"))
                controls.missing_code()
                if len(matrix._reading.columns) == 3 or is_numbered(matrix.row_labels):
                    controls.select("layout", msg("Layout"), _LAYOUTS)
        if controls.is_loaded:
            labelled_table(matrix.values, matrix.row_labels, matrix.col_labels, most=8)
