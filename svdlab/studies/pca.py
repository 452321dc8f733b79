"""PCA of a labelled table: readings in words, new rows, and the files."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svdcore import PCA, InputError, pca
from svdcore.arrays import Floats
from svdcore.components.horn import Horn, parallel_analysis
from svdcore.components.principal import row_quality, variable_quality
from svdcore.messages import msg
from svdlab.analysis import Analysis, seconds_to_factor
from svdlab.exports.tables import Builders, components, matrix_csv
from svdlab.matrix import Matrix, is_numbered
from svdlab.options import TEXT, WHOLE, Flag, choice, option
from svdlab.readers import read_matrix
from svdlab.stages import Stage, at_once
from svdlab.studies.matrices import ANNOTATIONS_FILE, MATRICES, Factored, MatrixOptions, factor
from svdlab.studies.study import (
    Attachment,
    Data,
    Ranks,
    Study,
)
from svdlab.wording import counted, listed, percent, quoted

NO_VARIANCE = 1e-24  # a share this small is rounding


@dataclass(frozen=True, eq=False)
class Reduction:
    """`explained` holds the shares of variance when centred and when standardised."""

    model: PCA
    count: int
    horn: Horn
    explained: dict[str, Floats]


def reduce(analysis: Analysis) -> Reduction:
    """`analysis` must be centred or standardised; its SVD is the PCA."""
    result, scaling, values = analysis.result, analysis.fit.scaling, analysis.table.values
    if not result.rank:
        raise InputError(
            "Every column is constant, so there is no variance to explain. Load other data."
        )
    model, is_scaled = PCA(result, scaling), scaling.mode == "standardize"
    other = pca(values, scale=not is_scaled, k=min(10, *values.shape))
    centred, standardised = (other, model) if is_scaled else (model, other)
    horn = parallel_analysis(model)
    explained = {"centred": centred.explained, "standardised": standardised.explained}
    return Reduction(model, min(len(result.s), len(values) - 1), horn, explained)


def dominance_note(model: PCA, names: list[str]) -> str | None:
    """A warning when PC1 is little more than the one column with the largest spread."""
    shares = model.explained[0] * model.loadings[:, 0] ** 2
    column = int(np.argmax(shares))
    # With one varying column, standardising would change nothing.
    if shares[column] < 0.9 or model.explained[1:].sum() < NO_VARIANCE:
        return None
    return (
        f"Column {quoted(names[column], 30)} varies so much more than the others that PC1 is "
        "little else. If the columns have different units, choose Standardise in the sidebar."
    )


def reading_of(model: PCA, component: int, names: list[str]) -> str:
    """A component in plain words, from the weights that are at least 40% of its largest."""
    weights, share = model.loadings[:, component], model.explained[component]
    if share < NO_VARIANCE:
        return f"PC{component + 1} holds no variance."
    strong = [
        i
        for i in np.argsort(-np.abs(weights), kind="stable")
        if abs(weights[i]) >= 0.4 * np.abs(weights).max()
    ]
    high, low = (
        listed((quoted(names[i], 30) for i in strong if sign * weights[i] > 0), 4)
        for sign in (1, -1)
    )
    start = f"PC{component + 1} ({percent(share)}) is high for rows with high {high}"
    return f"{start}, and low {low}." if low else f"{start}."


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Floats
    labels: list[str]
    notes: list[str]


def read_new_rows(data: bytes, names: list[str], means: Floats, transpose: bool = False) -> NewRows:
    """Rows with their columns in the order of `names`. A missing cell takes the fitted mean."""
    matrix = read_matrix(data)
    set_aside = set(matrix._reading.columns).difference(matrix.col_labels)
    if (
        not (transpose or is_numbered(names))
        and set() < set(names).difference(matrix.col_labels) <= set_aside
    ):
        matrix = read_matrix(data, columns=names)  # a few rows can make a variable look like an id
    values, rows, columns = matrix.values, matrix.row_labels, matrix.col_labels
    if transpose:
        values, rows, columns = values.T, columns, rows
    notes = list(matrix.doubts)
    if columns != names:
        known, place = set(names), {name: index for index, name in enumerate(columns)}
        extra = listed(quoted(name) for name in columns if name not in known)
        if absent := listed(quoted(name) for name in names if name not in place):
            raise InputError(
                f"The new rows lack these columns: {absent}."
                + (f" They have these instead: {extra}." if extra else "")
                + " Name the columns as in the fitted table."
            )
        if len(place) < len(columns) or len(known) < len(names) or is_numbered(names):
            raise InputError(
                "Columns without a name of their own cannot be matched. Give exactly the "
                f"{counted(len(names), 'column')} of the fitted table, in the same order."
            )
        values = values[:, [place[name] for name in names]]
        notes += [f"Not in the fit, and ignored: {extra}."] if extra else []
    if gaps := int(np.isnan(values).sum()):
        notes.append(f"{counted(gaps, 'missing cell')} took the fitted column means.")
    return NewRows(np.where(np.isnan(values), means, values), rows, notes)


def reduction_files(analysis: Analysis, model: PCA, k: int) -> Builders:
    table, names = analysis.table, components("PC", k)

    def quality(of_rows: bool) -> bytes:
        found = (
            row_quality(model, table.values, k)
            if of_rows
            else variable_quality(model, table.values)
        )
        header = [
            f"{name} {what}" for what in ("coordinate", "contribution %", "cos2") for name in names
        ]
        labels = table.row_labels if of_rows else table.col_labels
        return matrix_csv(np.hstack([part[:, :k] for part in found]), labels, header)

    return {
        "scores.csv": lambda: matrix_csv(model.scores[:, :k], table.row_labels, names),
        "loadings.csv": lambda: matrix_csv(model.loadings[:, :k], table.col_labels, names),
        "means_and_scales.csv": lambda: matrix_csv(
            np.column_stack([model.means, model.scales]), table.col_labels, ["mean", "scale"]
        ),
        "variances.csv": lambda: matrix_csv(
            np.column_stack([model.variances, model.explained])[:k], names, ["variance", "share"]
        ),
        "variable_quality.csv": lambda: quality(of_rows=False),
        "row_quality.csv": lambda: quality(of_rows=True),
    }


@dataclass(frozen=True)
class PcaOptions(MatrixOptions):
    plot: str = option("2d", choice("2d", "biplot", "3d"), view=True)
    x: int = option(1, WHOLE, view=True)
    y: int = option(2, WHOLE, view=True)
    z: int = option(3, WHOLE, view=True)
    colour: str | None = option(None, TEXT, view=True)


@dataclass(frozen=True, eq=False)
class Components:
    factored: Factored
    reduction: Reduction
    new_rows: NewRows | None


def run(data: Data[Matrix], options: PcaOptions, stage: Stage = at_once) -> Components:
    if options.prep == "none":
        options = replace(options, prep="center")
    factored = factor(data, options, stage)
    analysis, key = factored.analysis, options.key()
    seconds = seconds_to_factor(analysis.result.shape)
    reduction = stage(msg("Comparing with chance"), key, seconds, lambda: reduce(analysis))
    new_rows, names, means = None, analysis.table.col_labels, reduction.model.means
    if file := data.attachments.get("rows"):
        new_rows = stage(
            msg("Reading the new rows"),
            (key, file.digest),
            file.seconds_to_read,
            lambda: read_new_rows(file.read(), names, means, options.transpose),
        )
    return Components(factored, reduction, new_rows)


def record(found: Components, options: PcaOptions, k: int) -> dict[str, Any]:
    factored = found.factored
    shape = factored.analysis.result.shape
    return {"shape": shape, "notes": factored.notes, "doubts": factored.doubts}


STUDY = Study(
    "pca",
    MATRICES,
    PcaOptions,
    run,
    lambda found: Ranks(1, found.reduction.count, found.factored.analysis.default_k),
    lambda found, options, k: reduction_files(found.factored.analysis, found.reduction.model, k),
    record,
    same_for_every_k=("means_and_scales.csv",),
    attachments=[
        ANNOTATIONS_FILE,
        Attachment("rows", Flag("--new-rows", "rows to place on the components")),
    ],
    landing="penguins",
)
