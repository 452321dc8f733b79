"""Formulas and worked steps on a page. They hold numbers and our own words, never users' text."""

from collections.abc import Callable, Sequence
from functools import partial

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


def show_steps(steps: Sequence[Step], folded: bool) -> None:
    """A browser takes seconds to set a hundred formulas, so what is folded is sent once opened."""
    for number, step in enumerate(steps, start=1):
        title, key = f"{number} · {translated(step.title)}", f"step.{number}"
        if folded:
            _fold(title, key, partial(_parts, step, key))
        else:
            st.subheader(title, anchor=False)
            _parts(step, key)


def _parts(step: Step, key: str) -> None:
    for place, part in enumerate(step.parts):
        if not isinstance(part, Formulas):
            st.markdown(translated(part))
            continue
        formulas(part.pieces, part.label)
        if part.detail:
            _fold(tr("Every row operation"), f"{key}.{place}", partial(formulas, part.detail))


def _fold(title: str, key: str, draw: Callable[[], None]) -> None:
    panel = st.expander(title, key=key, on_change="rerun")
    if panel.open:
        with panel:
            draw()
