"""Finding the header of a table of numbers, and the names that it gives the columns."""

import re
from itertools import compress

import numpy as np

from svdcore.messages import msg
from svdlab.readers.tables import patterns
from svdlab.readers.tables.descriptions import are_units_with_factors
from svdlab.readers.tables.first_row import first_data_row, is_bare_label
from svdlab.readers.tables.header import Header, joined_names
from svdlab.readers.tables.header_of_numbers import header_doubt, numbers_are_header
from svdlab.readers.tables.numbers import BLANK, MISSING, NUMBER, WORD, clean_label
from svdlab.readers.tables.tally import Tally

_CAPTION = re.compile(r"[(（\[].*[)）\]]|単位.*|(?i:units?:.*)")
_CENSORED = re.compile(r"(?i)\s*(< ?[\w.,]+|bdl|lo[dq]|trace|error)\s*")


def header_over_numbers(table: Tally, doubts: list[str], *, strict: bool) -> Header:
    """If `strict`, a line above headerless rows must be a title."""
    start = first_data_row(table, doubts)
    above = start - 1
    while above >= 0 and is_bare_label(table, above):
        above -= 1
    if above >= 0 and _is_short_header(table, above, start, doubts):
        return Header([above], above + 1)
    rows = _rows_of_names(table, above)
    if numbers_are_header(table, start, rows, doubts):
        rows = [*(rows if above == start - 1 else []), start]
        return Header(rows, _first_body_row(table, rows))
    if rows:
        data = next((row for row in rows[1:] if _is_censored(table, row)), None)
        if data is None:
            return _header_of_words(table, rows, doubts)
        return Header(rows[: rows.index(data)], data)
    if above >= 0 and strict:
        _check_title(table, above, start, doubts)
    marked = [row for row in range(above + 1, start) if MISSING in table.cells.kinds[row]]
    return Header([], min([start, *marked]))


def _is_censored(table: Tally, row: int) -> bool:
    """A row of data may have more cells such as <0.01 than numbers."""
    words = np.array(table.cells.texts(row))[table.numeric & (table.cells.kinds[row] == WORD)]
    return len(words) > 0 and all(map(_CENSORED.fullmatch, words))


def _header_of_words(table: Tally, rows: list[int], doubts: list[str]) -> Header:
    # Annotation rows may stand between the names and the data; the names are distinct.
    last, upper = rows[-1], _rows_of_names(table, int(np.argmax(table.numbers > 0)) - 1)
    if upper and _variety(table, upper) > _variety(table, rows):
        return Header(upper, _first_body_row(table, rows))
    if table.numbers[last] and not table.has_years(last):
        why = msg("{place} mixes words and numbers.", place=table.grid.opening_place(last))
        doubts.append(header_doubt(why, is_header=True))
    return Header(rows, _first_body_row(table, rows))


def _variety(table: Tally, rows: list[int]) -> int:
    return max(len(set(table.cells.texts(row))) for row in rows)


def _first_body_row(table: Tally, header: list[int]) -> int:
    """Below the header may stand a row of units, or pandas' name for its index."""
    row, kinds = header[-1] + 1, table.cells.kinds
    if row + 1 >= len(kinds):
        return row
    if table.numbers[row]:
        if not table.words[row] or table.words[row + 1 : row + 20].any():
            return row
        return row + are_units_with_factors(list(compress(table.cells.texts(row), table.numeric)))
    labels = (kinds[row + 1] == WORD) & ~table.numeric
    lacks_label = labels.any() and WORD not in kinds[row, labels]
    is_name = kinds[row, 0] == WORD and table.grid.filled_width(row) == 1
    return row + bool(lacks_label or (is_name and (len(header) > 1 or table.numeric[0])))


def _is_short_header(table: Tally, row: int, start: int, doubts: list[str]) -> bool:
    """R and pandas leave out the cell above the row names."""
    grid = table.grid
    if grid.filled_width(row) != table.used_width - 1 or grid.counts[row] >= table.cells.width:
        return False
    if table.numbers[row] > table.words[row]:
        return _is_short_header_of_numbers(table, row, start)
    first_column = table.cells.values[start:, 0]
    if _has_row_names(table) or patterns.is_counter(first_column):
        return _has_row_names(table) or table.used_width > 2
    is_key = patterns.is_whole(first_column) and patterns.are_distinct(first_column)
    if not is_key or table.fits[row] or table.used_width == 2 or grid.separator == " ":
        return False
    doubts.append(
        msg(
            "The header is one cell short, so the first column was read as row labels. If it is "
            "data, set the label columns to 0."
        )
    )
    return True


