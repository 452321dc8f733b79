"""Plotly charts on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from svdlab.figures.live import SAVE_CSS, SAVE_JS
from svdlab.figures.looks import saving_words
from svdlab.locale import language, tr, translated
from svdlab.ui.runtime.browser import scroll_sideways_on_a_phone
from svdlab.ui.runtime.components import show_component
from svdlab.ui.widgets.elements import say


def chart(figure: go.Figure, key: str, meaning: str = "", *, pick: bool = False) -> list[int]:
    """With buttons that save it as `key`.svg and `key`.png, and a sentence on what it means.

    With `pick`, points can be selected, and the row that each has as custom data is returned.
    """
    config = {
        "displayModeBar": "hover" if figure.layout.dragmode is None else False,
        "displaylogo": False,
    }
    picking: dict[str, Any] = {"on_select": "rerun"} if pick else {}
    with st.container(key=f"chart-{key}", gap=None):
        alt = _description(key, meaning)
        shown = st.plotly_chart(figure, key=key, config=config, alt=alt, **picking)
        data = {"name": key, "words": saving_words()}
        show_component("save", f"save-{key}", SAVE_JS, SAVE_CSS, data)
    if meaning:
        say(meaning)
    points = shown.selection.points if pick else []
    return [point["customdata"] for point in points if "customdata" in point]


def wide_chart(figure: go.Figure, key: str, least_width: int, meaning: str = "") -> None:
    """On a phone it scrolls sideways, or its numbers and labels would run together."""
    scroll_sideways_on_a_phone(f"chart-{key}", key, least_width)
    chart(figure, key, meaning)


def _description(key: str, meaning: str) -> str:
    """For screen readers. The key is a file name, and so in English."""
    if language() == "en":
        return key.replace("-", " ").capitalize()
    return translated(meaning) or tr("Chart")
