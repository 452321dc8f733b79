"""The rows under the header, as a typed table."""

import re
from functools import cache
from itertools import compress, pairwise, takewhile

import numpy as np

from svdcore import InputError
from svdcore.arrays import Indices, Mask
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Kind
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.cells import parse_cells
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.layout import Layout, joined_names
from svdlab.readers.tables.numbers import FRACTION, NUMBER, TRUTH, WORD, clean_label
from svdlab.readers.tables.pattern import MOST_HEADER_ROWS
from svdlab.roles.profile import is_blank_name, is_padded, kind_of_texts
from svdlab.roles.suspicions import LEADING
from svdlab.typed_table import TypedTable

# The way in which a column is written shows within this many rows.
_INSPECTED_ROWS = 100
_LABELLED_STEP = re.compile(r"\d\d? ?[-–=:：.．(（] ?[^\W\d]\D*|\D+[(（]\d\d?[)）]")


class Body:
    """`cells` has the rows under the header, without the headings that stand among them."""

    def __init__(self, layout: Layout, decimal: str | None, remarks: Remarks) -> None:
        grid, self._declared = _without_headings(layout, remarks), layout.declared
        if not grid.rows:
            raise InputError(msg("No rows of numbers are left below the header. Skip fewer rows."))
        # Labels are not charged, so a matrix right at the limit still passes.
        has_labels = bool(layout.pattern.texts) or any(not cells[0] for cells in layout.header)
        limits.check_shape(len(grid.rows), max(layout.pattern.width - has_labels, 1))
        self.cells = parse_cells(grid, layout.pattern.width, decimal, remarks)
        self.kinds, self._rows = self.cells.kinds, range(len(grid.rows))
        self._numbers = _count(self.kinds >= NUMBER)
        self._words = _count(self.kinds == WORD)
        is_numeric = self._numbers >= np.maximum(self._words, 1)
        self._check_widths(is_numeric)
        self._names = _column_names(layout.header, is_numeric)

    def _check_widths(self, is_numeric: Mask) -> None:
        """Only separators and trailing text may be left off a row, or added to it."""
        grid, width = self.cells.grid, self.cells.width
        needed = int(np.flatnonzero(is_numeric)[-1]) + 1 if is_numeric.any() else 1
        for row in np.flatnonzero(grid.widths != width).tolist():
            is_shifted = grid.counts[row] < width and WORD in self.kinds[row, is_numeric]
            if grid.counts[row] < needed or grid.filled_width(row) > width or is_shifted:
                raise grid.ragged(row, width)

    def typed(self) -> TypedTable:
        grid, given = self.cells.grid, self._names or [""] * self.cells.width
        numbers, words = self._numbers, self._words
        # An empty column counts if it has a name, or missing marks in place of one.
        is_present = (numbers + words > 0) | ~np.array(list(map(is_blank_name, given)))
        if not self._names:
            is_present |= self.kinds[:10].all(axis=0)
        if not is_present.any():
            raise InputError(msg("The rows below the header are empty. Check the file."))
        kinds: dict[int, Kind] = dict.fromkeys(np.flatnonzero(is_present).tolist(), "number")

        truths = np.flatnonzero((self.kinds[:_INSPECTED_ROWS] == TRUTH).any(axis=0)).tolist()
        stated = {place: kind for place, kind in grid.kinds.items() if place in kinds}
        worded = [
            place
            for place in np.flatnonzero(words).tolist()
            if place not in stated
            and (words[place] > numbers[place] or self._words_explain_numbers(place))
        ]
        written = self._texts(
            {*worded, *truths, *self._oddly_written()}
            | {place for place, kind in stated.items() if kind != "number"}
        )
        self._fill_outer_labels(written, worded, given)
        kinds |= dict.fromkeys(truths, "category")
        kinds |= {place: kind_of_texts(written[place]) for place in worded} | stated
        return TypedTable(
            given,
            kinds,
            self.cells.values,
            written,
            bool(self._names),
            lambda place: self._texts({place})[place],
            self._declared,
            grid.orders,
        )

    def _words_explain_numbers(self, place: int) -> bool:
        """As "5 = Very much" does among the steps of a scale, and 平成28年 above 29 and 30."""
        rows = np.flatnonzero(self.kinds[:, place] == WORD)[:10].tolist()
        words = self.cells.grid.column(place, rows)
        are_periods = place == 0 and rows[0] == 0 and kind_of_texts(words) == "date"
        return are_periods or all(map(_LABELLED_STEP.fullmatch, words))

    def _oddly_written(self) -> set[int]:
        """The columns at the ends with cells such as 007 or 3/14, which may be no quantities."""
        top = (self.cells.grid.cells(row, LEADING) for row in self._rows[:_INSPECTED_ROWS])
        odd = {place for cells in top for place, cell in enumerate(cells) if is_padded(cell)}
        ends = (0, self.cells.width - 1)
        odd.update(place for place in ends if self.kinds[0, place] == FRACTION)
        return {place for place in odd if place < self.cells.width}

    def _texts(self, places: set[int]) -> dict[int, list[str]]:
        grid = self.cells.grid
        if len(places) < 4:
            return {x: list(map(clean_label, grid.column(x, self._rows))) for x in sorted(places)}
        # Of many columns, each row is split once, and equal cells share one string.
        found: dict[int, list[str]] = {place: [] for place in sorted(places)}
        cleaned, reach = cache(clean_label), max(places) + 1
        for row in self._rows:
            cells = grid.cells(row, reach)
            for place, texts in found.items():
                texts.append(cleaned(cells[place]) if place < len(cells) else "")
        return found

    def _fill_outer_labels(
        self, written: dict[int, list[str]], worded: list[int], given: list[str]
    ) -> None:
        """An outer label is written once, above its blanks. Answers with blanks repeat instead."""
        first = int(np.argmax(self.kinds.any(axis=0)))
        for place in takewhile(set(worded).__contains__, range(first, len(given) - 1)):
            texts = written[place]
            has_inner = place + 1 in worded or (self._names and not given[place + 1])
            if has_inner and not any(a == b != "" for a, b in pairwise(texts)):
                above = ""
                written[place] = [above := text or above for text in texts]


