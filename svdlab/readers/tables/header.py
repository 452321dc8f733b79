"""Finding the header, and the names it gives the columns."""

import numpy as np

from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import HEAD_ROWS
from svdlab.readers.tables.number_header import header_doubt, numbers_are_header
from svdlab.readers.tables.numbers import BLANK, MISSING, NUMBER, WORD, clean_label
from svdlab.readers.tables.tally import Tally
from svdlab.wording import counted


def find_header(table: Tally, quiet: bool) -> tuple[list[int], int]:
    """The header's rows, and the first row of the body."""
    start = _first_data_row(table)
    above = start - 1
    while above >= 0 and table.fits[above] and not table.numbers[above] + table.words[above]:
        above -= 1
    if above >= 0 and _is_short_header(table, above, start):
        return [above], above + 1
    header = _header_block(table, above)
    doubts = [] if quiet else table.remarks.doubts
    if numbers_are_header(table, start, header, doubts):
        header = [*(header if above == start - 1 else []), start]
        return header, _first_body_row(table, header)
    if header:
        # Annotation rows may stand between the names and the data; the names are distinct.
        upper = _header_block(table, int(np.argmax(table.numbers > 0)) - 1)
        if upper and len(set(table.cells.texts(upper[-1]))) > len(set(table.cells.texts(above))):
            return upper, above + 1
        if table.numbers[above] and not table.has_years(above):
            doubts.append(header_doubt(table, above, True, "mixes words and numbers"))
        return header, _first_body_row(table, header)
    if above >= 0 and not quiet:
        _check_title(table, above, start)
    marked = [row for row in range(above + 1, start) if MISSING in table.cells.kinds[row]]
    return [], min([start, *marked])


def _first_body_row(table: Tally, header: list[int]) -> int:
    """Below the header may stand a row of dashes for units, or pandas' name for its index."""
    row, kinds = header[-1] + 1, table.cells.kinds
    if row + 1 >= len(kinds) or table.numbers[row]:
        return row
    lacks_label = WORD in kinds[row + 1] and WORD not in kinds[row]
    is_name = kinds[row, 0] == WORD and table.grid.filled_width(row) == 1
    return row + bool(lacks_label or (is_name and (len(header) > 1 or table.numeric[0])))


def _first_data_row(table: Tally) -> int:
    """Rows of numbers above the header are passed over if they look like annotations."""
    # Half words makes a header, unless a row of nothing but words stands above.
    below_words = np.append(False, ((table.words > 1) & (table.numbers == 0))[:-1])
    rows = np.flatnonzero(
        table.fits & (table.numbers + below_words > table.words) & (table.numbers > 0)
    )
    rows = rows if len(rows) else np.flatnonzero(table.fits & (table.numbers > 0))
    if not len(rows):
        raise table.ragged(int(np.argmax(table.numbers)))
    filled, columns = table.cells.kinds[:HEAD_ROWS] != BLANK, table.numeric.sum()
    for row in range(rows[0] + 1, min(HEAD_ROWS, rows[-1])):
        before, after = rows[rows < row], rows[rows > row]
        has_years = table.has_years(row)
        if not (table.fits[row] and (2 * table.words[row] > columns or has_years)):
            continue
        if not has_years and all(map(table.has_years, before)):
            return int(after[0])  # years above words are an upper row of the header
        text_below = (table.cells.kinds[after[:20]] == WORD).all(axis=0)
        lacks_text = (text_below & ~filled[before]).any(axis=1)
        is_detail = (table.cells.kinds[before, 0] == WORD) & ~filled[before, 2:].any(axis=1)
        is_apart = table.grid.follows_gap(row) and len(before) < len(after) and not has_years
        if is_apart or (lacks_text | (is_detail & filled[row, 2:].any())).all():
            if is_apart or not is_detail.all():
                table.remarks.doubts.append(
                    f"{counted(len(before), 'row')} of numbers above {table.grid.place(row)} "
                    "were taken for notes or annotations. If they are data, set the lines to "
                    "skip and the header rows."
                )
            return row if has_years and table.numbers[row] > table.words[row] else int(after[0])
    return int(rows[0])