def _is_short_header_of_numbers(table: Tally, row: int, start: int) -> bool:
    values = table.row_numbers(row)
    if row and table.fits[row - 1] and table.words[row - 1]:
        return False
    if not _has_row_names(table):
        return values[0] == 0 and all(
            map(patterns.is_counter, (values, table.cells.values[start:, 0]))
        )
    are_codes = patterns.is_whole(values) and patterns.are_distinct(values)
    return (patterns.is_monotonic(values) or are_codes) and table.cells.kinds[row, 0] >= NUMBER


def _has_row_names(table: Tally) -> bool:
    return not table.numeric[0] or table.grid.quotes_first_column


def _rows_of_names(table: Tally, last: int) -> list[int]:
    """The rows of words that end at `last`."""
    rows: list[int] = []
    for row in range(last, -1, -1):
        # A title fills the first cell only, and an export detail the first two.
        fewest = min(table.used_width, 3 if rows else 2)
        is_title = table.cells.kinds[row, 0] != BLANK and table.grid.filled_width(row) < fewest
        is_names = table.words[row] > 0 and (not rows or table.numbers[row] <= table.words[row])
        is_title = is_title or (rows and _is_caption(table, row))
        if is_title or not table.fits[row] or not (is_names or (rows and table.has_years(row))):
            break
        rows.insert(0, row)
        # A blank line ends the header, unless columns still lack a name.
        is_enough = (table.cells.kinds[rows, 1:] == WORD).any(axis=0)[table.numeric[1:]].all()
        if (table.grid.follows_gap(row) and is_enough) or table.grid.separator == " ":
            break
    return rows


def _is_caption(table: Tally, row: int) -> bool:
    """The unit of a whole table stands alone above it, often at the right."""
    filled = list(filter(None, map(str.strip, table.cells.texts(row))))
    return len(filled) == 1 and bool(_CAPTION.fullmatch(filled[0]))


def _check_title(table: Tally, row: int, start: int, doubts: list[str]) -> None:
    """A line above headerless data that is no title means that the widths disagree."""
    kinds, width = table.cells.kinds[row, : table.grid.counts[row]], table.grid.filled_width(row)
    stated, rows = list(table.row_numbers(row)), len(table.fits) - start
    if stated in ([rows, table.used_width], [rows, table.used_width - 1]):
        return  # a line that states the shape, with or without a column of labels
    if (kinds != WORD).all():
        raise table.ragged(row)
    if width == 1 or table.grid.follows_gap(row + 1):
        return
    if table.grid.separator != " ":
        raise table.ragged(row)
    doubts.append(
        msg(
            "{place} has {words:,} words for {columns:,} columns, and was skipped as a title. If "
            "it is the header, put names with spaces in quotes.",
            place=table.grid.opening_place(row),
            words=width,
            columns=table.used_width,
        )
    )


def column_names(table: Tally, header: list[int]) -> list[str]:
    """Several header rows are joined; a group name also covers the blanks to its right."""
    levels = []
    for row in header:
        texts = [clean_label(text) for text in table.cells.texts(row)]
        if len(header) == 1 and _is_shifted(table, row):
            texts = ["", *texts[:-1]]
        if row != header[-1] and table.cells.kinds[row + 1, table.numeric].all():
            for column in np.flatnonzero(table.numeric[1:] & table.numeric[:-1]) + 1:
                texts[column] = texts[column] or texts[column - 1]
        levels.append(texts)
    # Of many rows, one that names every column is enough: the others are its particulars.
    whole = (x for x in levels if len(levels) > 3 and all(x[1:]) and len(set(x)) == len(x))
    return next(whole, None) or joined_names(levels)


def _is_shifted(table: Tally, row: int) -> bool:
    is_short = table.grid.counts[row] < table.cells.width
    lacks_corner = _has_row_names(table) or not table.fits[row]
    return is_short and lacks_corner and table.grid.filled_width(row) == table.used_width - 1
