"""Scatter plots of scores, items, documents and terms, and signed bars."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.figures.labels import short_labels
from svdlab.figures.names import Names
from svdlab.figures.style import BLUE, CATEGORIES, GREY, ORANGE, figure, label_axis, literal, titled
from svdlab.locale import translated

MOST_POINTS = 10_000
CLEAR = "rgba(0,0,0,0)"
_FEW_NAMES, _MOST_NAMES, _MOST_NAMED = 12, 40, 1000
_COLOURS = [*CATEGORIES, "#d1495b", "#7a9e1e", "#1f7a8c", "#b58b9e"]
# Three dimensions have only these eight symbols.
_SYMBOLS = "circle square diamond cross x circle-open square-open diamond-open".split()
# Even in lightness, safe for colour-blind readers, and with ends that show on either theme.
_AMOUNTS = ["#5b3f9e", "#3b74b3", "#21a09a", "#6cc25b", "#e6c619"]

Trace = dict[str, Any]


@dataclass(frozen=True)
class Cloud:
    """Points with two or three coordinates.

    Each of `groups` gets a colour, or `amounts` a scale of colours; each of `shapes` a symbol.
    `colour_title` and `shape_title` say what these stand for. Names go to the earliest rows that
    have room, or to the `outermost`, unless `named` lists the rows.
    """

    name: str
    points: Floats
    labels: Sequence[str]
    groups: Sequence[str] | None = None
    colour: str = BLUE
    symbol: str = "circle"
    named: bool | Indices = True
    amounts: Floats | None = None
    shapes: Sequence[str] | None = None
    colour_title: str = ""
    shape_title: str = ""
    outermost: bool = False


class Part(NamedTuple):
    """Rows that share an entry in the legend."""

    name: str
    rows: Indices
    colour: str
    symbol: str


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
    return msg(
        "The chart shows {most:,} of {count:,} points: the outermost and a random sample.",
        most=MOST_POINTS,
        count=count,
    )


def scatter(
    clouds: Sequence[Cloud],
    titles: Sequence[str],
    height: int = 480,
    *,
    equal: bool = False,
    names: Names | None = None,
) -> go.Figure:
    """With `equal`, both axes have one scale, so that angles and distances are true.

    Each point's custom data is its row in its cloud. `names` holds any that are already placed.
    """
    is_solid = len(titles) == 3
    points = np.vstack([cloud.points[sample_rows(cloud.points)] for cloud in clouds])
    sides = [{} for _ in clouds] if is_solid else _name_sides(clouds, names or Names(points, equal))
    traces = [trace for pair in zip(clouds, sides, strict=True) for trace in _traces(*pair)]
    layout = _solid_axes(titles) if is_solid else _flat_axes(titles, equal)
    if any(sides):  # unseen points make room for the names at either edge
        margin = 0.1 * (np.ptp(points[:, 0]) or 1.0)
        ends = [points[:, 0].min() - margin, points[:, 0].max() + margin]
        layout["xaxis"] |= {"autorangeoptions": {"include": ends}}
    entries = sum(trace.get("showlegend", True) for trace in traces)
    chart = figure(traces, height, showlegend=entries > 1, **layout)
    legend = [x for c in clouds for x in (c.colour_title * (c.amounts is None), c.shape_title) if x]
    return chart.update_layout(
        legend_title_text=f"{literal(legend[0])}:" if legend else None,
        legend_itemsizing="constant",
        legend_traceorder="normal",
    )


def _flat_axes(titles: Sequence[str], equal: bool) -> dict[str, Any]:
    x, y = (titled(text, zeroline=True) for text in titles)
    return {"xaxis": x, "yaxis": y | ({"scaleanchor": "x", "scaleratio": 1} if equal else {})}


def _solid_axes(titles: Sequence[str]) -> dict[str, Any]:
    axes = {
        f"{axis}axis": {"title": {"text": translated(text)}}
        for axis, text in zip("xyz", titles, strict=True)
    }
    camera = {"eye": {"x": 1.6, "y": 1.6, "z": 0.9}}
    return {"scene": axes | {"aspectmode": "cube", "camera": camera}}


def parts_of(groups: Sequence[str], rows: Indices, most: int = len(_COLOURS)) -> list[Part]:
    """The commonest groups in the order of their names, then blanks and all others in grey."""
    names = np.array([groups[row] for row in rows], dtype=object)
    counts = Counter(filter(None, names))
    common = sorted((name for name, _ in counts.most_common(most)), key=_natural)
    parts = [
        Part(name, rows[names == name], _COLOURS[place], _SYMBOLS[place % len(_SYMBOLS)])
        for place, name in enumerate(common)
    ]
    is_rest = np.array([name not in common for name in names], dtype=np.bool_)
    rest = msg("all others") if len(counts) > most else msg("(blank)")
    return parts + [Part(rest, rows[is_rest], GREY, "circle-open")] * bool(is_rest.any())


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10."""
    return [(len(x) * x.isdigit(), x) for x in re.split(r"(\d+)", name)]


