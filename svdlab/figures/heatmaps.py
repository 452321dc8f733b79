"""Heatmaps with labels, and with their numbers where those fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats, Mask
from svdlab.figures.labels import text_width, tick_labels
from svdlab.figures.style import DIVERGING, MAGNITUDE, figure, label_axis
from svdlab.locale import tr
from svdlab.wording import number

_FILLED = "rgba(139,146,156,0.4)"
_COLUMN_WIDTH = 42
_PLACE = "%{y}<br>%{x}<br>"


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    noise: float = 0.0,
    filled: Mask | None = None,
    *,
    numbered_columns: int = 8,
    signed: bool = True,
) -> go.Figure:
    """Row 1 at the top. Values up to `noise` show as 0, and `filled` cells in grey."""
    m, n = values.shape
    values = np.where(np.abs(values) <= noise, 0.0, values)
    filled = np.zeros((m, n), bool) if filled is None else filled
    limit = float(np.abs(np.nan_to_num(values)).max()) or 1.0
    observed = np.where(filled, np.nan, values)
    is_compact = values.size > 400 and 1e-30 < limit < 1e30
    grid = {"type": "heatmap", "hoverongaps": False, "xgap": int(n <= 30), "ygap": int(m <= 30)}
    colours = {
        "z": observed.astype(np.float32) if is_compact else observed,
        "coloraxis": "coloraxis",
        "hovertemplate": _PLACE + "<b>%{z:.6~g}</b><extra></extra>",
    }
    traces = [grid | colours]
    if filled.any():
        traces.append(grid | _filled_cells(values, filled))
    if m <= 20 and n <= numbered_columns:
        traces.append(_numbers(values, filled, limit))
    return figure(
        traces,
        coloraxis=_colour_scale(limit, signed),
        dragmode=False,
        meta={"xaxis": tr("column"), "yaxis": tr("row")},
        **_frame(rows, columns, numbered_columns),
    )


def least_width(drawn: go.Figure) -> int:
    """In pixels, for a heatmap's numbers and column labels to stay apart."""
    layout = drawn.layout
    return int(layout.margin.l + layout.margin.r + _COLUMN_WIDTH * len(layout.xaxis.tickvals))


def _filled_cells(values: Floats, filled: Mask) -> dict[str, Any]:
    texts = np.full(values.shape, "", object)
    texts[filled] = [number(value, 6) for value in values[filled]]
    return {
        "z": np.where(filled, np.float32(1), np.nan),
        "text": texts,
        "colorscale": [[0, _FILLED], [1, _FILLED]],
        "showscale": False,
        "hovertemplate": _PLACE + "<b>%{text}</b> (" + tr("filled") + ")<extra></extra>",
    }


def _numbers(values: Floats, filled: Mask, limit: float) -> dict[str, Any]:
    y, x = np.indices(values.shape).reshape(2, -1)
    texts = (_cell_text(value, limit) for value in values.flat)
    return {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": [f"<i>({t})</i>" if f else t for t, f in zip(texts, filled.flat, strict=True)],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _cell_text(value: float, limit: float) -> str:
    if limit <= 1.000001 and limit > 0.01 and not np.isnan(value):
        return f"{value:.2f}" if abs(value) >= 0.005 else "0"
    return number(value, 3)


def _colour_scale(limit: float, signed: bool) -> dict[str, Any]:
    bar = {"thickness": 8, "len": 1, "outlinewidth": 0, "exponentformat": "e", "nticks": 5}
    colours, least = (DIVERGING, -limit) if signed else (MAGNITUDE, 0)
    return {"colorscale": colours, "cmin": least, "cmax": limit, "colorbar": bar}


def _frame(rows: Sequence[str], columns: Sequence[str], room: int) -> dict[str, Any]:
    """Fixed margins: Plotly's automatic ones measure and redraw, at three times the cost."""
    m, n, longest = len(rows), len(columns), _width(columns)
    slanted = longest > 24 and longest * min(n, 12) > 25 * room
    top = 28 + int(0.75 * longest) if slanted else 30
    across = {"range": [-0.5, n - 0.5], "side": "top", "tickangle": -45 if slanted else 0}
    return {
        "height": top + int(np.clip(10 + 28 * m, 100, 420)),
        "margin": {"l": _width(rows) + 18, "r": 72, "t": top, "b": 8, "autoexpand": False},
        "xaxis": label_axis(columns, 12 if slanted or n <= room else 8, automargin=False, **across),
        "yaxis": label_axis(rows, 25, automargin=False, range=[m - 0.5, -0.5]),
    }


def _width(labels: Sequence[str]) -> int:
    """About how many pixels the widest tick takes."""
    return int(6.5 * max(map(text_width, tick_labels(labels)))) + 4
