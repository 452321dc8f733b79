"""Products with a few long rows, cut into tiles so small that BLAS uses no threads of its own.

OpenBLAS's threads spin for a tenth of a second after each call. Between sparse products they
would hold the very cores that those need.
"""

import numpy as np

from svdcore.arrays import Floats

# OpenBLAS keeps a product of up to this many multiplications on the calling thread.
_TILE_WORK = 1 << 18
_NARROWEST_TILE = 48


def overlaps(rows: Floats, basis: Floats) -> Floats:
    """rows·basisᵀ, in the precision of the basis."""
    rows = rows.astype(basis.dtype, copy=False)
    width = _tile_width(len(rows) * len(basis), basis.shape[1])
    (left, left_rest), (right, right_rest) = _cut(rows, width), _cut(basis, width)
    return np.asarray((left @ right.mT).sum(axis=0, dtype=np.float64) + left_rest @ right_rest.T)


def combine(weights: Floats, basis: Floats) -> Floats:
    """weights·basis, in the precision of the basis."""
    width = _tile_width(weights.size, basis.shape[1])
    combined = np.empty((len(weights), basis.shape[1]), basis.dtype)
    weights = np.ascontiguousarray(weights, basis.dtype)
    for part, out in zip(_cut(basis, width), _cut(combined, width), strict=True):
        np.matmul(weights, part, out=out)
    return combined


def _tile_width(work_per_column: int, columns: int) -> int:
    width = _TILE_WORK // max(work_per_column, 1) // 16 * 16
    return width if _NARROWEST_TILE <= width < columns else columns


def _cut(rows: Floats, width: int) -> tuple[Floats, Floats]:
    """Views of a stack of whole tiles, and of the columns left over."""
    count = rows.shape[1] // width
    whole, rest = rows[:, : count * width], rows[:, count * width :]
    return whole.reshape(len(rows), count, width).swapaxes(0, 1), rest
