"""Whether a column of numbers names the rows: an index, an id, a year, an axis."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.numbers import FRACTION, WORD
from svdlab.wording import quoted

# Instruments round their axes, and calibrate them along a gentle curve.
_AXIS_SLACK = 0.5


class _Verdict(NamedTuple):
    """`why` is empty where the file leaves no doubt."""

    is_key: bool
    why: str = ""


@dataclass(frozen=True)
class _First:
    """The column in question. `others` are the other columns of numbers."""

    body: Body
    index: int
    others: list[int]
    name: str
    values: Floats

    @property
    def subject(self) -> str:
        if self.name:
            return msg("The first column, {name},", name=quoted(self.name))
        return msg("The first column")

    @property
    def is_unique(self) -> bool:
        values = self.values
        return len(values) > 2 and patterns.is_whole(values) and patterns.are_distinct(values)

    @property
    def is_named_like_id(self) -> bool:
        return patterns.is_id_name(self.name) or patterns.names_rows(self.name)

    @property
    def heads_table(self) -> bool:
        """Beside one other column it may be the x of a line to fit, unless both are very long."""
        fewest = 200 if len(self.others) == 1 else 0 if self.name else 20
        return len(self.values) >= fewest

    @property
    def text_follows(self) -> bool:
        return bool(self.body.kinds[0, self.index + 1] == WORD)


def key_columns(body: Body, numeric: list[int], chosen: list[int], remarks: Remarks) -> list[int]:
    """The one of the `numeric` columns that names the rows, if any. It is not one of `chosen`."""
    ends = numeric[:3] + numeric[-1:]
    axes = [column for column in ends if column not in chosen and _is_axis(body, column)]
    if axes and len(numeric) > 1:
        return axes[:1]
    first = body.present[0]
    may_be_key = numeric[:1] == [first] and first not in chosen
    return [first] if may_be_key and _is_key(body, first, numeric[1:], remarks) else []


def _is_axis(body: Body, column: int) -> bool:
    is_named = patterns.AXIS_NAME.fullmatch(body.given[column])
    is_long = len(body) > (2 if column == body.present[0] else 7)
    return (
        bool(is_named) and is_long and patterns.is_evenly_spaced(body.values(column), _AXIS_SLACK)
    )


def _is_key(body: Body, column: int, others: list[int], remarks: Remarks) -> bool:
    if not others:
        return False
    first = _First(body, column, others, body.given[column], body.values(column))
    verdict = next(filter(None, (rule(first) for rule in _RULES)), _Verdict(False))
    if verdict.why:
        remarks.doubts.append(sentences(verdict.why, _reading(verdict.is_key, column)))
    return verdict.is_key


def _reading(as_key: bool, column: int) -> str:
    if as_key:
        return msg(
            "It was read as row labels. If that is wrong, set the label columns to {n}.", n=column
        )
    return msg("It was read as data. If that is wrong, set the label columns to {n}.", n=column + 1)


def _nameless(first: _First) -> _Verdict | None:
    is_corner = first.body.has_header and patterns.is_blank_corner(first.name)
    return _Verdict(True) if is_corner else None


def _constant(first: _First) -> _Verdict | None:
    """It tells no rows apart, and is left to the rule for constant codes."""
    is_constant = len(first.values) > 2 and (first.values == first.values[0]).all()
    return _Verdict(False) if is_constant else None


def _named_axis(first: _First) -> _Verdict | None:
    values = first.values
    if not (patterns.AXIS_NAME.fullmatch(first.name) and len(values) > 2):
        return None
    why = msg("{column} is named like an axis, and runs in order.", column=first.subject)
    return _Verdict(len(values) > 4, why) if patterns.is_monotonic(values) else None


def _counter(first: _First) -> _Verdict | None:
    values = first.values
    if not (first.is_unique and patterns.is_counter(values)):
        return None
    is_long = len(values) >= 10
    if is_long and first.is_named_like_id:
        return _Verdict(True)
    start = dict(zip("abc", values[:3], strict=True))
    why = msg("{column} counts {a:.0f}, {b:.0f}, {c:.0f}…", column=first.subject, **start)
    is_key = first.is_named_like_id or first.text_follows or (is_long and first.heads_table)
    return _Verdict(is_key, why)


def _years(first: _First) -> _Verdict | None:
    values = first.values
    if not (first.is_unique and patterns.are_years(values) and patterns.is_monotonic(values)):
        return None
    why = msg("{column} looks like years.", column=first.subject)
    return _Verdict(bool(first.name) or len(values) >= 5, why)


def _padded_codes(first: _First) -> _Verdict | None:
    if not first.body.has_padded_codes(first.index):
        return None
    why = msg("{column} holds codes with leading zeros.", column=first.subject)
    return _Verdict(bool(first.name), why)


def _dates(first: _First) -> _Verdict | None:
    has_slash = first.body.kinds[:, [first.index, -1]] == FRACTION
    if not (first.name and has_slash[:, 0].all()):
        return None
    why = msg("{column} could hold dates or fractions.", column=first.subject)
    return _Verdict(not has_slash[:, 1].any(), why)


def _dates_in_digits(first: _First) -> _Verdict | None:
    why = msg("{column} looks like dates.", column=first.subject)
    return _Verdict(True, why) if patterns.are_dates(first.values) else None


def _named_id(first: _First) -> _Verdict | None:
    filled = first.body.filled_values(first.index)
    if not (first.is_named_like_id and len(filled) and patterns.is_whole(filled)):
        return None
    tells_apart = len(np.unique(filled)) > 0.9 * len(filled)
    if tells_apart and len(filled) >= 10 and patterns.is_code_name(first.name):
        return _Verdict(True)
    why = msg("{column} is named like an id.", column=first.subject)
    return _Verdict(tells_apart or first.text_follows or patterns.is_code_name(first.name), why)


def _even_steps(first: _First) -> _Verdict | None:
    values = first.values
    is_even = patterns.is_evenly_spaced(values) or patterns.is_mostly_even(values)
    if len(values) < 8 or not (is_even or patterns.is_evenly_spaced(values, _AXIS_SLACK)):
        return None
    rest = first.body.top_values(first.others[:20])
    if 2 * sum(map(patterns.is_evenly_spaced, rest.T)) > rest.shape[1]:
        return None  # a matrix made by a formula
    filled = first.body.filled_values(first.index)
    ends = {"first": filled[0], "last": filled[-1]}
    why = msg(
        "{column} runs in even steps, {first:g}…{last:g}, like an axis.",
        column=first.subject,
        **ends,
    )
    is_apart = bool(values.min() > 10 * np.abs(np.nan_to_num(rest)).max())
    return _Verdict(is_apart or (first.heads_table and (is_even or len(values) >= 200)), why)


def _serial(first: _First) -> _Verdict | None:
    why = msg("{column} holds a different whole number for each row.", column=first.subject)
    return _Verdict(first.heads_table, why) if patterns.are_serial(first.values) else None


def _large_ids(first: _First) -> _Verdict | None:
    values = first.values
    if len(values) < 3 or not patterns.is_whole(values):
        return None
    own = np.abs(first.body.top_values([first.index]))
    largest = np.abs(np.nan_to_num(first.body.top_values(first.others))).max()
    if own.min() <= max(1000, largest) or np.median(own) <= 100 * largest:
        return None
    why = msg("{column} looks like ids, far larger than the rest.", column=first.subject)
    return _Verdict(not first.name and len(np.unique(values)) > 0.8 * len(values), why)


_RULES = (
    _nameless,
    _constant,
    _named_axis,
    _counter,
    _years,
    _padded_codes,
    _dates,
    _dates_in_digits,
    _named_id,
    _even_steps,
    _serial,
    _large_ids,
)
