"""Maps on the components: of the rows, of the columns, or of both."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.components.association import ellipse
from svdcore.messages import msg, sentences
from svdlab.exports import report
from svdlab.exports.report import Block
from svdlab.figures.points import Cloud, parts_of, sample_rows, sampling_note, scatter
from svdlab.figures.style import GREY, ORANGE, literal
from svdlab.studies.pca.biplot import biplot
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View

_HEIGHT = 440


class Captioned(NamedTuple):
    figure: go.Figure
    meaning: str

    @property
    def blocks(self) -> list[Block]:
        """As it stands in a report."""
        return [report.chart(self.figure), report.paragraph(self.meaning)]


def score_plot(space: Space, view: View) -> Captioned:
    rows = rows_cloud(space, view)
    titles, arrows = _titles(space, view, msg("row")), ""
    if view.plot == "biplot" and space.count > 1:
        chart, arrows = biplot(space, view, rows, titles, _HEIGHT)
    else:
        chart = scatter([rows], titles, _HEIGHT)
    return Captioned(
        chart,
        sentences(
            msg(
                "Each point is a row; these components hold {share} of the variance.",
                share=space.held(view.components),
            ),
            arrows,
            _add_ellipses(chart, rows) if view.ellipses else "",
            sampling_note(len(rows.points)),
        ),
    )


def correspondence_map(space: Space, view: View) -> Captioned:
    rows, points = rows_cloud(space, view), _flat(space.columns[:, view.components])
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
    chart.data[-1].customdata = None  # a column cannot be picked as a row
    return Captioned(
        chart,
        sentences(
            msg(
                "These dimensions hold {share} of the inertia. Rows that lie close have like "
                "proportions, and so do columns; a row and a column in the same direction from "
                "the centre occur together more than by chance.",
                share=space.held(view.components),
            ),
            _add_ellipses(chart, rows) if view.ellipses else "",
            sampling_note(max(len(rows.points), len(points))),
        ),
    )


def loading_plot(space: Space, view: View) -> Captioned:
    """For a space whose points are the columns."""
    columns = replace(rows_cloud(space, view), name=msg("columns"))
    chart = scatter([columns], _titles(space, view, msg("column")), _HEIGHT, equal=True)
    chart.update_xaxes(rangemode="tozero").update_yaxes(rangemode="tozero")
    meaning = msg(
        "Each point is a column, at its loadings: those that lie close go together. These "
        "components hold {share} of the variance.",
        share=space.held(view.components),
    )
    return Captioned(chart, meaning)


def _flat(points: Floats) -> Floats:
    """A single component is drawn against position."""
    if points.shape[1] > 1:
        return points
    return np.column_stack([points, np.arange(1, len(points) + 1)])


def _titles(space: Space, view: View, position: str) -> list[str]:
    return [space.axis_title(one) for one in view.components] + [position] * (space.count == 1)


def rows_cloud(space: Space, view: View) -> Cloud:
    colour, shape = view.colour, view.shape
    return Cloud(
        msg("rows"),
        _flat(space.scores(view.components)),
        space.table.row_labels,
        colour.classes if colour and colour.amounts is None else None,
        amounts=colour.amounts if colour else None,
        shapes=shape.classes if shape else None,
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
