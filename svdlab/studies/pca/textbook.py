"""Hotelling's T² and the residual with their textbook limits, and new rows on the map."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.components.principal import Distances, distance_limits, distances
from svdcore.messages import msg, plural, sentences
from svdlab.analysis import Analysis
from svdlab.figures.points import Cloud, add_limits, sampling_note, scatter
from svdlab.figures.style import ORANGE
from svdlab.studies.pca.projection import Projection
from svdlab.studies.pca.score_plot import Captioned
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import number, quoted


class Outliers(NamedTuple):
    """`excess` is each row's larger distance, as a multiple of its 99% limit."""

    found: Distances
    limits: tuple[float, float]
    excess: Floats
    worst: Indices


def outliers(analysis: Analysis, k: int, new: Floats | None = None) -> Outliers:
    """Among the fitted rows, or among `new` ones, whose limits are wider."""
    model, k = analysis.model, min(k, analysis.result.rank)
    fitted = distances(model, analysis.table.values, k)
    limits = distance_limits(fitted, k, new=new is not None)
    found = fitted if new is None else distances(model, new, k)
    off = found.residual / limits[1] if limits[1] else np.where(found.residual, np.inf, 0)
    excess = np.maximum(found.t2 / limits[0], off)
    return Outliers(found, limits, excess, np.argsort(-excess, kind="stable")[:10])


def outlier_sentence(unusual: Outliers, labels: list[str], k: int) -> str:
    return sentences(
        plural(
            "{count:,} row is beyond the 99% limits; the most unusual is {name}.",
            "{count:,} rows are beyond the 99% limits; the most unusual is {name}.",
            int((unusual.excess > 1 + 1e-9).sum()),
            name=quoted(labels[unusual.worst[0]]),
        ),
        msg(
            "The limits are {t2} for T² and {residual} for the residual.",
            t2=number(unusual.limits[0], 3),
            residual=number(unusual.limits[1], 3),
        ),
        plural(
            "A high T² is extreme along the first {count} component; a high residual does not "
            "follow it.",
            "A high T² is extreme along the first {count} components; a high residual does not "
            "follow them.",
            k,
        ),
    )


def outlier_plot(unusual: Outliers, labels: list[str], k: int) -> Captioned:
    points = np.column_stack(unusual.found)
    cloud = Cloud(msg("rows"), points, labels, named=unusual.worst)
    chart = scatter([cloud], [msg("Hotelling's T²"), msg("residual distance")], 400)
    add_limits(chart, *unusual.limits)
    meaning = outlier_sentence(unusual, labels, k)
    return Captioned(chart, sentences(meaning, sampling_note(len(points))))


def projection_plot(space: Space, new: Projection, view: View) -> Captioned:
    shown = view.components[:2]
    added = space.turned(new.scores)[:, shown]
    clouds = [
        Cloud(msg("fitted rows"), space.scores(shown), space.table.row_labels, named=False),
        Cloud(msg("new rows"), added, new.labels, colour=ORANGE, symbol="diamond"),
    ]
    chart = scatter(clouds, [space.title(one) for one in shown], 400)
    return Captioned(chart, sampling_note(max(len(cloud.points) for cloud in clouds)))
