"""The Solve page: least squares and the pseudoinverse."""

from dataclasses import replace

import numpy as np
import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.values import stored
from svdlab.locale import tr
from svdlab.matrix import distinct
from svdlab.studies.matrices import MATRICES
from svdlab.studies.solve import B_FILE, STUDY, Solved, b_as_settings, source_of_b, table_of
from svdlab.ui import solve_tabs
from svdlab.ui.downloads import download_all
from svdlab.ui.editor import editor
from svdlab.ui.elements import aside, literal, say
from svdlab.ui.frame import show
from svdlab.ui.matrix_input import matrix_summary
from svdlab.ui.rank import rank_control
from svdlab.ui.shaping_input import roles_control
from svdlab.ui.share import share_panel
from svdlab.ui.solve_tabs import Here
from svdlab.ui.uploads import attachment

SOURCES = {"column": msg("A column"), "typed": msg("Typed"), "file": msg("A file")}


def offer_other_pages_matrix(here: Here) -> None:
    other = here.visit.workspaces.get(MATRICES.key)
    source = other.current.source if other and other.current else None
    if source and source.files and source.key != here.workspace.desk.source.key:
        st.button(
            tr("Use the matrix from Decompose"), on_click=here.workspace.offer, args=(source,)
        )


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
    if source != "column" or here.work(
        msg("Looking for missing cells"), (), 0, lambda: np.isnan(stored(table.values)).any()
    ):
        settings.flag("drop_blanks", msg("Drop rows with blanks"))


def choose_k(here: Here, solved: Solved) -> int:
    """The control starts at the rank, but shows the k that is suggested."""
    k, suggested = solved.ranks.clamp(here.options.k), solved.solution.problem.suggested_k
    here.settings.options = replace(here.options, k=k)
    if k:
        rank_control(here, solved.ranks._replace(usual=suggested))
    with st.container(horizontal=True, vertical_alignment="center"):
        for doubt in solved.doubts(k):
            st.warning(literal(doubt), icon=":material/help:")
        if k > suggested:
            label = tr("Use k = {k}", k=suggested)
            st.button(label, on_click=here.settings.set, args=("k", suggested))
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
    solved = here.run()
    solution, cells = solved.solution, solved.solution.system.A.size
    say(solution.verdict())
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
    b = here.work(
        msg("Reading b"), (), 0, lambda: b_as_settings(here.data, here.options, solved.table)
    )
    share_panel(here, k, **b)


show(STUDY, draw)
