"""Matrices known only through products: their checks, scale and norm."""

import math
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from svdcore.arrays import Floats, Operator, as_floats, frobenius, slabs, unit_of
from svdcore.errors import InputError
from svdcore.messages import msg
from svdcore.threads import threaded

# Measuring the norm by products costs as much as reading a dense matrix of this size.
_MAX_MEASURED_CELLS = 50_000_000


@dataclass(frozen=True)
class Scaled:
    """A / unit, so that no square taken by a solver overflows. `products` multiplies as A does."""

    source: Operator
    products: Operator
    unit: float

    @property
    def shape(self) -> tuple[int, ...]:
        return self.source.shape

    @property
    def T(self) -> "Scaled":
        return Scaled(self.source.T, self.products.T, self.unit)

    def __matmul__(self, other: Floats) -> Floats:
        return np.asarray(self.products @ other, dtype=np.float64) / self.unit


def is_operator(A: Any) -> bool:
    return not hasattr(A, "__array__") and all(hasattr(A, x) for x in ("shape", "T", "__matmul__"))


def normalise(A: Any) -> Scaled:
    """Check A through one random product, which also shows its scale."""
    if hasattr(A, "tocsr"):
        A = _compressed(A)
    with np.errstate(all="ignore"):
        probe = as_floats(A @ np.random.default_rng(0).standard_normal((A.shape[1], 1)))
    if not np.isfinite(probe).all():
        raise InputError(
            msg("The matrix holds inf or NaN. Every entry must be finite: fill those.")
        )
    return Scaled(A, threaded(A), unit_of(probe))


def _compressed(A: Any) -> Any:
    """A scipy matrix as floats, each stored once. scipy would convert it at every product."""
    stored = A if A.format == "csc" else A.tocsr()
    if stored.dtype.kind in "biuf":
        stored = stored.astype(np.float64, copy=False)
    if not stored.has_canonical_format:
        stored = stored.copy()
        stored.sum_duplicates()
    return stored


def suits_single_precision(A: Scaled) -> bool:
    return hasattr(A.source, "tocsr") or getattr(A.source, "suits_single_precision", False)


def in_single_precision(A: Scaled) -> Operator:
    """The same operator, with its entries rounded to float32."""
    source: Any = A.source
    if not hasattr(source, "tocsr"):
        return cast(Operator, source.in_single_precision(A.unit))
    entries = np.divide(source.data, A.unit, out=np.empty_like(source.data, np.float32))
    single: Operator = threaded(type(source)((entries, source.indices, source.indptr), A.shape))
    return single


def to_dense(A: Scaled) -> Floats:
    """For a tall operator with few columns."""
    return A @ np.eye(A.shape[1])


def norm(A: Scaled) -> float:
    """The Frobenius norm of a tall operator, or NaN where it would cost too much."""
    m, n = A.shape
    source: Any = A.source
    if hasattr(source, "frobenius"):
        return float(source.frobenius()) / A.unit
    if hasattr(source, "tocsr"):
        return frobenius(source.data[: source.nnz]) / A.unit
    if m * n > _MAX_MEASURED_CELLS:
        return math.nan
    parts = slabs(n, max(m, 4096))
    return math.hypot(*(frobenius(A @ np.eye(n, p.stop - p.start, -p.start)) for p in parts))
