"""Orthonormal bases, stored as rows, for the top-k solvers."""

import numpy as np

from svdcore.arrays import Floats, Operator
from svdcore.solvers.tiles import combine, overlaps

# A residual r places σ within r of a true singular value, whatever the gaps are.
RELATIVE_RESIDUAL = 1e-8
# Tiny σ are judged against σ₁, a little above what rounding allows.
RESIDUAL_FLOOR = 2e-14
# σ this close act as copies of one value, and a block finds only as many as it is wide.
_CLUSTER = 1e-4
# A block of two is likelier to overlook a third value nearby.
_CLUSTER_OF_TWO = 1e-3
# A sparse product reads its vectors at random, so they must stay in cache.
_CACHED_VECTORS = 16


def apply(A: Operator, rows: Floats) -> Floats:
    """(A·rowsᵀ)ᵀ. BLAS is fastest with the thin factor on the left."""
    if isinstance(A, np.ndarray):
        return np.asarray(rows @ A.T)
    starts = range(0, len(rows), _CACHED_VECTORS)
    parts = [(A @ np.ascontiguousarray(rows[i : i + _CACHED_VECTORS].T)).T for i in starts]
    return np.asarray(parts[0]) if len(parts) == 1 else np.concatenate(parts)


def may_hide_copies(s: Floats, block: int) -> bool:
    """Whether a search with blocks of this width may have missed one of the top len(s) σ."""
    if block >= len(s):
        return False
    first, last = s[: len(s) - block + 1], s[block - 1 :]
    noise = RESIDUAL_FLOOR * s[0]
    tied = first - last <= (_CLUSTER if block > 2 else _CLUSTER_OF_TWO) * first + noise
    # More copies of the smallest value would not change the answer.
    matters = first - s[-1] > RELATIVE_RESIDUAL * first / 10 + noise
    return bool((tied & matters).any())


def project(A: Operator, V: Floats) -> tuple[Floats, Floats, Floats]:
    """The SVD of A within the span of V, whose rows are close to right singular vectors.

    A·Vᵀ then has nearly orthogonal columns, so one Cholesky QR is exact to rounding.
    """
    image = apply(A, V)
    R = np.linalg.cholesky(image @ image.T).T
    W, s, Zt = np.linalg.svd(R)
    return (np.linalg.solve(R, W).T @ image).T, s, Zt @ V


def orthonormalise(rows: Floats, basis: Floats, rng: np.random.Generator) -> Floats:
    """Orthonormal rows, orthogonal to `basis`, spanning what `rows` adds to it.

    A direction that adds nothing (A's rank is used up) is replaced by a random one.
    """
    rows = _whiten(rows)
    while True:
        rows = rows - combine(overlaps(rows, basis), basis)
        squares, axes = np.linalg.eigh(overlaps(rows, rows))
        rows = combine((axes / np.sqrt(np.maximum(squares, 1e-12))).T, rows)
        if squares[0] > 0.5:  # little cancelled, so what is left is accurate
            return rows
        lost = squares < 1e-12
        rows[lost] = rng.standard_normal((lost.sum(), rows.shape[1])) / np.sqrt(rows.shape[1])


def _whiten(rows: Floats) -> Floats:
    """Nearly orthonormal rows with the same span: by their Gram matrix if that is safe."""
    squares, axes = np.linalg.eigh(overlaps(rows, rows))
    if squares[0] > 1e-8 * squares[-1]:
        return combine((axes / np.sqrt(squares)).T, rows)
    return np.asarray(np.linalg.qr(rows.T)[0].T)
