"""The reader's doubts that the user has not dealt with yet."""

from contextlib import suppress

from svdcore import InputError
from svdlab.advice import Advice
from svdlab.matrix import Matrix, distinct
from svdlab.readers.tables.odd_cells import cell_doubt
from svdlab.shaping.columns import Columns
from svdlab.shaping.options import LayoutOptions, RefiningOptions


def open_doubts(matrix: Matrix, options: LayoutOptions) -> list[str]:
    """A doubt is settled once all its columns have another role, or all its rows are left out.

    A doubt about cells loses each one that is edited, or whose row or column is so dealt with.
    """
    if not any(isinstance(doubt, Advice) for doubt in matrix.doubts):
        return matrix.doubts
    columns = _settled_columns(Columns(matrix), options)
    rows = set(options.drop_rows if isinstance(options, RefiningOptions) else ())
    names = distinct(matrix.col_labels)
    edited = {(row, names[column]) for row, column, _ in options.edits if column < len(names)}

    def remainder(doubt: str) -> str:
        if not isinstance(doubt, Advice):
            return doubt
        if doubt.cells:
            cells = [
                cell
                for cell in doubt.cells
                if cell.column not in columns and (cell.row, cell.column) not in edited
                if rows.isdisjoint(_names_of_row(matrix, cell.row))
            ]
            return cell_doubt(doubt.code, cells) if cells else ""
        is_settled = set() < set(doubt.columns) <= columns or set() < set(doubt.rows) <= rows
        return "" if is_settled else doubt

    return list(filter(None, map(remainder, matrix.doubts)))


def _settled_columns(columns: Columns, options: LayoutOptions) -> set[str]:
    settled: set[str] = set()
    with suppress(InputError):  # shaping says what is wrong
        roles = columns.roles(options)
        settled |= {name for name, role in roles.items() if role != columns.read_as[name]}
        for value in map(columns.find, options.pivot[2:]):
            settled |= set(columns.names) - {value}
    return settled


def _names_of_row(matrix: Matrix, row: int) -> tuple[str, str]:
    label = matrix.row_labels[row]
    return label, f"{label} ({row + 1})"
