"""Centring and standardising columns, and the way back."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

import numpy as np

from svdcore.arrays import EPS, Floats, Mask, Operator, freeze, frobenius, slabs, unit_of
from svdcore.decompose import factorise
from svdcore.errors import InputError
from svdcore.messages import msg
from svdcore.result import SVD
from svdcore.threads import threaded
from svdcore.values import Values, column_moments, column_ranges, entries

Preparation = Literal["none", "center", "standardize"]
# A value is off by ε/2 as stored, and by a few times that if it was computed.
_DATA_ROUNDING = 4 * EPS
# In standard deviations. Subtracting a larger mean cancels more digits than float32 can spare.
_MOST_SINGLE_MEAN = 20


@dataclass(frozen=True, eq=False)
class _Centred:
    """(X − means)·weights, or its transpose, known only through products: X stays sparse."""

    X: Any
    means: Floats
    weights: Floats
    norm: float
    suits_single_precision: bool = False
    is_transposed: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.X.shape[:: -1 if self.is_transposed else 1])

    @property
    def T(self) -> "_Centred":
        return replace(self, is_transposed=not self.is_transposed)

    def in_single_precision(self, unit: float) -> "_Centred":
        """Divided by `unit`. The weights go into the entries, which float32 might not hold."""
        X, weights = self.X, self.weights / unit
        data = np.multiply(X.data, weights[X.indices], out=np.empty(X.size, np.float32))
        means: Any = (self.means * weights).astype(np.float32)
        single = type(X)((data, X.indices, X.indptr), X.shape)
        return replace(self, X=single, means=means, weights=np.ones_like(means))

    def __matmul__(self, other: Floats) -> Floats:
        if self.is_transposed:
            product = np.asarray(threaded(self.X).T @ other)
            product -= np.outer(self.means, np.ones(len(other), other.dtype) @ other)
            product *= self.weights[:, None]
            return product
        weighted = other * self.weights[:, None]
        product = np.asarray(threaded(self.X) @ weighted)
        product -= self.means @ weighted
        return product

    def frobenius(self) -> float:
        return self.norm


@dataclass(frozen=True, eq=False)
class Scaling:
    """prepared = (X − means) / scales. A constant column keeps the scale 1.

    `lengths` are the norms of the fitted columns once prepared.
    """

    mode: Preparation
    means: Floats
    scales: Floats
    constant: Mask
    lengths: Floats

    def __post_init__(self) -> None:
        freeze(self.means, self.scales, self.constant, self.lengths)

    @property
    def is_centred(self) -> bool:
        return self.mode != "none"

    @property
    def is_standardised(self) -> bool:
        return self.mode == "standardize"

    @overload
    def apply(self, X: Floats) -> Floats: ...

    @overload
    def apply(self, X: Values) -> Floats | Operator: ...

    def apply(self, X: Values) -> Floats | Operator:
        """A sparse X would fill up if centred, so it gives an operator."""
        if not self.is_centred:
            return X
        if not isinstance(X, np.ndarray):
            weights = np.where(self.constant, 0.0, 1 / self.scales)
            # Standardising flattens the spectrum, and so long a search repays a copy in float32.
            is_single = self.is_standardised and abs(self.means * weights).max() < _MOST_SINGLE_MEAN
            return _Centred(X, self.means, weights, frobenius(self.lengths), bool(is_single))
        prepared: Floats = X - self.means
        prepared /= self.scales
        return prepared

    def factor(
        self, X: Values, k: int | None = None, cell_error: float = 0.0, least: int | None = None
    ) -> SVD:
        """The SVD of the prepared X, whose cells are right to the relative `cell_error`."""
        result = factorise(self.apply(X), k, least=least if self.is_standardised else None)
        result = replace(result, _floor=self.rounding(X.shape[0], cell_error))
        if not (self.is_standardised and self.constant.any()):
            return result
        # A constant column keeps the scale 1, so rounding in it could dwarf columns of tiny units.
        is_rounding = np.outer(result.s > result.tolerance, self.constant)
        return replace(result, Vt=np.where(is_rounding, 0.0, result.Vt))

    def rounding(self, rows: int, cell_error: float = 0.0) -> float:
        """The largest σ that errors in the fitted values could make.

        Centring keeps the rounding of the values but not their size, so σ₁ no longer shows it.
        """
        means = np.where(self.constant, 0.0, self.means) / self.scales
        floor = frobenius(means * max(cell_error, _DATA_ROUNDING)) * math.sqrt(rows)
        return floor + frobenius(self.lengths * cell_error)

    def row_lengths(self, X: Values) -> Floats:
        """The norm of each row of X once prepared."""
        unit, squares = unit_of(self.lengths), np.zeros(X.shape[0])
        if isinstance(X, np.ndarray):
            for rows in slabs(*X.shape):
                squares[rows] = ((self.apply(X[rows]) / unit) ** 2).sum(axis=1)
            return np.sqrt(squares) * unit
        # Start from a row of zeros, and correct it for each stored entry.
        weights = np.where(self.lengths > 0, 1 / self.scales / unit, 0.0)
        shifts = self.means * weights
        for places, columns, data in entries(X):
            cells = data * weights[columns]
            np.add.at(squares, places, cells * (cells - 2 * shifts[columns]))
        return np.asarray(np.sqrt(np.maximum(squares + shifts @ shifts, 0.0)) * unit)


def fit_scaling(X: Values, mode: Preparation) -> Scaling:
    """Column means, and standard deviations with n − 1, as far as `mode` asks for them."""
    m, n = X.shape
    if mode != "none" and m < 2:
        raise InputError(
            msg("Centring needs at least 2 rows, but the matrix has 1. Add rows, or transpose it.")
        )
    low, high = column_ranges(X)
    size = np.maximum(high, -low)
    constant = high / 2 - low / 2 <= EPS * size
    # Powers of two divide exactly, and keep sums and squares from overflowing.
    units = np.ldexp(0.5, np.frexp(size)[1])
    sums, squares = column_moments(X, units, np.zeros(n))
    means, scales = np.zeros(n), np.ones(n)
    if mode != "none":
        # The second pass also recovers what the first lost to rounding.
        excess, squares = column_moments(X, units, sums / m)
        means = np.where(constant, high, (sums / m + excess / m) * units)
        squares = np.where(constant, 0.0, np.maximum(squares - excess**2 / m, 0.0))
    if mode == "standardize":
        scales = np.where(constant, 1.0, np.sqrt(squares / (m - 1)) * units)
    with np.errstate(over="ignore"):  # `svd` refuses such a matrix, with a message
        return Scaling(mode, means, scales, constant, np.sqrt(squares) * (units / scales))
