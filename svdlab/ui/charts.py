"""Plotly charts on a page."""

import plotly.graph_objects as go
import streamlit as st

from svdlab.ui.elements import say


def chart(figure: go.Figure, key: str, meaning: str = "") -> None:
    config = {
        "displayModeBar": "hover" if figure.layout.dragmode is None else False,
        "displaylogo": False,
    }
    st.plotly_chart(figure, key=key, config=config, alt=key.replace("-", " ").capitalize())
    if meaning:
        say(meaning)
