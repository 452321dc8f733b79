"""Plotly charts on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from svdlab.ui.elements import say


def chart(figure: go.Figure, key: str, meaning: str = "", *, pick: bool = False) -> list[int]:
    """With `pick`, points can be selected, and the row that each has as custom data is returned."""
    config = {
        "displayModeBar": "hover" if figure.layout.dragmode is None else False,
        "displaylogo": False,
    }
    picking: dict[str, Any] = {"on_select": "rerun"} if pick else {}
    alt = key.replace("-", " ").capitalize()
    shown = st.plotly_chart(figure, key=key, config=config, alt=alt, **picking)
    if meaning:
        say(meaning)
    points = shown.selection.points if pick else []
    return [point["customdata"] for point in points if "customdata" in point]
