"""The files of a PCA or a correspondence analysis, each built only when asked for."""

from collections.abc import Callable

import numpy as np

from svdcore.arrays import Floats
from svdcore.components.principal import Quality, row_quality, variable_quality
from svdlab.analysis import Analysis
from svdlab.components.contingency import Contingency
from svdlab.components.findings import Findings
from svdlab.components.principal import variances_of
from svdlab.components.space import Space
from svdlab.components.view import View
from svdlab.exports.components_report import components_report
from svdlab.exports.script import script_files
from svdlab.exports.svg import svg_of
from svdlab.exports.tables import Builders, carried_cell, matrix_csv, records_csv
from svdlab.figures.findings import loading_curves, main_plot
from svdlab.matrix import distinct
from svdlab.readers.tables.patterns import CORNER

KEY = "source row"
_PCA_ENDING = """\
scores, loadings = (U * s)[:, :k], Vt[:k].T
shares = s[:k] ** 2 / (squares / scales**2).sum()
save("scores", scores)
save("loadings", loadings)
print("shares of variance:", shares)"""
_CORRESPONDENCE_ENDING = """\
# Correspondence analysis factors the counts' departure from independence instead.
P = A[A.any(axis=1)][:, A.any(axis=0)] / A.sum()
r, c = P.sum(axis=1), P.sum(axis=0)
U, s, Vt = np.linalg.svd((P - np.outer(r, c)) / np.sqrt(np.outer(r, c)), full_matrices=False)
first = np.argmax(abs(Vt) >= abs(Vt).max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
lengths = s * np.sign(Vt[np.arange(len(Vt)), first])
save("scores", (U * lengths / np.sqrt(r)[:, None])[:, :k])
save("columns", (Vt.T * lengths / np.sqrt(c)[:, None])[:, :k])
print("canonical correlations:", s[:-1])"""


def component_files(found: Findings, view: View, k: int) -> Builders:
    """Tables hold the first k components, and any further ones that are plotted."""
    space, count = found.space, max(k, max(view.components) + 1)
    files: dict[str, Callable[[], bytes]] = {
        "scores.csv": lambda: scores_csv(space, view, count),
        "scores.svg": lambda: svg_of(main_plot(found, view.flat).figure),
        "report.html": lambda: components_report(found, view, k),
    }
    if isinstance(found.fit, Analysis) and (axis := found.axes.columns):
        files["loadings.svg"] = lambda: svg_of(loading_curves(space, axis, k).figure)
    if found.associations:
        shares = np.array([link.shares for link in found.associations.values()])
        names = list(found.associations), space.names(shares.shape[1])
        files["associations.csv"] = lambda: matrix_csv(shares, *names)
    if new := found.projection:
        files["new_scores.csv"] = lambda: matrix_csv(
            new.scores[:, :count], new.labels, space.names(count)
        )
    if isinstance(found.fit, Contingency):
        return files | dict(_correspondence_files(found.fit, count))
    return files | dict(_principal_files(found.fit, space, count))


def scores_csv(space: Space, view: View, count: int) -> bytes:
    """The label, the scores, the annotations, and the row's position if its label is not enough."""
    table = space.table
    texts = table.groups | {mark.name: mark.texts for mark in view.marks}
    columns: list[list[str | float]] = [
        list(map(carried_cell, column)) for column in texts.values()
    ]
    header = [*space.names(count), *texts]
    if table.origins is not None or len(set(table.row_labels)) < len(table.row_labels):
        header.append(KEY)
        columns.append((table.positions + 1).tolist())
    rows = zip(table.row_labels, space.scores(range(count)), *columns, strict=True)
    records = ((label, *scores.tolist(), *rest) for label, scores, *rest in rows)
    return records_csv([CORNER, *header[:count], *distinct(header)[count:]], records)


def _by_column(space: Space, count: int) -> bytes:
    return matrix_csv(space.columns[:, :count], space.table.col_labels, space.names(count))


def _principal_files(analysis: Analysis, space: Space, count: int) -> Builders:
    table, model, names = analysis.table, analysis.model, space.names(count)

    def quality(found: Quality, labels: list[str]) -> bytes:
        kinds = "coordinate", "contribution %", "cos2"
        header = [f"{name} {kind}" for kind in kinds for name in names]
        return matrix_csv(np.hstack([part[:, :count] for part in found]), labels, header)

    return {
        "loadings.csv": lambda: _by_column(space, count),
        "means_and_scales.csv": lambda: _named(
            table.col_labels, {"mean": model.means, "scale": model.scales}
        ),
        "variances.csv": lambda: _named(
            names, {"variance": variances_of(analysis, count), "share": model.explained[:count]}
        ),
        "variable_quality.csv": lambda: quality(
            variable_quality(model, table.values), table.col_labels
        ),
        "row_quality.csv": lambda: quality(
            row_quality(model, table.values, count), table.row_labels
        ),
        **script_files(table, analysis.fit.scaling.mode, count, _PCA_ENDING),
    }


def _correspondence_files(fit: Contingency, count: int) -> Builders:
    space = fit.space
    measures = {"correlation": fit.correlations, "inertia": fit.inertias, "share": space.shares}
    return {
        "columns.csv": lambda: _by_column(space, count),
        "inertias.csv": lambda: _named(space.names(space.count), measures),
        **script_files(fit.counts, "none", count, _CORRESPONDENCE_ENDING),
    }


def _named(labels: list[str], columns: dict[str, Floats]) -> bytes:
    return matrix_csv(np.column_stack(list(columns.values())), labels, list(columns))
