"""The Derivation page: the SVD from eigenvectors, as motion, and as an exercise."""

import numpy as np
import streamlit as st

from svdcore import svd
from svdcore.messages import msg
from svdcore.values import window
from svdlab.studies.derivation.circle import circle_animation, motion_sentence
from svdlab.studies.derivation.study import STUDY
from svdlab.studies.matrices import Factored
from svdlab.ui.frame import show
from svdlab.ui.panels.derivation_steps import Here, step_by_step
from svdlab.ui.panels.exercises import check_my_answer, practice
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, say
from svdlab.ui.widgets.matrix_input import matrix_controls, say_what_was_done
from svdlab.ui.widgets.share import share_panel


def geometry(here: Here, loaded: Factored) -> None:
    own = loaded.analysis.table.values
    start = window(own) if own.shape == (2, 2) else np.array([[1.5, 1.0], [0.0, 1.0]])
    left, right = st.columns([1, 2])
    with left:
        say(
            msg(
                "Every 2×2 matrix turns, stretches and turns again. Edit this one, then press Play."
            )
        )
        A = np.zeros((2, 2))
        for i in range(2):
            with st.container(horizontal=True):
                for j in range(2):
                    label = msg("Row {row}, column {column}", row=i + 1, column=j + 1)
                    A[i, j] = here.settings.number(
                        f"a{i + 1}{j + 1}", label, start[i, j], width=130
                    )
        aside(msg("Swap the rows for a reflection. Make them equal for a singular matrix."))
    with right:
        result = svd(A)
        chart(circle_animation(result), "the-unit-circle-in-motion", motion_sentence(result))


def draw(here: Here) -> None:
    matrix_controls(here)
    say_what_was_done(here, here.run().factored)
    redrawn_alone(here, results)


def results(here: Here) -> None:
    derivation = here.run()
    loaded = derivation.factored
    here.settings.tabs(
        {
            "step": (msg("Step by step"), lambda: step_by_step(here, derivation)),
            "geometry": (msg("Geometry"), lambda: geometry(here, loaded)),
            "answer": (msg("Check my answer"), lambda: check_my_answer(here, loaded)),
            "practice": (msg("Practice"), lambda: practice(here)),
        },
    )
    share_panel(here, loaded.ranks.clamp(here.options.k))


show(STUDY, draw)
