"""Rows that are ragged only because they were laid out for the eye."""

import re
from collections import Counter
from dataclasses import replace

from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import MISSING_MARKS, is_number
from svdlab.wording import quoted

_DIGIT = re.compile(r"\d")


def undo_alignment(grid: Grid, remarks: Remarks) -> Grid:
    if grid.separator not in ("\t", " ") or len(set(grid.counts)) == 1:
        return grid
    rows = [row for row, line in enumerate(grid.rows) if _DIGIT.search(line)]
    if len({grid.counts[row] for row in rows}) < 2:
        return grid
    undo = _without_repeated_tabs if grid.separator == "\t" else _with_whole_labels
    return undo(grid, rows, remarks)


def _without_repeated_tabs(grid: Grid, rows: list[int], remarks: Remarks) -> Grid:
    joiner = grid.joiner
    # A header as wide as the widest row shows that the empty cells are real.
    if joiner * 2 not in grid.rows[0] and grid.counts[0] == max(grid.counts):
        return grid
    packed = replace(grid, rows=[joiner.join(filter(None, x.split(joiner))) for x in grid.rows])
    if len({packed.counts[row] for row in rows}) > 1:
        return grid
    remarks.notes.append(msg("Repeated tabs only align the columns: they are not empty cells."))
    return packed


def _with_whole_labels(grid: Grid, rows: list[int], remarks: Remarks) -> Grid:
    """A label such as New York was split at its space."""
    if grid.quotes_first_column:
        return grid
    labelled = [row for row in rows if not is_number(grid.cells(row, 1)[0])]
    tails = {row: tail for row in labelled if (tail := _number_tail(grid.cells(row)))}
    if 2 * len(tails) <= len(rows) or rows[-1] not in labelled:
        return grid
    width = Counter(tails.values()).most_common(1)[0][0]
    labels = {row: grid.cells(row)[:-width] for row, tail in tails.items() if tail >= width}
    if not any(len(words) > 1 and not is_number(words[-1]) for words in labels.values()):
        return grid
    remarks.notes.append(msg("Words before the numbers of a row are one label."))
    if numbered := [words for words in labels.values() if is_number(words[-1])]:
        doubt = msg(
            "{label} was read as a row label, though it ends in a number. If that is a value, "
            "the row is too long: correct the file.",
            label=quoted(" ".join(numbered[0])),
        )
        remarks.doubts.append(Advice("label-ends-in-number", doubt))
    lines = list(grid.rows)
    for row, words in labels.items():
        lines[row] = grid.joiner.join([" ".join(words), *grid.cells(row)[-width:]])
    return replace(grid, rows=lines)


def _number_tail(cells: list[str]) -> int:
    """How many cells at the end of a row are numbers or missing marks."""
    for count, cell in enumerate(reversed(cells)):
        if not is_number(cell) and cell.lower() not in MISSING_MARKS:
            return count
    return len(cells) - 1
