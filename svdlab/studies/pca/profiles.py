"""Curves along an ordered axis: loadings over wavelengths, scores over dates, a rebuilt row."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats, Indices
from svdcore.values import block_edges
from svdlab.figures.style import CATEGORIES, figure, label_axis, literal, titled
from svdlab.locale import translated
from svdlab.shaping.axes import Axis

_MOST_BLOCKS = 1500
_ALL_TICKS, _FEW_TICKS = 14, 6
_DASHES = ("solid", "dash", "dot", "dashdot")


def profiles(
    axis: Axis, labels: Sequence[str], curves: Mapping[str, Floats], x_title: str, y_title: str
) -> go.Figure:
    traces, order = [], np.argsort(axis.places, kind="stable")
    for (name, y), colour, dash in zip(curves.items(), cycle(CATEGORIES), cycle(_DASHES)):
        shown = order[extremes(y[order])]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers" if len(y) <= 30 else "lines",
                "name": literal(translated(name)),
                "x": axis.places[shown],
                "y": y[shown],
                "line": {"color": colour, "dash": dash},
                "hovertext": [literal(labels[place]) for place in shown],
                "hovertemplate": "%{hovertext}: %{y:.4~g}",
            }
        )
    x = titled(literal(translated(x_title)), tickformat="~f", zeroline=False)
    if axis.by_label:
        most = len(labels) if len(labels) <= _ALL_TICKS else _FEW_TICKS
        ticks = label_axis([labels[place] for place in order], most)
        x |= {"tickvals": axis.places[order[ticks["tickvals"]]], "ticktext": ticks["ticktext"]}
    return figure(traces, 320, xaxis=x, yaxis=titled(y_title, zeroline=True), showlegend=True)


def extremes(y: Floats) -> Indices:
    """Every place, or the lowest and highest of each block, which keeps a long curve's peaks."""
    if len(y) <= 2 * _MOST_BLOCKS:
        return np.arange(len(y))
    blocks = pairwise(block_edges(len(y), _MOST_BLOCKS))
    return np.unique([(a + y[a:b].argmin(), a + y[a:b].argmax()) for a, b in blocks])
