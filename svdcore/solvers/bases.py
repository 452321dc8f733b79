"""Orthonormal bases, stored as rows, for the top-k solvers."""

import numpy as np

from svdcore.arrays import Floats


def project(A: Floats, V: Floats) -> tuple[Floats, Floats, Floats]:
    """The SVD of A within the span of V, whose rows are close to right singular vectors.

    A·Vᵀ then has nearly orthogonal columns, so one Cholesky QR is exact to rounding.
    """
    image = V @ A.T
    R = np.linalg.cholesky(image @ image.T).T
    W, s, Zt = np.linalg.svd(R)
    return (np.linalg.solve(R, W).T @ image).T, s, Zt @ V


def orthonormalise(rows: Floats, basis: Floats, rng: np.random.Generator) -> Floats:
    """Orthonormal rows, orthogonal to `basis`, spanning what `rows` adds to it.

    A direction that adds nothing (A's rank is used up) is replaced by a random one.
    """
    rows = _whiten(rows)
    while True:
        rows = rows - (rows @ basis.T) @ basis
        squares, axes = np.linalg.eigh(rows @ rows.T)
        rows = (axes / np.sqrt(np.maximum(squares, 1e-12))).T @ rows
        if squares[0] > 0.5:  # little cancelled, so what is left is accurate
            return np.asarray(rows)
        lost = squares < 1e-12
        rows[lost] = rng.standard_normal((lost.sum(), rows.shape[1])) / np.sqrt(rows.shape[1])


def _whiten(rows: Floats) -> Floats:
    """Nearly orthonormal rows with the same span: by their Gram matrix if that is safe."""
    squares, axes = np.linalg.eigh(rows @ rows.T)
    if squares[0] > 1e-8 * squares[-1]:
        return np.asarray((axes / np.sqrt(squares)).T @ rows)
    return np.asarray(np.linalg.qr(rows.T)[0].T)
