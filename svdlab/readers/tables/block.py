"""The block of rows that agrees with itself, without the name–value lines around it.

Titles and footnotes without numbers are left to the later stages, since they may be a header.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from svdcore.messages import msg, plural
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.descriptions import are_units
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import NUMBER, WORD, parse_cell
from svdlab.wording import quoted

_REACH = 2000  # the most lines that stand above or below a table
_INSPECTED_CELLS = 12


class _Row(NamedTuple):
    """What a glance at a row shows. `numbers` counts among its first and last cells."""

    width: int
    filled: int
    numbers: int
    first_kind: int
    name: str

    @property
    def is_pair(self) -> bool:
        """A name, and at most one value."""
        return self.first_kind == WORD and self.filled <= 2

    @property
    def is_setting(self) -> bool:
        return self.name.endswith((":", "：", "="))


def _glance(grid: Grid, row: int) -> _Row:
    cells = grid.cells(row, _INSPECTED_CELLS)
    if grid.counts[row] > _INSPECTED_CELLS:
        cells += grid.rows[row].rstrip(grid.joiner).rsplit(grid.joiner, 2)[1:]
    kinds = [parse_cell(cell)[1] for cell in cells]
    numbers = sum(kind >= NUMBER for kind in kinds)
    name, filled = cells[0].strip(), grid.filled_width(row)
    if cells[1:2] in (["="], [":"]):  # split at spaces, the sign is a cell of its own
        name, filled = name + cells[1], 2
    return _Row(grid.counts[row], filled, numbers, kinds[0], name)


@dataclass(frozen=True)
class _Body:
    """What the rows of the table have in common."""

    width: int
    starts_with_number: bool

    def has(self, row: _Row) -> bool:
        if row.width != self.width or not row.numbers:
            return False
        return row.first_kind != WORD if self.starts_with_number else not self.is_aside(row)

    def is_aside(self, row: _Row) -> bool:
        """Whether a line reads as a name and its value, which no row of the table does."""
        if row.first_kind != WORD:
            return False
        if self.starts_with_number:
            return row.is_pair or row.width != self.width
        is_wordy = row.width != self.width and 2 * row.numbers <= min(row.filled, _INSPECTED_CELLS)
        return is_wordy or (row.is_pair and row.filled < self.width)

    def excludes(self, row: _Row) -> bool:
        """Whether an aside cannot be a row with blanks."""
        return self.is_aside(row) and (self.starts_with_number or row.width != self.width)


def _likeliest_body(sample: Iterable[_Row]) -> _Body:
    """Rows with one number at most have a small say, however many: they may be the settings."""
    telling, others = Counter[_Body](), dict[_Body, float]()
    for row in sample:
        body = _Body(row.width, row.first_kind >= NUMBER)
        if row.width > 1 and (row.numbers > 1 or body.starts_with_number):
            telling[body] += 1
        else:
            others[body] = others.get(body, 0) + (0.1 if row.numbers else 0.001)
    scores = {body: telling[body] + min(others.get(body, 0), 2.5) for body in [*telling, *others]}
    return max(scores, key=scores.__getitem__)


def find_block(grid: Grid, overrides: Overrides, remarks: Remarks) -> Grid:
    edges, top, bottom = _Edges(grid), 0, len(grid.rows)
    if edges.body.width < 2 and not edges.body.starts_with_number:
        return grid
    if overrides.skip_rows is None:
        top = edges.top()
    if overrides.skip_footer is None:
        bottom = max(edges.bottom(), top + 1)
    for run in filter(None, (range(top), range(bottom, len(grid.rows)))):
        _remark_on(run, edges, remarks)
    return grid.keep(range(top, bottom))


class _Edges:
    """Looks at rows from each end inwards, so that a clean table costs next to nothing."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.row = grid, cache(partial(_glance, grid))
        rows = range(len(grid.rows))
        self.body = _likeliest_body(map(self.row, rows if len(rows) < 200 else spread(rows, 60)))

    def top(self) -> int:
        head = range(min(len(self.grid.rows), _REACH))
        first = next((row for row in head if self._is_run(row, row + 1)), 0)
        valued = [row for row in range(first) if self._is_valued_aside(row)]
        if not valued:
            return 0
        rest = range(valued[-1] + 1, first)
        is_under_header = any(map(self._is_header, range(valued[-1])))
        has_header = any(map(self._is_header, rest))
        if is_under_header and not (has_header or self.body.starts_with_number):
            return 0  # these are short rows of the table
        is_apart = (
            any(self._is_header(row) or self.row(row).filled == 1 for row in rest)
            or any(map(self._follows_gap, [*rest, first]))
            or self._are_settings(valued)
        )
        return self._below_text_pairs(rest) if is_apart else 0

    def bottom(self) -> int:
        total = len(self.grid.rows)
        tail = range(total - 1, max(total - _REACH, 0) - 1, -1)
        last = next((row for row in tail if self.body.has(self.row(row))), total)
        for start in range(last + 1, total):
            first, rest = self.row(start), range(start, total)
            if not self.body.is_aside(first):
                continue
            valued = [row for row in rest if self._is_valued_aside(row)]
            is_marker = first.filled == 1 and self.body.excludes(first)
            if valued and (self._follows_gap(start) or is_marker or self._are_settings(valued)):
                return start
        return total

    def _is_run(self, *rows: int) -> bool:
        return all(row < len(self.grid.rows) and self.body.has(self.row(row)) for row in rows)

    def _is_valued_aside(self, row: int) -> bool:
        line = self.row(row)
        is_bare_value = line.width == 1 < self.body.width
        return line.numbers > 0 and (is_bare_value or self.body.is_aside(line))

    def _is_header(self, row: int) -> bool:
        line = self.row(row)
        is_wide = line.filled >= max(self.body.width - 1, min(self.body.width, 3))
        return is_wide and not self.body.has(line) and not self._is_valued_aside(row)

    def _follows_gap(self, row: int) -> bool:
        """In a double-spaced file a blank line means nothing."""
        middle = len(self.grid.rows) // 2
        around = range(max(middle - 1, 1), min(middle + 3, len(self.grid.rows)))
        return self.grid.follows_gap(row) and not all(map(self.grid.follows_gap, around))

    def _are_settings(self, rows: Sequence[int]) -> bool:
        """Several different names, or one with a colon. Ids have digits, or repeat."""
        lines = [line for line in map(self.row, rows) if self.body.excludes(line)]
        worded = {line.name for line in lines if not re.search(r"\d", line.name)}
        return len(worded) > 1 or any(line.is_setting for line in lines)

    def _below_text_pairs(self, rest: range) -> int:
        """Above two columns, the last pair of words may be the header, and the others are not."""
        if self.body.width > 2 or not rest:
            return rest.start
        has_units = len(rest) > 1 and are_units(self.grid.cells(rest[-1]))
        return rest[-2 if has_units else -1]


def _remark_on(run: range, edges: _Edges, remarks: Remarks) -> None:
    grid = edges.grid
    where = {"text": quoted(edges.row(run[0]).name), "place": grid.place(run[0])}
    remarks.notes.append(
        plural(
            "Skipped {count:,} line of details outside the table, {text} on {place}.",
            "Skipped {count:,} lines of details outside the table, from {text} on {place}.",
            len(run),
            **where,
        )
    )
    like_rows = [row for row in run if edges.row(row).numbers > 1 and edges.row(row).width > 2]
    # Nothing but their shape sets apart lines that adjoin the rows.
    inner, outer = (run[0] - 1, run[0]) if run[0] else (run.stop, run[-1])
    adjoins = edges.body.has(edges.row(inner)) and not grid.follows_gap(max(inner, outer))
    is_attached = adjoins and edges.row(outer).numbers and not edges.row(outer).is_setting
    leaves_little = len(grid.rows) - len(run) < 3 < len(run)
    if len(like_rows) > max(2, len(run) // 2) or is_attached or leaves_little:
        remarks.doubts.append(
            msg(
                "The lines from {text} on {place} hold numbers, but are unlike the table's rows "
                "and were skipped. If they are data, set the lines to skip or the footer rows.",
                **where,
            )
        )
