"""The top k components by block Lanczos on AᵀA with thick restarts, where squaring does no harm.

An orthonormal basis Q, stored as rows, grows a block at a time so that T = Q·AᵀA·Qᵀ. The
eigenvectors of the small T give V. Only the short side has a basis to keep orthogonal, which
is the saving over `krylov`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Operator
from svdcore.messages import msg
from svdcore.solvers import Triplets
from svdcore.solvers.bases import RELATIVE_RESIDUAL, apply, may_hide_copies, orthonormalise, project
from svdcore.solvers.tiles import combine, overlaps

# scipy multiplies 8 vectors in the time of 3, and a pass over a dense A costs the same up to 8.
BLOCK = 8
_SPARE_CELLS = 25_000_000


class Precision(NamedTuple):
    """The residual to reach beside each σ², and the least σₖ²/σ₁² at which rounding allows it."""

    dtype: type
    residual: float
    smallest_ratio: float


DOUBLE = Precision(np.float64, RELATIVE_RESIDUAL, smallest_ratio=1e-6)


def usual_products(k: int) -> int:
    """What a search needs on a flat spectrum, its slowest case."""
    return 10 * k + 300


def solve(A: Operator, k: int, max_products: int) -> Triplets | None:
    """None if σₖ is too small beside σ₁, σ are tied, or `max_products` vectors are not enough."""
    transposed = A.T
    return solve_with(A, lambda rows: apply(transposed, apply(A, rows)), k, max_products)


def solve_with(
    A: Operator, squared: Callable[[Floats], Floats], k: int, max_products: int
) -> Triplets | None:
    """As `solve`, where `squared(rows)` is rows·AᵀA."""
    V = search(squared, A.shape[1], k, BLOCK, DOUBLE, max_products)
    if V is None:
        return None
    U, s, Vt = project(A, V[:k])
    return None if may_hide_copies(s, BLOCK) else Triplets(U, s, Vt, msg("block Krylov"), tie=1e-6)


def search(
    squared: Callable[[Floats], Floats],
    n: int,
    k: int,
    block: int,
    precision: Precision,
    max_products: int,
    guess: Floats | None = None,
    least: int | None = None,
) -> Floats | None:
    """The top k right singular vectors as rows, then half a block of rough further ones.

    A search that takes more than the usual products settles for fewer, once it has the `least`.
    """
    size = min(2 * k + _spare_rows(n), n - block)
    returned, next_check = k + block // 2, 2 * k + 4 * block
    if min(size, max_products) < next_check:
        return None
    rng = np.random.default_rng(0)
    Q: Floats = np.empty((size + block, n), precision.dtype)
    T = np.zeros((size, size))
    Q[:block] = _first_block(block, n, guess, rng)
    used = coupled = 0
    for products in range(block, max_products + 1, block):
        new, end = slice(used, used + block), used + block
        # In exact arithmetic a new block overlaps only the rows from `coupled` on.
        image = np.ascontiguousarray(squared(Q[new]), np.float64)
        T[new, coupled:end] = overlaps(image, Q[coupled:end])
        image -= combine(T[new, coupled:end], Q[coupled:end])
        Q[end : end + block] = orthonormalise(image, Q[:end], rng)
        coupled, used = used, end

        basis_is_full = used + block > size
        if products < min(next_check, max_products - block + 1) and not basis_is_full:
            continue
        squares, W = (part[..., ::-1] for part in np.linalg.eigh(T[:used, :used]))
        if squares[returned - 1] <= precision.smallest_ratio * squares[0]:
            return None
        spill = overlaps(Q[used : used + block], image)
        residuals = np.linalg.norm(spill @ W[new, :k] / squares[:k], axis=0)
        pending = int(np.count_nonzero(residuals > precision.residual))
        settled = int(np.argmax(residuals > precision.residual)) if pending else k
        if settled >= (least if least and products > usual_products(k) else k):
            return _polished(W[:, : settled + block // 2].T.astype(Q.dtype) @ Q[:used])
        if products + 3 * pending > max_products:  # the rest would not converge in time
            return None
        if basis_is_full:
            kept = k + (size - k) // 4
            Q[:kept], Q[kept : kept + block] = (
                W[:, :kept].T.astype(Q.dtype) @ Q[:used],
                Q[used : used + block],
            )
            T[:] = 0
            T[:kept, :kept] = np.diag(squares[:kept])
            coupled, used = 0, kept
        # A triplet takes about two vectors and a digit one block. Checking sooner is wasted.
        digits = np.log10(residuals.max() / precision.residual)
        next_check = products + max(2 * pending, int(digits * block))
    return None


def _spare_rows(n: int) -> int:
    """Restarts slow a search, but beside short rows a large T costs more, and long ones memory."""
    quickest = min(max(n // 16, 8 * BLOCK), 24 * BLOCK)
    return min(quickest, max(_SPARE_CELLS // n, 4 * BLOCK))


def _first_block(block: int, n: int, guess: Floats | None, rng: np.random.Generator) -> Floats:
    start = rng.standard_normal((block, n))
    first = orthonormalise(start[:1] if guess is None else guess, start[:0], rng)
    return np.vstack([first, orthonormalise(start[1:], first, rng)])


def _polished(rows: Floats) -> Floats:
    """Rows that are orthonormal in float32, made so in float64 by one Newton step."""
    if rows.dtype == np.float64:
        return rows
    rows = rows.astype(np.float64)
    return np.asarray((1.5 * np.eye(len(rows)) - 0.5 * (rows @ rows.T)) @ rows)
