"""Every limit on input. Each is set by an environment variable, read when it is checked."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from svdcore import InputError
from svdcore.messages import msg, sentences

MB = 1024 * 1024
_in_force = ContextVar("in_force", default=True)


def whole_number_setting(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise InputError(
            msg("The server's {name} must be a whole number above 0. Correct it.", name=variable)
        )
    return int(text)


@dataclass(frozen=True)
class Limit:
    """`amount` words a number with its unit, and `advice` says how to get under the limit."""

    variable: str
    default: int
    amount: Callable[[str], str]
    advice: str

    @property
    def value(self) -> int:
        return whole_number_setting(self.variable, self.default)

    @property
    def stated(self) -> str:
        return self.amount(f"{self.value:,}")

    def check(self, amount: float, context: str = "") -> None:
        """`context` is a whole sentence that says what was measured."""
        if _in_force.get() and amount > self.value:
            shown = f"{amount:,.1f}" if isinstance(amount, float) else f"{amount:,}"
            excess = msg(
                "That is {amount}, but the limit is {limit}.",
                amount=self.amount(shown),
                limit=self.stated,
            )
            way_out = msg("Or run SVD Lab with a higher {name}.", name=self.variable)
            raise InputError(
                sentences(context or msg("The input is too large."), excess, self.advice, way_out)
            )


def _megabytes(number: str) -> str:
    return f"{number} MB"


UPLOAD = Limit("SVDLAB_MAX_UPLOAD_MB", 400, _megabytes, msg("Use a smaller file."))
UNPACKED = Limit("SVDLAB_MAX_UNPACKED_MB", 400, _megabytes, msg("Keep only the data you need."))
KEPT = Limit("SVDLAB_MAX_KEPT_MB", 100, _megabytes, msg("Save the analysis before you leave."))
CELLS = Limit(
    "SVDLAB_MAX_CELLS",
    25_000_000,
    lambda n: msg("{n} cells", n=n),
    msg("Use fewer rows or columns."),
)
ENTRIES = Limit(
    "SVDLAB_MAX_ENTRIES",
    20_000_000,
    lambda n: msg("{n} stored entries", n=n),
    msg("Use fewer rows or columns."),
)
# Labels and line bookkeeping cost far more per row than a cell does.
SIDE = Limit(
    "SVDLAB_MAX_SIDE",
    2_000_000,
    lambda n: msg("{n} rows or columns", n=n),
    msg("Use a sample of them."),
)
RATINGS = Limit(
    "SVDLAB_MAX_RATINGS",
    2_000_000,
    lambda n: msg("{n} ratings or order lines", n=n),
    msg("Use the latest ones, or a sample of the users."),
)
DOCUMENTS = Limit(
    "SVDLAB_MAX_DOCUMENTS", 50_000, lambda n: msg("{n} documents", n=n), msg("Use fewer documents.")
)
TEXT = Limit(
    "SVDLAB_MAX_CHARACTERS", 50_000_000, lambda n: msg("{n} characters", n=n), msg("Use less text.")
)
PIXELS = Limit(
    "SVDLAB_MAX_PIXELS",
    64_000_000,
    lambda n: msg("{n} pixels", n=n),
    msg("Scale the picture down."),
)


@contextmanager
def lifted() -> Iterator[None]:
    """For work that reads its input in blocks, and so needs no limit."""
    token = _in_force.set(False)
    try:
        yield
    finally:
        _in_force.reset(token)


def kept_minutes() -> int:
    return whole_number_setting("SVDLAB_KEPT_MINUTES", 60)


def check_shape(rows: int, columns: int) -> None:
    context = msg("The table is {rows:,}×{columns:,}.", rows=rows, columns=columns)
    CELLS.check(rows * columns, context)
    SIDE.check(max(rows, columns), context)
