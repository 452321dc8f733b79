"""The top k components, searched for in float32, then computed and checked in float64.

A Krylov search is limited by how fast A streams through memory, so half the bytes take
half the time. The search only proposes a subspace. σ and the vectors come from A itself,
where an error δ in the subspace moves σ by δ², and a residual test has the last word.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from svdcore.arrays import Floats, Operator
from svdcore.messages import msg
from svdcore.solvers import RESIDUAL, Triplets, lanczos
from svdcore.solvers.bases import apply, may_hide_copies, project

_SINGLE = lanczos.Precision(np.float32, residual=2e-6, smallest_ratio=4e-6)
# σ errs by at most a quarter of residual²/gap.
_ACCEPTED_SIGMA_ERROR = 1e-8
# Up to 32 MB a float32 matrix stays in cache, where two vector products beat one block.
_CACHED_CELLS = 8_000_000


def least_products(k: int) -> int:
    return 3 * k


def solve_dense(A: Floats, k: int, norm: float) -> Triplets | None:
    """None unless σ₁ … σₖ decay and pass the check. `norm` is ‖A‖."""
    block = 2 if A.size <= _CACHED_CELLS else lanczos.BLOCK
    # Enough for σ that decay. On a flat spectrum the Gram route is quicker.
    max_products = least_products(k) + 10 * block + 10
    V = lanczos.search(_dense_square(A, norm), A.shape[1], k, block, _SINGLE, max_products)
    return None if V is None else _checked(A, V, block)


def solve_sparse(
    A: Operator, single: Operator, k: int, max_products: int, least: int | None = None
) -> Triplets | None:
    """None unless the result passes the check. `single` is A in float32."""
    transposed = single.T

    def squared(rows: Floats) -> Floats:
        return apply(transposed, apply(single, rows))

    # In counts σ₁ dwarfs the rest. With v₁ in the first block, its rounding stays out of theirs.
    leading: Floats = np.ones((1, A.shape[1]), _SINGLE.dtype)
    for _ in range(3):
        leading = squared(leading / (np.abs(leading).max() or 1.0))
    V = lanczos.search(squared, A.shape[1], k, lanczos.BLOCK, _SINGLE, max_products, leading, least)
    return None if V is None else _checked(A, V, lanczos.BLOCK)


def _dense_square(A: Floats, norm: float) -> Callable[[Floats], Floats]:
    single: Any = np.empty_like(A, dtype=np.float32)
    if 1e-9 < norm < 1e9:
        single[...] = A
    else:
        np.divide(A, norm or 1.0, out=single, casting="same_kind")

    def squared(rows: Floats) -> Floats:
        if len(rows) < lanczos.BLOCK:
            return np.array([(single @ row) @ single for row in rows])
        return np.asarray(rows @ single.T @ single)

    return squared


def _checked(A: Operator, V: Floats, block: int) -> Triplets | None:
    k = len(V) - block // 2
    U, s, Vt = project(A, V)
    residuals = np.linalg.norm(apply(A.T, U.T) - s[:, None] * Vt, axis=1)
    # The rows after the k-th only locate the rest of the spectrum.
    gaps = s[:k] - (s[k:] + residuals[k:]).min()
    relative = residuals[:k] / s[:k]
    accurate = (relative <= RESIDUAL) & (relative * residuals[:k] <= _ACCEPTED_SIGMA_ERROR * gaps)
    if not accurate.all() or may_hide_copies(s, block):
        return None
    return Triplets(U[:, :k], s[:k], Vt[:k], msg("block Krylov, mixed precision"), tie=3e-5)
