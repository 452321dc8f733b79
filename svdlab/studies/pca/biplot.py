"""The rows' scores, with the columns as arrows."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.messages import msg, plural, sentences
from svdlab.figures.labels import short_labels
from svdlab.figures.names import Names
from svdlab.figures.points import Cloud, sample_rows, scatter
from svdlab.figures.style import GREY, ORANGE, literal
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View

_MOST_ARROWS = 12


def biplot(
    space: Space, view: View, rows: Cloud, titles: list[str], height: int
) -> tuple[go.Figure, str]:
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

    chart = scatter([rows], titles, height, equal=True, names=names)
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
    return chart, sentences(meaning, omission if hidden else "")


def _outwards(tip: Floats) -> Sequence[str]:
    """The sides of an arrow's tip, those that lie most in its direction first."""
    x, y = tip
    reach = {"middle right": x, "middle left": -x, "top center": y, "bottom center": -y}
    return sorted(reach, key=lambda side: -reach[side])
