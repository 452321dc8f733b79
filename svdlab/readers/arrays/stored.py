"""What the array formats share: the choice of an array, its limits, and its checks."""

import math
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import as_floats, check_shape
from svdcore.messages import listed, msg
from svdcore.values import is_sparse
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.options import find_sheet
from svdlab.readers.packing import Content
from svdlab.wording import quoted

Shape = tuple[int, ...]

# Up to here the whole SVD is quick, and every file of a dense matrix can be offered.
_SMALL_CELLS = 1_000_000


def choose_array(shapes: dict[str, Shape], content: Content) -> str:
    """The array that the `sheet` override names, or else the largest matrix."""
    if not shapes:
        raise InputError(
            msg("This file holds no array of numbers. Save the matrix as a variable of its own.")
        )
    remarks, names = content.remarks, list(shapes)
    remarks.sheets = remarks.sheets or names
    # A matrix goes before any vector, and a vector before any scalar.
    sides = {name: _long_sides(shape) for name, shape in shapes.items()}
    rivals = [name for name in names if sides[name] == max(sides.values())]
    chosen = max(rivals, key=lambda name: math.prod(shapes[name]))
    if content.overrides.sheet is not None:
        chosen = names[find_sheet(content.overrides.sheet, names)]
    elif len(rivals) > 1:
        doubt = msg(
            "The file holds several arrays ({names}), and the largest, {name}, was read. "
            "Choose another as the sheet if you meant it.",
            names=listed(map(quoted, rivals)),
            name=quoted(chosen),
        )
        remarks.doubts.append(Advice("several-tables", doubt))
    remarks.sheet = remarks.sheet or chosen
    remarks.notes.append(msg("Array: {name}.", name=quoted(chosen)))
    return chosen


def _long_sides(shape: Shape) -> int:
    return sum(side > 1 for side in shape) if len(shape) <= 2 else 0


def check_dense(shape: Shape) -> None:
    check_shape(shape)
    limits.check_shape(*shape)


def check_sparse(shape: Shape, entries: int, keep_sparse: bool) -> None:
    check_shape(shape)
    if not keep_sparse:
        limits.check_shape(*shape)
    context = msg("The table is {rows:,}×{columns:,}.", rows=shape[0], columns=shape[1])
    limits.SIDE.check(max(shape), context)
    limits.ENTRIES.check(entries, context)


def checked_indices(matrix: Any) -> Any:
    """scipy's compiled loops follow indices blindly. A ValueError if one is out of place."""
    matrix.check_format(full_check=True)
    if (np.diff(matrix.indptr) < 0).any():  # which scipy overlooks when nothing is stored
        raise ValueError("indptr")
    return matrix


def as_values(array: Any, keep_sparse: bool) -> Any:
    """float64 without infinities: CSR if it is sparse, large and may stay so, and else dense."""
    if not is_sparse(array):
        values = as_floats(array)
        if np.isinf(values).any():
            raise _infinite(*np.argwhere(np.isinf(values))[0])
        return values
    matrix = _as_csr(array)
    if np.isinf(matrix.data).any():
        raise _infinite(*_cell_of(matrix, np.isinf(matrix.data)))
    cells, has_gaps = math.prod(matrix.shape), np.isnan(matrix.data).any()
    suits_dense = cells <= max(_SMALL_CELLS, 2 * matrix.nnz) or has_gaps
    if not keep_sparse or (suits_dense and cells <= limits.CELLS.value):
        return matrix.toarray()
    if has_gaps:
        row, column = _cell_of(matrix, np.isnan(matrix.data))
        raise InputError(
            msg(
                "Row {row}, column {column} is missing, which a sparse matrix this large cannot "
                "be. Give it a number, or leave the entry out to mean 0.",
                row=row + 1,
                column=column + 1,
            )
        )
    return matrix


def _as_csr(array: Any) -> Any:
    import scipy.sparse

    array.data = as_floats(array.data)  # first, since repeated entries are added up
    matrix = scipy.sparse.csr_array(array)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _cell_of(matrix: Any, mask: np.ndarray) -> tuple[int, int]:
    place = int(np.argmax(mask))
    return int(np.searchsorted(matrix.indptr, place, "right")) - 1, int(matrix.indices[place])


def _infinite(row: int, column: int) -> InputError:
    return InputError(
        msg(
            "Row {row}, column {column} is infinite. Replace it with a number or NaN.",
            row=row + 1,
            column=column + 1,
        )
    )
