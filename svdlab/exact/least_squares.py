"""The pseudoinverse and the least-squares solution of a small rational problem, exactly."""

from dataclasses import dataclass

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdlab.exact import linear
from svdlab.exact.linear import Rows, Vector
from svdlab.exact.rationals import rational_rows
from svdlab.exact.surds import ZERO

SHORT_SIDE, LONG_SIDE = 8, 30


@dataclass(frozen=True)
class ExactSolution:
    """x = A⁺b, residuals = b − Ax, and a basis of A's null space in whole numbers."""

    pseudoinverse: Rows
    x: Vector
    residuals: Vector
    null_space: Rows


def solve_exactly(matrix: Floats, target: Floats) -> ExactSolution | None:
    """None unless the problem is small, and made of whole numbers, fractions or short decimals."""
    if min(matrix.shape) > SHORT_SIDE or max(matrix.shape) > LONG_SIDE:
        return None
    try:
        rows = rational_rows(np.column_stack([matrix, target]).tolist())
    except InputError:
        return None
    A, b = tuple(row[:-1] for row in rows), tuple(row[-1] for row in rows)
    reduction = linear.row_reduce(A)
    inverse = _pseudoinverse(reduction)
    x = linear.applied(inverse, b)
    return ExactSolution(inverse, x, linear.minus(b, linear.applied(A, x)), reduction.null_space)


def _pseudoinverse(reduction: linear.Reduction) -> Rows:
    """Rᵀ(CᵀARᵀ)⁻¹Cᵀ, with C the pivot columns and R the reduced rows: no root appears."""
    A, rank = reduction.start, len(reduction.pivots)
    if not rank:
        return ((ZERO,) * len(A),) * len(A[0])
    Ct = tuple(linear.transposed(A)[j] for j in reduction.pivots)
    Rt = linear.transposed(reduction.reduced[:rank])
    core = linear.product(Ct, linear.product(A, Rt))
    solved = linear.row_reduce(tuple(left + right for left, right in zip(core, Ct, strict=True)))
    return linear.product(Rt, tuple(row[rank:] for row in solved.reduced))
