"""Which rows are title, header, data and footnote."""

from dataclasses import dataclass

import numpy as np

from svdcore import InputError
from svdlab.readers import patterns
from svdlab.readers.cells import HEAD_ROWS, Cells
from svdlab.readers.numbers import BLANK, MISSING, NUMBER, WORD, clean_label
from svdlab.readers.options import Overrides, Report
from svdlab.wording import counted, listed, quoted


@dataclass(frozen=True)
class Layout:
    """`names` has one entry per column, and is empty without a header."""

    names: list[str]
    body: list[int]


def find_layout(cells: Cells, overrides: Overrides, report: Report) -> Layout:
    table = _Table(cells, report)
    if overrides.header_rows is not None and overrides.skip_rows is not None:
        top = overrides.header_rows
        header = list(range(min(top, len(cells.values))))
    else:
        header, top = table.find_header(quiet=overrides.header_rows is not None)
        if overrides.header_rows is not None:
            first = header[0] if header else top
            top = first + overrides.header_rows
            header = list(range(first, min(top, len(cells.values))))
        if overrides.skip_rows is not None and not header:
            top = 0
    if skipped := (header[0] if header else top):
        report.notes.append(f"Skipped {counted(skipped, 'title line')} above the table.")
    names = table.names(header)
    places = listed(cells.grid.place(row) for row in header)
    report.notes.append(f"Header: {places or 'none'}.")

    if overrides.skip_footer is None:
        bottom = table.find_bottom(top)
    else:
        bottom = len(cells.values) - overrides.skip_footer
    if not (body := table.body(top, max(bottom, top), header)):
        raise InputError("No rows of numbers are left below the header. Skip fewer rows.")
    if bottom < len(cells.values):
        report.notes.append(
            f"Skipped {counted(len(cells.values) - bottom, 'line')} below the table, from "
            f"{quoted(cells.grid.cells(bottom)[0])} on {cells.grid.place(bottom)}."
        )
    return Layout(names, body)


