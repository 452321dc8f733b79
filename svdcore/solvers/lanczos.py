"""The top k components by block Lanczos on AᵀA with thick restarts, where squaring does no harm.

An orthonormal basis Q, stored as rows, grows a block at a time so that T = Q·AᵀA·Qᵀ. The
eigenvectors of the small T give V. Only the short side has a basis to keep orthogonal, which
is the saving over `krylov`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Operator
from svdcore.solvers import Triplets
from svdcore.solvers.bases import RELATIVE_RESIDUAL, apply, may_hide_copies, orthonormalise, project

# scipy multiplies 8 vectors in the time of 3, and a pass over a dense A costs the same up to 8.
BLOCK = 8


class Precision(NamedTuple):
    """The residual to reach beside each σ², and the least σₖ²/σ₁² at which rounding allows it."""

    residual: float
    smallest_ratio: float


DOUBLE = Precision(RELATIVE_RESIDUAL, smallest_ratio=1e-6)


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
    return None if may_hide_copies(s, BLOCK) else Triplets(U, s, Vt, "block Krylov", tie=1e-6)


def search(
    squared: Callable[[Floats], Floats],
    n: int,
    k: int,
    block: int,
    precision: Precision,
    max_products: int,
) -> Floats | None:
    """The top k right singular vectors as rows, and a rough next one."""
    size = min(2 * k + 24 * BLOCK, n - block)
    if size < 2 * k + 4 * block:
        return None
    rng = np.random.default_rng(0)
    Q, T = np.empty((size + block, n)), np.zeros((size, size))
    Q[:block] = orthonormalise(rng.standard_normal((block, n)), Q[:0], rng)
    used = coupled = 0
    next_check = 2 * k + 4 * block
    for products in range(block, max_products + 1, block):
        new, end = slice(used, used + block), used + block
        # In exact arithmetic a new block overlaps only the rows from `coupled` on.
        image = squared(Q[new])
        T[new, coupled:end] = image @ Q[coupled:end].T
        image -= T[new, coupled:end] @ Q[coupled:end]
        Q[end : end + block] = orthonormalise(image, Q[:end], rng)
        coupled, used = used, end

        basis_is_full = used + block > size
        if products < min(next_check, max_products - block + 1) and not basis_is_full:
            continue
        squares, W = (part[..., ::-1] for part in np.linalg.eigh(T[:used, :used]))
        if squares[k - 1] <= precision.smallest_ratio * squares[0]:
            return None
        spill = Q[used : used + block] @ image.T
        residuals = np.linalg.norm(spill @ W[new, :k] / squares[:k], axis=0)
        pending = int(np.count_nonzero(residuals > precision.residual))
        if not pending:
            return np.asarray(W[:, : k + 1].T @ Q[:used])
        if basis_is_full:
            kept = k + (size - k) // 4
            Q[:kept], Q[kept : kept + block] = W[:, :kept].T @ Q[:used], Q[used : used + block]
            T[:] = 0
            T[:kept, :kept] = np.diag(squares[:kept])
            coupled, used = 0, kept
        # Triplets converge about one per two vectors; checking sooner only costs eigensolves.
        next_check = products + 2 * pending
    return None
