"""The control chart: each row's distance along the rows or their dates, with the limit."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Indices
from svdcore.messages import msg
from svdlab.figures.style import BLUE, GREY, ORANGE, figure, label_axis, literal, titled
from svdlab.locale import tr
from svdlab.studies.pca.profiles import extremes
from svdlab.studies.pca.watch import Checked

_DAY = 86_400
_MOST_IN_SVG = 3100  # more points are drawn with WebGL
_LOG_FROM = 5  # times the limit: a higher peak would flatten the rest


def control_chart(fitted: Checked, new: Checked | None = None) -> go.Figure:
    """A point's custom data is its row. The new rows count on from the fitted ones."""
    panels = [fitted, new] if new else [fitted]
    peak = max(float(np.nanmax(one.distances, initial=0)) for one in panels)
    limit = panels[-1].limit
    upwards = {"type": "log", "tickformat": "~g", "dtick": "D2" if peak < 1000 * limit else None}
    layout = {
        "xaxis": _axis(fitted, msg("fitted rows")) | {"domain": [0, 0.3 if new else 1]},
        "yaxis": titled(
            msg("distance"), **(upwards if peak > _LOG_FROM * limit else {"rangemode": "tozero"})
        ),
    }
    traces = _traces(fitted, "x", 0, is_checked=not new)
    if new:
        traces += _traces(new, "x2", len(fitted.labels), is_checked=True)
        layout["xaxis2"] = _axis(new, msg("new rows")) | {"domain": [0.33, 1], "anchor": "y"}
    return figure(traces, 340, showlegend=True, hovermode="closest", **layout)


def _places(checked: Checked) -> Any:
    timeline = checked.timeline
    if timeline.times is not None:
        return (timeline.times * 1000).astype("datetime64[ms]")
    return timeline.table.positions + 1 if timeline.is_counted else np.arange(len(checked.labels))


def _axis(checked: Checked, title: str) -> dict[str, Any]:
    times = checked.timeline.times
    if times is None and not checked.timeline.is_counted:
        return label_axis(checked.labels, 6, **titled(title))
    if times is None:
        steps = {"dtick": 1} if len(checked.labels) < 10 else {}
        return titled(title, tickformat="d", zeroline=False, **steps)
    # In digits, which suit any language.
    days = np.ptp(times) / _DAY
    form = "%Y" if days > 2500 else "%Y-%m-%d" if days > 7 or not days else "%m-%d %H:%M"
    return titled(title, type="date", tickformat=form, nticks=7)


def _traces(checked: Checked, axis: str, first: int, *, is_checked: bool) -> list[dict[str, Any]]:
    """A long line keeps its highs and lows, and every run of alarms keeps its peak."""
    distances, places, order = checked.distances, _places(checked), checked.timeline.order
    line = order[extremes(np.nan_to_num(distances[order]))]
    peaks = [rows[distances[rows].argmax()] for rows in checked.runs]
    alarms = np.union1d(line[checked.alarms[line]], np.array(peaks, dtype=np.int64))

    def points(rows: Indices, **looks: Any) -> dict[str, Any]:
        return looks | {
            "type": "scattergl" if len(rows) > _MOST_IN_SVG else "scatter",
            "x": places[rows],
            "y": distances[rows],
            "xaxis": axis,
            "customdata": (rows + first).tolist(),
            "hovertext": [literal(checked.labels[row]) for row in rows.tolist()],
            "hovertemplate": "%{hovertext}: %{y:.3~g}<extra></extra>",
            "unselected": {"marker": {"opacity": 0.7}},
        }

    is_sequence = checked.timeline.times is not None or checked.timeline.is_counted
    size, colour = 3 if len(line) > 100 else 6, BLUE if is_checked else GREY
    return [
        points(
            line,
            mode="lines+markers" if is_sequence else "markers",
            line={"color": colour, "width": 1},
            marker={"color": colour, "size": size},
            showlegend=False,
        ),
        points(
            alarms,
            mode="markers",
            marker={"color": ORANGE, "size": size + (2 if len(alarms) > 100 else 5)},
            marker_symbol="diamond",
            name=tr("past the limit"),
            legendgroup="alarms",
            showlegend=is_checked,
        ),
        {
            "type": "scatter",
            "mode": "lines",
            "x": _ends(places),
            "y": [checked.limit] * 2,
            "xaxis": axis,
            "line": {"color": ORANGE, "dash": "dash", "width": 1.5},
            "name": tr("limit"),
            "legendgroup": "limit",
            "showlegend": is_checked,
            "hoverinfo": "skip",
        },
    ]


def _ends(places: Any) -> Any:
    """The limit of a single row still needs a length."""
    low, high = places.min(), places.max()
    step = np.timedelta64(1, "D") if places.dtype.kind == "M" else 1
    return np.array([low, high] if high > low else [low - step, high + step])
