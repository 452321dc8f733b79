"""Marked lines: comments, or rows whose label happens to start with such a mark."""

import re
from collections.abc import Container
from dataclasses import replace
from itertools import pairwise

from svdcore.messages import msg, plural
from svdlab.advice import Advice
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.descriptions import are_types, are_units
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import MISSING_MARKS, is_number
from svdlab.roles.vocabulary import means
from svdlab.wording import quoted

_MARK = re.compile(r'\s*"?(#+|%+|//|[!^@]|\*(?= +[^\W\d]))\s*')
_OPENINGS = frozenset('#%/!^@*" \t\u3000')  # a test of the first character spares most lines
# Rank #2, # of staff, % change, @name and ^DJI are labels too.
_LABEL = re.compile(r"\s*(#\d|# of |%[^%]|[@^])")
_HASHTAG = re.compile(r"\s*#[^\W\d]")
_SPREADSHEET_ERRORS = tuple(mark.upper() for mark in MISSING_MARKS if mark.startswith("#"))
_INSPECTED_CELLS = 30


def is_marked(line: str) -> bool:
    found = _MARK.match(line)
    return bool(found and not line[found.start(1) :][:8].upper().startswith(_SPREADSHEET_ERRORS))


def marked_rows(lines: list[str]) -> set[int]:
    return {i for i, line in enumerate(lines) if line[0] in _OPENINGS and is_marked(line)}


def drop_comments(
    grid: Grid, remarks: Remarks, *, prose: bool, quoted_lines: Container[int] = ()
) -> Grid:
    """A row such as "% change,1,2" stays, and so does numpy's "# x,y" header.

    A mark inside quotes makes a comment only above the table, where a spreadsheet puts it so.
    """
    marked = marked_rows(grid.rows)
    if not marked or len(marked) == len(grid.rows):
        return grid
    top = next(row for row in range(len(grid.rows)) if row not in marked)
    marked = {row for row in marked if row < top or grid.line_numbers[row] not in quoted_lines}
    plain = [row for row in range(len(grid.rows)) if row not in marked]
    first, last, typical = plain[0], plain[-1], plain[len(plain) // 2]
    numbers = [i for i, x in enumerate(grid.cells(typical, _INSPECTED_CELLS)) if is_number(x)]
    if header := _marked_header(grid, first, marked):
        grid = replace(grid, rows=[header.get(row, text) for row, text in enumerate(grid.rows)])
        marked, first = marked - header.keys(), min(first, *header)
    marked = {row for row in marked if row < first} if prose else marked
    unlike = {row for row in marked if not _agrees(grid, row, typical, numbers)}

    comments = unlike | _comments_above(grid, first, unlike, bool(numbers), remarks)
    if numbers and not prose:
        comments |= _comments_at_edge(grid, range(last + 1, len(grid.rows)), unlike, remarks)
    _doubt_interruption(grid, [row for row in sorted(comments) if first < row < last], remarks)
    if comments:
        remarks.notes.append(
            plural(
                "Skipped {count:,} comment line.", "Skipped {count:,} comment lines.", len(comments)
            )
        )
    return grid.keep([row for row in range(len(grid.rows)) if row not in comments])


def _agrees(grid: Grid, row: int, typical: int, numbers: list[int]) -> bool:
    """Whether a marked line is as wide as a typical row, with `numbers` in the same places."""
    cells = grid.cells(row, _INSPECTED_CELLS)
    if grid.counts[row] != grid.counts[typical] or numbers[:1] == [0]:
        return False
    if numbers:
        filled = [cells[i] for i in numbers if cells[i].strip()]
        return 2 * sum(map(is_number, filled)) > len(filled)
    is_label = _LABEL.match(cells[0]) or _HASHTAG.match(cells[0])
    return bool(is_label) and grid.filled_width(row) >= min(grid.counts[row], 2)


def _marked_header(grid: Grid, first: int, marked: set[int]) -> dict[int, str]:
    """The marked names, units and types around the `first` plain row, without their marks."""
    near = marked & {first - 1, first + 1}
    header = {row: types for row in near if (types := _types_in(grid, row))}
    for above in reversed(range(min([first, *header]))):
        if names := _header_in(grid, above, first):
            header[above] = names
        if not (names and are_units(names.split(grid.joiner))):
            break
    return header


def _types_in(grid: Grid, row: int) -> str | None:
    """Types stand between names and numbers, and their mark takes the place of the first."""
    if not 0 < row < len(grid.rows) - 1 or len(set(grid.counts[row - 1 : row + 2])) > 1:
        return None
    types, values = grid.cells(row, _INSPECTED_CELLS)[1:], grid.cells(row + 1, _INSPECTED_CELLS)
    is_types = are_types(types) and not any(map(is_number, types)) and any(map(is_number, values))
    return grid.joiner.join(["", *grid.cells(row)[1:]]) if is_types else None


def _header_in(grid: Grid, row: int, below: int) -> str | None:
    """A comment without its mark, if it names the columns of the numbers below."""
    # Split at spaces, the mark is a cell of its own. Elsewhere it may be a first column's name.
    spacing = " " + grid.joiner * (grid.separator == " ")
    names = grid.rows[row].lstrip(spacing).lstrip("#%/").lstrip(spacing)
    cells, values = names.split(grid.joiner), grid.cells(below, _INSPECTED_CELLS)
    needed = len(values) // 2 if grid.separator == " " else 1
    is_full = len(cells) == grid.counts[below] > 1 and all(map(str.strip, cells[1:]))
    has_numbers = sum(map(is_number, values)) >= max(needed, 1)
    are_words = not any(map(is_number, cells[:_INSPECTED_CELLS]))
    is_named = any(means(cell, "corner") for cell in cells[: 1 if grid.separator == " " else 6])
    is_names = (are_words or is_named) and ":" not in cells[0] and not is_marked(names)
    return names if is_full and has_numbers and is_names else None


def _comments_above(
    grid: Grid, first: int, unlike: set[int], has_numbers: bool, remarks: Remarks
) -> set[int]:
    """Nothing above a header is a row, whatever it holds."""
    if has_numbers and not any(map(is_number, grid.cells(first, _INSPECTED_CELLS))):
        return set(range(first))
    return _comments_at_edge(grid, range(first), unlike, remarks)


def _comments_at_edge(grid: Grid, run: range, unlike: set[int], remarks: Remarks) -> set[int]:
    """Marked lines above or below the table are comments together, or rows together."""
    if not run or not unlike.isdisjoint(run) or grid.follows_gap(run[0]):
        return set(run)
    if all(_LABEL.match(grid.rows[row]) for row in run):
        return set()
    doubt = msg(
        "{place}, {text}, was skipped as a comment, though it looks like a row. If it is one, "
        "remove the mark at its start.",
        place=grid.opening_place(run[0]),
        text=quoted(grid.cells(run[0], 1)[0]),
    )
    remarks.doubts.append(Advice("row-as-comment", doubt))
    return set(run)


def _doubt_interruption(grid: Grid, inside: list[int], remarks: Remarks) -> None:
    runs = (row for row, after in pairwise(inside) if after == row + 1)
    if (start := next(runs, None)) is not None:
        doubt = msg(
            "Comments from {place} on interrupt the rows, which were read as one table. If "
            "they start another, keep one table to a file.",
            place=grid.place(start),
        )
        remarks.doubts.append(Advice("comments-inside", doubt))
