"""Numbers as someone wrote them: exact, or good to their last decimal place."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore.arrays import Floats

# Smaller numbers may be printed to significant digits, and so to more places than the rest.
_SIZABLE = 0.1


@dataclass(frozen=True)
class Entries:
    """`errors` is the most that rounding can have moved each value, and 0 for an exact one."""

    values: Floats
    errors: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def T(self) -> "Entries":
        return Entries(self.values.T, self.errors.T)

    def __getitem__(self, index: Any) -> "Entries":
        return Entries(self.values[index], self.errors[index])

    def times(self, factors: Floats | float) -> "Entries":
        return Entries(self.values * factors, self.errors * np.abs(factors))

    def with_zeros_restored(self) -> "Entries":
        """Tools print 1.00 as 1, so a whole number among decimals has as many places as they."""
        if not self.errors.any():
            return self
        is_whole = (self.errors == 0) & (self.values == np.round(self.values))
        sizable = self.errors[(self.errors > 0) & (np.abs(self.values) >= _SIZABLE)]
        finest = sizable.min() if sizable.size else self.errors[self.errors > 0].min()
        return Entries(self.values, np.where(is_whole, finest, self.errors))

    def as_cut_off(self) -> "Entries":
        """The same digits, if the further ones were dropped and not rounded."""
        errors = np.where(self.values == 0, 2 * self.errors, self.errors)
        return Entries(self.values + np.sign(self.values) * self.errors, errors)
