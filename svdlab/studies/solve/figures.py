"""A least-squares solution: x, the fit, its residuals, and the two curves that choose k."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.teaching.least_squares import LeastSquares
from svdlab.figures.points import sample_rows
from svdlab.figures.spectrum import curves
from svdlab.figures.style import BLUE, GREY, ORANGE, figure, label_axis, literal, titled
from svdlab.locale import tr, translated
from svdlab.matrix import is_numbered
from svdlab.studies.solve.system import System

# Past these, rows in their order show nothing that b against Ax does not show better.
_MOST_EQUATIONS, _MOST_OBSERVATIONS = 200, 20
_MOST_BARS, _BAR_HEIGHT = 30, 18  # which fill about a screen, with room for each name


def solution_plot(x: Floats, labels: Sequence[str]) -> go.Figure:
    """A few unknowns are bars, each with its name. Many are a curve, as in a blurred signal."""
    names, values = [translated(label) for label in labels], titled("x", exponentformat="e")
    if len(x) <= _MOST_BARS:
        bars = {"type": "bar", "orientation": "h", "x": x, "marker": {"color": BLUE}}
        axis = label_axis(names, len(x), autorange="reversed")
        return figure([bars], 80 + _BAR_HEIGHT * len(x), xaxis=values, yaxis=axis)
    rows = sample_rows(x[:, None])
    trace = _trace("x", rows, x[rows], BLUE, "lines+markers" if len(x) <= 100 else "lines")
    return figure([trace], 300, xaxis=label_axis(names, 8) | titled(msg("unknown")), yaxis=values)


def fit_charts(system: System, fitted: Floats, residuals: Floats) -> tuple[go.Figure, go.Figure]:
    """b with Ax, and the residuals, over the one variable if there is just one."""
    is_exercise = is_numbered(system.row_labels) and system.b_name == "b"
    if (column := system.only_variable) is not None:
        places, axis = system.A[:, column], titled(literal(system.col_labels[column]))
    elif len(fitted) <= (_MOST_EQUATIONS if is_exercise else _MOST_OBSERVATIONS):
        places = np.arange(len(fitted), dtype=float)
        axis = label_axis(system.row_labels, 10) | titled(msg("row"))
    else:
        places, axis = fitted, titled("Ax")
    rows = sample_rows(np.column_stack([places, residuals]))
    rows = rows[np.argsort(places[rows], kind="stable")]
    named = {
        "text": [literal(system.row_labels[row]) for row in rows],
        "hovertemplate": "%{text}: %{y:.6~g}",
    }
    traces = [
        _trace(tr("fit Ax"), places[rows], fitted[rows], ORANGE, "lines") | named,
        _trace("b", places[rows], system.b[rows], BLUE, "markers") | named,
    ]
    misses = _trace(tr("residual"), places[rows], residuals[rows], BLUE, "markers") | named
    return (
        figure(traces, 300, xaxis=axis, yaxis=titled(literal(system.b_name))),
        figure([misses], 300, xaxis=axis, yaxis=titled(msg("residual b − Ax"), zeroline=True)),
    )


def picard_plot(problem: LeastSquares) -> go.Figure:
    series = {"σᵢ": problem.factors.s[: problem.rank], "|uᵢᵀb|": np.abs(problem.coordinates)}
    return curves(series, msg("component"), "σᵢ, |uᵢᵀb|", log=True, mark=problem.suggested_k)


def l_curve(problem: LeastSquares, k: int) -> go.Figure:
    """A residual of zero has no place on a log scale, so it stands at the left edge."""
    residuals, norms = problem.residual_norms[1:], problem.solution_norms[1:]
    is_visible = residuals > 1e-12 * problem.residual_norms[0]
    places = np.where(is_visible, residuals, residuals[is_visible].min(initial=1.0) / 10)

    def points(name: str, ks: Sequence[int], colour: str, mode: str, **marker: Any) -> Any:
        at = np.array(ks) - 1
        return _trace(name, places[at], norms[at], colour, mode, **marker) | {
            "customdata": np.column_stack([ks, residuals[at]]),
            "hovertemplate": "k = %{customdata[0]}, ‖x‖ = %{y:.4~g}, "
            "‖b − Ax‖ = %{customdata[1]:.4~g}<extra></extra>",
        }

    suggested = problem.suggested_k
    traces = [
        points(tr("each k"), range(1, problem.rank + 1), GREY, "lines+markers"),
        points(tr("suggested k = {k}", k=suggested), [suggested], ORANGE, "markers", size=17),
        points(f"k = {k}", [k], BLUE, "markers", size=10),
    ]
    log = {"type": "log", "exponentformat": "power", "minorloglabels": "complete", "nticks": 6}
    return figure(traces, 320, xaxis=titled("‖b − Ax‖", **log), yaxis=titled("‖x‖", **log))


def _trace(name: str, x: Any, y: Floats, colour: str, mode: str, **marker: Any) -> dict[str, Any]:
    return {
        "type": "scatter" if len(y) <= 1000 else "scattergl",
        "name": name,
        "x": x,
        "y": y,
        "mode": mode,
        "line": {"color": colour},
        "marker": {"color": colour, "size": 7 if len(y) <= 100 else 4, **marker},
    }