def _count(mask: Mask) -> Indices:
    """`mask.sum(axis=0)`. Narrow sums are twice as fast."""
    narrowest = np.min_scalar_type(len(mask))
    return np.asarray(mask.view(np.uint8).sum(axis=0, dtype=narrowest), dtype=np.intp)


def _without_headings(layout: Layout, remarks: Remarks) -> Grid:
    """A heading is a repeat of the header, or a word alone on a line that is too short."""
    pattern, grid, body = layout.pattern, layout.pattern.grid, layout.body
    above = map(pattern.line, range(body.start)[-MOST_HEADER_ROWS:])
    headers = {grid.rows[line.row] for line in above if len(line.numbers) < line.filled}

    def is_heading(row: int) -> bool:
        if grid.counts[row] == 1 < pattern.used and not pattern.fits(line := pattern.line(row)):
            return line.kinds[0] == WORD
        return grid.rows[row] in headers

    lengths = np.fromiter(map(len, grid.rows), np.intp)  # which spare hashing every row
    suspects = np.isin(lengths, list(map(len, headers))) | (grid.widths == 1)
    headings = [row for row in np.flatnonzero(suspects).tolist() if row in body and is_heading(row)]
    if not headings:
        return grid.keep(body)
    text = msg(
        "Skipped headings inside the table: {places}. If they start separate tables, keep "
        "one table to a file.",
        places=listed(map(grid.place, headings)),
    )
    remarks.doubts.append(Advice("headings", text))
    return grid.keep(sorted(set(body).difference(headings)))


def _column_names(header: list[list[str]], is_numeric: Mask) -> list[str]:
    """Several header rows are joined; a group name also covers the blanks to its right."""
    width = len(is_numeric)
    levels = [(cells + [""] * width)[:width] for cells in header]
    for level, below in pairwise(levels):
        if all(compress(below, is_numeric)):
            for place in np.flatnonzero(is_numeric[1:] & is_numeric[:-1]) + 1:
                level[place] = level[place] or level[place - 1]
    # Of many rows, one that names every column is enough: the others are its particulars.
    whole = (x for x in levels if len(levels) > 3 and all(x[1:]) and len(set(x)) == width)
    return next(whole, None) or joined_names(levels)
