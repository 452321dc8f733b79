"""The last stage that all tables share: which rows are the header."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from svdcore.messages import listed, msg, plural
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.descriptions import (
    are_roles,
    are_roles_in_full,
    are_types,
    declared_apart,
)
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import is_number

_INSPECTED_CELLS = 200


@dataclass(frozen=True)
class Header:
    """`rows` hold the names, and the body starts at row `end`.

    `apart` are the columns that a row of types or roles declares to be no measurements.
    """

    rows: list[int]
    end: int
    apart: set[int] = field(default_factory=set)


def find_header(
    grid: Grid, overrides: Overrides, remarks: Remarks, detect: Callable[[], Header]
) -> Header:
    """`detect` judges by the cells, which differs between tables of numbers and of text."""
    count = overrides.header_rows
    if count is not None and overrides.skip_rows is not None:
        header = _counted(grid, 0, count)
    else:
        header = _with_dashes(grid, _with_types(grid) or detect())
        if count is not None:
            header = _counted(grid, header.rows[0] if header.rows else header.end, count)
        elif overrides.skip_rows is not None and not header.rows:
            header = replace(header, end=0)
    if skipped := (header.rows[0] if header.rows else header.end):
        remarks.notes.append(
            plural(
                "Skipped {count:,} title line above the table.",
                "Skipped {count:,} title lines above the table.",
                skipped,
            )
        )
    if header.rows:
        places = listed(map(grid.place, range(header.rows[0], header.end)))
        remarks.notes.append(msg("Header: {places}.", places=places))
    else:
        remarks.notes.append(msg("Header: none."))
    return header


def joined_names(levels: Iterable[Sequence[str]]) -> list[str]:
    """One name for each column, from the cells of several header rows."""
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]


def _counted(grid: Grid, first: int, count: int) -> Header:
    end = min(first + count, len(grid.rows))
    typed = _with_types(grid)
    if typed and (typed.rows[0], typed.end) == (first, end):
        return typed
    return Header(list(range(first, end)), end)


def _with_types(grid: Grid) -> Header | None:
    """Names, then a row of types, of roles, or both."""
    for row in range(1, min(len(grid.rows) - 1, 4)):
        if grid.counts[row] != grid.counts[0] or _has_number(grid, row):
            return None
        types, roles = _types_and_roles(grid, row)
        end = row + bool(types) + bool(roles)
        # Answers such as c, d, c look like types too, but have no numbers below them.
        if end > row and any(_has_number(grid, x) for x in range(end, len(grid.rows))[:5]):
            names = [above for above in range(row) if grid.filled_width(above) > 1] or [0]
            return Header(names, end, declared_apart(types, roles))
    return None


def _types_and_roles(grid: Grid, row: int) -> tuple[list[str], list[str]]:
    """The cells of each, from `row` on, if a row above names every column."""
    cells, below = (grid.cells(x, _INSPECTED_CELLS) for x in (row, row + 1))
    if not any(all(grid.cells(above)[1:]) for above in range(row)):
        return [], []
    if are_types(cells):
        return grid.cells(row), grid.cells(row + 1) if are_roles(below) else []
    return [], grid.cells(row) if are_roles_in_full(cells) else []


def _with_dashes(grid: Grid, header: Header) -> Header:
    """A row of units may be nothing but dashes."""
    has_more = bool(header.rows) and header.end + 1 < len(grid.rows)
    if has_more and not grid.rows[header.end].strip(grid.joiner + " -–—"):
        return replace(header, end=header.end + 1)
    return header


def _has_number(grid: Grid, row: int) -> bool:
    return any(map(is_number, grid.cells(row, _INSPECTED_CELLS)))
