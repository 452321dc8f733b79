"""From a grid to a Matrix: the table's rows, its typed columns, their roles, then a last look."""

from dataclasses import replace
from typing import Any

from svdlab.matrix import Matrix, is_numbered
from svdlab.readers.assembly import assemble
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import inspection
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.layout import find_layout
from svdlab.roles.assignment import Purpose
from svdlab.roles.profile import CORNER


def read_table(
    grid: Grid, overrides: Overrides, remarks: Remarks, purpose: Purpose = "matrix"
) -> Matrix:
    overrides = overrides.with_defaults(grid.known).with_defaults(_as_exported(grid))
    layout = find_layout(grid, overrides, remarks, is_matrix=True)
    body = Body(layout, overrides.decimal, remarks)
    matrix = assemble(
        body.typed(), replace(overrides, decimal=body.cells.decimal), remarks, purpose
    )
    inspection.inspect_cells(body, matrix)
    if purpose == "new rows" and is_numbered(matrix.row_labels):
        inspection.doubt_empty_lines(layout, remarks)
    if overrides.separator is None:
        inspection.doubt_comma(layout, remarks)
    return matrix


def _as_exported(grid: Grid) -> dict[str, Any]:
    """Our own files have one header row and one label column, whatever the labels look like."""
    if not grid.rows[0].startswith(CORNER + grid.joiner):
        return {}
    known = {"skip_rows": 0, "skip_footer": 0, "header_rows": 1, "label_columns": 1}
    return {**known, "decimal": "." if grid.separator == "," else None}
