"""Matrices known only through products: their checks, scale and norm."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore.arrays import Floats, Operator, as_floats, frobenius, slabs, unit_of
from svdcore.errors import InputError

# Measuring the norm by products costs as much as reading a dense matrix of this size.
_MAX_MEASURED_CELLS = 50_000_000


@dataclass(frozen=True)
class Scaled:
    """A / unit, so that no square taken by a solver overflows."""

    inner: Operator
    unit: float

    @property
    def shape(self) -> tuple[int, ...]:
        return self.inner.shape

    @property
    def T(self) -> "Scaled":
        return Scaled(self.inner.T, self.unit)

    def __matmul__(self, other: Floats) -> Floats:
        return np.asarray(self.inner @ other, dtype=np.float64) / self.unit


def is_operator(A: Any) -> bool:
    return not hasattr(A, "__array__") and all(hasattr(A, x) for x in ("shape", "T", "__matmul__"))


def normalise(A: Operator) -> Scaled:
    """Check A through one random product, which also shows its scale."""
    with np.errstate(all="ignore"):
        probe = as_floats(A @ np.random.default_rng(0).standard_normal((A.shape[1], 1)))
    if not np.isfinite(probe).all():
        raise InputError("The matrix holds inf or NaN. Every entry must be finite: fill those.")
    return Scaled(A, unit_of(probe))


def to_dense(A: Scaled) -> Floats:
    """For a tall operator with few columns."""
    return A @ np.eye(A.shape[1])


def norm(A: Scaled) -> float:
    """The Frobenius norm of a tall operator, or NaN where it would cost too much."""
    m, n = A.shape
    if hasattr(A.inner, "tocsr"):
        stored = A.inner.tocsr(copy=True)
        stored.sum_duplicates()
        return frobenius(as_floats(stored.data)) / A.unit
    if m * n > _MAX_MEASURED_CELLS:
        return math.nan
    parts = slabs(n, max(m, 4096))
    return math.hypot(*(frobenius(A @ np.eye(n, p.stop - p.start, -p.start)) for p in parts))
