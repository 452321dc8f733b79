"""Aₖ and its error in the data's own units, counting observed cells only."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore.arrays import Floats, Mask, frobenius, slabs, tail_norms, unit_of
from svdcore.rank.misfit import Misfit, dense_misfit, sparse_misfit
from svdcore.result import SVD
from svdcore.scaling import Scaling
from svdcore.values import EVERYTHING, Values, is_sparse, stored, window


@dataclass(frozen=True, eq=False)
class Approximation:
    """`result` factors `scaling.apply(values)`; `filled` marks the cells that were missing."""

    values: Values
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
        residual = window(self.values, rows, columns) - self.rebuilt(k, rows, columns)
        if self.filled is not None:
            residual[self.filled[rows, columns]] = gap
        return residual

    def observed_norm(self) -> float:
        return frobenius(stored(self.values) if self.filled is None else self.values[~self.filled])

    def errors(self) -> Floats:
        """The Frobenius norm of `residual(k)`, for k = 0 … len(s)."""
        result = self.result
        if self.filled is None and not self.scaling.is_standardised:
            return result.errors()
        # The uᵢ are orthonormal, so layers stay orthogonal when columns are rescaled.
        scales = np.where(self.scaling.lengths > 0, self.scaling.scales, 0.0)
        right = result.s[:, None] * result.Vt * scales
        unit = unit_of(right)
        right /= unit
        rest, filled_squares = self._beyond(right, unit)
        everywhere = tail_norms(np.linalg.norm(right, axis=1), np.sqrt(rest))
        return np.sqrt(np.maximum(everywhere**2 - filled_squares, 0.0)) * unit

    def _beyond(self, right: Floats, unit: float) -> tuple[float, Floats]:
        """The squared error left by all components, and for every k the part in filled cells."""
        result, r = self.result, len(right)
        rest, filled_squares = 0.0, np.zeros(r + 1)
        if self.filled is None and result.complete:
            return rest, filled_squares
        if not isinstance(self.values, np.ndarray):
            # The residual is dense, so only the subtraction is affordable.
            total = frobenius(self.scaling.lengths * (self.scaling.scales / unit))
            return max(total**2 - frobenius(right) ** 2, 0.0), filled_squares
        for rows in slabs(*self.values.shape):
            beyond = (self.values[rows] - self.rebuilt(r, rows)) / unit
            rest += 0.0 if result.complete else float((beyond**2).sum())
            if self.filled is not None:
                filled_squares += _filled_squares(result.U[rows], right, beyond, self.filled[rows])
        return rest, filled_squares

    def misfit(self, k: int, blocks: int, worst: int = 5) -> Misfit:
        """The residual over the columns' scales, or the largest unit would always fit worst."""
        result, scaling = self.result, self.scaling
        values: Any = self.values
        if scaling.is_standardised:
            weights = 1 / scaling.scales
            values = values.multiply(weights).tocsr() if is_sparse(values) else values * weights
        # Aₖ = left·rightᵀ, with the means as one more component.
        left = np.column_stack([result.U[:, :k], np.ones(result.shape[0])])
        right = np.column_stack([result.Vt[:k].T * result.s[:k], scaling.means / scaling.scales])
        if is_sparse(values):
            return sparse_misfit(values, left, right, blocks, worst)
        return dense_misfit(values, self.filled, left, right, blocks, worst)


def _filled_squares(U: Floats, right: Floats, beyond: Floats, filled: Mask) -> Floats:
    """For every k, the part of the squared error that lies in filled cells."""
    rows, columns = np.nonzero(filled)
    total = np.zeros(len(right) + 1)
    for part in slabs(len(rows), len(right)):
        i, j = rows[part], columns[part]
        layers = np.column_stack([U[i] * right.T[j], beyond[i, j]])
        total += (np.cumsum(layers[:, ::-1], axis=1) ** 2).sum(axis=0)[::-1]
    return total
