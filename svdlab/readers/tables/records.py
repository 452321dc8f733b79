"""A table as named columns of text, for everything that is not a matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdlab.matrix import distinct
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.layout import find_layout, joined_names
from svdlab.readers.tables.numbers import choose_decimal, clean_label, parse_cell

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
        decimal = self.decimal or choose_decimal([texts[:1000]], self.grid.separator, remarks)
        values, kinds = np.array([parse_cell(text, decimal) for text in texts]).reshape(-1, 2).T
        return values[codes], kinds.astype(np.intp)[codes]

    def check_rows(self, fewest: int = 0) -> None:
        """Refuse a row with more cells than there are columns, or with under `fewest`."""
        width, counts = len(self.names), self.grid.widths[self.body.start : self.body.stop]
        odd = self.body.start + np.flatnonzero((counts > width) | (counts < fewest))
        for row in odd.tolist():
            if self.grid.counts[row] < fewest or self.grid.filled_width(row) > width:
                raise self.grid.ragged(row, width)


def find_records(
    grid: Grid, overrides: Overrides, remarks: Remarks, headings: str = "heading"
) -> Records:
    """`headings` is the topic of the names that are usual in this kind of table."""
    overrides = overrides.with_defaults(grid.known)
    layout = find_layout(grid, overrides, remarks, is_matrix=False, headings=headings)
    given = _given_names(layout.header) or [""] * layout.pattern.usual_width
    if len(given) > 1 and not given[-1] and all(row.endswith(grid.joiner) for row in grid.rows):
        given.pop()  # a separator ends every line
    names = distinct([name or str(index + 1) for index, name in enumerate(given)])
    return Records(grid, layout.body, names, bool(layout.header), overrides.decimal)


def _given_names(header: list[list[str]]) -> list[str]:
    size = max(map(len, header), default=0)
    levels = [level + [""] * (size - len(level)) for level in header]
    # Group names above a full row of names add nothing.
    while len(levels) > 1 and not all(levels[0]) and all(levels[1]):
        del levels[0]
    return joined_names(levels)


def _factorised(cells: list[str]) -> tuple[Indices, list[Any]]:
    codes, found = pd.factorize(np.array(cells, dtype=object))
    return codes, list(found)
