"""The SVD of a matrix whose columns differ so much in size that rounding would hide the small."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore import SVD, svd
from svdcore.arrays import Floats
from svdcore.signs import leading_signs

# Below this condition number LAPACK's usual error, ε·σ₁, leaves every σ half its digits.
_SAFE_CONDITION = 1e8
_UNEVEN = 1e3  # sizes closer than this cannot be what costs the digits
_SCALED_ROWS_AND_COLUMNS = 2  # dgejsv's JOBA = "F"


@dataclass(frozen=True, eq=False)
class _JacobiSVD(SVD):
    """Each σ is accurate relative to itself, so none is too small to count."""

    @property
    def tolerance(self) -> float:
        return 0.0


class Factors(NamedTuple):
    """`evened` factors A with columns of one size, where that tells more of A's difficulty."""

    of_A: SVD
    evened: SVD


def factor_system(A: Floats) -> Factors:
    usual, sizes = svd(A), np.abs(A).max(axis=0)
    sizes[sizes == 0] = sizes.max() or 1.0
    if usual.condition < _SAFE_CONDITION or sizes.max() / _UNEVEN < sizes.min():
        return Factors(usual, usual)
    evened = svd(A / sizes)
    return Factors(_jacobi(A) if evened.rank == min(A.shape) else usual, evened)


def _jacobi(A: Floats) -> SVD:
    """One-sided Jacobi, whose accuracy does not depend on the sizes (Drmač and Veselić 2008)."""
    from scipy.linalg.lapack import dgejsv

    is_wide = len(A) < A.shape[1]
    s, U, V, (over, under, *_), *_ = dgejsv(
        A.T if is_wide else A, joba=_SCALED_ROWS_AND_COLUMNS, jobr=0, jobp=0
    )
    U, V = (V, U) if is_wide else (U, V)
    signs = leading_signs(V.T)
    return _JacobiSVD(U * signs, s * (over / under), (V * signs).T, "Jacobi")
