"""`read_matrix`: tells the format from the content, never from the file's name."""

from dataclasses import replace
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg, plural
from svdlab.matrix import Column, Matrix, Reading
from svdlab.readers.arrays import read_matrix_market, read_npy
from svdlab.readers.decoding import decode_lines
from svdlab.readers.formats import Format
from svdlab.readers.grids import read_grid
from svdlab.readers.options import find_column, parse_overrides
from svdlab.readers.packing import Content, PathOrBytes, unpack
from svdlab.readers.packing import load_bytes as load_bytes
from svdlab.readers.tables.lines import split_lines
from svdlab.readers.tables.table import read_table
from svdlab.readers.typed import read_typed


def read_matrix(path_or_bytes: PathOrBytes, **overrides: Any) -> Matrix:
    """Read text, a typed matrix, a workbook, Parquet, .npy, .npz, .mat or Matrix Market.

    Any of them may be compressed. Overrides: `encoding`, `separator`, `decimal`, `sheet`,
    `skip_rows`, `skip_footer`, `header_rows`, `label_columns`, `missing_code` and `columns`.
    """
    return matrix_in(unpack(load_bytes(path_or_bytes), parse_overrides(overrides)))


def matrix_in(content: Content) -> Matrix:
    with content.remarks.offering_sheets(), np.errstate(all="ignore"):
        matrix = _read(content)
        missing = int(np.count_nonzero(np.isnan(matrix.values)))
        if missing == matrix.values.size:
            raise InputError(msg("No numbers were found: every cell is missing. Check the file."))
    counted = plural("{count:,} missing cell.", "{count:,} missing cells.", missing)
    matrix.notes.append(counted if missing else msg("No missing cells."))
    return matrix


def _read(content: Content) -> Matrix:
    overrides, remarks = content.overrides, content.remarks
    if content.format is Format.NPY:
        return _chosen(read_npy(content.data), content)
    if content.format is Format.MATRIX_MARKET:
        return _chosen(read_matrix_market(content.data[content.data.index(b"%") :]), content)
    if content.format is not Format.TEXT:
        return read_table(read_grid(content), overrides, remarks)
    lines = decode_lines(content)
    if overrides.separator is None and (typed := read_typed(lines)):
        return _chosen(typed, content)
    grid = split_lines(lines, overrides, remarks)
    del lines
    return read_table(grid, overrides, remarks)


def _chosen(matrix: Matrix, content: Content) -> Matrix:
    names = matrix.col_labels
    if not content.overrides.columns:
        return replace(matrix, _reading=Reading([], names, list(range(len(names)))))
    used = [find_column(wanted, names) for wanted in content.overrides.columns]
    others = {c: Column(matrix.values[:, c]) for c in sorted(set(range(len(names))) - set(used))}
    labels, reading = [names[column] for column in used], Reading([], names, used, others)
    return replace(matrix, values=matrix.values[:, used], col_labels=labels, _reading=reading)
