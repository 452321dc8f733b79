"""The signs that a line of numbers names the columns: years, 0 1 2, doses, wavelengths, ids."""

from collections.abc import Callable

import numpy as np

from svdcore.arrays import Floats
from svdlab.readers.tables.numbers import WORD
from svdlab.readers.tables.pattern import Line, RowPattern
from svdlab.roles import series
from svdlab.roles.profile import is_blank_name, is_padded
from svdlab.roles.vocabulary import means

# A row costs 3 points, so it takes one proof, or several hints, to make a line the header.
_HINT, _GOOD_HINT, _STRONG_HINT, _PROOF = 1.0, 1.5, 3.5, 6.0
_LONG_AXIS = 20
_FEWEST_ROWS = 6  # for a habit of the rows to show


def points_as_names(line: Line, pattern: RowPattern) -> float:
    own, below = np.array(list(line.numbers.values())), pattern.below(line)
    if not len(below) or means(line.label, "total", "whole"):
        return 0
    points = _for_corner(line, pattern, own) + for_years(line, pattern)
    is_proven = points >= _PROOF or (points > _STRONG_HINT and series.are_years(own))
    if len(own) > 1 and not np.isnan(below).all():
        in_order = _for_order(own, below)
        points += in_order + _for_values(line, pattern, own, below)
        is_proven |= in_order > 0 and len(own) > _LONG_AXIS
    # Hints alone leave a doubt, and so does a line with nothing but numbers.
    return points if is_proven and len(own) < len(line.cells) else min(points, _STRONG_HINT)


def for_years(line: Line, pattern: RowPattern, *, must_be_ordered: bool = False) -> float:
    own, below = np.array(list(line.numbers.values())), pattern.below(line)
    if not (series.are_years(own) and below.size):
        return 0
    are_rare = series.in_year_range(below).mean() < 0.5
    if series.is_monotonic(own) and (are_rare or len(own) > 3):
        return _STRONG_HINT + _GOOD_HINT * (len(own) > 2)
    return 0 if must_be_ordered else _STRONG_HINT * are_rare


def _for_corner(line: Line, pattern: RowPattern, own: Floats) -> float:
    """A first cell that is blank, says what the rows are, or is unlike the labels below."""
    is_sign = line.kinds[0] == WORD and not any(map(str.isalnum, line.label))
    counts_up = series.is_counter(own) or own.tolist() == [0]
    if is_blank_name(line.label) or (is_sign and counts_up):
        first = pattern.first_column(line)
        if pattern.has_labels:
            return _PROOF * pattern.texts[0].is_full
        if counts_up and (own[0] == 0 or series.is_counter(first)):
            return _PROOF
        are_keys = series.is_evenly_spaced(first, 0.5)
        return (_STRONG_HINT if are_keys else _HINT) * (len(own) > 1 and series.are_distinct(own))
    for place, column in list(pattern.texts.items())[:6]:
        cell = line.cells.get(place, "")
        is_odd = column.seen[cell] < 2 and (place == 0 or len(column.seen) > _FEWEST_ROWS)
        if is_odd and means(cell, "corner"):
            return _PROOF
    if not pattern.has_labels:
        return _PROOF * (line.kinds[0] == WORD and means(line.label, "corner"))
    labels = pattern.texts[0]
    if labels.agrees(line.label) > 0 or labels.seen[line.label] > 1:
        return 0
    # A long table that names its rows seldom leaves its columns without names.
    is_long = (
        len(pattern.sample) >= _FEWEST_ROWS
        and len(own) > 1
        and series.is_whole(own)
        and series.are_distinct(own)
    )
    return _HINT + is_long * (_HINT / 2 - _GOOD_HINT * labels.agrees(line.label))


def _for_order(own: Floats, below: Floats) -> float:
    """An axis runs in order. A first value of 0 may be the corner between two axes."""
    axis = own[1:] if own[0] == 0 and len(own) > 4 else own
    if len(axis) < 3 or not series.is_monotonic(axis):
        return 0
    points = 0.0
    if _is_rare(series.is_monotonic, below):
        # Three numbers are in order by chance one time in three, and six once in 360.
        points += _HINT * (1 + (len(axis) > 5) + 2 * (len(axis) > _LONG_AXIS))
    if series.is_evenly_spaced(axis) and (len(axis) > 3 or axis[0] == 0):
        points += _is_rare(series.is_evenly_spaced, below) * (_HINT + _HINT * (len(axis) > 7))
    return points


def _for_values(line: Line, pattern: RowPattern, own: Floats, below: Floats) -> float:
    """Sample numbers are whole, and are written or sized as no row of measurements is."""
    known = below[~np.isnan(below)]
    is_apart = len(below) > 1 and len(own) > 2 and own.min() > 3 * np.abs(known).max()
    points = _GOOD_HINT * is_apart
    if not (series.is_whole(own) and series.are_distinct(own)):
        return float(points)
    if (known != np.round(known)).mean() > 0.5 and (len(own) > 2 or own.tolist() == [0, 1]):
        points += _GOOD_HINT
    if pattern.has_labels and len(below) >= _FEWEST_ROWS:
        last = pattern.numeric[-1]
        is_odd = any(is_padded(line.cells[place]) for place in line.numbers)
        is_odd &= not any(is_padded(row.cells[last]) for row in pattern.sample[1:])
        is_close = _are_close(own) and not any(map(_are_close, below))
        points += _STRONG_HINT * (is_odd or is_close)
    return float(points)


def _is_rare(trait: Callable[[Floats], bool], rows: Floats) -> bool:
    return 2 * sum(map(trait, rows[:20])) < len(rows[:20])


def _are_close(values: Floats) -> bool:
    return len(values) > 2 and bool(np.ptp(values) < 0.1 * values.min())
