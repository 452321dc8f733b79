"""Every limit on input. Each is set by an environment variable, read when it is checked."""

import os
from dataclasses import dataclass

from svdcore import InputError

MB = 1024 * 1024


def whole_number_setting(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise InputError(f"The server's {variable} must be a whole number above 0. Correct it.")
    return int(text)


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    advice: str

    @property
    def value(self) -> int:
        return whole_number_setting(self.variable, self.default)

    def check(self, amount: float, subject: str) -> None:
        if amount > self.value:
            shown = f"{amount:,.1f}" if isinstance(amount, float) else f"{amount:,}"
            raise InputError(
                f"{subject} {shown} {self.unit}, but the limit is {self}. "
                f"{self.advice}, or run SVD Lab with a higher {self.variable}."
            )

    def __str__(self) -> str:
        return f"{self.value:,} {self.unit}"


UPLOAD = Limit("SVDLAB_MAX_UPLOAD_MB", 400, "MB", "Use a smaller file")
UNPACKED = Limit("SVDLAB_MAX_UNPACKED_MB", 400, "MB", "Keep only the data you need")
CELLS = Limit("SVDLAB_MAX_CELLS", 25_000_000, "cells", "Use fewer rows or columns")
# Labels and line bookkeeping cost far more per row than a cell does.
SIDE = Limit("SVDLAB_MAX_SIDE", 2_000_000, "rows or columns", "Use a sample of them")
RATINGS = Limit("SVDLAB_MAX_RATINGS", 2_000_000, "ratings", "Use a sample of the users")
DOCUMENTS = Limit("SVDLAB_MAX_DOCUMENTS", 50_000, "documents", "Use fewer documents")
TEXT = Limit("SVDLAB_MAX_CHARACTERS", 50_000_000, "characters", "Use shorter documents")
PIXELS = Limit("SVDLAB_MAX_PIXELS", 64_000_000, "pixels", "Scale the picture down")


def check_shape(rows: int, columns: int, subject: str = "The matrix") -> None:
    CELLS.check(rows * columns, f"{subject} is {rows:,}×{columns:,}: that is")
    SIDE.check(max(rows, columns), f"{subject} has")
