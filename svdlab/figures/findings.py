"""The charts of the PCA page and its report, each with the sentence that says what it means."""

import numpy as np

from svdcore.messages import msg, sentences
from svdcore.values import window
from svdlab.analysis import Analysis
from svdlab.components.associations import association_sentence
from svdlab.components.findings import Findings
from svdlab.components.principal import Outliers, outlier_sentence
from svdlab.components.projection import Projection
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.figures.points import Cloud, add_limits, sampling_note, scatter
from svdlab.figures.profiles import profiles
from svdlab.figures.scores import Captioned, association_grid, correspondence_map, score_plot
from svdlab.figures.spectrum import scree
from svdlab.figures.style import ORANGE
from svdlab.locale import tr
from svdlab.shaping.axes import Axis
from svdlab.wording import number, quoted

_MOST_CURVES = 4


def main_plot(found: Findings, view: View) -> Captioned:
    draw = score_plot if isinstance(found.fit, Analysis) else correspondence_map
    chart, meaning = draw(found.space, view)
    return Captioned(chart, sentences(meaning, _colour_sentence(found, view)))


def _colour_sentence(found: Findings, view: View) -> str:
    link = found.associations.get(view.colour.name) if view.colour else None
    if not (view.colour and link) or max(view.components) >= len(link.shares):
        return ""
    best = max(view.components, key=lambda component: link.shares[component])
    return msg(
        "Of those plotted, {component} goes most with {name} (r² = {share:.2f}).",
        name=quoted(view.colour.name, 30),
        component=found.space.names(best + 1)[-1],
        share=link.shares[best],
    )


def shares_plot(found: Findings, k: int) -> Captioned:
    shares, chance = found.space.shares, found.horn.chance if found.horn else np.empty(0)
    # Past the last bar, a suggestion is not drawn.
    suggested = found.fit.advice.k if isinstance(found.fit, Analysis) else len(shares) + 1
    chart = scree(shares, chance, k, suggested).update_layout(dragmode=False)
    if not found.horn:
        chart.data = [trace for trace in chart.data if trace.type == "bar"]
    if not isinstance(found.fit, Analysis):
        chart.update_layout(
            yaxis_title_text=tr("share of inertia"), xaxis_title_text=tr("dimension")
        )
        chart.update_traces(hovertemplate="Dim%{x}: %{y:.3g}%<extra></extra>")
    return Captioned(chart, found.kept_sentence(k))


def _curve_count(space: Space, k: int) -> int:
    return min(max(k, 3), space.count, _MOST_CURVES)


def loading_curves(space: Space, axis: Axis, k: int) -> Captioned:
    curves = {space.title(one): space.columns[:, one] for one in range(_curve_count(space, k))}
    table = space.table
    chart = profiles(
        axis, table.col_labels, curves, table.col_title or msg("column"), msg("loading")
    )
    return Captioned(
        chart,
        msg(
            "Each curve is a component: a row with a high score lies above the mean where the "
            "curve is positive. PC1 weighs {name} most.",
            name=quoted(table.col_labels[int(np.abs(space.columns[:, 0]).argmax())]),
        ),
    )


def score_curves(space: Space, axis: Axis, k: int) -> Captioned:
    scores, table = space.scores(range(_curve_count(space, k))), space.table
    curves = {space.title(one): curve for one, curve in enumerate(scores.T)}
    return Captioned(
        profiles(axis, table.row_labels, curves, table.row_title or msg("row"), msg("score")),
        msg(
            "The scores in the order of the rows. {name} is highest at {high} and lowest at {low}.",
            name=space.names(1)[0],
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
        sentences(association_sentence(found.space, found.associations), meaning),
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
    clouds = [
        Cloud(msg("fitted rows"), space.scores(shown), space.table.row_labels, named=False),
        Cloud(msg("new rows"), new.scores[:, shown], new.labels, colour=ORANGE, symbol="diamond"),
    ]
    chart = scatter(clouds, [space.title(one) for one in shown], 400)
    return Captioned(chart, sampling_note(max(len(cloud.points) for cloud in clouds)))
