"""The Derivation page: the SVD from eigenvectors, as motion, and as an exercise."""

import numpy as np
import streamlit as st

from svdcore import InputError, svd
from svdcore.messages import msg
from svdcore.teaching.eigen_route import eigen_route
from svdcore.teaching.marking import check_answer
from svdlab import read_matrix
from svdlab.analysis import seconds_to_factor
from svdlab.figures import formulas
from svdlab.figures.circle import circle_animation, motion_sentence
from svdlab.matrix import Matrix
from svdlab.studies.derivation import STUDY, DerivationOptions
from svdlab.studies.matrices import Factored
from svdlab.ui import derivation_steps
from svdlab.ui.charts import chart
from svdlab.ui.elements import aside, literal, say
from svdlab.ui.frame import show
from svdlab.ui.matrix_input import matrix_controls, say_what_was_done
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.ui.share import share_panel

Here = Page[Matrix, DerivationOptions, Factored]


def steps(here: Here, loaded: Factored, k: int) -> None:
    analysis, fit = loaded.analysis, loaded.analysis.fit
    route = here.work(
        msg("Finding eigenvectors"),
        (),
        seconds_to_factor(fit.values.shape),
        lambda: eigen_route(fit.scaling.apply(fit.values)),
    )
    st.latex("A=" + formulas.matrix(fit.scaling.apply(fit.values[:10])), width="content")
    if fit.scaling.mode != "none":
        aside("A is your matrix with its columns prepared as chosen in the sidebar.")
    derivation_steps.products(route)
    derivation_steps.pairing(route, analysis)
    derivation_steps.check(route, analysis, k)
    derivation_steps.comparison(route, analysis)


def geometry(here: Here, loaded: Factored) -> None:
    own = loaded.analysis.table.values
    start = np.clip(own, -1e6, 1e6) if own.shape == (2, 2) else np.array([[1.5, 1.0], [0.0, 1.0]])
    left, right = st.columns([1, 2])
    with left:
        say("Every 2×2 matrix turns, stretches and turns again. Edit this one, then press Play.")
        A = np.zeros((2, 2))
        for i in range(2):
            with st.container(horizontal=True):
                for j in range(2):
                    with st.container(width=130):
                        A[i, j] = here.settings.number(
                            f"a{i + 1}{j + 1}", f"Row {i + 1}, column {j + 1}", start[i, j]
                        )
        aside("Swap the rows for a reflection. Make them equal for a singular matrix.")
    with right:
        result = svd(A)
        chart(circle_animation(result), "the-unit-circle-in-motion", motion_sentence(result))


def check_my_answer(here: Here, loaded: Factored) -> None:
    fit, (m, n) = loaded.analysis.fit, loaded.analysis.result.shape
    say(
        f"Paste your factors of the loaded {m}×{n} matrix, full or thin. Rounding, paired sign "
        "flips and any basis for tied or zero σ are accepted, and so are entries like 1/sqrt(3)."
    )
    hints = {"U": "one row per line", "Σ": "a matrix, or just the σ", "Vᵀ": "each vᵢ as a row"}
    with st.form("answer", border=False):
        texts = {
            name: column.text_area(
                name,
                key=f"answer.{name}",
                placeholder=hint,
                height=170,
                max_chars=200_000,
                persist_state="session",
            )
            for column, (name, hint) in zip(st.columns(3), hints.items(), strict=True)
        }
        if not st.form_submit_button("Check", type="primary"):
            return
    factors = []
    for name, text in texts.items():
        try:
            factors.append(read_matrix(text.encode(errors="replace")).values)
        except InputError as error:
            st.error(literal(f"{name}: {error}" if text.strip() else f"Fill in {name} too."))
            return
    verdict = here.work.once(
        msg("Checking"),
        fit.values.size / 1e6,
        lambda: check_answer(fit.scaling.apply(fit.values), *factors),
    )
    if verdict.correct:
        st.success(literal(" ".join(["Correct.", *verdict.findings])))
    else:
        st.error("\n".join(f"- {literal(finding)}" for finding in verdict.findings))


def draw(here: Here) -> None:
    matrix_controls(here)
    loaded = here.run()
    say_what_was_done(here, loaded)
    k = rank_control(here, loaded.ranks)
    here.settings.tabs(
        {
            "step": (msg("Step by step"), lambda: steps(here, loaded, k)),
            "geometry": (msg("Geometry"), lambda: geometry(here, loaded)),
            "answer": (msg("Check my answer"), lambda: check_my_answer(here, loaded)),
        },
    )
    share_panel(here, k)


show(STUDY, draw)
