"""A grid's cells as two arrays: their values and their kinds."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.expansion import LONG_CELL, Expansion
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import numbers
from svdlab.readers.tables.grid import Grid, spread

# Titles, headers and footnotes sit within these, where a blank must be told from a missing mark.
HEAD_ROWS, _TAIL_ROWS = 40, 10
_CHUNK_CELLS = 500_000
_WIDEST_FOR_PANDAS = 6000
_PLAIN = str.maketrans("", "", "0123456789eE+-.")
_MISSING_FOR_PANDAS = [
    "",
    "NaN",
    *(form(mark) for mark in numbers.MISSING_MARKS for form in (str.lower, str.upper)),
]


@dataclass(frozen=True)
class Cells:
    """One row per row of the grid, cut or padded to the table's width."""

    grid: Grid
    values: Floats
    kinds: NDArray[np.uint8]
    decimal: str

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def texts(self, row: int) -> list[str]:
        return (self.grid.cells(row) + [""] * self.width)[: self.width]


def parse_cells(grid: Grid, decimal: str | None, remarks: Remarks) -> Cells:
    width, total = _table_width(grid), len(grid.rows)
    # Headers and labels are not charged, so a matrix right at the limit still passes.
    limits.check_shape(max(total - 1, 1), max(width - 1, 1))
    Expansion(in_long_cells=sum(map(len, grid.rows)) - LONG_CELL * width * total).check()
    decimal = decimal or numbers.choose_decimal(_marked_cells(grid), grid.separator, remarks)
    remarks.notes.append(
        msg("Decimal mark: point.") if decimal == "." else msg("Decimal mark: comma.")
    )
    shape = total, width
    cells = Cells(grid, np.full(shape, np.nan), np.zeros(shape, np.uint8), decimal)

    middle = range(HEAD_ROWS, total - _TAIL_ROWS) if width <= _WIDEST_FOR_PANDAS else range(0)
    bulk = [row for row in middle if grid.counts[row] == width and "\0" not in grid.rows[row]]
    step = max(_CHUNK_CELLS // width, 500)  # pandas pays per column on every call
    for start in range(0, len(bulk), step):
        _parse_in_bulk(cells, bulk[start : start + step], decimal)
    parse = lru_cache(maxsize=10_000)(partial(numbers.parse_cell, decimal=decimal))
    for row in set(range(total)).difference(bulk):
        texts = cells.texts(row)
        end = 1 if width > 20 and _parse_plain(cells, row, texts, decimal) else width
        cells.values[row, :end], cells.kinds[row, :end] = zip(*map(parse, texts[:end]), strict=True)
    return cells


def _table_width(grid: Grid) -> int:
    """The commonest width of rows with numbers, or the header's if some such row reaches it."""
    rows = range(len(grid.rows))
    votes: Counter[int] = Counter()
    for row in spread(rows, 100 if len(rows) < 1000 else 30):
        ends = (
            grid.rows[row].split(grid.joiner, 20)[:20] + grid.rows[row].rsplit(grid.joiner, 20)[1:]
        )
        votes[grid.counts[row]] += min(sum(map(numbers.is_number, set(ends))), 2)
    width = votes.most_common(1)[0][0]
    if grid.counts[0] > width and grid.counts[0] in grid.counts[1:] and grid.separator != " ":
        return grid.counts[0]
    if grid.separator != " " and grid.counts[0] > 20 * width:
        raise InputError(msg("The first line is far longer than the rest. Check the separator."))
    return width


def _marked_cells(grid: Grid) -> list[str]:
    """A sample of the cells of rows that hold a point or a comma."""
    marks = {".", ",", "．", "，"} - {grid.joiner}
    # A spread of the rows usually shows the marks; only if not are all rows searched.
    searches = (
        [row for row in rows if any(map(row.__contains__, marks))]
        for rows in (spread(grid.rows, 300), grid.rows)
    )
    rows = next(filter(None, searches), [])
    sample = spread(rows, int(np.clip(3000 // max(grid.counts), 5, 300)))
    return [cell for row in sample for cell in spread(row.split(grid.joiner), 1000)]


def _parse_plain(cells: Cells, row: int, texts: list[str], decimal: str) -> bool:
    """In one call, if the row holds nothing but plain numbers after its first cell."""
    joined = "".join(texts[1:])
    if joined.translate(_PLAIN) or (decimal == "," and "." in joined):
        return False
    try:
        cells.values[row, 1:] = np.array(texts[1:], dtype=np.float64)
    except ValueError:
        return False
    cells.kinds[row, 1:] = numbers.NUMBER
    return True


def _parse_in_bulk(cells: Cells, rows: list[int], decimal: str) -> None:
    """pandas reads the plain columns; each distinct cell of the others is parsed once."""
    grid = cells.grid
    frame = pd.read_csv(
        io.BytesIO("\n".join([*(grid.rows[row] for row in rows), ""]).encode(errors="replace")),
        sep=grid.joiner,
        decimal=decimal if decimal != grid.joiner else "\x1e",
        header=None,
        quoting=csv.QUOTE_NONE,
        na_values=_MISSING_FOR_PANDAS,
        keep_default_na=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    where = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else np.array(rows)
    odd = [index for index, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf"]
    odd_kinds = []
    for index in odd:
        codes, texts = pd.factorize(frame[index])
        parsed = [numbers.parse_cell(str(text), decimal) for text in texts.tolist()]
        values, kinds = np.array([*parsed, (np.nan, numbers.MISSING)])[codes].T
        frame[index] = values
        odd_kinds.append(kinds)
    cells.values[where] = frame.to_numpy(dtype=np.float64)
    cells.kinds[where] = numbers.NUMBER
    if (gaps := np.isnan(cells.values[where])).any():
        cells.kinds[where] = np.where(gaps, np.uint8(numbers.MISSING), np.uint8(numbers.NUMBER))
    for index, kinds in zip(odd, odd_kinds, strict=True):
        cells.kinds[where, index] = kinds
