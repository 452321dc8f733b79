"""Rows on their components: the score plot, the biplot and the map of a correspondence analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.components.association import ellipse
from svdcore.messages import msg, plural, sentences
from svdlab.components.associations import Association, strongest_first
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.figures.labels import short_labels
from svdlab.figures.names import Names
from svdlab.figures.points import Cloud, parts_of, sample_rows, sampling_note, scatter
from svdlab.figures.style import GREY, MAGNITUDE, ORANGE, figure, label_axis, literal, titled
from svdlab.locale import tr
from svdlab.wording import percent

_HEIGHT = 440
_MOST_ARROWS = _MOST_ANNOTATIONS = 12


class Captioned(NamedTuple):
    figure: go.Figure
    meaning: str


def score_plot(space: Space, view: View) -> Captioned:
    rows = _rows(space, view)
    titles, arrows = _titles(space, view, msg("row")), ""
    if view.plot == "biplot" and space.count > 1:
        chart, arrows = _biplot(space, view, rows, titles)
    else:
        chart = scatter([rows], titles, _HEIGHT)
    return Captioned(
        chart,
        sentences(
            msg(
                "Each point is a row; these components hold {share} of the variance.",
                share=_share(space, view),
            ),
            arrows,
            _add_ellipses(chart, rows) if view.ellipses else "",
            sampling_note(len(rows.points)),
        ),
    )


def correspondence_map(space: Space, view: View) -> Captioned:
    rows, points = _rows(space, view), _flat(space.columns[:, view.components])
    table = space.table
    if table.row_title and table.col_title:
        rows = replace(rows, name=table.row_title)
    colour = GREY if view.marks else ORANGE
    symbol = "diamond" if points.shape[1] == 3 else "triangle-up"
    name = (table.row_title and table.col_title) or msg("columns")
    columns = Cloud(name, points, table.col_labels, colour=colour, symbol=symbol, outermost=True)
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


def _rows(space: Space, view: View) -> Cloud:
    colour, shape = view.colour, view.shape
    return Cloud(
        msg("rows"),
        _flat(space.scores(view.components)),
        space.table.row_labels,
        colour.texts if colour and colour.amounts is None else None,
        amounts=colour.amounts if colour else None,
        shapes=shape.texts if shape else None,
        colour_title=colour.name if colour else "",
        shape_title=shape.name if shape else "",
        outermost=True,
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


def _biplot(space: Space, view: View, rows: Cloud, titles: list[str]) -> Captioned:
    """The longest loadings, stretched by one factor. An arrow is drawn only with its name."""
    vectors, labels = space.columns[:, view.components], space.table.col_labels
    lengths = np.linalg.norm(vectors, axis=1)
    longest = np.argsort(-lengths, kind="stable")[: 4 * _MOST_ARROWS].tolist()
    tips = vectors * (0.75 * np.abs(rows.points).max() / (lengths.max() or 1.0))
    names = Names(np.vstack([tips[longest], rows.points[sample_rows(rows.points)]]), equal=True)
    short = dict(zip(longest, short_labels([labels[x] for x in longest], 30), strict=True))
    sides: dict[int, str] = {}
    for column in longest:
        # One side at a time: lying beyond the tip matters more than hiding no point.
        tries = (
            names.place(tips[column], short[column], True, [x]) for x in _outwards(tips[column])
        )
        if len(sides) < _MOST_ARROWS and (side := next(filter(None, tries), None)):
            sides[column] = side

    chart = scatter([rows], titles, _HEIGHT, equal=True, names=names)
    chart.update_traces(marker_opacity=0.5, textfont_color=GREY)  # the arrows come first
    x, y = tips[list(sides)].T
    chart.add_scatter(
        x=x,
        y=y,
        mode="text",
        text=[literal(short[column]) for column in sides],
        hovertext=[literal(labels[column], 160) for column in sides],
        textposition=list(sides.values()),
        textfont_weight=700,
        hoverinfo="text",
        cliponaxis=False,
        showlegend=False,
    )
    shaft = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y", "arrowhead": 2, "arrowwidth": 1.5}
    ends = ({"x": tips[column, 0], "y": tips[column, 1]} for column in sides)
    chart.update_layout(
        annotations=[
            end | shaft | {"text": "", "arrowcolor": GREY if view.marks else ORANGE} for end in ends
        ]
    )
    hidden = len(labels) - len(sides)
    meaning = msg(
        "Arrows are loadings, all stretched alike on axes of one scale: a variable grows "
        "along its arrow."
    )
    omission = plural(
        "{count:,} weaker or crowded variable is not drawn.",
        "{count:,} weaker or crowded variables are not drawn.",
        hidden,
    )
    return Captioned(chart, sentences(meaning, omission if hidden else ""))


def _outwards(tip: Floats) -> Sequence[str]:
    """The sides of an arrow's tip, those that lie most in its direction first."""
    x, y = tip
    reach = {"middle right": x, "middle left": -x, "top center": y, "bottom center": -y}
    return sorted(reach, key=lambda side: -reach[side])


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
