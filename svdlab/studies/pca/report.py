"""The offline report of the PCA study."""

from collections.abc import Mapping

from svdcore.arrays import Floats
from svdcore.messages import Message, msg
from svdlab.exports.report import Block, bullets, heading, html_page, table
from svdlab.shaping.in_use import discreet
from svdlab.studies.pca import figures as plots
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import number, percent

_MOST_ROWS, _MOST_COMPONENTS = 30, 10


def components_report(found: Findings, view: View) -> bytes:
    method, (m, n) = found.method, found.space.table.values.shape
    doubts, notes = (
        discreet(x, found.space.table, found.matrix) for x in (found.doubts, found.notes)
    )
    blocks = [bullets(doubts)] if doubts else []
    blocks += plots.main_plot(found, view).blocks
    blocks += [heading(msg("Components")), *found.shares_plot.blocks]
    for part in found.all_parts:
        blocks += part.report(found, view)
    if axis := found.axes.rows:
        curves = plots.score_curves(found.space, axis, found.k)
        blocks += [heading(msg("Scores in order")), *curves.blocks]
    if found.associations:
        blocks += [heading(msg("Annotations")), *plots.association_plot(found).blocks]
    size = msg("Matrix: {rows}×{columns}", rows=m, columns=n)
    steps = bullets([*notes, size, method.sentence, *method.fine_print])
    return html_page(method.title(found.name), *blocks, heading(msg("How it was made")), steps)


def shares_table(space: Space, k: int, measures: Mapping[Message, Floats]) -> Block:
    """A line for each kept component, and for at least three: its `measures`, then its share."""
    count = min(max(k, 3), space.count, _MOST_COMPONENTS)
    shares = space.shares[:count].round(15)
    columns = {
        msg("component"): space.names(count),
        **{name: list(map(number, values[:count])) for name, values in measures.items()},
        msg("share"): list(map(percent, shares)),
        msg("cumulative share"): [space.held(range(one + 1)) for one in range(count)],
    }
    return table(list(columns), zip(*columns.values(), strict=True))


def columns_table(space: Space, k: int) -> list[Block]:
    """Nothing, if it would be too long to read."""
    if len(labels := space.table.col_labels) > _MOST_ROWS:
        return []
    count = min(max(k, 3), space.count, _MOST_COMPONENTS)
    cells = ([number(x, 3, 1e-12) for x in row] for row in space.columns[:, :count])
    rows = ([label, *row] for label, row in zip(labels, cells, strict=True))
    return [table([msg("column"), *space.names(count)], rows)]
