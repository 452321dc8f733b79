"""A matrix's values, dense or sparse, and the few things that must be done differently for each.

Both kinds have `shape`, `.T`, `@`, selection of rows or columns by a mask, and `size`: the number
of entries stored, which is the cost of one pass.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import (
    Floats,
    Indices,
    Mask,
    Operator,
    as_floats,
    as_matrix,
    check_shape,
    not_finite,
    slabs,
)

EVERYTHING = slice(None)


class Sparse(Operator, Protocol):
    """What is used of a scipy CSR array of float64, which stores no cell twice."""

    data: Floats
    indices: Indices
    indptr: Indices

    @property
    def size(self) -> int: ...

    def __getitem__(self, key: Any, /) -> Any: ...

    def toarray(self) -> Floats: ...


Values: TypeAlias = Floats | Sparse


class Entries(NamedTuple):
    rows: Indices
    columns: Indices
    data: Floats


def is_sparse(values: object) -> bool:
    return hasattr(values, "tocsr")


def as_values(source: ArrayLike | Operator) -> Values:
    """A finite, non-empty, real matrix. A sparse one of any format stays sparse."""
    given: Any = source
    if not is_sparse(given):
        return as_matrix(given)
    check_shape(given.shape)
    matrix = given.tocsr()
    if matrix.dtype != np.float64 or not matrix.has_canonical_format:
        parts = as_floats(matrix.data), matrix.indices, matrix.indptr
        matrix = type(matrix)(parts, shape=matrix.shape, copy=True)
        matrix.sum_duplicates()
    for part in entries(matrix):
        for place in np.flatnonzero(~np.isfinite(part.data)):
            raise not_finite(part.rows[place], part.columns[place], part.data[place])
    checked: Sparse = matrix
    return checked


def stored(values: Values) -> Floats:
    """The entries that may differ from zero: enough for a norm, a unit or a search for NaN."""
    return values if isinstance(values, np.ndarray) else values.data


def transposed(values: Values) -> Values:
    flipped: Values = values.T if isinstance(values, np.ndarray) else values.T.tocsr()
    return flipped


def window(
    values: Values, rows: slice | Indices = EVERYTHING, columns: slice | Indices = EVERYTHING
) -> Floats:
    """The cells in these rows and columns, as a dense array."""
    if not isinstance(values, np.ndarray):
        return np.asarray(values[rows][:, columns].toarray())
    if isinstance(rows, slice) or isinstance(columns, slice):
        return values[rows, columns]
    return values[np.ix_(rows, columns)]


def entries(values: Sparse, width: int = 1) -> Iterator[Entries]:
    """The stored entries, in runs whose temporaries of `width` numbers an entry are small."""
    for part in slabs(values.size, width):
        first, last = np.searchsorted(values.indptr, [part.start, part.stop - 1], "right") - 1
        counts = np.diff(values.indptr[first : last + 2].clip(part.start, part.stop))
        rows = np.repeat(np.arange(first, last + 1), counts)
        yield Entries(rows, values.indices[part], values.data[part])


def block_edges(size: int, most: int) -> Indices:
    """The bounds of at most `most` nearly equal runs of range(size)."""
    blocks = min(size, most)
    return np.arange(blocks + 1) * size // blocks


def block_numbers(edges: Indices) -> Indices:
    """The run that each position falls in."""
    return np.repeat(np.arange(len(edges) - 1), np.diff(edges))


def block_means(A: Floats | Mask, edges: Indices, axis: int = 0) -> Floats:
    rows = A if axis == 0 else A.T
    if len(edges) <= len(rows):
        sums = np.array([rows[a:b].sum(axis=0) for a, b in pairwise(edges.tolist())])
        rows = (sums.T / np.diff(edges)).T
    return np.asarray(rows if axis == 0 else rows.T, dtype=np.float64)


def pooled(values: Values | Mask, row_edges: Indices, column_edges: Indices) -> Floats:
    """The mean of each block of cells."""
    if isinstance(values, np.ndarray):
        return block_means(block_means(values, row_edges), column_edges, axis=1)
    cells = np.outer(np.diff(row_edges), np.diff(column_edges))
    sums = np.zeros(cells.size)
    down, across = block_numbers(row_edges), block_numbers(column_edges)
    for rows, columns, data in entries(values):
        np.add.at(sums, down[rows] * cells.shape[1] + across[columns], data)
    return np.asarray(sums.reshape(cells.shape) / cells)


def column_ranges(values: Values) -> tuple[Floats, Floats]:
    """The lowest and the highest value of each column."""
    if isinstance(values, np.ndarray):
        return values.min(axis=0), values.max(axis=0)
    has_zero = _zeros_by_column(values) > 0
    low, high = np.where(has_zero, 0.0, np.inf), np.where(has_zero, 0.0, -np.inf)
    np.minimum.at(low, values.indices, values.data)
    np.maximum.at(high, values.indices, values.data)
    return low, high


def column_moments(values: Values, units: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """By column, the sum and the sum of squares of values / units − centres."""
    sums, squares = np.zeros((2, len(units)))
    if isinstance(values, np.ndarray):
        for rows in slabs(*values.shape):
            part = values[rows] / units
            part -= centres
            sums += part.sum(axis=0)
            squares += np.einsum("ij,ij->j", part, part)
        return sums, squares
    for _, columns, data in entries(values):
        part = data / units[columns] - centres[columns]
        np.add.at(sums, columns, part)
        np.add.at(squares, columns, part**2)
    zeros = _zeros_by_column(values)
    return sums - zeros * centres, squares + zeros * centres**2


def _zeros_by_column(values: Sparse) -> Indices:
    return values.shape[0] - np.bincount(values.indices, minlength=values.shape[1])
