"""The top k components by block Golub–Kahan bidiagonalisation with thick restarts.

Orthonormal bases P and Q, stored as rows, grow a block at a time so that A·Qᵀ = Pᵀ·B.
The SVD of the small B gives the triplets, and the part of Aᵀ·Pᵀ outside Q gives their
residuals. A is only ever multiplied, so it may be sparse, and it is never squared.
"""

import numpy as np

from svdcore.arrays import Operator
from svdcore.messages import msg
from svdcore.solvers import Triplets
from svdcore.solvers.bases import (
    RELATIVE_RESIDUAL,
    RESIDUAL_FLOOR,
    apply,
    may_hide_copies,
    orthonormalise,
)


def solve(A: Operator, k: int, max_products: int) -> Triplets | None:
    """None if the basis would fill the whole space. Stops unconverged at `max_products` vectors."""
    # Narrow blocks need the fewest products, but a pass over a dense A costs the same up to 8.
    block = 8 if isinstance(A, np.ndarray) or k > 40 else 4
    while (room := min(A.shape) - block) >= k + 4 * block:
        size = min(k + max(k, 14 * min(block, 8), 4 * block), room)
        found = _iterate(A, k, block, size, max_products)
        if not found.converged or not may_hide_copies(found.s, block):
            return found
        block = min(3 * block, k)
    return None


def _iterate(A: Operator, k: int, block: int, size: int, max_products: int) -> Triplets:
    m, n = A.shape
    rng = np.random.default_rng(0)
    transposed = A.T
    P, Q, B = np.empty((size, m)), np.empty((size + block, n)), np.zeros((size, size))
    Q[:block] = orthonormalise(rng.standard_normal((block, n)), Q[:0], rng)
    used = coupled = products = 0
    next_check = 2 * k
    while True:
        new, end = slice(used, used + block), used + block
        # In exact arithmetic a new block overlaps only the rows from `coupled` on.
        image = apply(A, Q[new])
        B[coupled:used, new] = P[coupled:used] @ image.T
        image -= B[coupled:used, new].T @ P[coupled:used]
        P[new] = orthonormalise(image, P[:used], rng)
        B[new, new] = P[new] @ image.T

        back = apply(transposed, P[new]) - B[new, new] @ Q[new]
        Q[end : end + block] = orthonormalise(back, Q[:end], rng)
        spill = Q[end : end + block] @ back.T
        coupled, used, products = used, end, products + block

        basis_is_full = used + block > size
        if used < next_check and not basis_is_full:
            continue
        W, s, Zt = np.linalg.svd(B[:used, :used])
        residuals = np.linalg.norm(spill @ W[new, :k], axis=0)
        allowed = np.maximum(RELATIVE_RESIDUAL * s[:k], RESIDUAL_FLOOR * s[0])
        pending = int(np.count_nonzero(residuals > allowed))
        if not pending or products >= max_products:
            U = (W[:, :k].T @ P[:used]).T
            return Triplets(U, s[:k], Zt[:k] @ Q[:used], msg("block Krylov"), not pending, tie=1e-6)
        if basis_is_full:
            kept = k + (size - k) // 4
            P[:kept], Q[:kept] = W[:, :kept].T @ P[:used], Zt[:kept] @ Q[:used]
            Q[kept : kept + block] = Q[used : used + block]
            B[:] = 0
            B[:kept, :kept] = np.diag(s[:kept])
            coupled, used = 0, kept
        # Triplets converge about one per two vectors; checking sooner only costs SVDs of B.
        next_check = used + 2 * pending
