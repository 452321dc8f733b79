"""Whether a first row of numbers names the columns: years, 0 1 2, doses, wavelengths."""

import numpy as np

from svdcore.arrays import Floats
from svdlab.readers.tables import patterns
from svdlab.readers.tables.numbers import BLANK, MISSING, NUMBER, WORD, clean_label
from svdlab.readers.tables.tally import Tally


def numbers_are_header(table: Tally, row: int, header: list[int], doubts: list[str]) -> bool:
    """`header` is the rows of words above, which the numbers may continue."""
    cells, own = table.cells, table.row_numbers(row)
    first_kind, corner = cells.kinds[row, 0], clean_label(table.grid.cells(row)[0])
    body = cells.values[row + 1 : row + 200][:, cells.kinds[row] >= NUMBER]
    below = body[~np.isnan(body)]
    # Merged group names leave blanks, which only a further header row can fill.
    has_gaps = bool(header) and (cells.kinds[header[-1], table.numeric] == BLANK).any()
    if not len(body) or (header and not has_gaps and not table.has_years(row)):
        return False
    has_labels = not table.numeric[0]
    has_index = patterns.is_counter(cells.values[row + 1 :, 0])
    counts_up = patterns.is_counter(own) or list(own) == [0]
    if patterns.is_blank_corner(corner) and (has_labels or (has_index and counts_up)):
        return True
    if first_kind == WORD and patterns.names_rows(corner):
        return True
    if not below.size:
        return False

    ordered = len(own) > 1 and patterns.is_monotonic(own)
    if table.has_years(row) and (ordered or header):
        verdict = patterns.in_year_range(below).mean() < 0.5 or (len(own) > 3 and ordered)
        if verdict and (first_kind < NUMBER or header) and len(own) > 2:
            return True
        why = f"looks like years, {own[0]:.0f}…{own[-1]:.0f}"
    elif not has_labels and first_kind < NUMBER and first_kind != MISSING and ordered:
        verdict = first_kind == WORD or has_index or counts_up
        why = "is in order and starts without a number"
    elif signs := _signs(own, body, below):
        # Being in order counts twice, but a typed row such as 1 2 3 4 needs more against it.
        is_typed = patterns.is_whole(below) and len(own) < 8 and own.min() <= below.max()
        verdict = len(signs) + (has_labels or has_gaps) >= 3 and len(body) > 1 and not is_typed
        why = " and ".join(signs[:2])
    else:
        return False
    doubts.append(header_doubt(table, row, bool(verdict), why))
    return bool(verdict)


def _signs(own: Floats, body: Floats, below: Floats) -> list[str]:
    """The ways in which a row is unlike the rows below it. None alone makes it a header."""
    is_whole = patterns.is_whole(own) and (below != np.round(below)).mean() > 0.5
    if len(own) < 3:
        # pandas names two columns 0, 1, but a curve may start at that point too.
        return ["is 0, 1, like column numbers"] if is_whole and list(own) == [0, 1] else []
    ordered, steps = patterns.is_monotonic(own), np.diff(own)
    is_even = (
        ordered
        and np.allclose(steps, steps[0], rtol=0.05)
        and not np.allclose(np.diff(body[0]), steps)
    )
    is_apart = len(body) > 1 and own.min() > 3 * np.abs(below).max()
    stands_out = ordered and np.mean(list(map(patterns.is_monotonic, body[:20]))) < 0.5
    # Three numbers, as in 1 2 3, are in order by chance too often.
    if not (
        is_apart
        or (is_whole and len(below) > 5)
        or (is_even and (len(own) > 3 or own[0] == 0))
        or (stands_out and len(own) > 5)
    ):
        return []
    found = {
        f"runs in order, {own[0]:g}…{own[-1]:g},": is_even or stands_out,
        "holds whole numbers, unlike the rest,": is_whole,
        "is far larger than the rest": is_apart,
        "has even steps": is_even and (len(own) > 3 or own[0] == 0),
        "counts up": len(own) > 7 and patterns.is_counter(own),
    }
    return [sign for sign, holds in found.items() if holds]


def header_doubt(table: Tally, row: int, is_header: bool, why: str) -> str:
    reading, other = ("the header", 0) if is_header else ("data", 1)
    return (
        f"{table.grid.place(row).capitalize()} {why.rstrip(',')}, and was read as {reading}. "
        f"If that is "
        f"wrong, set the header rows to {other}."
    )
