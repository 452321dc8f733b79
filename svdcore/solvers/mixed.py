"""The top k components, searched for in float32, then computed and checked in float64.

A Krylov search is limited by how fast A streams through memory, so half the bytes take
half the time. The search only proposes a subspace. σ and the vectors come from A itself,
where an error δ in the subspace moves σ by δ², and a residual test has the last word.
"""

import numpy as np
from numpy.typing import NDArray

from svdcore.arrays import Floats
from svdcore.solvers import RESIDUAL, Triplets, lanczos
from svdcore.solvers.bases import project

_SINGLE = lanczos.Precision(residual=2e-6, smallest_ratio=4e-6)
_ACCEPTED_SIGMA_ERROR = 1e-9
# Closer σ may have further copies that a narrow block cannot see.
_SMALLEST_GAP = 1e-3
# Up to 32 MB a float32 matrix stays in cache, where two vector products beat one block.
_CACHED_CELLS = 8_000_000


def least_products(k: int) -> int:
    return 3 * k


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
    accurate = (relative <= RESIDUAL) & (relative * residuals[:k] <= _ACCEPTED_SIGMA_ERROR * gaps)
    if not accurate.all() or (s[1:] > s[:-1] * (1 - _SMALLEST_GAP)).any():
        return None
    return Triplets(U[:, :k], s[:k], Vt[:k], "block Krylov, mixed precision", tie=3e-5)


def _rescaled(A: Floats, norm: float) -> NDArray[np.float32]:
    single = np.empty_like(A, dtype=np.float32)
    np.divide(A, norm or 1.0, out=single, casting="same_kind")
    return single


def _search(A: NDArray[np.float32], k: int, block: int) -> Floats | None:
    """k + 1 rows that nearly span the top right singular vectors."""

    def squared(basis: Floats) -> Floats:
        rows = basis.astype(np.float32)
        product = np.array([(A @ row) @ A for row in rows]) if block == 2 else rows @ A.T @ A
        return product.astype(np.float64)

    # Enough for σ that decay. A flat spectrum would fail the check anyway.
    max_products = least_products(k) + 10 * block + 10
    return lanczos.search(squared, A.shape[1], k, block, _SINGLE, max_products)
