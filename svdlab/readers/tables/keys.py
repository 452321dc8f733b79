"""Columns of numbers that name the rows rather than measure them."""

import re

import numpy as np

from svdcore.arrays import Mask
from svdlab.readers.options import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.numbers import FRACTION, WORD
from svdlab.readers.tables.rows import Layout
from svdlab.wording import quoted


def is_key(cells: Cells, layout: Layout, column: int, numeric: Mask, remarks: Remarks) -> bool:
    """Whether a first column of numbers names the rows: an index, an id, a year."""
    values, others = cells.values[layout.body, column], int(numeric.sum()) - numeric[column]
    name = layout.names[column] if layout.names else None
    if not others:
        return False
    if name is not None and patterns.is_blank_corner(name):
        return True
    sample = [cell.strip() for cell in cells.grid.column(column, layout.body[:50])]
    is_unique = patterns.is_whole(values) and len(np.unique(values)) == len(values) > 2
    named_like_id = bool(name and (patterns.is_id_name(name) or patterns.names_rows(name)))
    text_follows = cells.kinds[layout.body[0], column + 1] == WORD
    if is_unique and patterns.is_counter(values):
        why = f"counts {values[0]:.0f}, {values[1]:.0f}, {values[2]:.0f}…"
        verdict = named_like_id or text_follows or (bool(name) and len(values) >= 10 and others > 1)
    elif is_unique and patterns.are_years(values) and patterns.is_monotonic(values):
        why, verdict = "looks like years", bool(name) or len(values) >= 5
    elif patterns.is_whole(values) and any(re.fullmatch(r"0\d+", cell) for cell in sample):
        why, verdict = "holds codes with leading zeros", bool(name)
    elif name and (cells.kinds[layout.body, column] == FRACTION).all():
        why, verdict = (
            "could hold dates or fractions",
            not (cells.kinds[layout.body, -1] == FRACTION).any(),
        )
    elif named_like_id and patterns.is_whole(values):
        why, verdict = "is named like an id", is_unique or text_follows or len(values) == 2
    elif patterns.is_whole(values) and _dwarfs_the_rest(cells, layout, column):
        why, verdict = (
            "looks like ids, far larger than the rest",
            not name and len(np.unique(values)) > 0.8 * len(values),
        )
    else:
        return False
    reading, other = ("row labels", 0) if verdict else ("data", 1)
    remarks.doubts.append(
        f"The first column{f', {quoted(name)},' if name else ''} {why}, and was read as {reading}. "
        f"If that is wrong, set the label columns to {other + column}."
    )
    return bool(verdict)


def _dwarfs_the_rest(cells: Cells, layout: Layout, column: int) -> bool:
    sizes = np.nan_to_num(np.abs(cells.values[layout.body[:200]]))
    return len(sizes) > 2 and bool(
        sizes[:, column].min() > max(1000, sizes[:, column + 1 :].max())
        and np.median(sizes[:, column]) > 100 * sizes[:, column + 1 :].max()
    )


def is_serial(cells: Cells, layout: Layout, column: int, remarks: Remarks) -> bool:
    """Whether a later column that is named like an id is one."""
    name = layout.names[column] if layout.names else None
    if name is None or (name and not patterns.is_id_name(name)):
        return False
    values = cells.values[layout.body, column]
    if not patterns.is_whole(values) or len(np.unique(values)) < max(len(values), 3):
        return False
    verdict = patterns.is_counter(values) or bool(patterns.CODE_NAME.fullmatch(name))
    remarks.doubts.append(
        f"Column {quoted(name or column + 1)} looks like an id, and was "
        f"{'left out' if verdict else 'read as data'}. If that is wrong, choose the columns."
    )
    return verdict
