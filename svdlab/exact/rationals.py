"""The fractions that a matrix's entries stand for."""

import math
from collections.abc import Iterable
from fractions import Fraction

from svdcore.errors import InputError
from svdcore.messages import msg
from svdlab.exact.linear import Rows
from svdlab.exact.surds import Surd
from svdlab.wording import number

# Over their common denominator, no entry is longer than this. It bounds every later number.
LONGEST_DIGITS = 40
# A float holds 16 digits. If a fraction with far fewer rounds to it, that is no accident.
_RECOGNISED_DIGITS = 10


def rational_rows(entries: Iterable[Iterable[Fraction | float]]) -> Rows:
    rows = [
        [_fraction(entry, i + 1, j + 1) for j, entry in enumerate(row)]
        for i, row in enumerate(entries)
    ]
    denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
    largest = max(abs(entry) for row in rows for entry in row)
    if denominator * max(largest, Fraction(1)) >= 10**LONGEST_DIGITS:
        raise InputError(
            msg(
                "Over a common denominator the entries have more than {digits} digits, so an "
                "exact answer would be too long to read.",
                digits=LONGEST_DIGITS,
            )
        )
    return tuple(tuple(map(Surd.of, row)) for row in rows)


def _fraction(entry: Fraction | float, row: int, column: int) -> Fraction:
    if isinstance(entry, Fraction):
        return entry
    entry = float(entry)
    if math.isfinite(entry):
        decimal = f"{entry:.{_RECOGNISED_DIGITS}g}"
        if float(decimal) == entry:
            return Fraction(decimal)
        near = Fraction(entry).limit_denominator(10 ** (_RECOGNISED_DIGITS // 2))
        is_short = abs(near.numerator) * near.denominator < 10**_RECOGNISED_DIGITS
        if (is_short and math.isclose(near, entry, rel_tol=1e-15)) or (
            near.denominator == 1 and near == entry and abs(entry) < 2**53
        ):
            return near
    raise InputError(
        msg(
            "An exact answer needs whole numbers, fractions or short decimals, but row {row}, "
            "column {column} is {value}.",
            row=row,
            column=column,
            value=number(entry, 12) + "…" * math.isfinite(entry),
        )
    )
