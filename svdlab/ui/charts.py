"""Plotly charts on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from svdlab.figures.live import SAVE_CSS, SAVE_JS
from svdlab.figures.looks import saving_words
from svdlab.locale import language, tr, translated
from svdlab.ui.elements import say


def chart(figure: go.Figure, key: str, meaning: str = "", *, pick: bool = False) -> list[int]:
    """With buttons that save it as `key`.svg and `key`.png, and a sentence on what it means.

    With `pick`, points can be selected, and the row that each has as custom data is returned.
    """
    config = {
        "displayModeBar": "hover" if figure.layout.dragmode is None else False,
        "displaylogo": False,
    }
    picking: dict[str, Any] = {"on_select": "rerun"} if pick else {}
    # Unisolated, so that the buttons can find their chart.
    buttons = st.components.v2.component("svd_save", js=SAVE_JS, css=SAVE_CSS, isolate_styles=False)
    with st.container(key=f"chart-{key}", gap=None):
        alt = _description(key, meaning)
        shown = st.plotly_chart(figure, key=key, config=config, alt=alt, **picking)
        buttons(key=f"save-{key}", data={"name": key, "words": saving_words()})
    if meaning:
        say(meaning)
    points = shown.selection.points if pick else []
    return [point["customdata"] for point in points if "customdata" in point]


def _description(key: str, meaning: str) -> str:
    """For screen readers. The key is a file name, and so in English."""
    if language() == "en":
        return key.replace("-", " ").capitalize()
    return translated(meaning) or tr("Chart")
