"""The offline report of a PCA or a correspondence analysis."""

from collections.abc import Iterator

from svdcore.messages import msg
from svdlab.analysis import Analysis
from svdlab.components.contingency import Contingency
from svdlab.components.findings import Findings
from svdlab.components.principal import divisor_sentence, reading_of, variances_of
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.exports.report import Block, bullets, chart, heading, html_page, paragraph, table
from svdlab.figures import findings as plots
from svdlab.figures.scores import Captioned
from svdlab.wording import number, percent

_MOST_ROWS = 30


def components_report(found: Findings, view: View, k: int) -> bytes:
    fit = found.fit
    if isinstance(fit, Analysis):
        title = msg("PCA of {name}", name=found.name)
        details = list(_principal(found, fit, view, k))
    else:
        title = msg("Correspondence analysis of {name}", name=found.name)
        details = list(_correspondence(fit, k))
    if found.axes.rows:
        details += [heading(msg("Scores in order"))]
        details += _shown(plots.score_curves(found.space, found.axes.rows, k))
    if found.associations:
        details += [heading(msg("Annotations")), *_shown(plots.association_plot(found))]
    m, n = found.space.table.values.shape
    warnings = list(filter(None, [*found.doubts, found.dominance]))
    return html_page(
        title,
        *([bullets(warnings)] if warnings else []),
        *_shown(plots.main_plot(found, view)),
        heading(msg("Components")),
        *_shown(plots.shares_plot(found, k)),
        *details,
        heading(msg("How it was made")),
        bullets(
            [
                *found.notes,
                msg("Matrix: {rows}×{columns}", rows=m, columns=n),
                found.method_sentence,
                *_method_notes(found),
            ]
        ),
    )


def _shown(plot: Captioned) -> list[Block]:
    return [chart(plot.figure), paragraph(plot.meaning)]


def _principal(found: Findings, analysis: Analysis, view: View, k: int) -> Iterator[Block]:
    space, count = found.space, min(max(k, 3), found.space.count, 10)
    variances = variances_of(analysis, count)
    yield table(
        [msg("component"), msg("variance"), msg("share"), msg("cumulative share")],
        zip(space.names(count), map(number, variances), *_shares(space, count), strict=True),
    )
    yield heading(msg("Loadings"))
    if axis := found.axes.columns:
        yield from _shown(plots.loading_curves(space, axis, k))
        yield from _shown(plots.rebuilt_row(analysis, axis, view.row, k))
    else:
        yield bullets(reading_of(space, one) for one in range(count))
    yield from _by_column(space, count)


def _correspondence(fit: Contingency, k: int) -> Iterator[Block]:
    space, count = fit.space, min(max(k, 3), fit.space.count, 10)
    measures = (map(number, values[:count]) for values in (fit.correlations, fit.inertias))
    yield table(
        [
            msg("dimension"),
            msg("canonical correlation"),
            msg("inertia"),
            msg("share"),
            msg("cumulative share"),
        ],
        zip(space.names(count), *measures, *_shares(space, count), strict=True),
    )
    yield from _by_column(space, count)


def _shares(space: Space, count: int) -> tuple[list[str], list[str]]:
    shares = space.shares[:count].round(15)
    return list(map(percent, shares)), list(map(percent, shares.cumsum().round(12).clip(max=1)))


def _by_column(space: Space, count: int) -> Iterator[Block]:
    """A table that is short enough to read."""
    if len(labels := space.table.col_labels) <= _MOST_ROWS:
        cells = ([number(x, 3, 1e-12) for x in row] for row in space.columns[:, :count])
        rows = ([label, *row] for label, row in zip(labels, cells, strict=True))
        yield table([msg("column"), *space.names(count)], rows)


def _method_notes(found: Findings) -> list[str]:
    if not isinstance(fit := found.fit, Analysis):
        return []
    is_scaled = fit.fit.scaling.mode == "standardize"
    divisor = divisor_sentence(len(found.space.left)) if is_scaled else ""
    return [divisor, *fit.advice.notes, found.horn_sentence]
