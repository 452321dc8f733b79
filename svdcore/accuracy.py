"""How far a result is from a true SVD of its matrix, against what its solver promises."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, Operator, slabs, unit_of
from svdcore.result import SVD
from svdcore.solvers import RESIDUAL

PASS_MARK = 30  # the threshold of LAPACK's own SVD tests


class Ratios(NamedTuple):
    reconstruction: float
    left_orthogonality: float
    right_orthogonality: float

    @property
    def passed(self) -> bool:
        return all(ratio < PASS_MARK for ratio in self)


class Residuals(NamedTuple):
    """The worst ‖Avᵢ − σᵢuᵢ‖/σᵢ, ‖Aᵀuᵢ − σᵢvᵢ‖/σᵢ, and entry of UᵀU − I or VᵀV − I."""

    right: float
    left: float
    orthogonality: float

    @property
    def passed(self) -> bool:
        return all(residual <= RESIDUAL for residual in self)


def lapack_ratios(A: Floats, result: SVD) -> Ratios:
    """‖A − UΣVᵀ‖/(‖A‖·max(m,n)·ε), ‖I − UᵀU‖/(m·ε) and ‖I − VᵀV‖/(n·ε), in the 1-norm.

    These are LAPACK's test ratios, for a complete result.
    """
    (m, n), r, unit = A.shape, len(result.s), unit_of(A)
    size, misfit = np.zeros((2, n))
    for rows in slabs(m, min(n, 1024)):
        part, scaled_U = A[rows] / unit, result.U[rows, :r] * (result.s / unit)
        size += np.abs(part).sum(axis=0)
        misfit += np.abs(part - scaled_U @ result.Vt[:r]).sum(axis=0)
    return Ratios(
        float(misfit.max() / ((size.max() or 1.0) * max(m, n) * EPS)),
        float(np.linalg.norm(_overlap(result.U), 1)) / (m * EPS),
        float(np.linalg.norm(_overlap(result.Vt.T), 1)) / (n * EPS),
    )


def residuals(A: Operator, result: SVD) -> Residuals:
    """For any result. A solver makes one of the two residuals vanish, so both are needed."""
    count, unit = len(result.s), unit_of(result.s)
    U, s, V = result.U[:, :count], result.s / unit, result.Vt[:count].T
    # A σ so small that rounding exceeds the promise is judged against that rounding.
    sizes = np.maximum(s, PASS_MARK * max(result.tolerance / unit, EPS) / RESIDUAL)
    right, left = (
        float((np.linalg.norm(image / unit - vectors * s, axis=0) / sizes).max())
        for image, vectors in ((A @ V, U), (A.T @ U, V))
    )
    return Residuals(right, left, float(np.abs([_overlap(U), _overlap(V)]).max()))


def _overlap(columns: Floats) -> Floats:
    return np.asarray(columns.T @ columns - np.eye(columns.shape[1]))
