"""A grid's cells as two arrays: their values and their kinds."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.readers.expansion import LONG_CELL, Expansion
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import numbers
from svdlab.readers.tables.grid import Grid, spread

# pandas cannot tell a blank from a missing mark, so the first rows are parsed cell by cell.
_FIRST_ROWS = 10
_CHUNK_CELLS, _DECIMAL_CELLS = 500_000, 2400
_FEWEST_FOR_PANDAS, _WIDEST_FOR_PANDAS = 50, 6000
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


def parse_cells(grid: Grid, width: int, decimal: str | None, remarks: Remarks) -> Cells:
    total = len(grid.rows)
    Expansion(in_long_cells=sum(map(len, grid.rows)) - LONG_CELL * width * total).check()
    decimal = decimal or numbers.choose_decimal(_marked_columns(grid), grid.separator, remarks)
    if "decimal" not in grid.known:
        is_point = decimal == "."
        remarks.notes.append(
            msg("Decimal mark: point.") if is_point else msg("Decimal mark: comma.")
        )
    shape = total, width
    cells = Cells(grid, np.full(shape, np.nan), np.zeros(shape, np.uint8), decimal)

    middle = (
        range(_FIRST_ROWS, total)
        if total > _FEWEST_FOR_PANDAS and width <= _WIDEST_FOR_PANDAS
        else range(0)
    )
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


def _marked_columns(grid: Grid) -> Iterator[Sequence[str]]:
    """A sample of the rows, chiefly those that hold a point or a comma, by column."""
    marks = {".", ",", "．", "，"} - {grid.joiner}
    # A spread of the rows usually shows the marks; only if not are all rows searched.
    searches = (
        [row for row in rows if any(map(row.__contains__, marks))]
        for rows in (spread(grid.rows, 300), grid.rows)
    )
    rows = next(filter(None, searches), [])
    count = int(np.clip(_DECIMAL_CELLS // max(grid.counts), 5, 300))
    sample = [*spread(rows, count), *spread(grid.rows, count // 4)] if rows else []
    return zip_longest(*(spread(row.split(grid.joiner), 1000) for row in sample), fillvalue="")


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
