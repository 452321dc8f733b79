"""What the row rules look at: the numbers and words in each row."""

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import msg
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD
from svdlab.wording import quoted


class Tally:
    """Counts, for each row, the numbers and words that stand in columns of numbers."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.grid = cells, cells.grid
        is_number, is_word = cells.kinds >= NUMBER, cells.kinds == WORD
        is_even = np.array(self.grid.counts) == cells.width
        if not (voters := is_number.any(axis=1) & is_even).any():
            raise InputError(
                msg(
                    "No numbers were found: {place} reads {text}. Check the file and its "
                    "separator.",
                    place=self.grid.place(-1),
                    text=quoted(" | ".join(self.grid.cells(-1, 8))),
                )
            )
        numbers, words = (mask[voters].sum(axis=0, dtype=np.int32) for mask in (is_number, is_word))
        self.numeric = (numbers > 0) & (numbers >= words)
        if not self.numeric.any():
            self.numeric = numbers == numbers.max()
        self.used_width = int(np.flatnonzero((cells.kinds[voters] > MISSING).any(axis=0))[-1]) + 1
        self.numbers = (is_number & self.numeric).sum(axis=1, dtype=np.int32)
        self.words = (is_word & self.numeric).sum(axis=1, dtype=np.int32)
        self.fits = self._fitting(is_even)

    def _fitting(self, is_even: Mask) -> Mask:
        """Only separators and trailing text may be left off a row, or added to it."""
        fits, width, needed = is_even.copy(), self.cells.width, np.flatnonzero(self.numeric)[-1] + 1
        for row in np.flatnonzero(~is_even).tolist():
            count = self.grid.counts[row]
            is_shifted = count < width and self.words[row] and self.numbers[row]
            fits[row] = count >= needed and self.grid.filled_width(row) <= width and not is_shifted
        return fits

    def row_numbers(self, row: int) -> Floats:
        values = self.cells.values[row]
        return np.asarray(values[~np.isnan(values)])

    def has_years(self, row: int) -> bool:
        return patterns.are_years(self.row_numbers(row))

    def ragged(self, row: int) -> InputError:
        return self.grid.ragged(row, self.cells.width)
