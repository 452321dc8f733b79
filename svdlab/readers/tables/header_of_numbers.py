"""Whether a first row of numbers names the columns: years, 0 1 2, doses, wavelengths, ids."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdlab.readers.tables import patterns
from svdlab.readers.tables.numbers import BLANK, MISSING, NUMBER, WORD, clean_label
from svdlab.readers.tables.tally import Tally


class _Verdict(NamedTuple):
    """`why` is empty where the file leaves no doubt."""

    is_header: bool
    why: str = ""


@dataclass(frozen=True)
class _Row:
    """The row in question, with its numbers (`own`) and those of the rows under them (`body`)."""

    table: Tally
    index: int
    own: Floats
    body: Floats
    is_under_words: bool
    fills_gaps: bool

    @property
    def below(self) -> Floats:
        return self.body[~np.isnan(self.body)]

    @property
    def corner(self) -> str:
        return clean_label(self.table.grid.cells(self.index, 1)[0])

    @property
    def first_kind(self) -> int:
        return int(self.table.cells.kinds[self.index, 0])

    @property
    def place(self) -> str:
        return self.table.grid.opening_place(self.index)

    @property
    def has_labels(self) -> bool:
        return not self.table.numeric[0]

    @property
    def has_index(self) -> bool:
        return patterns.is_counter(self.table.cells.values[self.index + 1 :, 0])

    @property
    def counts_up(self) -> bool:
        return patterns.is_counter(self.own) or list(self.own) == [0]

    @property
    def is_ordered(self) -> bool:
        return len(self.own) > 1 and patterns.is_monotonic(self.own)

    @property
    def has_axis(self) -> bool:
        return patterns.is_evenly_spaced(self.table.cells.values[self.index + 1 :, 0][:200], 0.5)

    def labels(self, column: int) -> list[str]:
        grid = self.table.grid
        return grid.column(column, range(self.index + 1, len(grid.rows))[:20])

    def heads_names(self, column: int) -> bool:
        """Whether a cell such as Gene stands above a column of different names."""
        cell = clean_label(self.table.grid.column(column, [self.index])[0])
        return patterns.names_rows(cell) and len(set(self.labels(column)) - {cell}) > 7

    def is_alone_in(self, trait: Callable[[Floats], object]) -> bool:
        """Whether the row has a trait that next to none of the many rows below have."""
        rows = self.body[:40]
        return bool(trait(self.own) and len(rows) > 7 and np.mean(list(map(trait, rows))) < 0.05)


def numbers_are_header(table: Tally, index: int, header: list[int], doubts: list[str]) -> bool:
    """`header` is the rows of words above, which the numbers may continue."""
    cells = table.cells
    body = cells.values[index + 1 : index + 200][:, cells.kinds[index] >= NUMBER]
    # Merged group names leave blanks, which only a further header row can fill.
    has_gaps = bool(header) and bool((cells.kinds[header[-1], table.numeric] == BLANK).any())
    row = _Row(table, index, table.row_numbers(index), body, bool(header), has_gaps)
    is_off_axis = row.first_kind == BLANK and len(body) > 7 and row.has_axis
    is_under_groups = bool(header) and len(set(cells.texts(header[-1]))) < cells.width
    continues = has_gaps or is_off_axis or (is_under_groups and patterns.names_rows(row.corner))
    if not len(body) or (header and not (continues or table.has_years(index))):
        return False
    rules = [_by_corner]
    if row.below.size:
        rules += [_by_years, _by_order, _by_words, _by_odd_label, _by_sample_numbers]
        rules += [_by_unlikeness, _by_lack_of_names]
    verdict = next(filter(None, (rule(row) for rule in rules)), _Verdict(False))
    if verdict.why:
        doubts.append(header_doubt(verdict.why, is_header=verdict.is_header))
    return verdict.is_header


def header_doubt(why: str, *, is_header: bool) -> str:
    if is_header:
        reading = msg("It was read as the header. If that is wrong, set the header rows to 0.")
    else:
        reading = msg("It was read as data. If that is wrong, set the header rows to 1.")
    return sentences(why, reading)


def _by_corner(row: _Row) -> _Verdict | None:
    """A first cell that is blank, or says what the rows are."""
    is_sign = row.first_kind == WORD and row.counts_up and not re.search(r"\w", row.corner)
    is_blank = is_sign or patterns.is_blank_corner(row.corner)
    if is_blank and (row.has_labels or (row.has_index and row.counts_up)):
        return _Verdict(True)
    is_named = row.first_kind == WORD and patterns.names_rows(row.corner)
    return _Verdict(True) if is_named or any(map(row.heads_names, range(1, 6))) else None


def _by_years(row: _Row) -> _Verdict | None:
    if not (patterns.are_years(row.own) and (row.is_ordered or row.is_under_words)):
        return None
    are_rare = patterns.in_year_range(row.below).mean() < 0.5
    is_header = bool(are_rare or (len(row.own) > 3 and row.is_ordered))
    if is_header and (row.first_kind < NUMBER or row.is_under_words) and len(row.own) > 2:
        return _Verdict(True)
    ends = {"first": row.own[0], "last": row.own[-1]}
    why = msg("{place} looks like years, {first:.0f}…{last:.0f}.", place=row.place, **ends)
    return _Verdict(is_header, why)


def _by_order(row: _Row) -> _Verdict | None:
    """The two axes of a map, with a word, a blank or 0 in the corner."""
    if row.has_labels or row.first_kind == MISSING:
        return None
    if row.first_kind >= NUMBER:
        is_map = row.own[0] == 0 and len(row.body) > 7 and row.has_axis
        if is_map and row.is_alone_in(lambda x: len(x) > 4 and patterns.is_evenly_spaced(x[1:])):
            return _Verdict(True, _unlikeness(row, in_order=True, is_apart=False))
        return None
    has_ids = _are_codes(row.table.cells.values[row.index + 1 :, 0], 8)
    are_names = (row.first_kind == WORD or has_ids) and _are_codes(row.own)
    if not (row.is_ordered or are_names):
        return None
    if row.first_kind == WORD and len(row.own) > 20 and row.is_alone_in(patterns.is_monotonic):
        return _Verdict(True)
    why = msg("{place} starts without a number, unlike the rows below.", place=row.place)
    is_scale = len(row.own) > 2 and (row.has_axis or patterns.is_evenly_spaced(row.own))
    is_scale = is_scale and not patterns.is_evenly_spaced(row.body[0])
    is_indexed = row.has_index or row.counts_up
    return _Verdict(row.first_kind == WORD or are_names or is_indexed or is_scale, why)


def _by_words(row: _Row) -> _Verdict | None:
    """Names such as 4+ or QC1 among numbered ones, where the rows below have only numbers."""
    words = row.table.words[row.index :][:200]
    if not (row.has_labels and words[0] and len(row.body) > 5 and _are_codes(row.own)):
        return None
    why = msg("{place} mixes words and numbers.", place=row.place)
    return None if words[1:].any() else _Verdict(True, why)


def _by_odd_label(row: _Row) -> _Verdict | None:
    """Sample numbers, beside a word that heads a column of ids such as g1, g2, g3."""
    grid, labels = row.table.grid, row.labels(0)
    are_ids = len(labels) > 4 and all(re.search(r"\d", label) for label in labels)
    if not (row.has_labels and are_ids and _are_codes(row.own, 2)):
        return None
    # A digit in the corner, as in "Gene (hg38)", leaves only its length to tell it from an id.
    if re.search(r"\d", row.corner) and len(row.corner) < max(map(len, labels)) + 6:
        return None
    lengths = {len(cell.strip()) for cell in grid.cells(row.index)[-len(row.own) :]}
    why = msg(
        "{place} could name the columns {first:.0f}…{last:.0f}: its label is unlike those below.",
        place=row.place,
        first=row.own[0],
        last=row.own[-1],
    )
    in_order = row.is_ordered and len(row.own) > 2
    return _Verdict(in_order or len(lengths) == 1 or not patterns.is_whole(row.below), why)


def _by_sample_numbers(row: _Row) -> _Verdict | None:
    """Whole numbers, written or ordered as no row of counts below them is."""
    if not (row.has_labels and len(row.body) > 5 and patterns.is_whole(row.own)):
        return None
    written = row.table.grid.cells(row.index)[-len(row.own) :]
    is_padded = any(map(patterns.PADDED.fullmatch, written))
    is_padded &= not any(map(patterns.PADDED.fullmatch, row.labels(row.table.used_width - 1)))
    is_close = row.is_alone_in(lambda x: len(x) > 2 and 0 < np.ptp(x) < 0.1 * x.min())
    is_sorted = row.is_alone_in(lambda x: len(x) > 4 and x[0] < x[-2] and min(np.diff(x)) >= 0)
    return _Verdict(True, _could_name(row)) if is_padded or is_close or is_sorted else None


def _by_unlikeness(row: _Row) -> _Verdict | None:
    """No one way in which a row is unlike those below makes it a header."""
    own, below = row.own, row.below
    is_whole = patterns.is_whole(own) and bool((below != np.round(below)).mean() > 0.5)
    if len(own) < 3:
        # pandas names two columns 0, 1, but a curve may start at that point too.
        why = msg("{place} is 0, 1, like column numbers.", place=row.place)
        return _Verdict(False, why) if is_whole and list(own) == [0, 1] else None
    steps = np.diff(own)
    is_even = row.is_ordered and np.allclose(steps, steps[0], rtol=0.05)
    is_even = is_even and not np.allclose(np.diff(row.body[0]), steps)
    stands_out = row.is_ordered and np.mean(list(map(patterns.is_monotonic, row.body[:20]))) < 0.5
    is_apart = len(row.body) > 1 and bool(own.min() > 3 * np.abs(below).max())
    # Three numbers, as in 1 2 3, are in order by chance too often.
    is_scale = is_even and (len(own) > 3 or own[0] == 0)
    if not (is_apart or is_scale or (is_whole and len(below) > 5) or (stands_out and len(own) > 5)):
        return None

    in_order = is_even or stands_out
    counts_far = len(own) > 7 and patterns.is_counter(own)
    signs = [in_order, is_whole, is_apart, is_scale, counts_far, row.has_labels or row.fills_gaps]
    # A typed row such as 1 2 3 4 needs more against it.
    is_typed = patterns.is_whole(below) and len(own) < 8 and own.min() <= below.max()
    has_support = len(row.body) > 1 or len(own) > 20
    is_header = sum(map(bool, signs)) >= 3 and has_support and not is_typed
    return _Verdict(is_header, _unlikeness(row, bool(in_order), is_apart))


def _unlikeness(row: _Row, in_order: bool, is_apart: bool) -> str:
    values = {"place": row.place, "first": row.own[0], "last": row.own[-1]}
    if in_order:
        return msg("{place} runs in order, {first:g}…{last:g}.", **values)
    if is_apart:
        return msg("{place}, {first:g}…{last:g}, is far larger than the rest.", **values)
    return msg("{place}, {first:g}…{last:g}, holds whole numbers, unlike the rest.", **values)


def _by_lack_of_names(row: _Row) -> _Verdict | None:
    """A long table that names its rows seldom leaves its columns without names."""
    is_long = len(row.body) > 5 and not row.is_under_words
    is_plain = patterns.is_whole(row.own) or (row.is_ordered and patterns.is_whole(row.below))
    if not (is_long and row.has_labels and is_plain and len(set(row.own)) > 1):
        return None
    if re.search(r"\d", row.corner) or row.corner in row.labels(0):
        return None  # a label like any other
    return _Verdict(False, _could_name(row))


def _could_name(row: _Row) -> str:
    ends = {"first": row.own[0], "last": row.own[-1]}
    return msg("{place} could name the columns {first:.0f}…{last:.0f}.", place=row.place, **ends)


def _are_codes(values: Floats, fewest: int = 3) -> bool:
    return len(values) >= fewest and patterns.is_whole(values) and patterns.are_distinct(values)
