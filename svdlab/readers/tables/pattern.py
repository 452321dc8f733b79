"""What the rows of a table have in common, as a sample of its lines shows."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from statistics import fmean, median

import numpy as np

from svdcore.arrays import Floats
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD, parse_cell
from svdlab.roles.profile import count_words
from svdlab.roles.vocabulary import means

# Of a wider line, only this many cells at each end are looked at.
_FIRST_CELLS, _LAST_CELLS = 48, 12
_SAMPLE_LINES, _SAMPLE_CELLS = 200, 2000
MOST_HEADER_ROWS = 10
_MOST_VOTES_OF_SETTINGS = 2.5  # so that three rows outvote them
_WORDS_IN_A_CODE = 6
_USUAL_SHARE = 0.5  # of the sample: more than the notes around a table come to


def count_digits(text: str) -> int:
    return sum(map(str.isdigit, text[:200]))


@dataclass(frozen=True, eq=False)
class Line:
    """Some cells of a grid's `row`, by their places. It has `count`, and ends at the `filled`th."""

    row: int
    count: int
    filled: int
    cells: dict[int, str]
    kinds: dict[int, int]
    numbers: dict[int, float]

    @property
    def label(self) -> str:
        return self.cells[0]

    @property
    def caption(self) -> str:
        """The first word among the cells that could be labels."""
        return next((self.cells[x] for x in range(3) if self.kinds.get(x) == WORD), "")

    def shifted(self) -> "Line":
        """With a blank corner in front."""
        cells = {0: ""} | {place + 1: cell for place, cell in self.cells.items()}
        return _line(self.row, self.count + 1, self.filled + 1, cells)


_parse = lru_cache(maxsize=2048)(parse_cell)


def _line(row: int, count: int, filled: int, cells: dict[int, str]) -> Line:
    parsed = {place: _parse(cell[:500]) for place, cell in cells.items()}
    numbers = {place: value for place, (value, kind) in parsed.items() if kind >= NUMBER}
    return Line(row, count, filled, cells, {x: kind for x, (_, kind) in parsed.items()}, numbers)


def _read_line(grid: Grid, row: int) -> Line:
    count, cells = grid.counts[row], dict(enumerate(grid.cells(row, _FIRST_CELLS)))
    if more := min(count - len(cells), _LAST_CELLS):
        cells |= enumerate(grid.rows[row].rsplit(grid.joiner, more)[1:], count - more)
    return _line(row, count, grid.filled_width(row), {x: cell.strip() for x, cell in cells.items()})


