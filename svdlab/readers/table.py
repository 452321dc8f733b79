"""The pipeline from a grid to a Matrix: cells, rows, columns, then a last look at the values."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svdcore import InputError
from svdcore.arrays import Floats
from svdlab import limits
from svdlab.matrix import Matrix, Reading, distinct, numbered
from svdlab.readers import patterns
from svdlab.readers.cells import Cells, parse_cells
from svdlab.readers.columns import Roles, assign_roles
from svdlab.readers.grid import Grid
from svdlab.readers.numbers import NUMBER, OTHER_MARK, PERCENT, WORD
from svdlab.readers.options import Overrides, Report
from svdlab.readers.rows import Layout, find_layout
from svdlab.wording import counted, listed, quoted


def read_table(grid: Grid, overrides: Overrides, report: Report, sheets: list[str]) -> Matrix:
    if grid.rows[0].startswith(patterns.CORNER + grid.joiner):
        overrides = _as_exported(overrides, grid)
    cells = parse_cells(grid, overrides.decimal, report)
    layout = find_layout(cells, overrides, report)
    roles = assign_roles(cells, layout, overrides, report)
    limits.check_shape(len(layout.body), len(roles.numbers))
    values, kinds = (
        _block(array, layout.body, roles.numbers) for array in (cells.values, cells.kinds)
    )
    _inspect_cells(cells, layout, roles, values, kinds, report)
    if overrides.separator is None:
        _doubt_comma(grid, layout, report)

    parts = zip(*(roles.texts[column] for column in roles.labels), strict=True)
    row_labels = [" / ".join(filter(None, part)) for part in parts] or numbered(len(values))
    col_labels = (
        [roles.names[c] for c in roles.numbers] if layout.names else numbered(values.shape[1])
    )
    _doubt_totals(values, row_labels, col_labels, report)
    names = distinct(roles.names)
    groups = {
        names[column] if layout.names else f"column {column + 1}": texts
        for column, texts in roles.texts.items()
        if column not in roles.numbers
        and (column not in roles.labels or len(set(texts)) < len(texts))
    }
    reading = Reading(sheets, names, roles.numbers)
    return Matrix(values, row_labels, col_labels, report.notes, report.doubts, groups, reading)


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


def _inspect_cells(
    cells: Cells, layout: Layout, roles: Roles, values: Floats, kinds: np.ndarray, report: Report
) -> None:
    def describe(mask: np.ndarray) -> list[str]:
        places = []
        for i, j in zip(*np.unravel_index(np.flatnonzero(mask)[:5], mask.shape), strict=True):
            row, column = layout.body[i], roles.numbers[j]
            label = f" ({quoted(roles.texts[roles.labels[0]][i])})" if roles.labels else ""
            name = quoted(roles.names[column]) if layout.names else column + 1
            text = quoted(cells.texts(row)[column])
            places.append(f"{text} at {cells.grid.place(row)}{label}, column {name}")
        return places

    if (infinite := np.isinf(values)).any():
        raise InputError(
            f"{describe(infinite)[0]} is infinite. Replace it with a number, or leave it blank."
        )
    if (stray := kinds == WORD).any():
        report.doubts.append(
            f"{counted(int(stray.sum()), 'cell')} among the numbers could not be read, and became "
            f"missing: {'; '.join(describe(stray))}. Correct the file if that is not intended."
        )
    if kinds.max() <= NUMBER:
        return
    if (odd := kinds == OTHER_MARK).any():
        report.doubts.append(
            f"The file mixes decimal points and commas: {describe(odd)[0]} was read as "
            f"{values[odd][0]:g}. Check such cells in the preview."
        )
    if (percents := (kinds == PERCENT).any(axis=0)).any():
        report.notes.append("Percentages are fractions of 1: 12% is 0.12.")
        if (bare := (kinds == NUMBER) & percents & (values != 0)).any():
            report.doubts.append(
                f"{describe(bare)[0]} has no % sign, unlike others in its column, and was not "
                "divided by 100. Write the column one way."
            )


def _doubt_comma(grid: Grid, layout: Layout, report: Report) -> None:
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
        report.doubts.append(
            f"{quoted(lines[0])} was read as two cells, but could be one number. If so, set the "
            "separator to semicolon."
        )


def _doubt_totals(
    values: Floats, row_labels: list[str], col_labels: list[str], report: Report
) -> None:
    for kind, labels, lines in ("row", row_labels, values), ("column", col_labels, values.T):
        ends = {*labels[:2], *labels[-2:]} if len(labels) > 2 else set()
        totals = set(filter(patterns.TOTAL.fullmatch, ends))
        with np.errstate(all="ignore"):
            last, sums = lines[-1, :50], lines[:-1, :50].sum(axis=0)
            if kind == "row" and len(lines) > 4 and (np.abs(lines[:-1, :50]) < last).all():
                totals |= {labels[-1]} if np.allclose(sums, last, rtol=1e-6, atol=0) else set()
        if totals:
            report.doubts.append(
                f"The {kind} {listed(map(quoted, sorted(totals)))} looks like a summary of the "
                "others, and was kept. It may dominate the result: leave it out if so."
            )
