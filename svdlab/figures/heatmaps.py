"""Heatmaps with labels, and the factors laid out as U · Σ · Vᵀ."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore import SVD
from svdcore.approximation import block_edges, block_means
from svdcore.arrays import Floats
from svdlab.figures.labels import block_labels, text_width, tick_labels
from svdlab.figures.style import DIVERGING, GREY, MAGNITUDE, figure, label_axis
from svdlab.wording import number

__all__ = [
    "MOST_COMPONENTS",
    "MOST_LINES",
    "block_labels",
    "factor_heatmaps",
    "factors_note",
    "heatmap",
]
MOST_LINES, MOST_COMPONENTS = 100, 24


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    kept: tuple[int, int] | None = None,
    noise: float = 0.0,
    numbered_columns: int = 8,
    signed: bool = True,
) -> go.Figure:
    """Row 1 at the top. Cells outside the first `kept` rows and columns are dimmed."""
    m, n = values.shape
    values = np.where(np.abs(values) <= noise, 0.0, values)
    limit = float(np.abs(np.nan_to_num(values)).max()) or 1.0
    top, left = (min(size, most) for size, most in zip(kept or (m, n), (m, n), strict=True))
    blocks = [(0, top, 0, left, 1.0), (0, top, left, n, 0.3), (top, m, 0, n, 0.3)]
    traces: list[dict[str, Any]] = []
    for a, b, c, d, opacity in (
        block for block in blocks if block[1] > block[0] and block[3] > block[2]
    ):
        part = values[a:b, c:d]
        traces.append(
            {
                "type": "heatmap",
                "y0": a,
                "dy": 1,
                "x0": c,
                "dx": 1,
                "opacity": opacity,
                "z": part.astype(np.float32)
                if values.size > 400 and 1e-30 < limit < 1e30
                else part,
                "coloraxis": "coloraxis",
                "hoverongaps": False,
                "xgap": int(n <= 30),
                "ygap": int(m <= 30),
                "hovertemplate": "%{y}<br>%{x}<br><b>%{z:.6~g}</b><extra></extra>",
            }
        )
        if m <= 20 and n <= numbered_columns:
            y, x = np.mgrid[a:b, c:d].reshape(2, -1)
            traces.append(
                {
                    "type": "scatter",
                    "mode": "text",
                    "x": x,
                    "y": y,
                    "hoverinfo": "skip",
                    "text": [_cell_text(value, limit) for value in part.ravel()],
                    "textfont": {"size": 11},
                    "opacity": max(opacity, 0.5),
                    "showlegend": False,
                }
            )
    bar = {"thickness": 8, "len": 1, "outlinewidth": 0, "exponentformat": "e", "nticks": 5}
    scale = {"colorscale": DIVERGING, "cmin": -limit, "cmax": limit, "colorbar": bar}
    if not signed:
        scale |= {"colorscale": MAGNITUDE, "cmin": 0}
    # Fixed margins: Plotly's automatic ones measure and redraw, at three times the cost.
    left_margin, longest = _width(rows), _width(columns)
    slanted = longest > 24 and longest * min(n, 12) > 25 * numbered_columns
    top_margin = 28 + int(0.75 * longest) if slanted else 30
    return figure(
        traces,
        top_margin + int(np.clip(10 + 28 * m, 100, 420)),
        margin={"l": left_margin + 18, "r": 72, "t": top_margin, "b": 8, "autoexpand": False},
        coloraxis=scale,
        shapes=_kept_outline(top, left) if (top, left) != (m, n) and top * left and n <= 30 else [],
        dragmode=False,
        xaxis=_axis(
            columns,
            12 if slanted or n <= numbered_columns else 8,
            range=[-0.5, n - 0.5],
            side="top",
            tickangle=-45 if slanted else 0,
        ),
        yaxis=_axis(rows, 25, range=[m - 0.5, -0.5]),
    )


def _width(labels: Sequence[str]) -> int:
    """About how many pixels the widest tick takes."""
    return 6 * max(map(text_width, tick_labels(labels))) + 4


def _kept_outline(rows: int, columns: int) -> list[dict[str, Any]]:
    corners = {"x0": -0.5, "y0": -0.5, "x1": columns - 0.5, "y1": rows - 0.5}
    return [{"type": "rect", "line": {"color": GREY, "width": 2}, **corners}]


def _cell_text(value: float, limit: float) -> str:
    if limit <= 1.000001 and limit > 0.01 and not np.isnan(value):
        return f"{value:.2f}" if abs(value) >= 0.005 else "0"
    return number(value, 3)


def _axis(labels: Sequence[str], most_ticks: int, **more: Any) -> dict[str, Any]:
    return label_axis(labels, most_ticks, automargin=False, **more)


class Factor(NamedTuple):
    name: str
    shape: tuple[int, int]
    figure: go.Figure


def factor_heatmaps(
    result: SVD, k: int, rows: Sequence[str], columns: Sequence[str], first: int = 0
) -> list[Factor]:
    """At most MOST_COMPONENTS from `first` on, with long sides pooled to MOST_LINES."""
    U, Vt = result.U, result.Vt
    most = MOST_LINES if max(U.shape[1], len(Vt)) > len(result.s) else MOST_COMPONENTS
    us, vs = (range(first, min(count, first + most)) for count in (U.shape[1], len(Vt)))
    row_edges, column_edges = block_edges(len(U), MOST_LINES), block_edges(Vt.shape[1], MOST_LINES)
    sigma = np.zeros((len(us), len(vs)))
    np.fill_diagonal(sigma, result.s[first : first + most])
    u_names, v_names = [f"u{i + 1}" for i in us], [f"v{i + 1}" for i in vs]
    kept = max(k - first, 0)
    return [
        Factor(
            "U",
            (len(U), U.shape[1]),
            heatmap(
                block_means(U[:, us.start : us.stop], row_edges),
                block_labels(rows, row_edges),
                u_names,
                kept=(len(U), kept),
                noise=1e-13,
            ),
        ),
        Factor(
            "Σ",
            (U.shape[1], len(Vt)),
            heatmap(
                sigma,
                [str(i + 1) for i in us],
                [str(i + 1) for i in vs],
                kept=(kept, kept),
                noise=result.tolerance,
                numbered_columns=6,
            ),
        ),
        Factor(
            "Vᵀ",
            (len(Vt), Vt.shape[1]),
            heatmap(
                block_means(Vt[vs.start : vs.stop], column_edges, axis=1),
                v_names,
                block_labels(columns, column_edges),
                kept=(kept, Vt.shape[1]),
                noise=1e-13,
            ),
        ),
    ]


def factors_note(result: SVD, first: int = 0) -> str:
    """What `factor_heatmaps` leaves out or pools."""
    count, notes = len(result.s), []
    if count > MOST_COMPONENTS and max(result.U.shape[1], len(result.Vt)) == count:
        notes.append(f"Components {first + 1} to {min(first + MOST_COMPONENTS, count)} are shown.")
    if max(result.shape) > MOST_LINES:
        notes.append(f"A side longer than {MOST_LINES} is pooled into block means.")
    return " ".join(notes)
