"""The top k components by block Golub–Kahan bidiagonalisation with thick restarts.

Orthonormal bases P and Q, stored as rows, grow a block at a time so that A·Qᵀ = Pᵀ·B.
The SVD of the small B gives the triplets, and the part of Aᵀ·Pᵀ outside Q gives their
residuals. A is only ever multiplied, so it may be sparse, and it is never squared.
"""

import numpy as np

from svdcore.arrays import Floats, Operator
from svdcore.solvers import Triplets
from svdcore.solvers.bases import orthonormalise

# A residual r places σ within r of a true singular value, whatever the gaps are.
_RELATIVE_RESIDUAL = 1e-8
# Tiny σ are judged against σ₁, a little above what rounding allows.
_RESIDUAL_FLOOR = 2e-14
# σ this close act as copies of one value, and a block finds only as many as it is wide.
_CLUSTER = 1e-4


def solve(A: Operator, k: int, max_products: int) -> Triplets | None:
    """None if the basis would fill the whole space. Stops unconverged at `max_products` vectors."""
    # Narrow blocks need the fewest products, but a pass over a dense A costs the same up to 8.
    block = 8 if isinstance(A, np.ndarray) or k > 40 else 4
    while (room := min(A.shape) - block) >= k + 4 * block:
        size = min(k + max(k, 14 * min(block, 8), 4 * block), room)
        found = _iterate(A, k, block, size, max_products)
        if block >= k or not found.converged or not _may_hide_copies(found.s, block):
            return found
        block = min(3 * block, k)
    return None


def _may_hide_copies(s: Floats, block: int) -> bool:
    first, last = s[: len(s) - block + 1], s[block - 1 :]
    noise = _RESIDUAL_FLOOR * s[0]
    tied = first - last <= _CLUSTER * first + noise
    # More copies of the smallest value would not change the answer.
    matters = first - s[-1] > _RELATIVE_RESIDUAL * first / 10 + noise
    return bool((tied & matters).any())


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
        image = _apply(A, Q[new])
        B[coupled:used, new] = P[coupled:used] @ image.T
        image -= B[coupled:used, new].T @ P[coupled:used]
        P[new] = orthonormalise(image, P[:used], rng)
        B[new, new] = P[new] @ image.T

        back = _apply(transposed, P[new]) - B[new, new] @ Q[new]
        Q[end : end + block] = orthonormalise(back, Q[:end], rng)
        spill = Q[end : end + block] @ back.T
        coupled, used, products = used, end, products + block

        basis_is_full = used + block > size
        if used < next_check and not basis_is_full:
            continue
        W, s, Zt = np.linalg.svd(B[:used, :used])
        residuals = np.linalg.norm(spill @ W[new, :k], axis=0)
        allowed = np.maximum(_RELATIVE_RESIDUAL * s[:k], _RESIDUAL_FLOOR * s[0])
        pending = int(np.count_nonzero(residuals > allowed))
        if not pending or products >= max_products:
            U = (W[:, :k].T @ P[:used]).T
            return Triplets(U, s[:k], Zt[:k] @ Q[:used], "block Krylov", not pending, tie=1e-6)
        if basis_is_full:
            kept = k + (size - k) // 4
            P[:kept], Q[:kept] = W[:, :kept].T @ P[:used], Zt[:kept] @ Q[:used]
            Q[kept : kept + block] = Q[used : used + block]
            B[:] = 0
            B[:kept, :kept] = np.diag(s[:kept])
            coupled, used = 0, kept
        # Triplets converge about one per two vectors; checking sooner only costs SVDs of B.
        next_check = used + 2 * pending


def _apply(A: Operator, rows: Floats) -> Floats:
    """(A·rowsᵀ)ᵀ. BLAS is fastest with the thin factor on the left."""
    if isinstance(A, np.ndarray):
        return np.asarray(rows @ A.T)
    return np.array((A @ np.ascontiguousarray(rows.T)).T, dtype=np.float64, order="C")
