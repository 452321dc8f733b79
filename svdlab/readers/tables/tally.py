"""What the row rules look at: the numbers and words in each row."""

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Indices, Mask
from svdcore.messages import msg
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD
from svdlab.wording import quoted


def count(mask: Mask, axis: int) -> Indices:
    """`mask.sum(axis)`. Narrow sums are twice as fast."""
    narrowest = np.min_scalar_type(mask.shape[axis])
    return np.asarray(mask.view(np.uint8).sum(axis=axis, dtype=narrowest), dtype=np.intp)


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
        kinds = cells.kinds if voters.all() else cells.kinds[voters]
        numbers, words = count(kinds >= NUMBER, axis=0), count(kinds == WORD, axis=0)
        self.numeric = (numbers > 0) & (numbers >= words)
        if not self.numeric.any():
            self.numeric = numbers == numbers.max()
        self.used_width = int(np.flatnonzero(kinds.max(axis=0) > MISSING)[-1]) + 1
        self.numbers = count(is_number & self.numeric, axis=1)
        self.words = count(is_word & self.numeric, axis=1)
        self.fits = self._fitting(is_even)

    def _fitting(self, is_even: Mask) -> Mask:
        """Only separators and trailing text may be left off a row, or added to it."""
        fits, width, needed = is_even.copy(), self.cells.width, np.flatnonzero(self.numeric)[-1] + 1
        for row in np.flatnonzero(~is_even).tolist():
            size = self.grid.counts[row]
            is_shifted = size < width and self.words[row] and self.numbers[row]
            fits[row] = size >= needed and self.grid.filled_width(row) <= width and not is_shifted
        return fits

    def row_numbers(self, row: int) -> Floats:
        values = self.cells.values[row]
        return np.asarray(values[~np.isnan(values)])

    def has_years(self, row: int) -> bool:
        return patterns.are_years(self.row_numbers(row))

    def ragged(self, row: int) -> InputError:
        return self.grid.ragged(row, self.cells.width)
