"""A matrix's columns as its SVD describes them: few numbers each, whatever the number of rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.decompose import svd
from svdcore.result import SVD
from svdcore.scaling import Scaling
from svdcore.values import Values

# Squaring then leaves the least σ eight digits, which is plenty to judge noise by.
_LEAST_EIGENVALUE = 1e-8


@dataclass(frozen=True, eq=False)
class Columns:
    """Column j is U·coordinates[:, j], plus a part of squared length rest[j] that U does not span.

    Multiplying by `units` undoes any scaling. `flat` holds the coordinates of a constant column
    of length 1. `rows` counts the rows that are free to vary: centring costs one. `known` spares
    factoring the coordinates where their SVD is at hand.
    """

    coordinates: Floats
    rest: Floats
    units: Floats
    flat: Floats
    rows: int
    known: SVD | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.rest)

    @property
    def complete(self) -> bool:
        return len(self.coordinates) >= min(self.shape)

    @cached_property
    def lengths(self) -> Floats:
        return np.sqrt(_squares(self.coordinates) + self.rest)

    @property
    def spreads(self) -> Floats:
        """Each column's length about its mean."""
        return np.sqrt(np.maximum(self.lengths**2 - (self.flat @ self.coordinates) ** 2, 0.0))

    @cached_property
    def axes(self) -> SVD:
        """σ and Vt of the columns as they are now. If not `complete`, σ are lower bounds."""
        found = self.known or _by_eigenvalues(self.coordinates) or svd(self.coordinates)
        return found.truncate(min(len(found.s), self.rows))

    def divided(self, divisors: Floats) -> "Columns":
        rest, units = self.rest / divisors**2, self.units * divisors
        return Columns(self.coordinates / divisors, rest, units, self.flat, self.rows)

    def only(self, kept: Mask) -> "Columns":
        if kept.all():
            return self
        rest, units = self.rest[kept], self.units[kept]
        return Columns(self.coordinates[:, kept], rest, units, self.flat, self.rows)

    def leading(self, count: int) -> "Columns":
        """The same columns, with the coordinates past `count` moved into `rest`."""
        kept, later = np.split(self.coordinates, [count])
        return Columns(kept, self.rest + _squares(later), self.units, self.flat[:count], self.rows)


def columns_of(result: SVD, centred: bool = False) -> Columns:
    """Divided by σ₁. What a top-k result left out is taken to be spread evenly."""
    (m, n), count, unit = result.shape, len(result.s), result.error(0, "spectral") or 1.0
    rest = np.full(n, (result.error(count) / unit) ** 2 / n)
    axes = SVD(np.eye(count), result.s / unit, result.Vt[:count])
    flat = result.U[:, :count].sum(axis=0) / np.sqrt(m)
    return Columns(axes.s[:, None] * axes.Vt, rest, np.ones(n), flat, max(m - centred, 1), axes)


def rows_of(result: SVD) -> Columns:
    """The rows that are not zero, as the columns of Aᵀ."""
    rows = columns_of(replace(result, U=result.Vt.T, Vt=result.U.T))
    return rows.only(are_nonzero(rows, result))


def are_nonzero(columns: Columns, result: SVD) -> Mask:
    # The σ above the tolerance, of which there must be one, leave at least one such column.
    return columns.lengths > float(result.tolerance / result.s[0] / len(columns.rest) ** 0.5)


def measured_columns(X: Values, scaling: Scaling, result: SVD) -> Columns:
    """With the matrix at hand, a top-k result need not guess at what it left out."""
    columns = columns_of(result, centred=scaling.is_centred)
    columns = replace(columns, units=scaling.scales / scaling.scales.max())
    if result.complete:
        return columns
    unit = result.s[0] or 1.0
    coordinates = np.asarray(scaling.apply(X).T @ result.U).T / unit
    rest = np.maximum((scaling.lengths / unit) ** 2 - _squares(coordinates), 0.0)
    return replace(columns, coordinates=coordinates, rest=rest)


def _by_eigenvalues(coordinates: Floats) -> SVD | None:
    """Several times quicker than `svd`. None if σ span too wide a range for it."""
    squares, U = np.linalg.eigh(coordinates @ coordinates.T)
    if squares[0] <= _LEAST_EIGENVALUE * squares[-1]:
        return None
    s, U = np.sqrt(squares[::-1]), U[:, ::-1]
    return SVD(U, s, (U / s).T @ coordinates)


def _squares(coordinates: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", coordinates, coordinates))
