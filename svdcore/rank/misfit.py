"""Where a model left·rightᵀ misses a matrix, without ever holding the residual whole."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask, slabs, unit_of
from svdcore.values import Sparse, block_edges, block_means, block_numbers, entries, window

# The search among a sparse matrix's zeros gives up after this many, the likeliest first.
_MOST_ZEROS = 100_000_000

Cell = tuple[int, int, float]


class Misfit(NamedTuple):
    """Root mean squares of the residual by row and by block, and its largest cells."""

    row_rms: Floats
    block_rms: Floats
    worst_cells: list[Cell]


def dense_misfit(
    A: Floats, filled: Mask | None, left: Floats, right: Floats, blocks: int, worst: int
) -> Misfit:
    """`filled` cells do not count."""
    (m, n), unit = A.shape, unit_of(A)
    row_edges, column_edges = block_edges(m, blocks), block_edges(n, blocks)
    sums, counts = np.empty((2, m, len(column_edges) - 1))
    cells: list[Cell] = []
    for rows in slabs(m, n):
        residual = A[rows] - left[rows] @ right.T
        counts[rows] = np.diff(column_edges)
        if filled is not None:
            residual[filled[rows]] = 0.0
            counts[rows] -= np.add.reduceat(filled[rows], column_edges[:-1], 1, np.intp)
        sums[rows] = np.add.reduceat((residual / unit) ** 2, column_edges[:-1], axis=1)
        cells = _worst(cells, np.arange(m)[rows, None], np.arange(n), residual, worst)
    with np.errstate(invalid="ignore"):
        by_row = sums.sum(axis=1) / counts.sum(axis=1)
        by_block = block_means(sums, row_edges) / block_means(counts, row_edges)
    return Misfit(np.sqrt(by_row) * unit, np.sqrt(by_block) * unit, cells)


def sparse_misfit(A: Sparse, left: Floats, right: Floats, blocks: int, worst: int) -> Misfit:
    """The squares of the model over all cells, from its factors, corrected at the stored ones."""
    (m, n), unit = A.shape, unit_of(A.data)
    row_edges, column_edges = block_edges(m, blocks), block_edges(n, blocks)
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right / unit)
    by_row = np.einsum("ij,ij->i", left @ (right.T @ right), left)
    by_block = _block_squares(left, row_edges, right, column_edges)
    down, across = block_numbers(row_edges), block_numbers(column_edges)
    cells: list[Cell] = []
    for rows, columns, data in entries(A, left.shape[1]):
        model = np.einsum("ij,ij->i", left.take(rows, axis=0), right.take(columns, axis=0))
        residual = data / unit - model
        corrections = residual**2 - model**2
        np.add.at(by_row, rows, corrections)
        np.add.at(by_block.ravel(), down[rows] * by_block.shape[1] + across[columns], corrections)
        cells = _worst(cells, rows, columns, np.where(data == 0, 0.0, residual), worst)
    cells = _with_worst_zeros(cells, A, left, right, worst)
    by_block /= np.outer(np.diff(row_edges), np.diff(column_edges))
    return Misfit(
        np.sqrt(np.maximum(by_row / n, 0.0)) * unit,
        np.sqrt(np.maximum(by_block, 0.0)) * unit,
        [(row, column, gap * unit) for row, column, gap in cells],
    )


def _block_squares(left: Floats, row_edges: Indices, right: Floats, edges: Indices) -> Floats:
    """‖L·Rᵀ‖² is the dot product of LᵀL and RᵀR, for the L and R of each block."""
    squares = np.zeros((len(row_edges) - 1, len(edges) - 1))
    # A few rows of the Gram matrices at a time, as all of them can be large.
    for part in slabs(left.shape[1], left.shape[1] * 16):
        down, across = (
            np.array([(factor[a:b, part].T @ factor[a:b]).ravel() for a, b in pairwise(bounds)])
            for factor, bounds in ((left, row_edges), (right, edges))
        )
        squares += down @ across.T
    return squares


def _with_worst_zeros(
    cells: list[Cell], A: Sparse, left: Floats, right: Floats, worst: int
) -> list[Cell]:
    """A zero is missed by the model's value, so only long rows of both factors need a look."""
    # Balancing the two factors makes the Cauchy–Schwarz bound tight.
    sizes = np.linalg.norm(left, axis=0)
    row_reach = np.linalg.norm(left / sizes, axis=1)
    column_reach = np.linalg.norm(right * sizes, axis=1)
    order, done, seen = np.argsort(-row_reach), 0, 0
    while done < len(order) and seen < _MOST_ZEROS:
        to_beat = abs(cells[-1][2]) if len(cells) == worst else 0.0
        columns = np.flatnonzero(row_reach[order[done]] * column_reach > to_beat)
        if not len(columns):
            break
        rows = order[done:][slabs(len(order) - done, len(columns))[0]]
        residual = np.where(window(A, rows, columns) == 0, left[rows] @ -right[columns].T, 0.0)
        cells = _worst(cells, rows[:, None], columns, residual, worst)
        done, seen = done + len(rows), seen + residual.size
    return cells


def _worst(
    cells: list[Cell], rows: Indices, columns: Indices, residual: Floats, count: int
) -> list[Cell]:
    """The `count` largest of `cells` and `residual`, to whose shape the indices broadcast."""
    sizes = np.abs(residual).ravel()
    places = np.flatnonzero(sizes > (abs(cells[-1][2]) if len(cells) == count else -1.0))
    places = places[np.argsort(-sizes[places], kind="stable")[:count]]
    i, j, gaps = (x.flat[places].tolist() for x in np.broadcast_arrays(rows, columns, residual))
    return sorted([*cells, *zip(i, j, gaps, strict=True)], key=lambda cell: -abs(cell[2]))[:count]
