"""The textbook route to the SVD, through the eigenvectors of AᵀA and AAᵀ."""

from dataclasses import dataclass

import numpy as np

from svdcore.arrays import EPS, Floats, as_matrix, frobenius, unit_of
from svdcore.result import SVD
from svdcore.signs import apply_sign_rule, leading_signs

# Up to this size both products are formed, and U and V are completed to square matrices.
FULL_SIDE = 300


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    """gram·vectors = vectors·diag(values), with values descending."""

    gram: Floats
    values: Floats
    vectors: Floats


@dataclass(frozen=True, eq=False)
class EigenRoute:
    """`right` belongs to AᵀA and `left` to AAᵀ; the larger is None if too large to form.

    Both are those of A / `unit`, where `unit` is 1 unless squaring A would overflow.
    `unpaired_error` is ‖A − UΣVᵀ‖ with U and V taken from the two separately.
    """

    right: Eigenpairs | None
    left: Eigenpairs | None
    unit: float
    result: SVD
    error: float
    unpaired_error: float | None


def eigen_route(matrix: Floats) -> EigenRoute:
    A = as_matrix(matrix)
    unit = 1.0 if 1e-70 < unit_of(A) < 1e70 else unit_of(A)
    A = A if unit == 1 else A / unit
    m, n = A.shape
    small = max(m, n) <= FULL_SIDE
    # Work from AᵀA, as the textbook does, unless only AAᵀ is small enough.
    flipped = not small and m < n
    B = A.T if flipped else A
    first, second = _eigenpairs(B.T @ B), _eigenpairs(B @ B.T) if small else None

    s = np.sqrt(first.values[: min(m, n)])
    rank = int(np.count_nonzero(s))
    V = first.vectors.copy()
    U = completed(B @ V[:, :rank] / s[:rank], m if small else len(s))
    U, Vt = (V, U.T) if flipped else (U, V.T)
    apply_sign_rule(U, Vt)

    def error(left: Floats) -> float:
        return frobenius(A - left[:, :rank] * s[:rank] @ Vt[:rank]) * unit

    right, left = (None, first) if flipped else (first, second)
    result = SVD(U, s * unit, Vt, "eigenvectors")
    return EigenRoute(
        right, left, unit, result, error(U), error(second.vectors) if second else None
    )


def correct_digits(approximate: Floats, reference: SVD) -> Floats:
    """Digits of each σ that agree with the reference; NaN where that σ is zero."""
    s = np.where(reference.s > reference.tolerance, reference.s, np.nan)
    gap = np.abs(approximate[: len(s)] - s) / s
    return np.asarray(np.clip(-np.log10(np.maximum(gap, 1e-16)), 0, 16) + 0.0)


def _eigenpairs(gram: Floats) -> Eigenpairs:
    ascending, vectors = np.linalg.eigh(gram)
    values, vectors = ascending[::-1], vectors[:, ::-1]
    # Below this, eigh returns rounding noise of either sign, whose root would pass for a σ.
    values = np.where(values > max(len(gram), 8) * EPS * values[0], values, 0.0)
    return Eigenpairs(gram, values, vectors * leading_signs(vectors.T))


def completed(columns: Floats, width: int) -> Floats:
    """`columns`, then orthonormal columns from their orthogonal complement up to `width`."""
    rank = columns.shape[1]
    if rank == width:
        return columns
    # Householder QR gives an orthonormal Q even where the padding is zero.
    basis = np.linalg.qr(np.pad(columns, ((0, 0), (0, width - rank))))[0]
    return np.hstack([columns, basis[:, rank:]])
