"""The pipeline from a grid to a Matrix: cells, rows, columns, then a last look at the values."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svdlab import limits
from svdlab.matrix import Column, Matrix, Reading, distinct, numbered
from svdlab.readers.options import Overrides, Remarks
from svdlab.readers.tables import inspection, patterns
from svdlab.readers.tables.cells import Cells, parse_cells
from svdlab.readers.tables.columns import Roles, assign_roles
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import BLANK, NUMBER, clean_label
from svdlab.readers.tables.rows import Layout, find_layout


def read_table(grid: Grid, overrides: Overrides, remarks: Remarks, sheets: list[str]) -> Matrix:
    if grid.rows[0].startswith(patterns.CORNER + grid.joiner):
        overrides = _as_exported(overrides, grid)
    cells = parse_cells(grid, overrides.decimal, remarks)
    layout = find_layout(cells, overrides, remarks)
    roles = assign_roles(cells, layout, overrides, remarks)
    limits.check_shape(len(layout.body), len(roles.numbers))
    values, kinds = (
        _block(array, layout.body, roles.numbers) for array in (cells.values, cells.kinds)
    )
    if overrides.missing_code is None:
        inspection.doubt_codes(values, remarks)
    else:
        values[values == overrides.missing_code] = np.nan
    inspection.inspect_cells(cells, layout, roles, values, kinds, remarks)
    if overrides.separator is None:
        inspection.doubt_comma(grid, layout, remarks)

    parts = zip(*(roles.texts[column] for column in roles.labels), strict=True)
    row_labels = [" / ".join(filter(None, part)) for part in parts] or numbered(len(values))
    col_labels = (
        [roles.names[c] for c in roles.numbers] if layout.names else numbered(values.shape[1])
    )
    inspection.doubt_totals(values, row_labels, col_labels, remarks)
    names = distinct(roles.names)
    groups = {
        names[column] if layout.names else f"column {column + 1}": texts
        for column, texts in roles.texts.items()
        if column not in roles.numbers
        and (column not in roles.labels or len(set(texts)) < len(texts))
    }
    others = _other_columns(cells, layout, roles, overrides.missing_code)
    in_force = {"decimal": cells.decimal, "missing_code": overrides.missing_code}
    in_force = {name: value for name, value in in_force.items() if value is not None}
    reading = Reading(
        sheets, names, roles.numbers, others, roles.labels, bool(layout.names), in_force
    )
    return Matrix(values, row_labels, col_labels, remarks.notes, remarks.doubts, groups, reading)


def _other_columns(
    cells: Cells, layout: Layout, roles: Roles, missing_code: float | None
) -> dict[int, Column]:
    others = {}
    for index in sorted(set(range(cells.width)).difference(roles.numbers)):
        numbers, written = cells.values[layout.body, index], roles.texts.get(index)
        numbers[np.isinf(numbers) | (numbers == missing_code)] = np.nan
        if written is None and not np.isin(cells.kinds[layout.body, index], (BLANK, NUMBER)).all():
            written = list(map(clean_label, cells.grid.column(index, layout.body)))
        others[index] = Column(numbers, written)
    return others


def _as_exported(overrides: Overrides, grid: Grid) -> Overrides:
    """Our own files have one header row and one label column, whatever the labels look like."""
    known: dict[str, Any] = {"skip_rows": 0, "skip_footer": 0, "header_rows": 1, "label_columns": 1}
    known["decimal"] = "." if grid.separator == "," else None
    return replace(overrides, **{n: x for n, x in known.items() if getattr(overrides, n) is None})


def _block(array: NDArray[np.generic], rows: list[int], columns: list[int]) -> np.ndarray:
    """array[rows][:, columns], by slices where they are runs, which is far faster."""

    def index(items: list[int]) -> slice | list[int]:
        is_run = items == list(range(items[0], items[-1] + 1))
        return slice(items[0], items[-1] + 1) if is_run else items

    return np.ascontiguousarray(array[index(rows)][:, index(columns)])
