"""Colours, layout and the safe way to put users' labels on a chart."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from svdlab.figures.labels import tick_labels
from svdlab.locale import translated
from svdlab.wording import shortened

BLUE, ORANGE, GREY = "#3b86d8", "#e8772a", "#8b929c"
# Blue to orange is safe for colour-blind readers. Zero is clear, so it suits either theme.
DIVERGING = [
    [0.0, "rgba(59,134,216,1)"],
    [0.5, "rgba(59,134,216,0)"],
    [0.5, "rgba(232,119,42,0)"],
    [1.0, "rgba(232,119,42,1)"],
]
MAGNITUDE = [[0.0, "rgba(142,107,214,0)"], [1.0, "rgba(142,107,214,1)"]]
# Close to Okabe and Ito's palette; a symbol of its own backs each colour up.
CATEGORIES = [
    "#3b86d8",
    "#e8772a",
    "#009e73",
    "#cc79a7",
    "#d4b800",
    "#56b4e9",
    "#a0522d",
    "#8e6bd6",
]
_MOST_ALIASES = 500


def literal(text: str, most: int = 80) -> str:
    """Plotly renders HTML in any text, links included."""
    return html.escape(shortened(text, most), quote=False)


def figure(traces: Sequence[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    defaults = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 28, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "separators": ".,",
    }
    return go.Figure(list(traces), defaults | layout)


def label_axis(labels: Sequence[str], most_ticks: int, **more: Any) -> dict[str, Any]:
    """Integer positions: as categories, Plotly would merge repeats and space out years.

    Ticks are short. The aliases hold the full labels, for hovering and for saved figures.
    """
    step = -(-len(labels) // most_ticks)
    ticks = range(0, len(labels), step)
    named = range(len(labels)) if len(labels) <= _MOST_ALIASES else ticks
    return {
        "tickvals": list(ticks),
        "ticktext": [literal(text) for text in tick_labels(labels[::step])],
        "labelalias": {str(index): literal(labels[index], 160) for index in named},
        "hoverformat": "d",
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        **more,
    }


def titled(text: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": translated(text), "standoff": 12}, "automargin": True, **more}


def counting_axis(text: str, count: int) -> dict[str, Any]:
    return titled(text, **({"dtick": 1} if count <= 15 else {}))
