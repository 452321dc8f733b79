"""The charts of the PCA page and its report, each with the sentence that says what it means."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdcore.values import window
from svdlab.analysis import Analysis
from svdlab.shaping.axes import Axis
from svdlab.studies.pca.associations import WORTH_SAYING, association_sentence
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.grids import association_grid
from svdlab.studies.pca.profiles import profiles
from svdlab.studies.pca.score_plot import (
    Captioned,
)
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import number, quoted

_MOST_CURVES = 4


def main_plot(found: Findings, view: View) -> Captioned:
    chart, meaning = found.method.map(found.space, view)
    return Captioned(chart, sentences(meaning, _colour_sentence(found, view)))


def _colour_sentence(found: Findings, view: View) -> str:
    link = found.associations.get(view.colour.name) if view.colour else None
    if not (view.colour and link) or max(view.components) >= len(link.shares):
        return ""
    best = max(view.components, key=lambda component: link.shares[component])
    if link.shares[best] < WORTH_SAYING:
        return ""
    return msg(
        "Of those plotted, {component} goes most with {name} (r² = {share:.2f}).",
        name=quoted(view.colour.name, 30),
        component=found.space.called(best),
        share=link.shares[best],
    )


def _curve_count(space: Space, k: int) -> int:
    return min(max(k, 3), space.count, _MOST_CURVES)


def loading_curves(space: Space, axis: Axis, k: int) -> Captioned:
    curves = {space.title(one): space.columns[:, one] for one in range(_curve_count(space, k))}
    table = space.table
    chart = profiles(
        axis, table.col_labels, curves, table.col_title or msg("column"), msg("loading")
    )
    meaning = msg(
        "Each curve is a component: a row with a high score lies above the mean where the "
        "curve is positive. {component} weighs {name} most.",
        component=space.called(0),
        name=quoted(table.col_labels[int(np.abs(space.columns[:, 0]).argmax())]),
    )
    order = np.argsort(axis.places)
    if [_crossings(curve[order]) for curve in curves.values()][:3] == [0, 1, 2]:
        shapes = msg("The first three are a level, a slope and a curvature.")
        return Captioned(chart, sentences(meaning, shapes))
    return Captioned(chart, meaning)


def _crossings(curve: Floats) -> int:
    """How often it changes sign, where it is clear of zero."""
    clear = curve[np.abs(curve) > 0.1 * np.abs(curve).max()]
    return int(np.count_nonzero(np.diff(clear > 0)))


def score_curves(space: Space, axis: Axis, k: int) -> Captioned:
    scores, table = space.scores(range(_curve_count(space, k))), space.table
    curves = {space.title(one): curve for one, curve in enumerate(scores.T)}
    return Captioned(
        profiles(axis, table.row_labels, curves, table.row_title or msg("row"), msg("score")),
        msg(
            "The scores in the order of the rows. {name} is highest at {high} and lowest at {low}.",
            name=space.called(0),
            high=quoted(table.row_labels[int(scores[:, 0].argmax())]),
            low=quoted(table.row_labels[int(scores[:, 0].argmin())]),
        ),
    )


def rebuilt_row(analysis: Analysis, axis: Axis, row: int, k: int) -> Captioned:
    """Cells that were missing leave gaps in the row's own curve."""
    table, rows = analysis.table, slice(row, row + 1)
    own, rebuilt = window(table.values, rows)[0], analysis.fit.rebuilt(k, rows)[0]
    if table.filled is not None:
        own = np.where(table.filled[row], np.nan, own)
    curves = {quoted(table.row_labels[row]): own, msg("rebuilt at k = {k}", k=k): rebuilt}
    misfit = np.abs(np.nan_to_num(own - rebuilt)).max()
    return Captioned(
        profiles(axis, table.col_labels, curves, table.col_title or msg("column"), msg("value")),
        msg(
            "At k = {k} the rebuild of {name} is off by {misfit} at most.",
            k=k,
            name=quoted(table.row_labels[row]),
            misfit=number(misfit, 3, analysis.noise),
        ),
    )


def association_plot(found: Findings) -> Captioned:
    meaning = msg(
        "r² is the share of a component's variance that an annotation accounts for: by its class "
        "means, or by a straight line if it is continuous."
    )
    return Captioned(
        association_grid(found.space, found.associations),
        sentences(association_sentence(found.space, found.associations, found.k), meaning),
    )
