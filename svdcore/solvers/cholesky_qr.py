"""All components of a tall matrix by CholeskyQR2 and an SVD of the small factor.

A = Q₁R₁ comes from the Cholesky factor of AᵀA. Q₁ is orthonormal only to ε·κ², so
the step is repeated: Q₁ = Q₂R₂. Then R₂R₁ = WΣVᵀ and U = Q₁(R₂⁻¹W). All the work on
the long side is matrix multiplication.
"""

import numpy as np

from svdcore.arrays import Floats, slabs
from svdcore.solvers import Triplets

# Past κ = 1/√ε ≈ 7e7 the first pass keeps no digit of orthogonality.
_MAX_CONDITION = 1e7
# Multiplying by R⁻¹ errs by ε·|R⁻¹||R| (Skeel), where Householder QR errs by about ε·n.
_MAX_GROWTH_PER_COLUMN = 20


def solve(A: Floats) -> Triplets | None:
    """None if A is too ill-conditioned for this route."""
    m, n = A.shape
    try:
        R1 = _cholesky(A.T @ A)
        inverse = _safe_inverse(R1)
        if inverse is None:
            return None
        Q = A @ inverse
        overlap = Q.T @ Q
        if np.linalg.norm(overlap - np.eye(n)) > 0.5:
            return None
        R2 = _cholesky(overlap)
    except np.linalg.LinAlgError:
        return None
    W, s, Vt = np.linalg.svd(R2 @ R1)
    rotation = _invert_triangle(R2) @ W
    # U overwrites Q, which saves a second array of A's size.
    for rows in slabs(m, min(n, 128)):
        Q[rows] = Q[rows] @ rotation
    return Triplets(Q, s, Vt, "CholeskyQR2")


def _cholesky(gram: Floats) -> Floats:
    return np.asarray(np.linalg.cholesky(gram).T)


def _safe_inverse(R: Floats) -> Floats | None:
    # Cholesky is blind to the scale of each column, so mixed units do not count against A.
    lengths = np.linalg.norm(R, axis=0)
    if (np.diag(R) * _MAX_CONDITION < lengths).any():
        return None
    inverse = _invert_triangle(R)
    scaled_inverse = np.abs(inverse) * lengths[:, None]
    condition = np.linalg.norm(scaled_inverse)
    growth = (scaled_inverse.sum(axis=0) @ (np.abs(R) / lengths)).max()
    safe = condition <= _MAX_CONDITION and growth <= _MAX_GROWTH_PER_COLUMN * len(R)
    return inverse if safe else None


def _invert_triangle(R: Floats) -> Floats:
    """By halves: numpy has no triangular solve, and its general inverse does 8× the work."""
    half = len(R) // 2
    if half < 32:
        return np.linalg.inv(R).astype(np.float64, copy=False)
    upper, lower = _invert_triangle(R[:half, :half]), _invert_triangle(R[half:, half:])
    corner = -(upper @ R[:half, half:]) @ lower
    return np.block([[upper, corner], [np.zeros_like(corner.T), lower]])
