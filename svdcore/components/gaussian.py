"""A normal model of a table's rows, with a covariance that can be inverted at any shape."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, slabs
from svdcore.result import SVD
from svdcore.scaling import Scaling, fit_scaling
from svdcore.values import Values

_FARTHEST = 1e100  # standard deviations: the square of any more could overflow


class Parts(NamedTuple):
    """Each row's squared scores, and its squared distance from all the components."""

    squares: Floats
    rest: Floats


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The covariance of the prepared columns is (1 − s)·C + s·I, for `shrinkage` s.

    C has the `variances` along the rows of `Vt`, and `noise` in every other direction. Columns that
    were constant take no part.
    """

    scaling: Scaling
    Vt: Floats
    variances: Floats
    noise: float
    shrinkage: float = 1e-10

    @property
    def width(self) -> int:
        """The number of columns that vary."""
        return int(np.count_nonzero(~self.scaling.constant))

    @cached_property
    def _shrunk(self) -> tuple[Floats, float]:
        floor, kept = self.shrinkage, 1 - self.shrinkage
        return kept * self.variances + floor, kept * self.noise + floor

    @cached_property
    def _weighted(self) -> Floats:
        """The inverse covariance is (I − Vtᵀ·this) / the shrunk noise."""
        variances, noise = self._shrunk
        return np.asarray((1 - noise / variances)[:, None] * self.Vt)

    def parts(self, X: Values) -> Parts:
        """X has no missing cells. A sparse one stays sparse."""
        if isinstance(X, np.ndarray):
            prepared = self._prepared(X)
            scores, lengths = prepared @ self.Vt.T, np.square(prepared).sum(axis=1)
        else:
            scores, lengths = self.scaling.apply(X) @ self.Vt.T, self.scaling.row_lengths(X) ** 2
        squares = np.square(scores)
        return Parts(squares, np.maximum(lengths - squares.sum(axis=1), 0.0))

    def squared_distances(self, parts: Parts) -> Floats:
        """Mahalanobis's: each component counts in units of its own spread."""
        variances, noise = self._shrunk
        return np.asarray(parts.squares @ (1 / variances) + parts.rest / noise)

    def log_determinant(self) -> float:
        variances, noise = self._shrunk
        return float(np.log(variances).sum() + (self.width - len(variances)) * np.log(noise))

    def completed(self, X: Floats) -> Floats:
        """Each missing cell takes its expected value, so it adds nothing to its row's distance."""
        gaps = np.isnan(X)
        if not gaps.any():
            return X
        prepared = np.where(gaps, 0.0, self._prepared(X))
        pulls, counts = self._pulls(prepared), gaps.sum(axis=1)
        for count in np.unique(counts[counts > 0]).tolist():
            alike = np.flatnonzero(counts == count)
            for batch in slabs(len(alike), count * max(len(self.Vt), 1)):
                rows = alike[batch, None]
                columns = np.nonzero(gaps[alike[batch]])[1].reshape(-1, count)
                prepared[rows, columns] = -self._solve_among(columns, pulls[rows, columns])
        return np.where(gaps, prepared * self.scaling.scales + self.scaling.means, X)

    def surprises(self, X: Floats) -> tuple[Floats, Floats]:
        """Each cell's expected value given the rest of its row, and the cell's squared z-score."""
        diagonal = 1 - np.einsum("ij,ij->j", self.Vt, self._weighted)
        excess = self._pulls(self._prepared(X)) / diagonal
        expected = np.where(
            self.scaling.constant, self.scaling.means, X - excess * self.scaling.scales
        )
        return expected, np.square(excess) * (diagonal / self._shrunk[1])

    def _prepared(self, X: Floats) -> Floats:
        with np.errstate(over="ignore"):
            prepared = self.scaling.apply(X)
        prepared[:, self.scaling.constant] = 0.0
        return np.clip(prepared, -_FARTHEST, _FARTHEST, out=prepared)

    def _pulls(self, prepared: Floats) -> Floats:
        """The inverse covariance times each row, in units of the shrunk noise."""
        return np.asarray(prepared - (prepared @ self.Vt.T) @ self._weighted)

    def _solve_among(self, columns: Indices, pulls: Floats) -> Floats:
        """For each row, solves with the inverse covariance cut down to that row's `columns`."""
        V, W = self.Vt.T[columns], self._weighted.T[columns].swapaxes(1, 2)
        count, rank = V.shape[1:]
        right = pulls[:, :, None]
        if count <= rank:
            return np.asarray(np.linalg.solve(np.eye(count) - V @ W, right)[:, :, 0])
        # Woodbury's identity keeps the system as small as the rank.
        return np.asarray(right + V @ np.linalg.solve(np.eye(rank) - W @ V, W @ right))[:, :, 0]


def fit_gaussian(X: Values, most_components: int, whole: Scaling) -> Gaussian:
    """X is a part of the table that `whole` scales. A column that is constant in X alone keeps the
    table's scale.
    """
    own = fit_scaling(X, whole.mode)
    scales = np.where(own.constant, whole.scales, own.scales)
    scaling = replace(own, scales=scales, constant=whole.constant)
    return gaussian_of(scaling, scaling.factor(X, min(most_components, *X.shape)), most_components)


def gaussian_of(scaling: Scaling, result: SVD, most_components: int) -> Gaussian:
    """`result` factors the table as `scaling` prepares it."""
    rows, width = result.shape[0], int(np.count_nonzero(~scaling.constant))
    count = min(result.rank, width, most_components)
    # In this unit the columns' mean variance is 1, so nothing overflows.
    unit = result.error(0) / math.sqrt(max(width, 1) * (rows - 1)) or 1.0
    variances = (result.s[:count] / unit) ** 2 / (rows - 1)
    rest = (result.error(count) / unit) ** 2 / max(width - count, 1) / (rows - 1)
    # With no direction left over, any noise would do: the least variance keeps rounding small.
    noise = float(variances[-1] if 0 < count == width else rest)
    in_units = replace(scaling, scales=scaling.scales * unit, lengths=scaling.lengths / unit)
    return Gaussian(in_units, result.Vt[:count], variances, noise)
