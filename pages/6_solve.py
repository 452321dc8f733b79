"""The Solve page: least squares and the pseudoinverse."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.values import stored
from svdlab.locale import tr
from svdlab.matrix import distinct
from svdlab.shaping.options import LayoutOptions, RefiningOptions
from svdlab.studies.matrices import MATRICES
from svdlab.studies.solve.categories import category_predictors
from svdlab.studies.solve.study import B_FILE, STUDY, Solved, source_of_b, table_of
from svdlab.ui.frame import show
from svdlab.ui.panels import solve_tabs
from svdlab.ui.panels.solve_tabs import Here
from svdlab.ui.runtime.downloads import download_all
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.runtime.workspace import Inputs
from svdlab.ui.widgets.advice import show_advice
from svdlab.ui.widgets.editor import editor
from svdlab.ui.widgets.elements import aside, say
from svdlab.ui.widgets.matrix_input import matrix_summary
from svdlab.ui.widgets.rank import rank_control
from svdlab.ui.widgets.shaping_input import roles_control
from svdlab.ui.widgets.share import share_panel

SOURCES = {"column": msg("A column"), "typed": msg("Typed"), "file": msg("A file")}


def offer_other_pages_matrix(here: Here) -> None:
    """As it stands there: transposed, edited or pivoted."""
    other = here.visit.workspaces.get(MATRICES.key)
    if not (other and other.current and other.current.source.files):
        return
    source, own = other.current.source, here.workspace.inputs
    layout, own_layout = (LayoutOptions.parse(x.settings)[0] for x in (other.current, own))
    later = RefiningOptions.parse(other.current.settings)[0]

    def take_over() -> None:
        here.workspace.offered = inputs = Inputs(source, layout.settings())
        if later.drop_rows or later.transform != "none" or later.most_variable:
            inputs.dropped = msg(
                "Solve uses every row, untransformed. The rows that were left out, the transform "
                "and the choice of the most variable columns stay on Decompose."
            )

    if source.key != own.source.key or layout != own_layout:
        st.button(tr("Use the matrix from Decompose"), on_click=take_over)


def controls(here: Here) -> None:
    settings, table = here.settings, table_of(here.data, here.options, here.stage)
    chosen = source_of_b(here.data, here.options)
    source = settings.choice(
        "b_from", msg("b is"), SOURCES, radio=True, default=chosen, horizontal=True
    )
    if source == "column":
        names = distinct(table.col_labels)
        settings.pick("b", msg("Column of b"), names[::-1])
    elif source == "typed":
        settings.text(
            "b_typed", msg("b, one number for each row"), lines=True, placeholder="1 2 1/3"
        )
    else:
        attachment(here, B_FILE.key, msg("Upload b"))
    settings.flag("intercept", msg("Intercept"))
    if category_predictors(table, here.data.content, here.options):
        settings.flag("categories", msg("Use the categories"))
    if source != "column" or here.work(
        msg("Looking for missing cells"), (), 0, lambda: np.isnan(stored(table.values)).any()
    ):
        settings.flag("drop_blanks", msg("Drop rows with blanks"))


def choose_k(here: Here, solved: Solved) -> int:
    """The control starts at the rank, but shows the k that is suggested."""
    k, suggested = solved.ranks.clamp(here.options.k), solved.solution.problem.suggested_k
    if k == solved.ranks.most:  # no truncation, which must stay so if the rank grows
        here.settings.set("k", None)
    here.settings.options = replace(here.options, k=k)
    if k:
        rank_control(here, solved.ranks._replace(usual=suggested))
    show_advice(here, solved.doubts(k))
    return k


def draw(here: Here) -> None:
    matrix_summary(here, here.data.content)
    with st.sidebar:
        offer_other_pages_matrix(here)
        place = st.container()  # what is below it stays in reach if the table is refused
        with st.expander(tr("Column roles")):
            roles_control(here)
        editor(here)
        with place:
            controls(here)
    redrawn_alone(here, partial(results, here.run()))


def results(solved: Solved, here: Here) -> None:
    solution, cells = solved.solution, solved.solution.system.A.size
    say(solution.verdict(solved.ranks.clamp(here.options.k)))
    aside(sentences(*solved.table.notes, *solution.system.notes, solution.facts()))
    k = choose_k(here, solved)
    fit = here.work(msg("Finding x"), k, cells / 1e8, lambda: solution.fit(k))
    here.settings.tabs(
        {
            "solution": (msg("Solution"), lambda: solve_tabs.answer(solution, fit)),
            "truncation": (msg("Choosing k"), lambda: solve_tabs.truncation(solution, k)),
            "pinv": (msg("Pseudoinverse"), lambda: solve_tabs.pseudoinverse(solution, fit)),
            "download": (msg("Download"), lambda: download_all(here, k, "solution.zip", cells)),
        }
    )
    is_truncated = k < solved.ranks.most
    share_panel(here, k, is_truncated)


show(STUDY, draw)
