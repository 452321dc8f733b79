"""Cells that the user typed over."""

from dataclasses import replace

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdcore.values import is_sparse
from svdlab.matrix import Matrix
from svdlab.shaping.options import Edit


def edited(matrix: Matrix, edits: tuple[Edit, ...]) -> Matrix:
    if not edits:
        return matrix
    values, (m, n) = matrix.values.copy(), matrix.values.shape
    if is_sparse(values) or any(row >= m or column >= n for row, column, _ in edits):
        raise InputError(msg("The edited cells do not fit this matrix. Undo the edits."))
    for row, column, value in edits:
        values[row, column] = np.nan if value is None else value
    return replace(matrix, values=values)
