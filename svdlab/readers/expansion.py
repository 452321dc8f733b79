"""A bound on text that a file stores once and uses in many cells."""

from dataclasses import dataclass

from svdcore.messages import msg
from svdlab import limits

# Shorter cells are labels and numbers, which the limit on cells already pays for.
LONG_CELL = 100
_BYTES_PER_CHARACTER = 4  # one emoji makes Python store a whole row at this width


@dataclass
class Expansion:
    """Counts the characters that reading will copy into cells, and refuses past the limits."""

    total: int = 0
    in_long_cells: int = 0

    def add(self, length: int, copies: int = 1) -> None:
        self.total += length * copies
        self.in_long_cells += length * copies if length > LONG_CELL else 0

    def check(self) -> None:
        context = msg("The cells of this file hold too much text once it is unpacked.")
        limits.TEXT.check(self.in_long_cells, context)
        limits.UNPACKED.check(self.total * _BYTES_PER_CHARACTER / limits.MB, context)
