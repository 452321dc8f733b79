"""Scatter plots of scores, items, documents and terms, and signed bars."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats, Indices
from svdlab.figures.style import BLUE, CATEGORIES, GREY, ORANGE, figure, label_axis, literal, titled

MOST_POINTS = 10_000
_SYMBOLS = [
    "circle",
    "square",
    "diamond",
    "cross",
    "x",
    "circle-open",
    "square-open",
    "diamond-open",
]


@dataclass(frozen=True)
class Cloud:
    """Points with two or three coordinates. With `groups`, each group gets a colour."""

    name: str
    points: Floats
    labels: Sequence[str]
    groups: Sequence[str] | None = None
    colour: str = BLUE
    symbol: str = "circle"
    named: bool = True


def sample_rows(points: Floats) -> Indices:
    """All rows, or a seeded sample that keeps the outermost."""
    if len(points) <= MOST_POINTS:
        return np.arange(len(points))
    priority = np.random.default_rng(0).random(len(points))
    reach = (np.abs(points) / np.maximum(np.abs(points).max(axis=0), 1e-300)).max(axis=1)
    priority[np.argpartition(reach, -200)[-200:]] = -1
    return np.sort(np.argpartition(priority, MOST_POINTS)[:MOST_POINTS])


def sampling_note(count: int) -> str:
    if count <= MOST_POINTS:
        return ""
    return (
        f" The chart shows {MOST_POINTS:,} of {count:,} points: the outermost and a random sample."
    )


def scatter(clouds: Sequence[Cloud], titles: Sequence[str], height: int = 480) -> go.Figure:
    traces = [trace for cloud in clouds for trace in _traces(cloud)]
    axes = {
        f"{axis}axis": {"title": {"text": text}} for axis, text in zip("xyz", titles, strict=False)
    }
    flat = {
        f"{axis}axis": titled(text, zeroline=True) for axis, text in zip("xy", titles, strict=False)
    }
    if any("text" in trace["mode"] for trace in traces):  # room for the names at either edge
        xs = np.concatenate([cloud.points[:, 0] for cloud in clouds])
        margin = 0.12 * (np.ptp(xs) or 1.0)
        flat["xaxis"]["range"] = [xs.min() - margin, xs.max() + margin]
    layout = (
        {"scene": axes | {"aspectmode": "cube", "camera": {"eye": {"x": 1.6, "y": 1.6, "z": 0.9}}}}
        if len(titles) == 3
        else flat
    )
    return figure(traces, height, showlegend=len(traces) > 1, **layout)


def _traces(cloud: Cloud) -> list[dict[str, Any]]:
    rows = sample_rows(cloud.points)
    parts = [(cloud.name, rows, cloud.colour, cloud.symbol)]
    if cloud.groups is not None:
        groups = np.array([cloud.groups[row] for row in rows], dtype=object)
        common = sorted(name for name, _ in Counter(groups).most_common(len(CATEGORIES)))
        parts = [
            (name or "(blank)", rows[groups == name], colour, symbol)
            for name, colour, symbol in zip(common, CATEGORIES, _SYMBOLS, strict=False)
        ]
        parts.append(("all others", rows[[name not in common for name in groups]], GREY, "circle"))
    is_solid = cloud.points.shape[1] == 3
    named = _uncrowded(cloud) if cloud.named and len(rows) <= 1000 and not is_solid else set()
    return [
        {
            "type": "scatter3d" if is_solid else "scattergl" if len(rows) > 1000 else "scatter",
            **dict(zip("xyz", cloud.points[members].T, strict=False)),
            "name": literal(name, 30),
            "mode": "markers+text" if named else "markers",
            "hovertext": [literal(cloud.labels[row]) for row in members],
            "text": [literal(cloud.labels[row], 16) * (row in named) for row in members]
            if named
            else None,
            "textposition": "top center",
            "textfont": {"size": 11},
            "marker": {
                "color": colour,
                "symbol": symbol,
                "opacity": 0.8,
                "size": 3 if is_solid or len(rows) > 2000 else 7,
            },
            "hovertemplate": "%{hovertext}<br>%{x:.4~g}, %{y:.4~g}" + ", %{z:.4~g}" * is_solid,
        }
        for name, members, colour, symbol in parts
        if len(members)
    ]


def _uncrowded(cloud: Cloud) -> set[int]:
    """The rows whose names can be written without covering another's, earliest first."""
    places = cloud.points / np.maximum(np.ptp(cloud.points, axis=0), 1e-300)
    chosen: list[int] = []
    if len(set(cloud.labels)) > len(places) / 2:  # a few repeated names are groups
        for row, place in enumerate(places):
            if (
                len(chosen) < 40
                and (np.abs(places[chosen] - place) > (0.2, 0.06)).any(axis=1).all()
            ):
                chosen.append(row)
    return set(chosen)


def add_arrows(chart: go.Figure, vectors: Floats, labels: Sequence[str], reach: Floats) -> None:
    """The twelve longest vectors, stretched by one factor to fit within `reach`."""
    stretch = 0.85 * np.min(reach / np.maximum(np.abs(vectors).max(axis=0), 1e-300))
    written, clearance = np.empty((0, 2)), reach * (0.28, 0.09)
    for row in np.argsort(-np.linalg.norm(vectors, axis=1))[:12]:
        x, y = vectors[row] * stretch
        # The name stands at the tip, or as little above or below it as keeps it legible.
        heights = y + np.copysign(clearance[1], y) * np.array([0, 0.5, -0.5, 1, -1, 1.5, -1.5])
        free = (h for h in heights if (np.abs(written - (x, h)) >= clearance).any(axis=1).all())
        name_y = next(free, y)
        written = np.vstack([written, (x, name_y)])
        chart.add_annotation(
            x=x,
            y=y,
            ax=0,
            ay=0,
            axref="x",
            ayref="y",
            text="",
            arrowhead=2,
            arrowcolor=GREY,
            arrowwidth=1.5,
        )
        chart.add_annotation(
            x=x,
            y=name_y,
            text=f"<b>{literal(labels[row], 24)}</b>",
            showarrow=False,
            yanchor="bottom" if y >= 0 else "top",
        )


def add_limits(chart: go.Figure, x: float, y: float) -> None:
    line = {"dash": "dot", "color": GREY}
    chart.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line)
    chart.add_shape(type="line", y0=y, y1=y, x0=0, x1=1, xref="paper", line=line)


def signed_bars(weights: Floats, labels: Sequence[str], count: int = 10) -> go.Figure:
    """The `count` weights of largest size, positive at the top."""
    strongest = np.argsort(-np.abs(weights), kind="stable")[:count]
    rows = strongest[np.argsort(-weights[strongest], kind="stable")]
    names = [labels[row] for row in rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": weights[rows],
        "y": list(range(len(rows))),
        "marker": {"color": [ORANGE if weights[row] > 0 else BLUE for row in rows]},
        "hovertext": [literal(name) for name in names],
        "hovertemplate": "%{hovertext}: %{x:.3f}<extra></extra>",
    }
    margin = {"l": 10, "r": 10, "t": 0, "b": 10}
    axis = label_axis(names, count, autorange="reversed")
    return figure([bars], 50 + 21 * len(rows), yaxis=axis, margin=margin, dragmode=False)
