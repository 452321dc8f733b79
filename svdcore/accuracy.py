"""LAPACK's test ratios: each error in units of the rounding that the size allows."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, slabs, unit_of
from svdcore.result import SVD

PASS_MARK = 30  # the threshold of LAPACK's own SVD tests


class Ratios(NamedTuple):
    reconstruction: float
    left_orthogonality: float
    right_orthogonality: float


def lapack_ratios(A: Floats, result: SVD) -> Ratios:
    """‖A − UΣVᵀ‖/(‖A‖·max(m,n)·ε), ‖I − UᵀU‖/(m·ε) and ‖I − VᵀV‖/(n·ε), in the 1-norm.

    A top-k result is not meant to rebuild A; its first ratio measures AV − UΣ.
    """
    (m, n), r, unit = A.shape, len(result.s), unit_of(A)
    size, misfit = np.zeros(n), np.zeros(n if result.complete else r)
    for rows in slabs(m, min(n, 1024)):
        part, scaled_U = A[rows] / unit, result.U[rows, :r] * (result.s / unit)
        size += np.abs(part).sum(axis=0)
        gap = part - scaled_U @ result.Vt[:r] if result.complete else part @ result.Vt.T - scaled_U
        misfit += np.abs(gap).sum(axis=0)
    return Ratios(
        float(misfit.max() / ((size.max() or 1.0) * max(m, n) * EPS)),
        _orthogonality(result.U),
        _orthogonality(result.Vt.T),
    )


def _orthogonality(columns: Floats) -> float:
    gap = columns.T @ columns - np.eye(columns.shape[1])
    return float(np.linalg.norm(gap, 1)) / (len(columns) * EPS)
