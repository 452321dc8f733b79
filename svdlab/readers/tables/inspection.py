"""A last look at the cells that were read, for anything that deserves a doubt."""

import re

import numpy as np
from numpy.typing import NDArray

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import listed, msg, plural
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.columns import Roles
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import FLAGGED, NUMBER, OTHER_MARK, PERCENT, WORD
from svdlab.wording import quoted


def inspect_cells(
    body: Body, roles: Roles, values: Floats, kinds: NDArray[np.uint8], remarks: Remarks
) -> None:
    def first(mask: Mask) -> str:
        return _located(body, roles, mask)[0]

    if (infinite := np.isinf(values)).any():
        raise InputError(
            msg(
                "{cell} is infinite. Replace it with a number, or leave it blank.",
                cell=first(infinite),
            )
        )
    if (stray := kinds == WORD).any():
        remarks.doubts.append(
            plural(
                "{count:,} cell among the numbers could not be read, and became missing: {cells}. "
                "Correct the file if that is not intended.",
                "{count:,} cells among the numbers could not be read, and became missing: {cells}. "
                "Correct the file if that is not intended.",
                stray.sum(),
                cells=listed(_located(body, roles, stray)),
            )
        )
    if kinds.max() <= NUMBER:
        return
    if (odd := kinds == OTHER_MARK).any():
        remarks.doubts.append(
            msg(
                "The file mixes decimal points and commas: {cell} was read as {value:g}. Check "
                "such cells in the preview.",
                cell=first(odd),
                value=values[odd][0],
            )
        )
    if (flagged := kinds == FLAGGED).any():
        remarks.doubts.append(
            msg(
                "Marks after numbers were taken for footnotes: {cell} was read as {value:g}. If "
                "they mean something else, correct the file.",
                cell=first(flagged),
                value=values[flagged][0],
            )
        )
    if (percents := (kinds == PERCENT).any(axis=0)).any():
        remarks.notes.append(msg("Percentages are fractions of 1: 12% is 0.12."))
        if (bare := (kinds == NUMBER) & percents & (values != 0)).any():
            remarks.doubts.append(
                msg(
                    "{cell} has no % sign, unlike others in its column, and was not divided by "
                    "100. Write the column one way.",
                    cell=first(bare),
                )
            )


def _located(body: Body, roles: Roles, mask: Mask) -> list[str]:
    """The first few cells of the matrix that `mask` picks, each with its place in the file."""
    found: list[str] = []
    for i, j in zip(*np.unravel_index(np.flatnonzero(mask)[:5], mask.shape), strict=True):
        row, column = body.layout.body[i], roles.numbers[j]
        place = body.cells.grid.place(row)
        if roles.labels and (label := body.texts(roles.labels[0])[i]):
            place = msg("{place} ({label})", place=place, label=quoted(label))
        found.append(
            msg(
                "{text} at {place}, column {name}",
                text=quoted(body.cells.texts(row)[column]),
                place=place,
                name=quoted(body.names[column]) if body.has_header else column + 1,
            )
        )
    return found


def doubt_comma(grid: Grid, rows: list[int], remarks: Remarks) -> None:
    """Lines such as 1,234 or 3,05 may be single numbers rather than two cells."""
    if grid.separator != "," or max(grid.counts) != 2:
        return
    lines = [",".join(grid.cells(row)) for row in rows[:1000]]
    has_two_names = rows[0] > 0 and grid.counts[rows[0] - 1] == 2
    if has_two_names or not all(re.fullmatch(r"-?\d+,\d+", line) for line in lines):
        return
    grouped = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", line) for line in lines)
    if rows[0] or grouped or any(re.search(r",0\d", line) for line in lines):
        remarks.doubts.append(
            msg(
                "{line} was read as two cells, but could be one number. If so, set the separator "
                "to semicolon.",
                line=quoted(lines[0]),
            )
        )
