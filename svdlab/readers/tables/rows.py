"""Which rows are title, header, data and footnote."""

from dataclasses import dataclass

import numpy as np

from svdcore import InputError
from svdlab.readers.options import Overrides, Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.header import column_names, find_header
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD, clean_label
from svdlab.readers.tables.tally import Tally
from svdlab.wording import counted, listed, quoted


@dataclass(frozen=True)
class Layout:
    """`names` has one entry per column, and is empty without a header."""

    names: list[str]
    body: list[int]


def find_layout(cells: Cells, overrides: Overrides, remarks: Remarks) -> Layout:
    table = Tally(cells, remarks)
    if overrides.header_rows is not None and overrides.skip_rows is not None:
        top = overrides.header_rows
        header = list(range(min(top, len(cells.values))))
    else:
        header, top = find_header(table, quiet=overrides.header_rows is not None)
        if overrides.header_rows is not None:
            first = header[0] if header else top
            top = first + overrides.header_rows
            header = list(range(first, min(top, len(cells.values))))
        if overrides.skip_rows is not None and not header:
            top = 0
    if skipped := (header[0] if header else top):
        remarks.notes.append(f"Skipped {counted(skipped, 'title line')} above the table.")
    names = column_names(table, header)
    places = listed(cells.grid.place(row) for row in header)
    remarks.notes.append(f"Header: {places or 'none'}.")

    if overrides.skip_footer is None:
        bottom = _find_bottom(table, top)
    else:
        bottom = len(cells.values) - overrides.skip_footer
    if not (body := _body(table, top, max(bottom, top), header)):
        raise InputError("No rows of numbers are left below the header. Skip fewer rows.")
    if bottom < len(cells.values):
        remarks.notes.append(
            f"Skipped {counted(len(cells.values) - bottom, 'line')} below the table, from "
            f"{quoted(cells.grid.cells(bottom)[0])} on {cells.grid.place(bottom)}."
        )
    return Layout(names, body)


def _find_bottom(table: Tally, top: int) -> int:
    bottom = len(table.fits)
    # Everything after a blank line is a note, if no row of it is complete.
    for row in range(bottom - 1, top, -1):
        if table.numbers[row] == table.numeric.sum() or table.cells.kinds[row, 0] >= NUMBER:
            break
        if table.grid.follows_gap(row) and not (table.fits & (table.numbers > 1))[row:].any():
            bottom = row
    while bottom - 1 > top and _is_footnote(table, bottom - 1):
        bottom -= 1
    while bottom - 2 > top and (label := _total_label(table, bottom - 1)):
        bottom -= 1
        table.remarks.doubts.append(
            f"The row {quoted(label)} on {table.grid.place(bottom)} looks like a summary, and "
            "was left out. To keep it, set the footer rows to 0."
        )
    return bottom


def _is_footnote(table: Tally, row: int) -> bool:
    if table.cells.kinds[row, 0] != WORD or table.numbers[row] == table.numeric.sum():
        return False
    is_bare = not table.numbers[row] and MISSING not in table.cells.kinds[row]
    if is_bare and (table.numeric[0] or not table.fits[row]):
        return True
    first_cell = table.grid.cells(row)[0] if table.fits[row] else " ".join(table.grid.cells(row))
    is_sparse = not table.fits[row] or not table.numbers[row]
    return is_sparse and bool(patterns.FOOTNOTE.match(first_cell))


def _total_label(table: Tally, row: int) -> str | None:
    texts = map(clean_label, table.cells.texts(row)[:3] + table.cells.texts(row)[-1:])
    return next(filter(patterns.TOTAL.fullmatch, texts), None)


def _body(table: Tally, top: int, bottom: int, header: list[int]) -> list[int]:
    """The rows between, less headings and repeats of the header. A ragged row is refused."""
    headers = {table.grid.rows[row] for row in header if table.words[row]}
    skipped = set()
    for row in map(int, top + np.flatnonzero((~table.fits | (table.words > 0))[top:bottom])):
        is_heading = table.grid.counts[row] == 1 and table.cells.kinds[row, 0] == WORD
        if table.grid.rows[row] in headers or (is_heading and not table.fits[row]):
            skipped.add(row)
        elif not table.fits[row]:
            raise table.ragged(row)
    if skipped:
        table.remarks.doubts.append(
            f"Skipped headings inside the table: "
            f"{listed(map(table.grid.place, sorted(skipped)))}"
            ". If they start separate tables, keep one table to a file."
        )
    return [row for row in range(top, bottom) if row not in skipped]
