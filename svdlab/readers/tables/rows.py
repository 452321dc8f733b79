"""Which rows of a table of numbers are title, header, data and footnote."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from svdcore import InputError
from svdcore.messages import listed, msg, plural
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.header import find_header
from svdlab.readers.tables.header_over_numbers import column_names, header_over_numbers
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD
from svdlab.readers.tables.side_rows import above_summaries, below_side_rows
from svdlab.readers.tables.tally import Tally
from svdlab.wording import quoted


@dataclass(frozen=True)
class Layout:
    """`names` has one entry per column, and is empty without a header.

    `apart` are the columns that the header declares to be no measurements.
    """

    names: list[str]
    body: list[int]
    apart: set[int]


def find_layout(cells: Cells, overrides: Overrides, remarks: Remarks) -> Layout:
    table, is_open = Tally(cells), overrides.header_rows is None
    detect = partial(header_over_numbers, table, remarks.doubts if is_open else [], strict=is_open)
    header = find_header(cells.grid, overrides, remarks, detect)
    top, total = header.end, len(cells.values)
    if is_open:
        top = below_side_rows(table, top, bool(header.rows), remarks)
    if overrides.skip_footer is None:
        bottom = above_summaries(table, top, _above_footnotes(table, top), remarks)
    else:
        bottom = total - overrides.skip_footer
    if not (body := _body(table, top, max(bottom, top), header.rows, remarks)):
        raise InputError(msg("No rows of numbers are left below the header. Skip fewer rows."))
    if bottom < total:
        # So much below so little is seldom a footnote.
        is_most = overrides.skip_footer is None and total - bottom > max(3 * len(body), 20)
        (remarks.doubts if is_most else remarks.notes).append(
            plural(
                "Skipped {count:,} line below the table, from {text} on {place}.",
                "Skipped {count:,} lines below the table, from {text} on {place}.",
                total - bottom,
                text=quoted(cells.grid.cells(bottom)[0]),
                place=cells.grid.place(bottom),
            )
        )
    return Layout(column_names(table, header.rows), body, header.apart)


def _above_footnotes(table: Tally, top: int) -> int:
    bottom = len(table.fits)
    # Everything after a blank line is a note, if no row of it is complete.
    for row in range(bottom - 1, top, -1):
        is_numbered_note = table.words[row] and not table.fits[row]
        if table.numbers[row] == table.numeric.sum() or (
            table.numeric[0] and table.cells.kinds[row, 0] >= NUMBER and not is_numbered_note
        ):
            break
        if table.fits[row] and table.numbers[row] > 1:
            break
        if table.grid.follows_gap(row):
            bottom = row
    while bottom - 1 > top and _is_footnote(table, bottom - 1):
        bottom -= 1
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


def _body(table: Tally, top: int, bottom: int, header: list[int], remarks: Remarks) -> list[int]:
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
        remarks.doubts.append(
            msg(
                "Skipped headings inside the table: {places}. If they start separate tables, keep "
                "one table to a file.",
                places=listed(map(table.grid.place, sorted(skipped))),
            )
        )
    return [row for row in range(top, bottom) if row not in skipped]