class TextColumn:
    """What the cells of a column that holds no numbers have in common."""

    def __init__(self, cells: list[str]) -> None:
        filled = list(filter(None, cells))
        self.seen = Counter(filled)
        self.is_full = cells[len(cells) // 4 :].count("") <= 1
        # The ends of a sample may hold annotations and totals.
        self._filled = spread(filled[len(filled) // 4 : len(filled) - len(filled) // 8], 30)

    @cached_property
    def words(self) -> float:
        return fmean(map(count_words, self._filled))

    @cached_property
    def digits(self) -> float:
        """How many a cell has, if the cells are ids, dates or times; otherwise 0."""
        digits = list(map(count_digits, self._filled))
        is_coded = fmean(map(bool, digits)) >= 0.9 and self.words <= _WORDS_IN_A_CODE
        return median(digits) if is_coded else 0

    @cached_property
    def surprise(self) -> float:
        """How unlikely a level never seen is, by Good and Turing: the log of 1 / its chance."""
        singles = sum(count == 1 for count in self.seen.values())
        return max(math.log(self.seen.total() / (singles + 1)), 0)

    def agrees(self, cell: str) -> int:
        """1 if a cell is like the column's, -1 if it is unlike them, 0 if that cannot be told."""
        if not self.digits:
            return 0
        is_usual = count_digits(cell) and _without_digits(cell) in map(
            _without_digits, self._filled
        )
        return 1 if is_usual or 3 * count_digits(cell) >= self.digits else -1


def _without_digits(text: str) -> str:
    return "".join(filterfalse(str.isdigit, text[:200]))


class RowPattern:
    """`numeric` are the places that hold numbers, and `texts` the others that hold anything.

    `width` counts the cells of the table, and `used` those up to the last that is ever filled.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.line = cache(lambda row: _read_line(grid, row))
        cells = min(grid.counts[len(grid.rows) // 2], _FIRST_CELLS + _LAST_CELLS)
        rows = spread(range(len(grid.rows)), min(_SAMPLE_LINES, _SAMPLE_CELLS // cells))
        self.sample = _rows_among(list(map(self.line, rows)), grid.separator)
        self.usual_width = self.width = self.sample[0].count
        self.used = max(line.filled for line in self.sample)
        # Rows may leave off their last cells, so the header tells the width if any row reaches it.
        first = grid.counts[0]
        if first > self.width and grid.separator != " " and first in grid.counts[1:]:
            self.width = first
        self.numeric: list[int] = []
        self.texts: dict[int, TextColumn] = {}
        for place in self.sample[0].cells:
            kinds = [line.kinds[place] for line in self.sample]
            numbers = sum(kind >= NUMBER for kind in kinds)
            if numbers >= max(kinds.count(WORD), 1):
                self.numeric.append(place)
            elif WORD in kinds:
                self.texts[place] = TextColumn(
                    [x.cells[place] if x.kinds[place] > MISSING else "" for x in self.sample]
                )
        self.has_labels = 0 in self.texts
        self.has_lone_cells = fmean(line.filled == 1 for line in self.sample) >= _USUAL_SHARE
        self.is_typed = bool(self.numeric) or any(text.digits for text in self.texts.values())

    def fits(self, line: Line) -> bool:
        """Only separators and trailing text may be left off a row, or added to it."""
        needed = self.numeric[-1] + 1 if self.numeric else min(self.used, 2)
        # A last column for remarks may be named in the header, and left off every row.
        is_spare = line.filled == self.width + 1 and means(line.cells.get(self.width, ""), "remark")
        return line.count >= needed and line.filled - is_spare <= self.width

    def around(self, line: Line) -> list[Line]:
        """It and its neighbours."""
        return list(map(self.line, range(len(self.grid.rows))[max(line.row - 1, 0) : line.row + 2]))

    def below(self, line: Line) -> Floats:
        """The numbers of the sample's later rows, in the places where `line` has numbers."""
        rows = [row.numbers for row in self.sample if row.row > line.row]
        values = [[row.get(place, np.nan) for place in line.numbers] for row in rows]
        return np.array(values).reshape(len(rows), len(line.numbers))

    def first_column(self, line: Line) -> Floats:
        """Its numbers in the rows right under `line`."""
        rows = range(line.row + 1, self.sample[-1].row + 1)[:20]
        return np.array([self.line(row).numbers.get(0, np.nan) for row in rows])

    def follows_gap(self, row: int) -> bool:
        return row < len(self.grid.rows) and self.grid.follows_gap(row) and not self._is_spaced

    @cached_property
    def _is_spaced(self) -> bool:
        """In a double-spaced file a blank line means nothing."""
        steps = np.diff(self.grid.line_numbers[:200])
        return len(steps) > 2 and bool((steps > 1).mean() > 0.8)


def _rows_among(lines: list[Line], separator: str) -> list[Line]:
    """The lines of the likeliest layout: one width, and a number or none at the start."""
    layouts: dict[tuple[int, bool], list[Line]] = {}
    for line in lines:
        layouts.setdefault((line.count, 0 in line.numbers), []).append(line)

    def votes(alike: list[Line]) -> float:
        """Pairs and sentences have a small say however many they are, as they may be settings."""
        as_rows = as_settings = 0.0
        for line in alike:
            if line.count > 1 and (len(line.numbers) > 1 or 0 in line.numbers):
                as_rows += 1
            elif sum(map(bool, line.cells.values())) > 2 and separator != " ":
                as_rows += 0.6 if line.numbers else 0.2
            else:
                as_settings += 0.1 if line.numbers else 0.02
        return as_rows + min(as_settings, _MOST_VOTES_OF_SETTINGS)

    rows = max(layouts.values(), key=votes)
    alike = [line for line in lines if line.count == rows[0].count]
    if 3 * sum(bool(line.numbers) for line in alike) < len(alike):  # a table of text
        rows = alike
    else:
        rows = [line for line in alike if rows[0].row <= line.row <= rows[-1].row]
    if len(full := [line for line in rows if line.filled > 2 and line.numbers]) > 1:
        rows = [line for line in rows if line.filled > 2 or full[0].row < line.row < full[-1].row]
    # The upper lines may be a header, so they have a say only where there are few others.
    upper = next((i for i, line in enumerate(rows) if line.numbers), len(rows))
    if upper > MOST_HEADER_ROWS or upper == len(rows):
        upper = min(max(len(rows) // 3, 1), 4)
    return rows[upper:] or rows
