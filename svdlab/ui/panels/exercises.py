"""The tabs where a student does the work: checking an answer, and practice problems."""

import secrets
from functools import partial

import streamlit as st

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdcore.teaching.practice import LARGEST_SEED, SIZES, practice_problem
from svdlab.analysis import seconds_to_factor
from svdlab.figures.formulas import CORNER
from svdlab.locale import tr, translated
from svdlab.shaping.dense import dense
from svdlab.studies.derivation.study import exactly, mark, prepared, typeset
from svdlab.studies.matrices import Factored
from svdlab.ui.panels.derivation_steps import Here, solution
from svdlab.ui.widgets.copying import link_to_page
from svdlab.ui.widgets.elements import aside, literal, say

_LEVELS = {"easy": msg("Easy"), "medium": msg("Medium"), "hard": msg("Hard")}
_BOXES = {
    "U": ("U", msg("one row per line, or\n1/√2 * [1 1; 1 -1]")),
    "Σ": ("Σ", msg("a matrix, or just the σ:\n3√5  √5")),
    "Vᵀ": (msg("Vᵀ or V"), msg("say below which it is")),
}
_LONGEST_FACTOR = 200_000


def check_my_answer(here: Here, loaded: Factored) -> None:
    """A preparation may be left over from another page, so it counts only when asked for."""
    analysis = loaded.analysis
    is_prepared = analysis.fit.scaling.is_centred and st.toggle(
        tr("Mark against the centred or standardised matrix"), key="answer.prepared"
    )
    A = prepared(analysis) if is_prepared else dense(analysis.table.values)
    say(msg("Your answer is marked against this {m:,}×{n:,} matrix.", m=len(A), n=A.shape[1]))
    st.latex("A=" + typeset(A), width="content")
    if max(A.shape) > CORNER:
        aside(msg("Large matrices are shown by their top left corner."))
    _answer_form(here, A, "answer")


def practice(here: Here) -> None:
    settings = here.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sizes = {size: size.replace("x", "×") for size in SIZES}
        size = settings.choice("size", msg("Size"), sizes, width=110)
        level = settings.choice("level", msg("Difficulty"), _LEVELS, width=140)
        seed = settings.integer("seed", msg("Problem number"), 0, LARGEST_SEED, width=160)
        st.button(
            tr("New problem"), on_click=lambda: settings.set("seed", secrets.randbelow(10_000))
        )
        with st.popover(tr("Link to this problem")):
            link = {"tab": "practice", "size": size, "level": level, "seed": seed}
            link_to_page(link, "problem")
            aside(msg("It opens this problem, with the solution hidden."))
    A, problem = practice_problem(size, level, seed), f"{size}_{level}_{seed}"
    say(msg("Find the singular value decomposition of this matrix."))
    st.latex("A=" + typeset(A), width="content")
    _answer_form(here, A, f"practice.{problem}")
    # Not an option, so that no link gives the solution away and each problem starts without it.
    if st.toggle(tr("Show the solution"), key=f"solution.{problem}"):
        solution(here, exactly(A, here.options.decimals), f"solution_{problem}.tex")


def _answer_form(here: Here, A: Floats, key: str) -> None:
    """Not an `st.form`, whose boxes reach the server, and outlast a reload, only once sent."""
    drafts = here.workspace.drafts

    def kept(name: str, default: str = "") -> str:
        box = f"{key}.{name}"
        st.session_state.setdefault(box, drafts.get(box, default))
        return here.visit.bind(box, drafts.get(box, default), partial(drafts.__setitem__, box))

    columns = st.columns(3)
    U, sigma, right = (
        column.text_area(
            translated(label),
            key=kept(name),
            placeholder=translated(hint),
            height=130,
            max_chars=_LONGEST_FACTOR,
        )
        for column, (name, (label, hint)) in zip(columns, _BOXES.items(), strict=True)
    )
    given = columns[2].radio(
        tr("The third factor is"),
        ["Vᵀ", "V"],
        key=kept("given", "Vᵀ"),
        horizontal=True,
        label_visibility="collapsed",
    )
    is_asked = st.button(tr("Check"), key=f"{key}.check", type="primary")
    with st.container():
        if is_asked:
            _show_mark(here, A, (U, sigma, right), given == "V")
    aside(
        msg(
            "Full or thin factors are accepted, exact or rounded, with paired sign flips and any "
            "basis for tied or zero σ."
        )
    )


def _show_mark(here: Here, A: Floats, texts: tuple[str, str, str], is_v: bool) -> None:
    marked = here.work.once(
        msg("Checking"), seconds_to_factor(A.shape), lambda: mark(A, *texts, is_v=is_v)
    )
    if marked.correct:
        st.success(literal(sentences(msg("Correct."), *marked.findings)))
    elif marked.partial:
        st.warning(literal(sentences(*marked.findings)))
    else:
        st.error("\n".join(f"- {literal(finding)}" for finding in marked.findings))
