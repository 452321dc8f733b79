"""Aₖ and its error in the data's own units, counting observed cells only."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Mask, frobenius, slabs, tail_norms, unit_of
from svdcore.result import SVD
from svdcore.scaling import Scaling
from svdcore.values import EVERYTHING
from svdcore.values import block_edges as block_edges
from svdcore.values import block_means as block_means


class Misfit(NamedTuple):
    """Root mean squares of the residual by row and by block, and its largest cells."""

    row_rms: Floats
    block_rms: Floats
    worst_cells: list[tuple[int, int, float]]


@dataclass(frozen=True, eq=False)
class Approximation:
    """`result` factors `scaling.apply(values)`; `filled` marks the cells that were missing."""

    values: Floats
    filled: Mask | None
    scaling: Scaling
    result: SVD

    def rebuilt(self, k: int, rows: slice = EVERYTHING, columns: slice = EVERYTHING) -> Floats:
        U, s, Vt = self.result.U[rows, :k], self.result.s[:k], self.result.Vt[:k, columns]
        rebuilt = U @ (s[:, None] * Vt * self.scaling.scales[columns])
        rebuilt += self.scaling.means[columns]
        return rebuilt

    def residual(
        self, k: int, rows: slice = EVERYTHING, columns: slice = EVERYTHING, gap: float = np.nan
    ) -> Floats:
        """A − Aₖ, with `gap` in the cells that were missing."""
        residual = self.values[rows, columns] - self.rebuilt(k, rows, columns)
        if self.filled is not None:
            residual[self.filled[rows, columns]] = gap
        return residual

    def observed_norm(self) -> float:
        return frobenius(self.values if self.filled is None else self.values[~self.filled])

    def errors(self) -> Floats:
        """The Frobenius norm of `residual(k)`, for k = 0 … len(s)."""
        result = self.result
        if self.filled is None and self.scaling.mode != "standardize":
            return result.errors()
        # The uᵢ are orthonormal, so layers stay orthogonal when columns are rescaled.
        right = result.s[:, None] * result.Vt * self.scaling.scales
        unit = unit_of(right)
        right /= unit
        r, rest, filled_squares = len(right), 0.0, np.zeros(len(right) + 1)
        for rows in slabs(len(self.values), self.values.shape[1]):
            beyond = (self.values[rows] - self.rebuilt(r, rows)) / unit
            rest += 0.0 if result.complete else float((beyond**2).sum())
            if self.filled is not None:
                filled_squares += _filled_squares(result.U[rows], right, beyond, self.filled[rows])
        everywhere = tail_norms(np.linalg.norm(right, axis=1), np.sqrt(rest))
        return np.sqrt(np.maximum(everywhere**2 - filled_squares, 0.0)) * unit

    def misfit(self, k: int, blocks: int, worst: int = 5) -> Misfit:
        """One pass over the residual at full resolution, which is never held whole."""
        m, n = self.values.shape
        row_edges, column_edges = block_edges(m, blocks), block_edges(n, blocks)
        unit, cells = unit_of(self.values), []
        sums, counts = np.empty((2, m, len(column_edges) - 1))
        for rows in slabs(m, n):
            residual = self.residual(k, rows, gap=0.0)
            squares = (residual / unit) ** 2
            sums[rows] = np.add.reduceat(squares, column_edges[:-1], axis=1)
            counts[rows] = np.diff(column_edges)
            if self.filled is not None:
                counts[rows] -= np.add.reduceat(self.filled[rows], column_edges[:-1], 1, np.intp)
            for place in np.argpartition(squares, -min(worst, squares.size), axis=None)[-worst:]:
                cells.append((rows.start + int(place) // n, int(place) % n, residual.flat[place]))
        with np.errstate(invalid="ignore"):
            by_row = sums.sum(axis=1) / counts.sum(axis=1)
            by_block = block_means(sums, row_edges) / block_means(counts, row_edges)
        cells.sort(key=lambda cell: -abs(cell[2]))
        return Misfit(np.sqrt(by_row) * unit, np.sqrt(by_block) * unit, cells[:worst])


def _filled_squares(U: Floats, right: Floats, beyond: Floats, filled: Mask) -> Floats:
    """For every k, the part of the squared error that lies in filled cells."""
    rows, columns = np.nonzero(filled)
    total = np.zeros(len(right) + 1)
    for part in slabs(len(rows), len(right)):
        i, j = rows[part], columns[part]
        layers = np.column_stack([U[i] * right.T[j], beyond[i, j]])
        total += (np.cumsum(layers[:, ::-1], axis=1) ** 2).sum(axis=0)[::-1]
    return total
