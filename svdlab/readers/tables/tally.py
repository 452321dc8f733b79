"""What the row rules look at: the numbers and words in each row."""

import numpy as np

from svdcore import InputError
from svdlab.readers.options import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD
from svdlab.wording import counted, quoted


class Tally:
    """Counts, for each row, the numbers and words that stand in columns of numbers."""

    def __init__(self, cells: Cells, remarks: Remarks) -> None:
        self.cells, self.grid, self.remarks = cells, cells.grid, remarks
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

    def row_numbers(self, row: int) -> np.ndarray:
        values = self.cells.values[row]
        return np.asarray(values[~np.isnan(values)])

    def has_years(self, row: int) -> bool:
        return patterns.are_years(self.row_numbers(row))

    def ragged(self, row: int) -> InputError:
        return InputError(
            f"{self.grid.place(row).capitalize()} has {counted(self.grid.counts[row], 'cell')}, "
            f"but other rows have {self.cells.width}. Give every row the same number of cells "
            "(NA marks a missing one), or choose the separator or the lines to skip."
        )
