"""Rows on their components: the score plot, the biplot and the map of a correspondence analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.components.association import ellipse
from svdcore.messages import msg, plural, sentences
from svdlab.components.associations import Association, strongest_first
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.figures.labels import short_labels
from svdlab.figures.names import Names, in_pixels
from svdlab.figures.points import Cloud, parts_of, sample_rows, sampling_note, scatter
from svdlab.figures.style import GREY, MAGNITUDE, ORANGE, figure, label_axis, literal, titled
from svdlab.locale import tr
from svdlab.wording import percent

_OPPOSITE = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
_HEIGHT = 440
_MOST_ARROWS = _MOST_ANNOTATIONS = 12


class Captioned(NamedTuple):
    figure: go.Figure
    meaning: str


def score_plot(space: Space, view: View) -> Captioned:
    is_biplot = view.plot == "biplot" and space.count > 1
    rows = _rows(space, view, named=not is_biplot)
    chart = scatter([rows], _titles(space, view, msg("row")), _HEIGHT, equal=is_biplot)
    return Captioned(
        chart,
        sentences(
            msg(
                "Each point is a row; these components hold {share} of the variance.",
                share=_share(space, view),
            ),
            _add_arrows(chart, space, view, rows.points) if is_biplot else "",
            _add_ellipses(chart, rows) if view.ellipses else "",
            sampling_note(len(rows.points)),
        ),
    )


def correspondence_map(space: Space, view: View) -> Captioned:
    rows, points = _rows(space, view, named=True), _flat(space.columns[:, view.components])
    table = space.table
    if table.row_title and table.col_title:
        rows = replace(rows, name=table.row_title)
    colour = GREY if view.marks else ORANGE
    symbol = "diamond" if points.shape[1] == 3 else "triangle-up"
    name = (table.row_title and table.col_title) or msg("columns")
    columns = Cloud(name, points, table.col_labels, colour=colour, symbol=symbol)
    titles = _titles(space, view, msg("position"))
    chart = scatter([rows, columns], titles, _HEIGHT, equal=space.count > 1)
    # A row and a column may have one name, as dark eyes and dark hair do.
    chart.update_traces(textfont_color=colour, selector=-1)
    return Captioned(
        chart,
        sentences(
            msg(
                "These dimensions hold {share} of the inertia. Rows that lie close have like "
                "proportions, and so do columns; a row and a column in the same direction from "
                "the centre occur together more than by chance.",
                share=_share(space, view),
            ),
            _add_ellipses(chart, rows) if view.ellipses else "",
            sampling_note(max(len(rows.points), len(points))),
        ),
    )


def _flat(points: Floats) -> Floats:
    """A single component is drawn against position."""
    if points.shape[1] > 1:
        return points
    return np.column_stack([points, np.arange(1, len(points) + 1)])


def _titles(space: Space, view: View, position: str) -> list[str]:
    return [space.title(one) for one in view.components] + [position] * (space.count == 1)


def _share(space: Space, view: View) -> str:
    return percent(min(round(space.shares[list(set(view.components))].sum(), 12), 1))


def _rows(space: Space, view: View, named: bool) -> Cloud:
    colour, shape = view.colour, view.shape
    return Cloud(
        msg("rows"),
        _flat(space.scores(view.components)),
        space.table.row_labels,
        colour.texts if colour and colour.amounts is None else None,
        named=named,
        amounts=colour.amounts if colour else None,
        shapes=shape.texts if shape else None,
        colour_title=colour.name if colour else "",
        shape_title=shape.name if shape else "",
    )


def _add_ellipses(chart: go.Figure, cloud: Cloud) -> str:
    groups = np.array(cloud.groups, dtype=object)
    for part in parts_of(cloud.groups or [], sample_rows(cloud.points)):
        members = cloud.points[groups == part.name]
        if len(members) > 2:
            x, y = ellipse(members).T
            chart.add_scatter(
                x=x,
                y=y,
                mode="lines",
                line={"color": part.colour, "width": 1.5},
                name=literal(part.name, 60),
                showlegend=False,
                hoverinfo="skip",
            )
    return msg("Each ellipse holds 95% of a normal group with that group's mean and spread.")


def _add_arrows(chart: go.Figure, space: Space, view: View, points: Floats) -> str:
    """The longest loadings, stretched by one factor. An arrow is drawn only with its name."""
    vectors, labels = space.columns[:, view.components], space.table.col_labels
    lengths = np.linalg.norm(vectors, axis=1)
    longest = np.argsort(-lengths, kind="stable")[: 4 * _MOST_ARROWS]
    tips = vectors[longest] * (0.75 * np.abs(points).max() / (lengths.max() or 1.0))
    ends = [points.min(axis=0), points.max(axis=0)]
    pixels = in_pixels(np.vstack([tips, *ends]), equal=True)
    names, arrows = Names(np.empty((0, 2))), []
    short = short_labels([labels[column] for column in longest], 30)
    for tip, at, name, column in zip(tips, pixels, short, longest, strict=False):
        if len(names) < _MOST_ARROWS and (side := names.place(at, name, True, _outwards(tip))):
            arrows += _arrow(tip, name, labels[column], side)
    chart.update_layout(annotations=arrows)
    chart.update_traces(marker_opacity=0.45)  # so that names can be read among the points
    # Arrows alone do not widen the axes.
    x, y = 1.1 * tips[:_MOST_ARROWS].T
    chart.add_scatter(x=x, y=y, mode="none", showlegend=False, hoverinfo="skip")
    return sentences(
        msg(
            "Arrows are loadings, all stretched alike on axes of one scale: a variable grows "
            "along its arrow."
        ),
        plural(
            "{count:,} weaker or crowded variable is not drawn.",
            "{count:,} weaker or crowded variables are not drawn.",
            len(labels) - len(names),
        )
        if len(names) < len(labels)
        else "",
    )


def _outwards(tip: Floats) -> Sequence[str]:
    """The sides of an arrow's tip, those that lie most in its direction first."""
    x, y = tip
    reach = {"middle right": x, "middle left": -x, "top center": y, "bottom center": -y}
    return sorted(reach, key=lambda side: -reach[side])