def _traces(cloud: Cloud, sides: dict[int, str]) -> list[Trace]:
    rows = sample_rows(cloud.points)
    parts = [Part(cloud.name, rows, cloud.colour, cloud.symbol)]
    if cloud.groups is not None:
        parts = parts_of(cloud.groups, rows)
    elif cloud.amounts is not None:
        is_blank = np.isnan(cloud.amounts[rows])
        parts = [parts[0]._replace(rows=rows[~is_blank])]
        parts.append(Part(msg("(blank)"), rows[is_blank], GREY, "circle-open"))
    parts = [part for part in parts if len(part.rows)]
    names = dict(zip(sides, short_labels([cloud.labels[row] for row in sides], 24), strict=True))
    traces = [_trace(cloud, part, len(rows), sides, names) for part in parts]
    if cloud.amounts is not None and parts[0].colour != GREY:
        traces[0]["marker"] |= _colour_scale(cloud.amounts[parts[0].rows], cloud.colour_title)
        traces[0]["showlegend"] = False
    return traces if cloud.shapes is None else _with_shapes(cloud, cloud.shapes, parts, traces)


def _trace(
    cloud: Cloud, part: Part, count: int, sides: dict[int, str], names: dict[int, str]
) -> Trace:
    is_solid, rows = cloud.points.shape[1] == 3, part.rows.tolist()
    size = 3 if is_solid or count > 2000 else 7 if count > 40 else 10
    trace = {
        "type": "scatter3d" if is_solid else "scattergl" if count > 1000 else "scatter",
        **dict(zip("xyz", cloud.points[rows].T, strict=False)),
        "name": literal(translated(part.name), 60),
        "mode": "markers",
        "customdata": rows,
        "hovertext": [literal(cloud.labels[row]) for row in rows],
        "marker": {"color": part.colour, "symbol": part.symbol, "opacity": 0.85, "size": size},
        "hovertemplate": "%{hovertext}<br>%{x:.4~g}, %{y:.4~g}" + ", %{z:.4~g}" * is_solid,
    }
    if not sides:
        return trace
    return trace | {
        "mode": "markers+text",
        "text": [literal(names.get(row, "")) for row in rows],
        "textposition": [sides.get(row, "top center") for row in rows],
        "textfont": {"size": 11},
        **({"cliponaxis": False} if trace["type"] == "scatter" else {}),
    }


def _colour_scale(amounts: Floats, title: str) -> dict[str, Any]:
    bar = {"title": {"text": literal(title, 60), "side": "right"}, "thickness": 12}
    return {"color": amounts, "colorscale": _AMOUNTS, "colorbar": bar}


def _with_shapes(
    cloud: Cloud, shapes: Sequence[str], parts: list[Part], traces: list[Trace]
) -> list[Trace]:
    """Colours and symbols now vary apart, so each gets legend entries that hold no points."""
    kinds = parts_of(shapes, np.concatenate([part.rows for part in parts]), most=5)
    symbols = {row: kind.symbol for kind in kinds for row in kind.rows.tolist()}
    for part, trace in zip(parts, traces, strict=True):
        trace["marker"]["symbol"] = [symbols[row] for row in part.rows.tolist()]
        trace |= {"showlegend": False, "legendgroup": trace["name"]}
    empty = {axis: [None] for axis in "xyz"[: cloud.points.shape[1]]}

    def entry(part: Part, colour: str, symbol: str) -> Trace:
        name, marker = literal(translated(part.name), 60), {"color": colour, "symbol": symbol}
        return empty | {
            "type": traces[0]["type"],
            "mode": "markers",
            "name": name,
            "marker": marker,
        }

    colours = [entry(part, part.colour, "circle") for part in parts if cloud.groups is not None]
    colours = [trace | {"legendgroup": trace["name"]} for trace in colours]
    # A legend has one title, so an entry without a mark heads the symbols.
    heading = entry(kinds[0]._replace(name=f"{cloud.shape_title}:"), CLEAR, "circle")
    symbols_key = [entry(kind, GREY, kind.symbol) for kind in kinds]
    return traces + colours + [heading] * bool(colours) + symbols_key


def _name_sides(clouds: Sequence[Cloud], names: Names) -> list[dict[int, str]]:
    """For each cloud, the rows whose names find room, and on which side."""
    sides: list[dict[int, str]] = [{} for _ in clouds]
    for cloud, found in zip(clouds, sides, strict=True):
        # Where colours tell the story, only outlying points are named, and clear of the others.
        is_sparing = len(cloud.points) > 30 and bool(cloud.colour_title)
        for row in _to_name(cloud).tolist():
            if len(found) == (_FEW_NAMES if is_sparing else _MOST_NAMES):
                break
            if side := names.place(cloud.points[row], cloud.labels[row][:24], not is_sparing):
                found[row] = side
    return sides


def _to_name(cloud: Cloud) -> Indices:
    """A few repeated names are groups, and are not written."""
    count = len(cloud.points)
    if isinstance(cloud.named, np.ndarray):
        return cloud.named
    if not (cloud.named and count <= _MOST_NAMED and len(set(cloud.labels)) > count / 2):
        return np.arange(0)
    return _outermost_first(cloud.points) if cloud.outermost else np.arange(count)


def _outermost_first(points: Floats) -> Indices:
    scaled = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    spread = np.maximum(scaled.std(axis=0), 1e-9)
    return np.argsort(
        -np.linalg.norm((scaled - scaled.mean(axis=0)) / spread, axis=1), kind="stable"
    )


def add_limits(chart: go.Figure, x: float, y: float) -> None:
    line = {"dash": "dot", "color": GREY}
    chart.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line)
    chart.add_shape(type="line", y0=y, y1=y, x0=0, x1=1, xref="paper", line=line)


def signed_bars(
    weights: Floats, labels: Sequence[str], count: int = 10, title: str = ""
) -> go.Figure:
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
    across = titled(title or msg("weight"))
    return figure(
        [bars], 70 + 21 * len(rows), xaxis=across, yaxis=axis, margin=margin, dragmode=False
    )
