"""Correspondence analysis: the SVD of how a table of counts departs from independence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import EPS, Floats, as_matrix, freeze, unit_of
from svdcore.decompose import svd
from svdcore.errors import InputError
from svdcore.messages import msg


@dataclass(frozen=True, eq=False)
class Correspondence:
    """The min(m, n) − 1 dimensions of an m × n table.

    `inertias` are the squared canonical correlations, and add up to χ² over the grand total.
    `rows` and `columns` are principal coordinates: distances within either are χ² distances.
    """

    inertias: Floats
    rows: Floats
    columns: Floats

    def __post_init__(self) -> None:
        freeze(self.inertias, self.rows, self.columns)


def correspondence(counts: ArrayLike) -> Correspondence:
    """
    >>> correspondence([[30, 10], [10, 30]]).inertias.round(12)
    array([0.25])
    """
    shares = _shares(as_matrix(counts))
    row_roots, column_roots = np.sqrt(shares.sum(axis=1)), np.sqrt(shares.sum(axis=0))
    residuals = shares / row_roots[:, None] / column_roots - np.outer(row_roots, column_roots)
    result = svd(residuals).truncate(min(shares.shape) - 1)
    # The margins that were subtracted have σ = 1, so rounding is relative to that.
    s = np.where(result.s > max(shares.shape) * EPS, np.minimum(result.s, 1.0), 0.0)
    return Correspondence(
        s**2, result.U * s / row_roots[:, None], result.Vt.T * s / column_roots[:, None]
    )


def _shares(counts: Floats) -> Floats:
    if min(counts.shape) < 2:
        raise InputError(
            msg("Correspondence analysis needs at least 2 rows and 2 columns. Give a larger table.")
        )
    if (counts < 0).any():
        row, column = np.argwhere(counts < 0)[0] + 1
        raise InputError(
            msg(
                "Row {row}, column {column} is negative, but correspondence analysis needs "
                "counts. Correct it, or use PCA.",
                row=row,
                column=column,
            )
        )
    for row in np.flatnonzero(~counts.any(axis=1)):
        raise InputError(msg("Row {row} has no counts. Leave it out.", row=row + 1))
    for column in np.flatnonzero(~counts.any(axis=0)):
        raise InputError(msg("Column {column} has no counts. Leave it out.", column=column + 1))
    scaled = counts / unit_of(counts)
    return np.asarray(scaled / scaled.sum())
