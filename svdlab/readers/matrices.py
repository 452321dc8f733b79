"""`read_matrix`: tells the format from the content, never from the file's name."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from svdcore import InputError
from svdlab import limits
from svdlab.matrix import Column, Matrix, Reading
from svdlab.readers.arrays import read_matrix_market, read_npy
from svdlab.readers.decoding import decode_lines
from svdlab.readers.literal import read_literal
from svdlab.readers.options import Overrides, Remarks, find_named, parse_overrides
from svdlab.readers.tables.grid import Grid, split_lines
from svdlab.readers.tables.table import read_table
from svdlab.readers.workbook import SheetError, is_workbook, read_sheet
from svdlab.wording import counted, quoted

PathOrBytes = str | os.PathLike[str] | bytes | bytearray


def read_matrix(path_or_bytes: PathOrBytes, **overrides: Any) -> Matrix:
    """Read delimited text, a typed matrix, a workbook, .npy or Matrix Market.

    Overrides: `encoding`, `separator`, `decimal`, `sheet`, `skip_rows`, `skip_footer`,
    `header_rows`, `label_columns`, `missing_code` and `columns`.
    """
    options = parse_overrides(overrides)
    with np.errstate(all="ignore"):
        matrix = _read(load_bytes(path_or_bytes), options, Remarks())
    missing = int(np.count_nonzero(np.isnan(matrix.values)))
    if missing == matrix.values.size:
        raise InputError("No numbers were found: every cell is missing. Check the file.")
    matrix.notes.append(f"{counted(missing, 'missing cell')}." if missing else "No missing cells.")
    return matrix


def load_bytes(source: PathOrBytes) -> bytes:
    if isinstance(source, bytes | bytearray):
        limits.UPLOAD.check(len(source) / limits.MB)
        return bytes(source)
    try:
        limits.UPLOAD.check(Path(source).stat().st_size / limits.MB)
        return Path(source).read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot open {quoted(source, 200)}: {error.strerror}. Check the path."
        ) from None


def read_grid(data: bytes, options: Overrides, remarks: Remarks, *, prose: bool = False) -> Grid:
    """The cells of a workbook or of delimited text, for tables that are not matrices."""
    if is_workbook(data):
        return read_sheet(data, options, remarks)[0]
    return split_lines(decode_lines(data, options.encoding, remarks), options, remarks, prose=prose)


def is_array_file(data: bytes) -> bool:
    return data.startswith(b"\x93NUMPY") or b"%%matrixmarket" in data[:20].lower()


def _read(data: bytes, options: Overrides, remarks: Remarks) -> Matrix:
    if data.startswith(b"\x93NUMPY"):
        return _choose_columns(read_npy(data), options)
    if is_array_file(data):
        return _choose_columns(read_matrix_market(data[data.index(b"%%") :]), options)
    if is_workbook(data):
        grid, sheets = read_sheet(data, options, remarks)
        try:
            return read_table(grid, options, remarks, sheets)
        except InputError as error:
            raise SheetError(f"{remarks.notes[0]} {error}", sheets) from None
    lines = decode_lines(data, options.encoding, remarks)
    if options.separator is None and (typed := read_literal(lines)):
        return _choose_columns(typed, options)
    grid = split_lines(lines, options, remarks)
    del lines
    return read_table(grid, options, remarks, [])


def _choose_columns(matrix: Matrix, options: Overrides) -> Matrix:
    names = matrix.col_labels
    if not options.columns:
        return replace(matrix, _reading=Reading([], names, list(range(len(names)))))
    used = [find_named(wanted, names, "column") for wanted in options.columns]
    others = {c: Column(matrix.values[:, c]) for c in sorted(set(range(len(names))) - set(used))}
    labels, reading = [names[column] for column in used], Reading([], names, used, others)
    return replace(matrix, values=matrix.values[:, used], col_labels=labels, _reading=reading)
