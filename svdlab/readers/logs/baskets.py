"""One basket to a line: its items, perhaps after an id or their number."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np

from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.logs.entries import Lines, summed_purchases
from svdlab.readers.logs.fields import Field, as_id
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.packed import are_packed, heads_baskets, unpacked
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import is_number
from svdlab.roles.vocabulary import means

_SAMPLE_LINES, _SAMPLE_CELLS = 300, 50
_ID_AND_COLON = re.compile(r"\w*\d ?[:：]")
_NUMBERED_HEADING = re.compile(r"(?i)(item|product|商品|品目)?[ _.]?\d+")


def may_be_baskets(grid: Grid, *, has_named_ids: bool) -> bool:
    """A quick look that spares most lists and tables a second reading."""
    if has_named_ids:
        return _heads_a_list_of_items(grid)
    rows = _sample(grid)
    return len(set(map(len, rows))) > 1 or not any(is_number(row[-1]) for row in rows if row)


def looks_like_baskets(grid: Grid) -> bool:
    """Items stand in any position, or lines have any length. No line has a gap."""
    rows = _sample(grid)
    if not rows or not all(map(all, rows)):
        return False
    lengths = Counter(map(len, rows))
    if max(lengths) == 1:
        return are_packed([row[0] for row in rows if row])
    if _heads_a_list_of_items(grid):
        return max(lengths) > 2
    is_ragged = len(lengths) > 2 and max(lengths.values()) < 0.8 * len(rows)
    items = [cell for row in rows for cell in row[1:]]
    if not items or fmean(map(is_number, items)) > 0.1:
        are_ids = all(cell.isdecimal() or not is_number(cell) for row in rows for cell in row)
        return is_ragged and are_ids and fmean(len(set(row)) == len(row) for row in rows) > 0.9
    positions = Counter(cell for _, cell in {place for row in rows for place in enumerate(row)})
    return is_ragged or fmean(positions[cell] > 1 for cell in items) > 0.25


def from_baskets(grid: Grid, remarks: Remarks) -> Log:
    body, sample = range(_has_header(grid), len(grid.rows)), _sample(grid)
    limits.RATINGS.check(sum(grid.filled_width(row) for row in body))
    has_sizes = all(row[:1] == [str(len(row) - 1)] for row in sample)
    has_ids = not has_sizes and (_heads_a_list_of_items(grid) or _starts_with_ids(sample))
    owners, cells = [], []
    for row, basket in zip(body, _baskets(grid, body), strict=True):
        owner = basket[0] if has_ids else str(grid.line_numbers[row])
        cells += (contents := basket[has_sizes or has_ids :])
        owners += [owner] * len(contents)
    if has_ids:
        remarks.notes.append(msg("Layout: one basket to a line, after the id of its user."))
    else:
        remarks.notes.append(
            msg("Layout: one basket to a line. Each is a user, named by the number of its line.")
        )
    users, items = Field.of(owners).as_ids(), Field.of(cells).as_ids()
    lines = Lines(users, items, np.ones(len(cells))).take(users.filled() & items.filled())
    if _heads_a_list_of_items(grid) or are_packed(lines.items.texts):
        lines = unpacked(lines, remarks)
    return summed_purchases(lines, remarks)


def _baskets(grid: Grid, rows: Iterable[int]) -> Iterator[list[str]]:
    has_colons = all(map(_ID_AND_COLON.match, spread(grid.rows, _SAMPLE_LINES)))
    for row in rows:
        first, *others = grid.cells(row, grid.filled_width(row))
        yield [*re.split("[:：]", first, maxsplit=1), *others] if has_colons else [first, *others]


def _sample(grid: Grid) -> list[list[str]]:
    rows = spread(range(_has_header(grid), len(grid.rows)), _SAMPLE_LINES)
    sample = [list(map(as_id, basket[:_SAMPLE_CELLS])) for basket in _baskets(grid, rows)]
    # Some programs fill short lines with a mark for missing values.
    for basket in sample:
        while basket and not basket[-1]:
            basket.pop()
    return sample


def _heads_a_list_of_items(grid: Grid) -> bool:
    return heads_baskets(grid.cells(0, grid.filled_width(0)))


def _has_header(grid: Grid) -> bool:
    """Columns called Item 1, Item 2 and so on, or one for all the items."""
    names = [cell.strip() for cell in grid.cells(0, grid.filled_width(0))]
    if len(names) <= 2 and means(names[-1], "basket"):
        return True
    if len(names) < max(map(grid.filled_width, spread(range(len(grid.rows)), _SAMPLE_LINES))):
        return False
    numbers = [int(re.sub(r"\D", "", x)[:9]) for x in names[1:] if _NUMBERED_HEADING.fullmatch(x)]
    counts_up = (
        len(numbers) == len(names) - 1 > 1 and numbers[0] <= 2 and set(np.diff(numbers)) == {1}
    )
    below = {cell.strip() for row in range(1, min(len(grid.rows), 200)) for cell in grid.cells(row)}
    return counts_up and below.isdisjoint(names[1:])


def _starts_with_ids(rows: list[list[str]]) -> bool:
    """Ids are never items, and have digits or are all different."""
    firsts = [row[0] for row in rows if row]
    if min(map(len, rows)) < 2 or not {x for row in rows for x in row[1:]}.isdisjoint(firsts):
        return False
    return all(re.search(r"\d", x) for x in firsts) or len(set(firsts)) == len(firsts) > 4
