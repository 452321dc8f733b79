"""Formulas and worked steps on a page. They hold numbers and our own words, never users' text."""

from collections.abc import Sequence

import streamlit as st

from svdlab.figures.formulas import Formulas, Step
from svdlab.locale import tr, translated


def formulas(pieces: Sequence[str], label: str = "") -> None:
    """Side by side, wrapping on a narrow screen."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if label:
            st.markdown(f"**{translated(label)}**", width="content")
        for piece in pieces:
            st.latex(piece, width="content")


def show_steps(steps: Sequence[Step]) -> None:
    for number, step in enumerate(steps, start=1):
        st.subheader(f"{number} · {translated(step.title)}", anchor=False)
        for part in step.parts:
            if not isinstance(part, Formulas):
                st.markdown(translated(part))
                continue
            formulas(part.pieces, part.label)
            if part.detail:
                with st.expander(tr("Every row operation")):
                    formulas(part.detail)
