"""The files of the PCA study, each built only when asked for."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from svdcore.arrays import Floats
from svdlab.exports.svg import svg_of
from svdlab.exports.tables import Builders, carried_cell, matrix_csv, records_csv
from svdlab.matrix import distinct
from svdlab.roles.profile import CORNER
from svdlab.studies.pca.figures import main_plot
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.report import components_report
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View

KEY = "source row"


def component_files(found: Findings, view: View) -> Builders:
    space = found.space
    files: dict[str, Callable[[], bytes]] = {}
    if has_rows := found.method.has_rows:
        files["scores.csv"] = lambda: scores_csv(found, view)
    figure = "scores.svg" if has_rows else "loadings.svg"
    files[figure] = lambda: svg_of(main_plot(found, view.flat).figure)
    files["report.html"] = lambda: components_report(found, view)
    if found.associations:
        shares = np.array([link.shares for link in found.associations.values()])
        names = list(found.associations), space.names(shares.shape[1])
        files["associations.csv"] = lambda: matrix_csv(shares, *names)
    if new := found.projection:
        count = found.written(view)
        marks = [(mark.name, mark.texts) for part in found.parts for mark in part.new_marks()]
        files["new_scores.csv"] = lambda: _scores_with(
            new.labels, space.turned(new.scores)[:, :count], space.names(count), marks
        )
    for part in found.all_parts:
        files.update(part.files(found, view))
    return files


def scores_csv(found: Findings, view: View) -> bytes:
    """The label, the scores, the annotations, and the row's position if its label is not enough."""
    space, table, count = found.space, found.space.table, found.written(view)
    marks = [*found.palette.added.values(), *view.marks]
    texts = table.groups | {mark.name: mark.texts for mark in marks}
    further: list[tuple[str, Sequence[str | float]]] = [
        (name, list(map(carried_cell, column))) for name, column in texts.items()
    ]
    if table.origins is not None or len(set(table.row_labels)) < len(table.row_labels):
        further.append((KEY, (table.positions + 1).tolist()))
    return _scores_with(table.row_labels, space.scores(range(count)), space.names(count), further)


def _scores_with(
    labels: list[str],
    scores: Floats,
    names: list[str],
    further: Sequence[tuple[str, Sequence[str | float]]],
) -> bytes:
    header = distinct([*names, *(name for name, _ in further)])
    rows = zip(labels, scores, *(column for _, column in further), strict=True)
    records = ((label, *own.tolist(), *rest) for label, own, *rest in rows)
    return records_csv([CORNER, *names, *header[len(names) :]], records)


def columns_csv(space: Space, count: int) -> bytes:
    return matrix_csv(space.columns[:, :count], space.table.col_labels, space.names(count))


def measures_csv(labels: list[str], measures: Mapping[str, Floats]) -> bytes:
    return matrix_csv(np.column_stack(list(measures.values())), labels, list(measures))
