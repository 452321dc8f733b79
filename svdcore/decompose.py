"""`svd`: checks the input, picks a solver from shape and k, and applies the sign rule."""

import math
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from svdcore import arrays, operators
from svdcore.arrays import Floats, Operator
from svdcore.errors import InputError
from svdcore.messages import msg
from svdcore.result import SVD
from svdcore.signs import apply_sign_rule
from svdcore.solvers import Triplets, cholesky_qr, gram, krylov, lanczos, lapack, mixed

# Crossovers measured with benchmarks/solvers.py.
_TALL_ASPECT = 6
_SMALL_CELLS = 10_000
_LARGE_CELLS = 5_000_000
_MAX_OPERATOR_PRODUCTS = 30_000


def svd(A: ArrayLike | Operator, k: int | None = None, *, full: bool = False) -> SVD:
    """Factor a real m×n matrix as U·diag(s)·Vt.

    Thin by default: min(m, n) components. `full=True` makes U m×m and Vt n×n. With `k`,
    only the top k are computed, and A may be anything with `shape`, `@` and `.T`.
    The entry of largest magnitude in each row of Vt is positive. A is never changed.
    """
    return factorise(A, k, full=full)


def factorise(
    A: ArrayLike | Operator, k: int | None, *, full: bool = False, least: int | None = None
) -> SVD:
    """As `svd`. With `least`, a slow search may leave out components after that many."""
    source: Floats | operators.Scaled
    if operators.is_operator(A):
        arrays.check_shape(A.shape)  # type: ignore[union-attr]
        source = operators.normalise(A)
        unit, norm = source.unit, math.nan
    else:
        source, unit, norm = _normalise(arrays.as_floats(A))  # type: ignore[arg-type]
    m, n = source.shape
    if k is not None:
        k = arrays.check_k(k, 1, min(m, n))
        if full:
            raise InputError(
                msg("full=True returns every component, but k is {k}. Give only one.", k=k)
            )

    tall = source.T if m < n else source
    # One more than asked for, because σₖ₊₁ is the spectral error of Aₖ.
    found = None
    if k is not None and k < min(m, n):
        found = _top(tall, k + 1, norm, least and min(least, k) + 1)
        k = min(k, len(found.s) - 1) if found else k
    found = found or _all(tall, full)
    remainder = _remainder(tall, found, norm)
    if not math.isfinite(math.hypot(arrays.frobenius(found.s), np.nan_to_num(remainder)) * unit):
        raise InputError(
            msg("The matrix's norm exceeds 1.8e308, the largest float. Scale it down.")
        )
    if not found.converged:
        warnings.warn("The top-k solver did not converge: σ are lower bounds.", stacklevel=3)

    U, Vt = (found.Vt.T, found.U.T) if m < n else (found.U, found.Vt)
    if k is not None and k < len(found.s):
        U, Vt = U[:, :k].copy(order="K"), Vt[:k].copy(order="K")
    apply_sign_rule(U, Vt, found.tie)
    s, next_s = np.split(np.abs(found.s) * unit, [k or len(found.s)])
    return SVD(U, s, Vt, found.method, next_s, remainder * unit, found.converged)


def _normalise(A: Floats) -> tuple[Floats, float, float]:
    """A / unit, the unit and ‖A / unit‖. One pass checks the entries and the scale."""
    arrays.check_shape(A.shape)
    if not (A.flags.c_contiguous or A.flags.f_contiguous):
        A = np.ascontiguousarray(A)
    squares, unit = arrays.sum_of_squares(A), 1.0
    if not arrays.SAFE_SQUARES[0] < squares < arrays.SAFE_SQUARES[1]:
        arrays.check_finite(A)
        unit = arrays.unit_of(A)
        A = A / unit
        squares = arrays.sum_of_squares(A)
    return A, unit, math.sqrt(squares)


def _all(A: Floats | operators.Scaled, full: bool) -> Triplets:
    dense = A if isinstance(A, np.ndarray) else operators.to_dense(A)
    m, n = dense.shape
    is_tall = not full and m >= _TALL_ASPECT * n and m * n > _SMALL_CELLS
    return (cholesky_qr.solve(dense) if is_tall else None) or lapack.solve(dense, full=full)


def _top(A: Floats | operators.Scaled, k: int, norm: float, least: int | None) -> Triplets | None:
    """None where computing every component is the better way."""
    if isinstance(A, np.ndarray):
        return next((t for t in _dense_attempts(A, k, norm) if t and t.converged), None)
    return next(filter(None, _operator_attempts(A, k, least)), None)


def _operator_attempts(A: operators.Scaled, k: int, least: int | None) -> Iterator[Triplets | None]:
    """The solvers in turn, quickest first. Each declines what it cannot get right."""
    patience = min(10 * lanczos.usual_products(k), _MAX_OPERATOR_PRODUCTS)
    if math.prod(A.shape) > _LARGE_CELLS and operators.suits_single_precision(A):
        yield mixed.solve_sparse(A, operators.in_single_precision(A), k, patience, least)
    yield lanczos.solve(A, k, patience)
    yield krylov.solve(A, k, _MAX_OPERATOR_PRODUCTS)


def _dense_attempts(A: Floats, k: int, norm: float) -> Iterator[Triplets | None]:
    n = A.shape[1]
    if A.size <= _SMALL_CELLS or 2 * k > n:
        return
    gram_cost = gram.cost_in_products(A.shape)
    if gram_cost > mixed.least_products(k):
        yield mixed.solve_dense(A, k, norm)
    if gram_cost > lanczos.usual_products(k):
        yield lanczos.solve(A, k, gram_cost)
    yield gram.solve(A, k)
    yield krylov.solve(A, k, n)


def _remainder(A: Floats | operators.Scaled, found: Triplets, norm: float) -> float:
    """The Frobenius norm of the components that were not computed."""
    m, n = A.shape
    if len(found.s) == n:
        return 0.0
    if not isinstance(A, np.ndarray):
        norm = operators.norm(A)
    squares = norm**2 - float(found.s @ found.s)
    if squares < 1e-5 * norm**2 and isinstance(A, np.ndarray):
        # That subtraction cancelled, so measure the residual itself.
        weighted = found.s[:, None] * found.Vt
        parts = (A[rows] - found.U[rows] @ weighted for rows in arrays.slabs(m, n))
        return math.hypot(*map(arrays.frobenius, parts))
    # No uncomputed σ exceeds the last computed one.
    ceiling = (n - len(found.s)) * found.s[-1] ** 2 if found.converged else math.inf
    return math.sqrt(np.clip(squares, 0.0, ceiling))
