"""The top k components, searched for in float32, then computed and checked in float64.

A Krylov search is limited by how fast A streams through memory, so half the bytes take
half the time. The search only proposes a subspace. σ and the vectors come from A itself,
where an error δ in the subspace moves σ by δ², and a residual test has the last word.
"""

import numpy as np
from numpy.typing import NDArray

from svdcore.arrays import Floats
from svdcore.solvers import Triplets
from svdcore.solvers.bases import orthonormalise, project

# float32 cannot resolve components much smaller than this beside σ₁.
_SMALLEST_RATIO = 2e-3
_SEARCH_RESIDUAL = 2e-6
_ACCEPTED_RESIDUAL = 1e-5
_ACCEPTED_SIGMA_ERROR = 1e-9
# Closer σ may have further copies that a narrow block cannot see.
_SMALLEST_GAP = 1e-3
# Up to 32 MB a float32 matrix stays in cache, where two vector products beat one block.
_CACHED_CELLS = 8_000_000


def solve(A: Floats, k: int, norm: float) -> Triplets | None:
    """None unless σ₁ … σₖ are distinct, decay and pass the check. `norm` is ‖A‖."""
    single = A.astype(np.float32) if 1e-9 < norm < 1e9 else _rescaled(A, norm)
    V = _search(single, k, block=2 if A.size <= _CACHED_CELLS else 8)
    del single
    if V is None:
        return None
    U, s, Vt = project(A, V)
    residuals = np.linalg.norm(U.T @ A - s[:, None] * Vt, axis=1)
    # The row after the k-th only locates the rest of the spectrum.
    gaps = s[:k] - (s[k] + residuals[k])
    relative = residuals[:k] / s[:k]
    accurate = (relative <= _ACCEPTED_RESIDUAL) & (
        relative * residuals[:k] <= _ACCEPTED_SIGMA_ERROR * gaps
    )
    if not accurate.all() or (s[1:] > s[:-1] * (1 - _SMALLEST_GAP)).any():
        return None
    return Triplets(U[:, :k], s[:k], Vt[:k], "block Krylov, mixed precision", tie=3e-5)


def _rescaled(A: Floats, norm: float) -> NDArray[np.float32]:
    single = np.empty_like(A, dtype=np.float32)
    np.divide(A, norm or 1.0, out=single, casting="same_kind")
    return single


def _search(A: NDArray[np.float32], k: int, block: int) -> Floats | None:
    """Block Lanczos on AᵀA: k + 1 rows that nearly span the top right singular vectors."""
    size = 3 * k + 10 * block + 10
    if size + block > A.shape[1]:
        return None
    rng = np.random.default_rng(0)
    Q, T = np.empty((size + block, A.shape[1])), np.zeros((size, size))
    Q[:block] = orthonormalise(rng.standard_normal((block, A.shape[1])), Q[:0], rng)
    next_check = 2 * k + 4 * block
    for end in range(block, size + 1, block):
        new = slice(end - block, end)
        rows = Q[new].astype(np.float32)
        product = np.array([(A @ row) @ A for row in rows]) if block == 2 else rows @ A.T @ A
        image = product.astype(np.float64)
        T[new, :end] = image @ Q[:end].T
        image -= T[new, :end] @ Q[:end]
        Q[end : end + block] = orthonormalise(image, Q[:end], rng)
        if end < next_check:
            continue
        ascending, vectors = np.linalg.eigh(T[:end, :end])
        squares, W = ascending[: -k - 2 : -1], vectors[:, : -k - 2 : -1]
        if squares[k] <= _SMALLEST_RATIO**2 * squares[0]:
            return None
        residuals = np.linalg.norm(Q[end : end + block] @ image.T @ W[new, :k], axis=0)
        pending = np.count_nonzero(residuals > _SEARCH_RESIDUAL * squares[:k])
        if not pending:
            return np.asarray(W.T @ Q[:end])
        next_check = end + int(pending)
    return None
