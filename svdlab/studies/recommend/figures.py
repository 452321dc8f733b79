"""The recommender's charts: held-out hits and errors by k, and the map of items."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from svdcore.components.neighbours import unit_rows
from svdcore.messages import msg
from svdcore.recommenders.comparison import Comparison
from svdcore.recommenders.prediction import Evaluation
from svdcore.recommenders.ranking import Ranker
from svdlab.figures.points import Cloud, scatter
from svdlab.figures.spectrum import held_out_errors
from svdlab.figures.style import BLUE, GREY, ORANGE, figure, titled
from svdlab.locale import tr, translated

# The first factor is popularity, so the map of tastes needs the two after it.
FEWEST_TO_MAP = 3
_TASTES = 6
# In a denser cloud names cover the points, so they appear only under the pointer.
_MOST_NAMED = 200


def hits_by_k(comparison: Comparison, k: int) -> go.Figure:
    """The larger point is the k in use."""
    ks = sorted({*comparison.marks_by_k, k} - {0})
    line = {"type": "scatter", "x": ks, "hovertemplate": "k = %{x}: %{y:.1%}"}
    ours = {
        "name": tr("these lists"),
        "y": [comparison.marks(one).hits.mean() for one in ks],
        "mode": "lines+markers",
        "line": {"color": BLUE},
        "marker": {"size": [13 if one == k else 5 for one in ks], "opacity": 1},
    }
    popular = {
        "name": tr("best sellers"),
        "y": [comparison.popular.hits.mean()] * len(ks),
        "mode": "lines",
        "line": {"color": ORANGE, "dash": "dash"},
    }
    ticks = [one for one in ks if one.bit_count() == 1]
    return figure(
        [line | ours, line | popular],
        320,
        xaxis=titled("k", type="log", tickvals=ticks),
        yaxis=titled(msg("users with a hit"), tickformat=".0%", rangemode="tozero"),
    )


def errors_by_k(test: Evaluation, k: int) -> go.Figure:
    flat = np.ones(len(test.by_k))
    curves: dict[str, np.ndarray] = {
        msg("this model"): test.by_k,
        msg("without tastes"): test.baseline * flat,
        msg("always the average"): test.global_mean * flat,
    }
    if test.zero_filled is not None:
        curves[msg("unrated read as 0")] = np.append(np.nan, test.zero_filled[1:])
    return held_out_errors(curves, k)


def item_map(ranker: Ranker, labels: Sequence[str], shown: list[int], item: int) -> go.Figure:
    """Only an item's direction is drawn: its length mostly tells how often it was chosen."""

    def cloud(name: str, items: list[int], colour: str, symbol: str) -> Cloud:
        directions = unit_rows(ranker.factors[items, :_TASTES].astype(float))
        names = [translated(labels[one]) for one in items]
        return Cloud(
            name, directions[:, 1:3], names, None, colour, symbol, 1 < len(items) <= _MOST_NAMED
        )

    clouds = [
        cloud(tr("items"), shown, GREY, "circle"),
        cloud(translated(labels[item]), [item], ORANGE, "diamond"),
    ]
    chart = scatter(clouds, [tr("taste {n}", n=2), tr("taste {n}", n=3)], 420)
    return chart.update_traces(marker={"size": 14, "opacity": 1}, selector=-1)
