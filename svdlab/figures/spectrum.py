"""Σ as bars, and the scree plot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore import SVD
from svdcore.arrays import Floats
from svdlab.figures.style import BLUE, CATEGORIES, GREY, ORANGE, counting_axis, figure, titled
from svdlab.locale import tr, translated

_MOST_BARS = 100


def _bar_window(count: int, k: int) -> slice:
    """The bars that are drawn: the first hundred, or as many hundreds as reach past k."""
    return slice(0, min(count, _MOST_BARS * (k // _MOST_BARS + 1)))


def _bars(heights: Floats, k: int, hover: str) -> list[dict[str, Any]]:
    parts = (tr("kept"), BLUE, 1, heights[:k]), (tr("dropped"), GREY, k + 1, heights[k:])
    return [
        {
            "type": "bar",
            "name": name,
            "x": np.arange(first, first + len(y)),
            "y": y,
            "marker": {"color": colour},
            "hovertemplate": hover + "<extra></extra>",
        }
        for name, colour, first, y in parts
    ]


def _line(name: str, y: Floats, colour: str, hover: str, **more: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "name": name,
        "x0": 1,
        "dx": 1,
        "y": y,
        "line": {"color": colour},
        "mode": "lines+markers" if len(y) <= 30 else "lines",
        "cliponaxis": False,
        "hovertemplate": hover + "<extra></extra>",
        **more,
    }


def _value_axis(title: str, log: bool) -> dict[str, Any]:
    return titled(
        title,
        type="log" if log else "linear",
        exponentformat="power",
        minorloglabels="complete",
        nticks=6,
    )


def sigma_bars(result: SVD, k: int) -> go.Figure:
    window = _bar_window(len(result.s), k)
    s = np.where(result.s > result.tolerance, result.s, 0.0)[window]
    shares = 100 * result.energies()[1:][window]
    hover = tr("first {k}: {share}", k="%{x}", share="%{y:.4g}%")
    line = _line(tr("cumulative share"), shares, ORANGE, hover, yaxis="y2")
    return figure(
        [*_bars(s, k, "σ%{x} = %{y:.6~g}"), line],
        235,
        xaxis=counting_axis(tr("component"), len(s)),
        barmode="overlay",
        yaxis=_value_axis("σ", log=False),
        yaxis2={
            "overlaying": "y",
            "side": "right",
            "range": [0, 104],
            "ticksuffix": "%",
            "showgrid": False,
            "tickvals": [0, 50, 100],
            "automargin": True,
        },
    )


def scree(shares: Floats, k: int, prefix: str, lines: Mapping[str, Floats]) -> go.Figure:
    """`prefix` names the components. `lines` are the shares that a bar must pass, by name."""
    shown = 100 * shares[: max(30, k + 1)]
    mode = "lines" if len(shown) > 1 else "markers"
    limits = (
        _line(translated(name), 100 * line[: len(shown)], ORANGE, "%{y:.3g}%", mode=mode)
        for name, line in lines.items()
    )
    return figure(
        [*_bars(shown, k, prefix + "%{x}: %{y:.3g}%"), *limits],
        260,
        barmode="overlay",
        xaxis=counting_axis(tr("component"), len(shown)),
        yaxis=titled(tr("share of variance"), ticksuffix="%"),
        dragmode=False,
    )


def held_out_errors(series: Mapping[str, Floats], k: int) -> go.Figure:
    """The first two curves on a scale of their own, which the others would flatten."""
    chart = curves(series, "k", tr("held-out RMSE"), first=0, mark=k)
    for trace in chart.data[2:]:
        trace.yaxis = "y2"
    upper = {"domain": [0.68, 1], "nticks": 4, "automargin": True}
    return chart.update_layout(yaxis_domain=[0, 0.58], yaxis2=upper, height=360)


def curves(
    series: Mapping[str, Floats],
    x_title: str,
    y_title: str,
    first: int = 1,
    *,
    log: bool = False,
    mark: int | None = None,
    colours: Sequence[str] = CATEGORIES,
) -> go.Figure:
    """Lines over k or the component, with a dotted rule at `mark`."""
    dashes = ["solid", "dash", "dot", "dashdot"]
    traces = [
        _line(
            translated(name),
            y,
            colour,
            translated(name) + ": %{y:.4~g}",
            x0=first,
            line={"color": colour, "dash": dash},
        )
        for (name, y), colour, dash in zip(series.items(), colours, dashes, strict=False)
    ]
    rule = {
        "type": "line",
        "x0": mark,
        "x1": mark,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"dash": "dot", "color": GREY},
    }
    return figure(
        traces,
        320,
        xaxis=counting_axis(x_title, max(map(len, series.values()))),
        yaxis=_value_axis(y_title, log),
        shapes=[] if mark is None else [rule],
        showlegend=True,
    )
