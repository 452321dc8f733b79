"""`read_matrix`: tells the format from the content, never from the file's name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg, plural
from svdcore.values import is_sparse
from svdlab.matrix import Column, Matrix, Reading, numbered
from svdlab.readers.arrays.entry_list import read_entry_list
from svdlab.readers.arrays.mat import read_mat
from svdlab.readers.arrays.matrix_market import read_matrix_market
from svdlab.readers.arrays.npy import read_npy
from svdlab.readers.arrays.npz import read_npz
from svdlab.readers.arrays.stored import as_values
from svdlab.readers.assembly import with_numbers
from svdlab.readers.decoding import decode_lines
from svdlab.readers.formats import Format
from svdlab.readers.grids import read_grid
from svdlab.readers.options import find_column, parse_overrides
from svdlab.readers.packing import Content, PathOrBytes, load_bytes, unpack
from svdlab.readers.picture_sets import pictures_in
from svdlab.readers.tables.lines import split_lines
from svdlab.readers.tables.table import read_table
from svdlab.readers.typed import read_typed
from svdlab.roles.assignment import Purpose
from svdlab.roles.reasons import Reason
from svdlab.shaping.advisers.digest import digest
from svdlab.shaping.advisers.outsiders import outsiders
from svdlab.wording import quoted

_ARRAY_READERS: dict[Format, Callable[[Content, bool], Any]] = {
    Format.NPY: read_npy,
    Format.NPZ: read_npz,
    Format.MAT: read_mat,
    Format.MATRIX_MARKET: read_matrix_market,
}


def read_matrix(path_or_bytes: PathOrBytes, **overrides: Any) -> Matrix:
    """Read text, a typed matrix, a workbook, Parquet, .npy, .npz, .mat or Matrix Market.

    A zip of pictures or a 3-D .npy gives a row for each picture.
    Any file may be compressed, and the values are always dense. Overrides: `encoding`,
    `separator`, `decimal`, `sheet`, `skip_rows`, `skip_footer`, `header_rows`, `label_columns`,
    `missing_code` and `columns`.
    """
    data = load_bytes(path_or_bytes)
    if pictures := pictures_in(data):
        return pictures
    matrix = matrix_in(unpack(data, parse_overrides(overrides)))
    values = digest(matrix.values, matrix.row_labels, matrix.col_labels)
    matrix.doubts.extend(outsiders(values, matrix.doubts))
    return matrix


def read_as_stored(
    data: bytes, layout: str | None = None, purpose: Purpose = "matrix", **overrides: Any
) -> Matrix:
    """Like `read_matrix`, but the values of a large sparse matrix are a CSR array.

    A table of categories alone gives a matrix of no columns, with all of them in `groups`.
    `layout` says whether three columns are a "list" of row, column and value, or a "table".
    """
    if layout not in (None, "list", "table"):
        raise InputError(msg("The layout {name} must be list or table.", name=quoted(layout)))
    if pictures := pictures_in(load_bytes(data)):
        return pictures
    content = unpack(data, parse_overrides(overrides))
    if layout != "table" and content.format not in _ARRAY_READERS:
        with content.remarks.offering_sheets():
            entries = read_entry_list(content, insist=layout == "list")
        if entries is not None:
            return _counted(_from_array(entries, content, keep_sparse=True))
    return _counted(_read(content, purpose, keep_sparse=True))


def matrix_in(content: Content, *, keep_sparse: bool = False) -> Matrix:
    """A matrix with at least one column."""
    matrix = _read(content, "matrix", keep_sparse=keep_sparse)
    with content.remarks.offering_sheets():
        return _counted(with_numbers(matrix))


def _read(content: Content, purpose: Purpose, *, keep_sparse: bool) -> Matrix:
    with content.remarks.offering_sheets(), np.errstate(all="ignore"):
        return _in_its_format(content, purpose, keep_sparse)


def _in_its_format(content: Content, purpose: Purpose, keep_sparse: bool) -> Matrix:
    overrides, remarks = content.overrides, content.remarks
    if read_array := _ARRAY_READERS.get(content.format):
        return _from_array(read_array(content, keep_sparse), content, keep_sparse)
    if content.format is not Format.TEXT:
        return read_table(read_grid(content), overrides, remarks, purpose)
    lines = decode_lines(content)
    if overrides.separator is None and (typed := read_typed(lines)):
        remarks.notes[-1:] = typed.notes  # in place of the encoding, which typed text has not
        remarks.doubts += typed.doubts
        return _from_array(typed.values, content, keep_sparse)
    grid = split_lines(lines, overrides, remarks)
    del lines
    return read_table(grid, overrides, remarks, purpose)


def _from_array(array: Any, content: Content, keep_sparse: bool) -> Matrix:
    values, overrides, remarks = as_values(array, keep_sparse), content.overrides, content.remarks
    names, is_dense = numbered(values.shape[1]), not is_sparse(values)
    in_force, others, used = {}, {}, list(range(len(names)))
    if overrides.missing_code is not None and is_dense:
        in_force["missing_code"] = overrides.missing_code
        values[values == overrides.missing_code] = np.nan
    if overrides.columns:
        rest, used = set(used), [find_column(wanted, names) for wanted in overrides.columns]
        others = {c: Column(values[:, c]) for c in sorted(rest.difference(used)) if is_dense}
        values = values[:, used]
    reasons: dict[int, Reason] = dict.fromkeys(others, "not-chosen")
    reading = Reading(
        remarks.sheets,
        names,
        used,
        others,
        overrides=in_force,
        reasons=reasons,
        sheet=remarks.sheet,
    )
    labels = numbered(values.shape[0]), [names[column] for column in used]
    return Matrix(values, *labels, remarks.notes, remarks.doubts, _reading=reading)


def _counted(matrix: Matrix) -> Matrix:
    """With a last note, on its missing cells or its stored entries."""
    values = matrix.values
    if is_sparse(values):
        note = plural(
            "Kept sparse, with {count:,} stored entry.",
            "Kept sparse, with {count:,} stored entries.",
            values.size,
        )
    elif not (missing := int(np.count_nonzero(np.isnan(values)))):
        note = msg("No missing cells.")
    elif missing < values.size:
        note = plural("{count:,} missing cell.", "{count:,} missing cells.", missing)
    else:
        raise InputError(msg("No numbers were found: every cell is missing. Check the file."))
    matrix.notes.append(note)
    return matrix
