"""A table as named columns of text, for everything that is not a matrix."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.matrix import distinct
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.block import find_block
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.header import find_header, joined_names
from svdlab.readers.tables.header_over_text import header_over_text
from svdlab.readers.tables.numbers import choose_decimal, clean_label, is_number, parse_cell
from svdlab.readers.tables.patterns import TOTAL

_BATCH_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Records:
    """`body` indexes the grid's rows. A column without a name has its number, from 1.

    Columns are cut from the rows on demand. A cell that a short row lacks is blank.
    """

    grid: Grid
    body: range
    names: list[str]
    has_header: bool
    decimal: str | None

    def __len__(self) -> int:
        return len(self.body)

    def sample(self, column: int, count: int = 200) -> list[str]:
        """About `count` cells from all over a column."""
        return list(map(clean_label, self.grid.column(column, spread(self.body, count))))

    def codes(self, column: int) -> tuple[Indices, list[str]]:
        """Each cell's index among the distinct ones, in order of appearance. 007 is not 7."""
        index: dict[str, int] = {}
        codes = np.empty(len(self), np.intp)
        for start in range(0, len(self), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            local, cells = _factorised(self.grid.column(column, self.body[batch]))
            codes[batch] = np.array([index.setdefault(x, len(index)) for x in cells])[local]
        merged, texts = _factorised(list(map(clean_label, index)))
        return merged[codes], texts

    def texts(self, column: int) -> list[str]:
        codes, texts = self.codes(column)
        return [texts[code] for code in codes.tolist()]

    def numbers(self, column: int, remarks: Remarks) -> tuple[Floats, Indices]:
        """Each cell's value, or NaN, and its kind as `parse_cell` gives it."""
        codes, texts = self.codes(column)
        decimal = self.decimal or choose_decimal(texts[:1000], self.grid.separator, remarks)
        values, kinds = np.array([parse_cell(text, decimal) for text in texts]).reshape(-1, 2).T
        return values[codes], kinds.astype(np.intp)[codes]

    def check_rows(self, fewest: int = 0) -> None:
        """Refuse a row with more cells than there are columns, or with under `fewest`."""
        width, counts = (
            len(self.names),
            np.array(self.grid.counts[self.body.start : self.body.stop]),
        )
        for row in (
            self.body.start + np.flatnonzero((counts > width) | (counts < fewest))
        ).tolist():
            if self.grid.counts[row] < fewest or self.grid.filled_width(row) > width:
                raise self.grid.ragged(row, width)


def find_records(
    grid: Grid, overrides: Overrides, remarks: Remarks, known: re.Pattern[str] | None = None
) -> Records:
    """`known` matches whole column names that are usual in this kind of table."""
    overrides = overrides.with_defaults(grid.known)
    grid = find_block(grid, overrides, remarks)
    width = Counter(spread(grid.counts, 1000)).most_common(1)[0][0]
    header = find_header(grid, overrides, remarks, lambda: header_over_text(grid, width, known))
    given = _given_names(grid, header.rows, width) if header.rows else [""] * width
    if len(given) > 1 and not given[-1] and all(row.endswith(grid.joiner) for row in grid.rows):
        given.pop()  # a separator ends every line
    names = distinct([name or str(index + 1) for index, name in enumerate(given)])
    footer = _total_rows(grid, remarks) if overrides.skip_footer is None else overrides.skip_footer
    body = range(header.end, max(len(grid.rows) - footer, header.end))
    return Records(grid, body, names, bool(header.rows), overrides.decimal)


def _total_rows(grid: Grid, remarks: Remarks) -> int:
    """1 if the last row is a spreadsheet's total: that word, blanks and numbers."""
    label, *rest = map(clean_label, grid.cells(-1))
    if not (TOTAL.fullmatch(label) and "" in rest and all(map(is_number, filter(None, rest)))):
        return 0
    remarks.notes.append(msg("Skipped the total on {place}.", place=grid.place(-1)))
    return 1


def _given_names(grid: Grid, rows: list[int], width: int) -> list[str]:
    levels = [list(map(clean_label, grid.cells(row))) for row in rows]
    size = max(map(len, levels))
    # R leaves out the cell above the row names. A separator may also end every row but the header.
    is_shifted = grid.quotes_first_column or grid.filled_width(-1) == width
    if size == width - 1 and is_shifted:
        levels, size = [["", *level] for level in levels], width
    levels = [level + [""] * (size - len(level)) for level in levels]
    # Group names above a full row of names add nothing.
    while len(levels) > 1 and not all(levels[0]) and all(levels[1]):
        del levels[0]
    return joined_names(levels)


def _factorised(cells: list[str]) -> tuple[Indices, list[Any]]:
    codes, found = pd.factorize(np.array(cells, dtype=object))
    return codes, list(found)