def _is_short_header(table: Tally, row: int, start: int) -> bool:
    """R and pandas leave out the cell above the row names."""
    grid = table.grid
    if grid.filled_width(row) != table.used_width - 1 or grid.counts[row] >= table.cells.width:
        return False
    first_column = table.cells.values[start:, 0]
    named = not table.numeric[0] or grid.quotes_first_column
    if table.numbers[row] > table.words[row]:
        values = table.row_numbers(row)
        if row and table.fits[row - 1] and table.words[row - 1]:
            return False
        if named:
            return patterns.is_monotonic(values) and table.cells.kinds[row, 0] >= NUMBER
        return values[0] == 0 and all(map(patterns.is_counter, (values, first_column)))
    if named or patterns.is_counter(first_column):
        return named or table.used_width > 2
    is_key = patterns.is_whole(first_column) and len(set(first_column)) == len(first_column)
    if not is_key or table.fits[row] or table.used_width == 2 or grid.separator == " ":
        return False
    table.remarks.doubts.append(
        "The header is one cell short, so the first column was read as row labels. If it is "
        "data, set the label columns to 0."
    )
    return True


def _header_block(table: Tally, last: int) -> list[int]:
    block: list[int] = []
    for row in range(last, -1, -1):
        # A title fills the first cell only, and an export detail the first two.
        filled = table.grid.filled_width(row)
        is_title = table.cells.kinds[row, 0] != BLANK and filled < min(
            table.used_width, 3 if block else 2
        )
        is_names = table.words[row] > 0 and (not block or table.numbers[row] <= table.words[row])
        if is_title or not table.fits[row] or not (is_names or (block and table.has_years(row))):
            break
        block.insert(0, row)
        # A blank line ends the header, unless columns still lack a name.
        is_enough = (table.cells.kinds[block, 1:] == WORD).any(axis=0)[table.numeric[1:]].all()
        if (table.grid.follows_gap(row) and is_enough) or table.grid.separator == " ":
            break
    return block


def _check_title(table: Tally, row: int, start: int) -> None:
    """A line above headerless data that is no title means that the widths disagree."""
    kinds, width = table.cells.kinds[row, : table.grid.counts[row]], table.grid.filled_width(row)
    if list(table.row_numbers(row)) == [len(table.fits) - start, table.used_width]:
        return  # a line that states the shape
    if (kinds != WORD).all():
        raise table.ragged(row)
    if width == 1 or table.grid.follows_gap(row + 1):
        return
    if table.grid.separator != " ":
        raise table.ragged(row)
    table.remarks.doubts.append(
        f"{table.grid.place(row).capitalize()} has {width} words for {table.used_width} columns, "
        "and was skipped as a title. If it is the header, put names with spaces in quotes."
    )


def column_names(table: Tally, header: list[int]) -> list[str]:
    """Several header rows are joined; a group name also covers the blanks to its right."""
    levels = []
    for row in header:
        texts = [clean_label(text) for text in table.cells.texts(row)]
        if (
            len(header) == 1
            and table.grid.counts[row] < table.cells.width
            and (_is_shifted(table, row))
        ):
            texts = ["", *texts[:-1]]
        if row != header[-1] and table.cells.kinds[row + 1, table.numeric].all():
            for column in np.flatnonzero(table.numeric[1:] & table.numeric[:-1]) + 1:
                texts[column] = texts[column] or texts[column - 1]
        levels.append(texts)
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]


def _is_shifted(table: Tally, row: int) -> bool:
    labelled = not table.numeric[0] or table.grid.quotes_first_column or not table.fits[row]
    return bool(labelled) and table.grid.filled_width(row) == table.used_width - 1
