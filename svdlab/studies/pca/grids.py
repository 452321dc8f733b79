"""Grids of r²: how much annotations, or the analysed variables, go with each component."""

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdlab.figures.style import MAGNITUDE, figure, label_axis
from svdlab.studies.pca.associations import Association, strongest_first
from svdlab.studies.pca.space import Space

_MOST_ANNOTATIONS = 12


def association_grid(space: Space, found: dict[str, Association]) -> go.Figure:
    names = strongest_first(found)[:_MOST_ANNOTATIONS]
    return share_grid(space, names, np.array([found[name].shares for name in names]))


def share_grid(space: Space, names: list[str], shares: Floats) -> go.Figure:
    """The r² of each of `names` with the leading components."""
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
        70 + 30 * len(names),
        xaxis=label_axis(space.names(shares.shape[1]), 10, side="top"),
        yaxis=label_axis(names, len(names), autorange="reversed"),
        annotations=figures,
        dragmode=False,
    )
