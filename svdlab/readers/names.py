"""Row or column names in a file of their own, such as genes.tsv or barcodes.tsv."""

from dataclasses import replace

from svdcore import InputError
from svdcore.messages import msg
from svdlab.matrix import Matrix, distinct, numbered
from svdlab.readers.grids import read_grid
from svdlab.readers.options import Overrides
from svdlab.readers.packing import unpack
from svdlab.readers.tables.grid import JOINER, Grid, spread
from svdlab.readers.tables.numbers import clean_label, is_number
from svdlab.wording import quoted

_SAMPLE_COLUMNS = 50  # a sheet's key is among its first columns


class NamedError(InputError):
    """The file fits a side that has its names already."""


def mentions_labels(matrix: Matrix, data: bytes) -> bool:
    """Whether a column of this file holds most of the row or column labels of the table's file."""
    reading = matrix._reading
    sides = [set(matrix.row_labels)] if reading.labels else []
    sides += [set(matrix.col_labels)] if reading.has_header else []
    if not sides:
        return False
    grid = _grid(data)
    rows = range(len(grid.rows))
    for column in range(min(max(grid.counts), _SAMPLE_COLUMNS)):
        cells = set(map(clean_label, grid.column(column, rows)))
        if any(2 * len(labels & cells) > min(len(labels), len(rows)) for labels in sides):
            return True
    return False


def with_row_names(matrix: Matrix, data: bytes) -> Matrix:
    grid, (rows, columns) = _grid(data), matrix.values.shape
    if not _fits(grid, rows):
        raise _mismatch(grid, rows, columns)
    _check_unnamed(matrix.row_labels)
    return replace(matrix, row_labels=_names(grid, rows))


def with_column_names(matrix: Matrix, data: bytes) -> Matrix:
    grid, (rows, columns), reading = _grid(data), matrix.values.shape, matrix._reading
    if not _fits(grid, columns):
        raise _mismatch(grid, rows, columns)
    if reading.has_header:
        _check_unnamed(matrix.col_labels)
    labels = _names(grid, columns)
    named = dict(zip(reading.used, labels, strict=False))
    names = distinct([named.get(index, name) for index, name in enumerate(reading.columns)])
    reading = replace(reading, columns=names, has_header=True)
    return replace(matrix, col_labels=labels, _reading=reading)


def _check_unnamed(labels: list[str]) -> None:
    """Labels that only count, from 0 or 1, name nothing."""
    if labels not in (numbered(len(labels)), ["0", *numbered(len(labels) - 1)]):
        raise NamedError(
            msg(
                "The table has names of its own, such as {name}, and that file does not hold "
                "them. To join it, give it a column of those names.",
                name=quoted(labels[0]),
            )
        )


def _grid(data: bytes) -> Grid:
    grid = read_grid(unpack(data, Overrides()), prose=True)
    if grid.separator not in ("", "\t", JOINER) and (
        grid.separator in " 、" or len(set(grid.counts)) > 1
    ):  # a name to a line, with spaces or commas in it
        return read_grid(unpack(data, Overrides(separator=JOINER)), prose=True)
    return grid


def _fits(grid: Grid, count: int) -> bool:
    """The count alone tells whether there is a header."""
    return len(grid.rows) - count in (0, 1)


def _names(grid: Grid, count: int) -> list[str]:
    """The second column if it holds words that tell rows apart, as symbols beside ids do."""
    rows = range(len(grid.rows) - count, len(grid.rows))
    first, second = (list(map(clean_label, grid.column(column, rows))) for column in (0, 1))
    are_words = not any(map(is_number, spread(second, 20)))
    if are_words and len(set(second) - {""}) > 0.8 * count:
        return [name or other for name, other in zip(second, first, strict=True)]
    return first


def _mismatch(grid: Grid, rows: int, columns: int) -> InputError:
    return InputError(
        msg(
            "The number of names is {names:,}, but the matrix is {rows:,}×{columns:,}. Give one "
            "name to a line, in the matrix's order, and check that the files of row and column "
            "names are not swapped.",
            names=len(grid.rows),
            rows=rows,
            columns=columns,
        )
    )
