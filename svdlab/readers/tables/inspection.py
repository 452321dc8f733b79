"""A last look at the values that were read, for anything that deserves a doubt."""

import re

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdlab.readers.options import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.columns import Roles
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import NUMBER, OTHER_MARK, PERCENT, WORD
from svdlab.readers.tables.rows import Layout
from svdlab.wording import counted, listed, quoted


def inspect_cells(
    cells: Cells, layout: Layout, roles: Roles, values: Floats, kinds: np.ndarray, remarks: Remarks
) -> None:
    def describe(mask: np.ndarray) -> list[str]:
        places = []
        for i, j in zip(*np.unravel_index(np.flatnonzero(mask)[:5], mask.shape), strict=True):
            row, column = layout.body[i], roles.numbers[j]
            own = roles.texts[roles.labels[0]][i] if roles.labels else ""
            label = f" ({quoted(own)})" if own else ""
            name = quoted(roles.names[column]) if layout.names else column + 1
            text = quoted(cells.texts(row)[column])
            places.append(f"{text} at {cells.grid.place(row)}{label}, column {name}")
        return places

    if (infinite := np.isinf(values)).any():
        raise InputError(
            f"{describe(infinite)[0]} is infinite. Replace it with a number, or leave it blank."
        )
    if (stray := kinds == WORD).any():
        remarks.doubts.append(
            f"{counted(int(stray.sum()), 'cell')} among the numbers could not be read, and became "
            f"missing: {'; '.join(describe(stray))}. Correct the file if that is not intended."
        )
    if kinds.max() <= NUMBER:
        return
    if (odd := kinds == OTHER_MARK).any():
        remarks.doubts.append(
            f"The file mixes decimal points and commas: {describe(odd)[0]} was read as "
            f"{values[odd][0]:g}. Check such cells in the preview."
        )
    if (percents := (kinds == PERCENT).any(axis=0)).any():
        remarks.notes.append("Percentages are fractions of 1: 12% is 0.12.")
        if (bare := (kinds == NUMBER) & percents & (values != 0)).any():
            remarks.doubts.append(
                f"{describe(bare)[0]} has no % sign, unlike others in its column, and was not "
                "divided by 100. Write the column one way."
            )


def doubt_comma(grid: Grid, layout: Layout, remarks: Remarks) -> None:
    """Lines such as 1,234 or 3,05 may be single numbers rather than two cells."""
    if grid.separator != "," or max(grid.counts) != 2:
        return
    lines = [",".join(grid.cells(row)) for row in layout.body[:1000]]
    if not all(re.fullmatch(r"-?\d+,\d+", line) for line in lines):
        return
    first = layout.body[0]
    if first and grid.counts[first - 1] == 2:
        return
    grouped = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", line) for line in lines)
    if first or grouped or any(re.search(r",0\d", line) for line in lines):
        remarks.doubts.append(
            f"{quoted(lines[0])} was read as two cells, but could be one number. If so, set the "
            "separator to semicolon."
        )


def doubt_totals(
    values: Floats, row_labels: list[str], col_labels: list[str], remarks: Remarks
) -> None:
    for kind, labels, lines in ("row", row_labels, values), ("column", col_labels, values.T):
        ends = {*labels[:2000], *labels[-2:]} if len(labels) > 2 else set()
        totals = set(filter(patterns.TOTAL.fullmatch, ends))
        with np.errstate(all="ignore"):
            last, sums = lines[-1, :50], lines[:-1, :50].sum(axis=0)
            if kind == "row" and len(lines) > 4 and (np.abs(lines[:-1, :50]) < last).all():
                totals |= {labels[-1]} if np.allclose(sums, last, rtol=1e-6, atol=0) else set()
        if totals:
            remarks.doubts.append(
                f"The {kind} {listed(map(quoted, sorted(totals)))} looks like a summary of "
                "others, and was kept. It may dominate the result: leave it out if so."
            )


def doubt_codes(values: Floats, remarks: Remarks) -> None:
    """Instruments and surveys write -9999 or 99 for a missing value."""
    for extreme in np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None):
        if not re.fullmatch(r"-?9{2,}(\.9+)?", f"{extreme:.10g}"):
            continue
        others = np.abs(values[(values != extreme) & ~np.isnan(values)])
        repeats = extreme < 0 or extreme > 99 or np.count_nonzero(values == extreme) > 2
        if others.size and repeats and 3 * others.max() < abs(extreme):
            remarks.doubts.append(
                f"{extreme:.10g} is far from every other value, and was read as a number. If it "
                "marks missing cells, set it as the missing code."
            )
