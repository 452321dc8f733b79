"""Hundreds of components of a sparse matrix, to the few digits that a ranking needs."""

import numpy as np

from svdcore.arrays import Floats, slabs
from svdcore.recommenders.pairs import Pairs, Singles, SparseMatrix
from svdcore.signs import leading_signs

_PASSES = 4
# Directions this much weaker than the strongest are single-precision rounding.
_ROUNDING = 1e-5


def right_vectors(pairs: Pairs, rank: int) -> tuple[Floats, Singles]:
    """σ and V (columns × rank) by subspace iteration. Past the matrix's own rank, both are 0.

    The leading components converge; the last are only close, and the ranking damps those.
    """
    s, V = np.zeros(rank), np.zeros((pairs.shape[1], rank), np.float32)
    if not (rank and len(pairs.values)):
        return s, V
    rows, users = np.unique(pairs.users, return_inverse=True)
    columns, items = np.unique(pairs.items, return_inverse=True)
    filled = Pairs(users, items, pairs.values, (len(rows), len(columns)))
    A, At = SparseMatrix(filled, rank), SparseMatrix(filled.transposed(), rank)

    start = np.random.default_rng(0).standard_normal((len(columns), rank), np.float32)
    basis, shift = _orthonormal(start)[0], 0.0
    for _ in range(_PASSES):
        basis, weakest = _orthonormal(At @ (A @ basis) - shift * basis)
        # The unwanted σ² lie between 0 and the weakest kept one: centred on 0, they fade faster.
        shift = (weakest + shift) / 2
    found, axes = _principal_axes(A @ basis)
    s[: len(found)], V[columns, : len(found)] = found, basis @ axes.astype(np.float32)
    V *= leading_signs(V.T.astype(float))
    return s, V


def _orthonormal(block: Singles) -> tuple[Singles, float]:
    """A basis of the block's columns, and the block's smallest σ."""
    lengths, axes = _principal_axes(block)
    return block @ (axes / lengths).astype(np.float32), float(lengths[-1])


def _principal_axes(block: Singles) -> tuple[Floats, Floats]:
    """The σ of a tall block that are above rounding, and their right vectors as columns."""
    gram = np.zeros((block.shape[1], block.shape[1]))
    for part in slabs(*block.shape):
        rows = block[part].astype(float)
        gram += rows.T @ rows
    squares, axes = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > _ROUNDING**2 * squares[-1])[::-1]
    return np.sqrt(squares[kept]), axes[:, kept]
