"""From a grid to a Matrix: the block, its cells, rows and columns, then a last look."""

from typing import Any

import numpy as np

from svdlab import limits
from svdlab.matrix import Column, Matrix, Reading, distinct, numbered
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import inspection, patterns
from svdlab.readers.tables.block import find_block
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.cells import parse_cells
from svdlab.readers.tables.columns import Roles, assign_roles
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import BLANK, NUMBER
from svdlab.readers.tables.outsiders import doubt_dwarfing, doubt_missing_codes, doubt_totals
from svdlab.readers.tables.rows import find_layout


def read_table(grid: Grid, overrides: Overrides, remarks: Remarks) -> Matrix:
    exported = _as_exported(grid)
    overrides = overrides.with_defaults(grid.known).with_defaults(exported)
    grid = find_block(grid, overrides, remarks)
    cells = parse_cells(grid, overrides.decimal, remarks)
    body = Body(cells, find_layout(cells, overrides, remarks))
    roles = assign_roles(body, overrides, remarks, seek_codes=not exported)
    limits.check_shape(len(body), len(roles.numbers))

    values = _columns_of(cells.values[body.rows], roles.numbers)
    reading = _reading(body, roles, overrides.missing_code, remarks.sheets)
    if overrides.missing_code is not None:
        values[values == overrides.missing_code] = np.nan
    inspection.inspect_cells(body, roles, values, _columns_of(body.kinds, roles.numbers), remarks)
    if overrides.separator is None:
        inspection.doubt_comma(grid, body.layout.body, remarks)

    rows = _row_labels(list(map(body.texts, roles.labels))) or numbered(len(body))
    columns = [body.names[column] for column in roles.numbers]
    groups = _groups(body, roles, reading.columns)
    matrix = Matrix(values, rows, columns, remarks.notes, remarks.doubts, groups, reading)
    codes = doubt_missing_codes(values) if overrides.missing_code is None else []
    outsiders = doubt_totals(matrix)
    if not (codes or outsiders):  # either would also explain why something is so large
        outsiders = doubt_dwarfing(matrix)
    matrix.doubts.extend(codes + outsiders)
    return matrix


def _as_exported(grid: Grid) -> dict[str, Any]:
    """Our own files have one header row and one label column, whatever the labels look like."""
    if not grid.rows[0].startswith(patterns.CORNER + grid.joiner):
        return {}
    known = {"skip_rows": 0, "skip_footer": 0, "header_rows": 1, "label_columns": 1}
    return {**known, "decimal": "." if grid.separator == "," else None}


def _columns_of(array: np.ndarray, columns: list[int]) -> np.ndarray:
    """By a slice where the columns are a run, which is far faster."""
    is_run = columns == list(range(columns[0], columns[-1] + 1))
    return np.ascontiguousarray(array[:, slice(columns[0], columns[-1] + 1) if is_run else columns])


def _row_labels(levels: list[list[str]]) -> list[str]:
    if len(levels) == 1:
        return list(levels[0])
    return [" / ".join(filter(None, parts)) for parts in zip(*levels, strict=True)]


def _groups(body: Body, roles: Roles, names: list[str]) -> dict[str, list[str]]:
    return {
        names[column] if body.has_header else f"column {column + 1}": body.texts(column)
        for column in roles.texts
        if column not in roles.numbers
        and (column not in roles.labels or len(set(body.texts(column))) < len(body))
    }


def _reading(body: Body, roles: Roles, missing_code: float | None, sheets: list[str]) -> Reading:
    outside = sorted(set(range(body.cells.width)).difference(roles.numbers))
    # Codes such as 007 stand among the first columns; of many others, the numbers are enough.
    is_plain = np.isin(body.kinds[:, outside], (BLANK, NUMBER)).all(axis=0)
    written = {*outside[:20], *roles.texts, *np.array(outside, int)[~is_plain].tolist()}
    body.load_texts(sorted(written))
    others = {}
    for column in outside:
        numbers = body.values(column)
        numbers = np.where(np.isinf(numbers) | (numbers == missing_code), np.nan, numbers)
        others[column] = Column(numbers, body.texts(column) if column in written else None)
    in_force = {"decimal": body.cells.decimal, "missing_code": missing_code}
    overrides = {name: value for name, value in in_force.items() if value is not None}
    names = distinct(body.names)
    return Reading(sheets, names, roles.numbers, others, roles.labels, body.has_header, overrides)
