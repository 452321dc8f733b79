"""Rows, columns and values that may not belong in the matrix, and would dominate it."""

import re

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural
from svdlab.matrix import Matrix, is_numbered
from svdlab.readers.tables import patterns
from svdlab.wording import quoted

# How many times the next largest they must be. Columns in different units are common, and
# standardising evens them out. A program's own tallies stand at either end of its rows.
_COLUMN_FACTOR, _ROW_FACTOR, _END_ROW_FACTOR = 30, 10, 3
_FEW_ROWS, _FEW_COLUMNS = 5, 2


def doubt_dwarfing(matrix: Matrix) -> list[str]:
    return dwarfing_columns(matrix) or _dwarfing_rows(matrix)


def doubt_missing_codes(values: Floats) -> list[str]:
    """Instruments and surveys write -9999 or 99 for a missing value."""
    doubts: list[str] = []
    for extreme in np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None):
        if not re.fullmatch(r"-?9{2,}(\.9+)?", f"{extreme:.10g}"):
            continue
        others = np.abs(values[(values != extreme) & ~np.isnan(values)])
        repeats = extreme < 0 or extreme > 99 or np.count_nonzero(values == extreme) > 2
        if others.size and repeats and 3 * others.max() < abs(extreme):
            doubts.append(
                msg(
                    "{value:.10g} is far from every other value, and was read as a number. If it "
                    "marks missing cells, set it as the missing code.",
                    value=extreme,
                )
            )
    return doubts


def doubt_totals(matrix: Matrix) -> list[str]:
    doubts: list[str] = []
    rows = _named_totals(matrix.row_labels)
    if _ends_in_sum(matrix.values[:, :50]):
        rows.add(matrix.row_labels[-1])
    if rows:
        doubts.append(
            msg(
                "The row {names} looks like a summary of others, and was kept. It may dominate "
                "the result: leave it out if so.",
                names=listed(map(quoted, sorted(rows))),
            )
        )
    if columns := _named_totals(matrix.col_labels):
        doubts.append(
            msg(
                "The column {names} looks like a summary of others, and was kept. It may dominate "
                "the result: leave it out if so.",
                names=listed(map(quoted, sorted(columns))),
            )
        )
    return doubts


def _named_totals(labels: list[str]) -> set[str]:
    ends = {*labels[:2000], *labels[-2:]} if len(labels) > 2 else set()
    return set(filter(patterns.TOTAL.fullmatch, ends))


def _ends_in_sum(values: Floats) -> bool:
    last, above = values[-1], values[:-1]
    if len(values) < 5 or not (np.abs(above[0]) < last).all():
        return False
    is_largest = (np.abs(above) < last).all()
    return bool(is_largest and np.allclose(above.sum(axis=0), last, rtol=1e-6, atol=0))


def dwarfing_columns(matrix: Matrix) -> list[str]:
    values = matrix.values
    if len(values) < (5 if matrix._reading.has_header else 20):
        return []  # a small bare matrix is an exercise, and meant as typed
    sample = np.fmax(np.abs(values[:: len(values) // 100 + 1]), 0)
    # The typical size, so that one large row does not count against its columns.
    sizes = np.sort(sample, axis=0)[3 * len(sample) // 4]
    if not (columns := _far_above(sizes, _FEW_COLUMNS, _COLUMN_FACTOR)):
        return []
    names = [quoted(matrix.col_labels[column]) for column in columns]
    if all(any(name in doubt for doubt in matrix.doubts) for name in names):
        return []
    return [
        plural(
            "Column {names} dwarfs the others, and will decide the result. If it is no "
            "measurement, change its role; if it is in other units, standardise.",
            "Columns {names} dwarf the others, and will decide the result. If they are no "
            "measurements, change their roles; if they are in other units, standardise.",
            len(columns),
            names=listed(names),
        )
    ]


def _dwarfing_rows(matrix: Matrix) -> list[str]:
    values, labels = matrix.values, matrix.row_labels
    if len(values) < (20 if is_numbered(labels[:20]) else 8):
        return []
    squares = np.einsum("ij,ij->i", values, values)
    gaps = np.flatnonzero(np.isnan(squares))
    for part in np.array_split(gaps, len(gaps) * values.shape[1] // 100_000 + 1):
        squares[part] = np.fmax(values[part] ** 2, 0).sum(axis=1)
    rows = _far_above(np.sqrt(squares), _FEW_ROWS, _END_ROW_FACTOR)
    if not all(row < _FEW_ROWS or row >= len(values) - _FEW_ROWS for row in rows) or len(rows) < 2:
        rows = _far_above(np.sqrt(squares), _FEW_ROWS, _ROW_FACTOR)
    if not rows or not squares[rows].sum() > squares.sum() / 2:
        return []
    return [
        plural(
            "The row {names} dwarfs the others, and will decide the result. If it is a summary or "
            "a mistake, leave it out.",
            "The rows {names} dwarf the others, and will decide the result. If they are summaries "
            "or mistakes, leave them out.",
            len(rows),
            names=listed(quoted(labels[row]) for row in rows),
        )
    ]


def _far_above(sizes: Floats, most: int, factor: float) -> list[int]:
    """Up to `most` indices, and under half of all, whose sizes exceed all others by `factor`."""
    order = np.argsort(-sizes)[: min(most, (int(np.count_nonzero(sizes)) - 1) // 2) + 1]
    steps = np.flatnonzero(sizes[order[:-1]] > factor * sizes[order[1:]])
    return sorted(map(int, order[: steps[-1] + 1])) if len(steps) else []
