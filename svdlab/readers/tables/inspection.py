"""A last look at the cells that were read, for anything that deserves a doubt."""

import numpy as np

from svdcore import InputError
from svdcore.arrays import Mask
from svdcore.messages import msg
from svdlab.advice import Advice, Cell
from svdlab.matrix import Matrix
from svdlab.readers.assembly import columns_of
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import odd_cells
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.layout import Layout
from svdlab.readers.tables.numbers import FLAGGED, NUMBER, OTHER_MARK, PERCENT, WORD
from svdlab.roles.profile import is_padded
from svdlab.wording import quoted


def inspect_cells(body: Body, matrix: Matrix) -> None:
    values, kinds = matrix.values, columns_of(body.kinds, matrix._reading.used)

    def doubt(code: str, mask: Mask) -> None:
        if count := int(np.count_nonzero(mask)):
            matrix.doubts.append(odd_cells.cell_doubt(code, _located(body, matrix, mask), count))

    if (infinite := np.isinf(values)).any():
        raise InputError(
            msg(
                "{cell} is infinite. Replace it with a number, or leave it blank.",
                cell=_located(body, matrix, infinite)[0].description,
            )
        )
    doubt(odd_cells.UNREAD, kinds == WORD)
    if kinds.max(initial=0) <= NUMBER:
        return
    doubt(odd_cells.OTHER_DECIMAL, kinds == OTHER_MARK)
    doubt(odd_cells.FOOTNOTE, kinds == FLAGGED)
    if (percents := (kinds == PERCENT).any(axis=0)).any():
        matrix.notes.append(msg("Percentages are fractions of 1: 12% is 0.12."))
        doubt(odd_cells.NO_PERCENT, (kinds == NUMBER) & percents & (values != 0))


def _located(body: Body, matrix: Matrix, mask: Mask) -> list[Cell]:
    """The first cells of the matrix that `mask` picks, each with its place in the file."""
    found, reading = [], matrix._reading
    first = np.flatnonzero(mask)[: odd_cells.MOST_TRACKED]
    for i, j in zip(*np.unravel_index(first, mask.shape), strict=True):
        row, column = int(i), reading.used[j]
        description = msg(
            "{text} at {place}, column {name}",
            text=quoted(body.cells.texts(row)[column]),
            place=body.cells.grid.place(row),
            name=quoted(matrix.col_labels[j]) if reading.has_header else column + 1,
        )
        found.append(Cell(int(i), reading.columns[column], float(matrix.values[i, j]), description))
    return found


def doubt_comma(layout: Layout, remarks: Remarks) -> None:
    """Lines such as 1,234 or 3,05 may be single numbers rather than two cells."""
    grid, rows = layout.pattern.grid, layout.body
    if grid.separator != "," or layout.pattern.width != 2 or layout.header:
        return
    pairs = [grid.cells(row) for row in rows[:1000]]
    if not all(len(x) == 2 and x[0].removeprefix("-").isdigit() and x[1].isdigit() for x in pairs):
        return
    are_thousands = all(len(high.lstrip("-")) <= 3 == len(low) for high, low in pairs)
    if rows.start or are_thousands or any(is_padded(low) for _, low in pairs):
        text = msg(
            "Each line was read as two cells, but could be one number with a comma in it. If so, "
            "set the separator to semicolon."
        )
        changes = {"separator": "semicolon"}
        remarks.doubts.append(
            Advice("comma", text, action=msg("Read as one number"), changes=changes)
        )


def doubt_empty_lines(layout: Layout, remarks: Remarks) -> None:
    """For rows that only their numbers lead back to."""
    pattern, body = layout.pattern, layout.body
    steps = np.diff(pattern.grid.line_numbers[body.start : body.stop])
    after_gaps = filter(pattern.follows_gap, (body.start + 1 + np.flatnonzero(steps > 1)).tolist())
    if (row := next(after_gaps, None)) is not None:
        text = msg(
            "An empty line above {place} counts as no row, so later rows have lower numbers than "
            "in the file. Write NA in it to keep it.",
            place=pattern.grid.place(row),
        )
        remarks.doubts.append(Advice("empty-lines", text))
