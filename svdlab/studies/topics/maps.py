"""Two maps of the documents: each group as an island, or all on a pair of topics."""

import math
import textwrap
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore import svd
from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.figures.points import Cloud, sample_rows, scatter
from svdlab.figures.style import GREY, literal
from svdlab.locale import tr
from svdlab.matrix import Column
from svdlab.readers.documents import Corpus
from svdlab.studies.topics.figures import group_colours
from svdlab.studies.topics.groups import Grouping, centres, directions
from svdlab.studies.topics.index import TextIndex

ISLANDS_MEANING = msg(
    "Each point is a document, on the island of its group. Within an island, documents that are "
    "alike lie close together. The distance between two islands means nothing."
)
_MAPPED_TERMS = 30
_MOST_ACROSS, _ROW_PIXELS = 6, 210
# In cells of the grid. The rest of a cell's height is for the name.
_LARGEST_RADIUS, _SMALLEST_RADIUS = 0.44, 0.2
_HEIGHT_OVER_WIDTH, _SHORE = 0.75, 1.1
_SHORE_STYLE = {"fillcolor": "rgba(139,146,156,0.12)", "line": {"width": 0}, "layer": "below"}
_LETTERS_ACROSS = 64


class Colouring(NamedTuple):
    """A column of the file, whose values or amounts colour the points."""

    name: str
    column: Column
    as_amounts: bool


def island_map(
    corpus: Corpus, index: TextIndex, grouping: Grouping, colouring: Colouring | None = None
) -> go.Figure:
    points, places, radii = _islands(index, grouping)
    rows = sample_rows(points)
    rows = rows[grouping.labels[rows] >= 0]
    across, down = np.ptp(places, axis=0) + 1
    chart = scatter(_clouds(corpus, grouping, points, rows, colouring), ["", ""])
    size = 4 if len(rows) > 1000 else 7 if len(rows) > 100 else 10
    chart.update_traces(hovertemplate="%{hovertext}<extra></extra>", marker_size=size)
    shores, names = [], []
    for group, (x, y), (wide, high) in zip(grouping.groups, places, radii * _SHORE, strict=True):
        corners = {"x0": x - wide, "x1": x + wide, "y0": y - high, "y1": y + high}
        shores.append({"type": "circle", **corners, **_SHORE_STYLE})
        # A wide letter takes the room of two.
        width = _LETTERS_ACROSS // int(max(across, 3)) // (1 if group.name.isascii() else 2)
        lines = textwrap.wrap(group.title, width, max_lines=3, placeholder="…")
        text = "<br>".join(map(literal, lines))
        names.append({"x": x, "y": y + high, "text": text, "showarrow": False, "yanchor": "bottom"})
    return chart.update_layout(
        shapes=shores,
        annotations=names,
        height=int(60 + _ROW_PIXELS * max(down, 1.5)),
        showlegend=bool(colouring and not colouring.as_amounts),
        xaxis={"visible": False, "range": [-0.5, across - 0.5]},
        yaxis={"visible": False, "range": [-0.42, down - 0.35]},
    )


def _islands(index: TextIndex, grouping: Grouping) -> tuple[Floats, Floats, Floats]:
    """The documents' points, and each group's place on a grid with its two radii."""
    rows = directions(index)
    places = _on_a_grid(_flattened(centres(rows, grouping.labels)))
    sizes = np.array([len(group.members) for group in grouping.groups])
    widths = np.maximum(_LARGEST_RADIUS * np.sqrt(sizes / sizes.max()), _SMALLEST_RADIUS)
    points, radii = np.zeros((len(rows), 2)), np.outer(widths, [1, _HEIGHT_OVER_WIDTH])
    for group, place, radius in zip(grouping.groups, places, radii, strict=True):
        points[group.members] = place + radius * _filling_a_disc(_flattened(rows[group.members]))
    return points, places, radii


def _flattened(rows: Floats) -> Floats:
    """On the plane in which they differ most."""
    found = svd(rows - rows.mean(axis=0), min(2, *rows.shape))
    return np.pad(found.U * found.s, [(0, 0), (0, 2 - len(found.s))])


def _on_a_grid(points: Floats) -> Floats:
    """Each point takes a cell of its own, as near to its place as the others allow."""
    from scipy.optimize import linear_sum_assignment

    down = max(round(math.sqrt(len(points) / 2)), math.ceil(len(points) / _MOST_ACROSS))
    across = math.ceil(len(points) / down)
    cells = np.array([(n % across, down - 1 - n // across) for n in range(len(points))], float)
    return np.asarray(cells[linear_sum_assignment(points @ cells.T, maximize=True)[1]])


def _filling_a_disc(points: Floats) -> Floats:
    """Each keeps its angle, and its order from the middle outwards."""
    distances = np.linalg.norm(points, axis=1).round(9)
    inside = np.searchsorted(np.sort(distances), distances, "right") / len(points)
    return np.asarray(points * (np.sqrt(inside) / np.where(distances, distances, np.inf))[:, None])


def topic_map(
    corpus: Corpus,
    index: TextIndex,
    grouping: Grouping,
    first: int,
    colouring: Colouring | None = None,
) -> go.Figure:
    """On the topics `first` and the next. The terms are drawn to the documents' scale."""
    pair, result = [first, min(first + 1, index.k - 1)], index.svd
    points, term_points = result.Vt[pair].T * result.s[pair], result.U[:, pair] * result.s[pair]
    reaches = np.linalg.norm(term_points, axis=1)
    terms = np.argsort(-reaches, kind="stable")[:_MAPPED_TERMS]
    scale = np.abs(points).max() / max(np.abs(term_points).max(), 1e-300)
    names = [index.terms[term] for term in terms]
    words = Cloud(msg("terms"), term_points[terms] * scale, names, None, GREY, "diamond-open")
    clouds = _clouds(corpus, grouping, points, sample_rows(points), colouring)
    return scatter([*clouds, words], [tr("topic {n}", n=first + n) for n in (1, 2)])


def _clouds(
    corpus: Corpus,
    grouping: Grouping,
    points: Floats,
    rows: Indices,
    colouring: Colouring | None,
) -> list[Cloud]:
    def cloud(name: str, own: Indices) -> Cloud:
        labels = [f"{corpus.labels[row]}: {corpus.texts[row][:70]}" for row in own]
        return Cloud(name, points[own], labels, named=False)

    if colouring:
        name, column, as_amounts = colouring
        whole = replace(cloud(msg("documents"), rows), colour_title=name)
        if as_amounts:
            return [replace(whole, amounts=column.numbers[rows])]
        cells = column.texts
        return [replace(whole, groups=[cells[row] for row in rows])]
    parts = zip(grouping.groups, group_colours(grouping), strict=True)
    clouds = (
        replace(cloud(group.title, rows[grouping.labels[rows] == label]), colour=colour)
        for label, (group, colour) in enumerate(parts)
    )
    return [one for one in clouds if len(one.points)]
