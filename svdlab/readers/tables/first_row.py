"""Where the numbers of a table begin, below any rows that only describe its columns."""

import re

import numpy as np

from svdcore.arrays import Indices
from svdcore.messages import plural
from svdlab.readers.tables.cells import HEAD_ROWS
from svdlab.readers.tables.numbers import BLANK, WORD, is_number
from svdlab.readers.tables.tally import Tally

_DIGIT = re.compile("[0-9]")


def first_data_row(table: Tally, doubts: list[str]) -> int:
    """Rows of numbers above the header are passed over if they look like annotations."""
    rows = _below_sparse_details(table, _rows_of_numbers(table))
    if start := _below_odd_labels(table, rows) or _below_words(table, rows):
        doubts.append(_annotation_doubt(table, int(np.count_nonzero(rows < start)), start))
        return start
    for row in range(rows[0] + 1, min(HEAD_ROWS, rows[-1])):
        has_years = table.has_years(row)
        if not (table.fits[row] and (2 * table.words[row] > table.numeric.sum() or has_years)):
            continue
        before, after = rows[rows < row], rows[rows > row]
        if not has_years and all(map(table.has_years, before)):
            return int(after[0])  # years above words are an upper row of the header
        if _are_annotations(table, before, row, after, doubts):
            return row if has_years and table.numbers[row] > table.words[row] else int(after[0])
    return int(rows[0])


def _rows_of_numbers(table: Tally) -> Indices:
    # Half words makes a header, unless a row of nothing but words stands above.
    below_words = np.append(False, ((table.words > 1) & (table.numbers == 0))[:-1])
    has_numbers = table.fits & (table.numbers > 0)
    rows = np.flatnonzero(has_numbers & (table.numbers + below_words > table.words))
    if not len(rows) and not len(rows := np.flatnonzero(has_numbers)):
        raise table.ragged(int(np.argmax(table.numbers)))
    return rows


def _below_sparse_details(table: Tally, rows: Indices) -> Indices:
    """A sheet pads its settings to the table's width: a few cells a row, then a blank row."""
    is_full = 2 * (table.numbers + table.words) > table.numeric.sum()
    top = int(np.argmax(is_full))
    is_named = (table.cells.kinds[rows[rows < top], 0] == WORD).all()
    is_apart = is_named and table.grid.follows_gap(top) and is_full[top:].mean() > 0.7
    return rows[rows >= top] if is_apart and rows[-1] > top else rows


def _below_odd_labels(table: Tally, rows: Indices) -> int | None:
    """Where numbers, dates or ids label the rows, those above with other labels describe them.

    A first row called Control is data, so the last of them must hold words in place of numbers,
    or several must stand above a column of plain numbers.
    """
    labels = table.grid.column(0, range(min(len(table.fits), 2 * HEAD_ROWS)))
    is_usual = is_number if table.numeric[0] else _DIGIT.search
    odd = [row for row, label in enumerate(labels) if not is_usual(label)]
    start = max((row for row in odd if row < HEAD_ROWS), default=0) + 1
    if not rows[0] < start - 1 or len(rows[rows >= start]) < max(8, start):
        return None
    is_wordy = 2 * table.words[start - 1] > table.numeric.sum() or is_bare_label(table, start - 1)
    is_wordy = is_wordy or (table.numeric[0] and np.count_nonzero(rows < start) > 2)
    before = [*rows[rows < start - 1].tolist(), start - 1]
    names = {labels[row] for row in before if row in odd and table.cells.kinds[row, 0] == WORD}
    is_clean = not table.words[start : start + 8].any() and table.numbers[start]
    return start if is_wordy and len(names) == len(before) and is_clean else None


def _below_words(table: Tally, rows: Indices) -> int | None:
    """A row of different words in every column of numbers ends the head, if many rows follow."""
    width = table.numeric.sum()
    for row in map(int, np.flatnonzero((table.fits & (table.words == width))[:HEAD_ROWS])[::-1]):
        before, after = rows[rows < row], rows[rows > row]
        is_few = len(before) < len(after) / 3 and width > 2 and len(after) > 7
        if not (is_few and table.cells.kinds[before, 2:].any()):
            continue
        words = set(np.array(table.cells.texts(row))[table.numeric])
        is_headless = not table.words[:row].any()
        is_new = table.grid.rows[row] not in table.grid.rows[:row]
        are_names = len(words) == width if is_headless else len(words) > 1
        if is_new and are_names and not table.has_years(before[0]):
            return None if table.words[after[:8]].any() else int(after[0])
    return None


def _are_annotations(
    table: Tally, before: Indices, header: int, after: Indices, doubts: list[str]
) -> bool:
    """Whether the rows of numbers `before` a likely header are unlike those `after` it."""
    kinds = table.cells.kinds
    filled = kinds[before] != BLANK
    lacks_text = ((kinds[after[:20]] == WORD).all(axis=0) & ~filled).any(axis=1)
    is_detail = ~filled[:, 2:].any(axis=1)
    is_apart = table.grid.follows_gap(header) and len(before) < len(after)
    is_apart &= not table.has_years(header)
    if not (is_apart or (lacks_text | (is_detail & kinds[header, 2:].any())).all()):
        return False
    if is_apart or not is_detail.all():
        doubts.append(_annotation_doubt(table, len(before), header))
    return True


def _annotation_doubt(table: Tally, count: int, below: int) -> str:
    return plural(
        "{count:,} row of numbers above {place} was taken for a note or an annotation. If "
        "it is data, set the lines to skip and the header rows.",
        "{count:,} rows of numbers above {place} were taken for notes or annotations. If "
        "they are data, set the lines to skip and the header rows.",
        count,
        place=table.grid.place(below),
    )


def is_bare_label(table: Tally, row: int) -> bool:
    """A row with nothing in the columns of numbers, unless they hold the labels too."""
    in_first = table.used_width > 2 and table.numeric[0] and table.cells.kinds[row, 0] == WORD
    return bool(table.fits[row] and not table.numbers[row] and table.words[row] == in_first)