def _arrow(tip: Floats, name: str, label: str, side: str) -> list[dict[str, Any]]:
    """The shaft, and the name on that `side` of its tip."""
    at = {"x": tip[0], "y": tip[1]}
    shaft = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y", "arrowhead": 2, "arrowwidth": 1.5}
    y_anchor, x_anchor = (_OPPOSITE.get(word, word) for word in side.split())
    text = {"text": f"<b>{literal(name)}</b>", "hovertext": literal(label, 160)}
    return [
        at | shaft | {"text": "", "arrowcolor": GREY},
        at | text | {"showarrow": False, "xanchor": x_anchor, "yanchor": y_anchor},
    ]


def association_grid(space: Space, found: dict[str, Association]) -> go.Figure:
    names = strongest_first(found)[:_MOST_ANNOTATIONS]
    shares = np.array([found[name].shares for name in names])
    cells = {
        "type": "heatmap",
        "z": shares,
        "zmin": 0,
        "zmax": 1,
        "colorscale": MAGNITUDE,
        "opacity": 0.65,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": "%{y}, %{x}: r² = %{z:.3f}<extra></extra>",
    }
    # Unlike a heatmap's own text, these take the theme's colour.
    figures = [
        {"x": x, "y": y, "text": f"{share:.2f}", "showarrow": False}
        for (y, x), share in np.ndenumerate(shares)
    ]
    return figure(
        [cells],
        110 + 30 * len(names),
        xaxis=label_axis(space.names(shares.shape[1]), 10, **titled(tr("component"))),
        yaxis=label_axis(names, len(names), autorange="reversed"),
        annotations=figures,
        dragmode=False,
    )
