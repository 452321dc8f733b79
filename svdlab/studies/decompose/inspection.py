"""A closer look at a decomposition: any of its cells, and where it fits worst."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svdcore import SVD
from svdcore.arrays import Floats, Indices, Mask
from svdcore.values import block_edges, window
from svdlab.analysis import Analysis
from svdlab.exports.tables import components
from svdlab.figures.labels import block_labels
from svdlab.matrix import numbered

WINDOW = (20, 12)
MOST_BLOCKS = 100
_VECTOR_NOISE = 1e-13
_WORST_ROWS = 5


class Cells(NamedTuple):
    """Values up to `noise` are zero, and `filled` marks the cells that were missing."""

    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    noise: float = 0.0
    filled: Mask | None = None


def labels_of(analysis: Analysis, factors: SVD, name: str) -> tuple[list[str], list[str]]:
    """Of the rows and columns of "A", "Ak", "residual", or "U", "S" or "Vt" of `factors`."""
    rows, columns = analysis.table.row_labels, analysis.table.col_labels
    us, vs = factors.U.shape[1], len(factors.Vt)
    return {
        "U": (rows, components("u", us)),
        "S": (numbered(us), numbered(vs)),
        "Vt": (components("v", vs), columns),
    }.get(name, (rows, columns))


def cells_of(analysis: Analysis, factors: SVD, name: str, k: int, top: int, left: int) -> Cells:
    """The window whose first cell is (top, left), from 0."""
    table, fit = analysis.table, analysis.fit
    rows, columns = slice(top, top + WINDOW[0]), slice(left, left + WINDOW[1])
    row_labels, col_labels = labels_of(analysis, factors, name)
    labels = row_labels[rows], col_labels[columns]
    filled = None if table.filled is None else table.filled[rows, columns]
    if name == "A":
        return Cells(window(table.values, rows, columns), *labels, filled=filled)
    if name == "Ak":
        return Cells(fit.rebuilt(k, rows, columns), *labels, analysis.noise)
    if name == "residual":
        return Cells(fit.residual(k, rows, columns), *labels, analysis.noise, filled)
    if name == "S":
        down, across = np.ogrid[top : top + len(labels[0]), left : left + len(labels[1])]
        sigma = np.where(down == across, factors.s.take(down, mode="clip"), 0.0)
        return Cells(sigma, *labels, factors.tolerance)
    vectors = factors.U if name == "U" else factors.Vt
    return Cells(vectors[rows, columns], *labels, _VECTOR_NOISE)


class WorstFit(NamedTuple):
    """The residual's size by block, and the rows and (row, column, residual) that stand out.

    Standardised columns are compared in standard deviations; `cells` keep the original units.
    """

    blocks: Cells
    rows: Indices
    row_errors: Floats
    cells: list[tuple[int, int, float]]


def worst_fit_of(analysis: Analysis, k: int) -> WorstFit:
    table, scales = analysis.table, analysis.fit.scaling.scales
    noise = analysis.noise / float(scales.max())
    misfit = analysis.fit.misfit(k, MOST_BLOCKS)
    rows = np.argsort(-np.nan_to_num(misfit.row_rms), kind="stable")[:_WORST_ROWS]
    rows = rows[misfit.row_rms[rows] > noise]
    worst, *others = misfit.worst_cells
    down, across = (
        block_labels(labels, block_edges(len(labels), MOST_BLOCKS))
        for labels in (table.row_labels, table.col_labels)
    )
    blocks = Cells(misfit.block_rms, down, across, noise, np.isnan(misfit.block_rms))
    cells = [worst, *(cell for cell in others if abs(cell[2]) > noise)]
    in_units = [(i, j, gap * scales[j]) for i, j, gap in cells]
    return WorstFit(blocks, rows, misfit.row_rms[rows], in_units)