class _Table:
    """Counts, for each row, the numbers and words that stand in columns of numbers."""

    def __init__(self, cells: Cells, report: Report) -> None:
        self.cells, self.grid, self.report = cells, cells.grid, report
        is_number, is_word = cells.kinds >= NUMBER, cells.kinds == WORD
        counts = np.array(self.grid.counts)
        voters = is_number.any(axis=1) & (counts == cells.width)
        if not voters.any():
            raise InputError(
                f"No numbers were found: {self.grid.place(len(counts) - 1)} reads "
                f"{quoted(' | '.join(self.grid.cells(-1)[:8]))}. Check the file and its separator."
            )
        numbers, words = (mask[voters].sum(axis=0, dtype=np.int32) for mask in (is_number, is_word))
        self.numeric = (numbers > 0) & (numbers >= words)
        if not self.numeric.any():
            self.numeric = numbers == numbers.max()
        self.used_width = int(np.flatnonzero((cells.kinds[voters] > MISSING).any(axis=0))[-1]) + 1
        self.numbers = (is_number & self.numeric).sum(axis=1, dtype=np.int32)
        self.words = (is_word & self.numeric).sum(axis=1, dtype=np.int32)
        # Only separators and trailing text may be left off a row, or added to it.
        self.fits = counts == cells.width
        needed = np.flatnonzero(self.numeric)[-1] + 1
        for row in np.flatnonzero(~self.fits):
            shifted = counts[row] < cells.width and self.words[row] and self.numbers[row]
            too_long = self.grid.filled_width(int(row)) > cells.width
            self.fits[row] = counts[row] >= needed and not too_long and not shifted

    def find_header(self, quiet: bool) -> tuple[list[int], int]:
        """The header's rows, and the first row of the body."""
        start = self._first_data_row()
        above = start - 1
        while above >= 0 and self.fits[above] and not self.numbers[above] + self.words[above]:
            above -= 1
        if above >= 0 and self._is_short_header(above, start):
            return [above], above + 1
        header = self._header_block(above)
        doubts = [] if quiet else self.report.doubts
        if self._numbers_are_header(start, bool(header), doubts):
            return [*(header if above == start - 1 else []), start], start + 1
        if header:
            # Annotation rows may stand between the names and the data; the names are distinct.
            upper = self._header_block(int(np.argmax(self.numbers > 0)) - 1)
            if upper and len(set(self.cells.texts(upper[-1]))) > len(set(self.cells.texts(above))):
                return upper, above + 1
            if self.numbers[above] and not self._has_years(above):
                doubts.append(self._header_doubt(above, True, "mixes words and numbers"))
            # Below the header may stand a row of dashes for units, or pandas' index name.
            is_unnamed = WORD in self.cells.kinds[start] and WORD not in self.cells.kinds[above + 1]
            return header, above + 1 + (above + 1 < start and (len(header) > 1 or is_unnamed))
        if above >= 0 and not quiet:
            self._check_title(above, start)
        marked = [row for row in range(above + 1, start) if MISSING in self.cells.kinds[row]]
        return [], min([start, *marked])

    def _first_data_row(self) -> int:
        """Rows of numbers above the header are passed over if they look like annotations."""
        # Half words makes a header, unless a row of nothing but words stands above.
        below_words = np.append(False, ((self.words > 1) & (self.numbers == 0))[:-1])
        rows = np.flatnonzero(
            self.fits & (self.numbers + below_words > self.words) & (self.numbers > 0)
        )
        rows = rows if len(rows) else np.flatnonzero(self.fits & (self.numbers > 0))
        if not len(rows):
            raise self._ragged(int(np.argmax(self.numbers)))
        filled, columns = self.cells.kinds[:HEAD_ROWS] != BLANK, self.numeric.sum()
        for row in range(rows[0] + 1, min(HEAD_ROWS, rows[-1])):
            before, after = rows[rows < row], rows[rows > row]
            has_years = self._has_years(row)
            if not (self.fits[row] and (2 * self.words[row] > columns or has_years)):
                continue
            text_below = (self.cells.kinds[after[:20]] == WORD).all(axis=0)
            lacks_text = (text_below & ~filled[before]).any(axis=1)
            is_detail = (self.cells.kinds[before, 0] == WORD) & ~filled[before, 2:].any(axis=1)
            is_apart = self.grid.follows_gap(row) and len(before) < len(after) and not has_years
            if is_apart or (lacks_text | (is_detail & filled[row, 2:].any())).all():
                if is_apart or not is_detail.all():
                    self.report.doubts.append(
                        f"{counted(len(before), 'row')} of numbers above {self.grid.place(row)} "
                        "were taken for notes or annotations. If they are data, set the lines to "
                        "skip and the header rows."
                    )
                return row if has_years and self.numbers[row] > self.words[row] else int(after[0])
        return int(rows[0])

    def _row_numbers(self, row: int) -> np.ndarray:
        values = self.cells.values[row]
        return np.asarray(values[~np.isnan(values)])

    def _has_years(self, row: int) -> bool:
        return patterns.are_years(self._row_numbers(row))

    def _is_short_header(self, row: int, start: int) -> bool:
        """R and pandas leave out the cell above the row names."""
        grid = self.grid
        if grid.filled_width(row) != self.used_width - 1 or grid.counts[row] >= self.cells.width:
            return False
        first_column = self.cells.values[start:, 0]
        named = not self.numeric[0] or grid.quotes_first_column
        if self.numbers[row] > self.words[row]:
            values = self._row_numbers(row)
            if row and self.fits[row - 1] and self.words[row - 1]:
                return False
            if named:
                return patterns.is_monotonic(values) and self.cells.kinds[row, 0] >= NUMBER
            return values[0] == 0 and all(map(patterns.is_counter, (values, first_column)))
        if named or patterns.is_counter(first_column):
            return named or self.used_width > 2
        is_key = patterns.is_whole(first_column) and len(set(first_column)) == len(first_column)
        if not is_key or self.fits[row] or self.used_width == 2 or grid.separator == " ":
            return False
        self.report.doubts.append(
            "The header is one cell short, so the first column was read as row labels. If it is "
            "data, set the label columns to 0."
        )
        return True

    def _header_block(self, last: int) -> list[int]:
        block: list[int] = []
        for row in range(last, -1, -1):
            # A title fills the first cell only, and an export detail the first two.
            filled = self.grid.filled_width(row)
            is_title = self.cells.kinds[row, 0] != BLANK and filled < min(
                self.used_width, 3 if block else 2
            )
            is_data = bool(block) and self.numbers[row] > self.words[row]
            if is_title or is_data or not self.fits[row] or not self.words[row]:
                break
            block.insert(0, row)
            if self.grid.follows_gap(row) or self.grid.separator == " ":
                break
        return block

    def _numbers_are_header(self, row: int, below_header: bool, doubts: list[str]) -> bool:
        """Whether a first row of numbers names the columns: years, 0 1 2, wavelengths."""
        kinds, body = self.cells.kinds[row], self.cells.values[row + 1 : row + 200]
        own, has_value = self._row_numbers(row), kinds >= NUMBER
        corner = clean_label(self.grid.cells(row)[0])
        if not len(body) or (below_header and not self._has_years(row)):
            return False
        labelled = not self.numeric[0] or patterns.is_counter(self.cells.values[row + 1 :, 0])
        counts_up = patterns.is_counter(own) or (len(own) == 1 and own[0] == 0)
        ordered = len(own) > 1 and patterns.is_monotonic(own)
        if patterns.is_blank_corner(corner) and (not self.numeric[0] or (labelled and counts_up)):
            return True
        if kinds[0] == WORD and patterns.ID_NAME.fullmatch(corner):
            return True
        below = body[:, has_value]
        below = below[~np.isnan(below)]
        if not below.size:
            return False
        if self._has_years(row) and (ordered or below_header):
            verdict = patterns.in_year_range(below).mean() < 0.5 or (len(own) > 3 and ordered)
            if verdict and (kinds[0] < NUMBER or below_header) and len(own) > 2:
                return True
            why = f"looks like years, {own[0]:.0f}…{own[-1]:.0f}"
        elif self.numeric[0] and kinds[0] < NUMBER and ordered and len(own) > 1:
            verdict = kinds[0] == WORD or (kinds[0] == BLANK and (labelled or counts_up))
            why = "is in order and starts without a number"
            if kinds[0] == MISSING:
                return False
        elif ordered and len(own) > 2 and not any(map(patterns.is_monotonic, body[:2, has_value])):
            even = np.allclose(np.diff(own), own[1] - own[0], rtol=0.05)
            apart = own.min() > below.max() or (counts_up and not patterns.is_whole(below))
            if not (len(own) > 5 or (even and (len(own) > 3 or own[0] == 0 or apart))):
                return False
            verdict = even and apart and len(body) > 2 and (len(own) > 3 or own[0] == 0)
            why = f"runs in order, {own[0]:g}…{own[-1]:g}"
        else:
            return False
        doubts.append(self._header_doubt(row, bool(verdict), why))
        return bool(verdict)

    def _header_doubt(self, row: int, is_header: bool, why: str) -> str:
        reading, other = ("the header", 0) if is_header else ("data", 1)
        return (
            f"{self.grid.place(row).capitalize()} {why}, and was read as {reading}. If that is "
            f"wrong, set the header rows to {other}."
        )

    def _check_title(self, row: int, start: int) -> None:
        """A line above headerless data that is no title means that the widths disagree."""
        kinds, width = self.cells.kinds[row, : self.grid.counts[row]], self.grid.filled_width(row)
        if list(self._row_numbers(row)) == [len(self.fits) - start, self.used_width]:
            return  # a line that states the shape
        if (kinds != WORD).all():
            raise self._ragged(row)
        if width == 1 or self.grid.follows_gap(row + 1):
            return
        if self.grid.separator != " ":
            raise self._ragged(row)
        self.report.doubts.append(
            f"{self.grid.place(row).capitalize()} has {width} words for {self.used_width} columns, "
            "and was skipped as a title. If it is the header, put names with spaces in quotes."
        )

    def names(self, header: list[int]) -> list[str]:
        """Several header rows are joined; a group name also covers the blanks to its right."""
        levels = []
        for row in header:
            texts = [clean_label(text) for text in self.cells.texts(row)]
            if (
                len(header) == 1
                and self.grid.counts[row] < self.cells.width
                and (self._is_shifted(row))
            ):
                texts = ["", *texts[:-1]]
            if row != header[-1] and self.cells.kinds[row + 1, self.numeric].all():
                for column in np.flatnonzero(self.numeric[1:] & self.numeric[:-1]) + 1:
                    texts[column] = texts[column] or texts[column - 1]
            levels.append(texts)
        return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]

    def _is_shifted(self, row: int) -> bool:
        labelled = not self.numeric[0] or self.grid.quotes_first_column or not self.fits[row]
        return bool(labelled) and self.grid.filled_width(row) == self.used_width - 1

    def find_bottom(self, top: int) -> int:
        bottom = len(self.fits)
        # Everything after a blank line is a note, if no row of it is complete.
        for row in range(bottom - 1, top, -1):
            if self.numbers[row] == self.numeric.sum() or self.cells.kinds[row, 0] >= NUMBER:
                break
            if self.grid.follows_gap(row) and not (self.fits & (self.numbers > 1))[row:].any():
                bottom = row
        while bottom - 1 > top and self._is_footnote(bottom - 1):
            bottom -= 1
        while bottom - 2 > top and (label := self._total_label(bottom - 1)):
            bottom -= 1
            self.report.doubts.append(
                f"The row {quoted(label)} on {self.grid.place(bottom)} looks like a summary, and "
                "was left out. To keep it, set the footer rows to 0."
            )
        return bottom

    def _is_footnote(self, row: int) -> bool:
        if self.cells.kinds[row, 0] != WORD or self.numbers[row] == self.numeric.sum():
            return False
        is_bare = not self.numbers[row] and MISSING not in self.cells.kinds[row]
        if is_bare and (self.numeric[0] or not self.fits[row]):
            return True
        first_cell = self.grid.cells(row)[0] if self.fits[row] else " ".join(self.grid.cells(row))
        is_sparse = not self.fits[row] or not self.numbers[row]
        return is_sparse and bool(patterns.FOOTNOTE.match(first_cell))

    def _total_label(self, row: int) -> str | None:
        texts = map(clean_label, self.cells.texts(row)[:3] + self.cells.texts(row)[-1:])
        return next(filter(patterns.TOTAL.fullmatch, texts), None)

    def body(self, top: int, bottom: int, header: list[int]) -> list[int]:
        """The rows between, less headings and repeats of the header. A ragged row is refused."""
        headers = {self.grid.rows[row] for row in header if self.words[row]}
        skipped = set()
        for row in map(int, top + np.flatnonzero((~self.fits | (self.words > 0))[top:bottom])):
            is_heading = self.grid.counts[row] == 1 and self.cells.kinds[row, 0] == WORD
            if self.grid.rows[row] in headers or (is_heading and not self.fits[row]):
                skipped.add(row)
            elif not self.fits[row]:
                raise self._ragged(row)
        if skipped:
            self.report.doubts.append(
                f"Skipped headings inside the table: "
                f"{listed(map(self.grid.place, sorted(skipped)))}"
                ". If they start separate tables, keep one table to a file."
            )
        return [row for row in range(top, bottom) if row not in skipped]

    def _ragged(self, row: int) -> InputError:
        return InputError(
            f"{self.grid.place(row).capitalize()} has {counted(self.grid.counts[row], 'cell')}, "
            f"but other rows have {self.cells.width}. Give every row the same number of cells "
            "(NA marks a missing one), or choose the separator or the lines to skip."
        )
