"""Columns that stay in the matrix, though they may only say which row it is."""

import re

import numpy as np

from svdcore.messages import plural
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.body import Body

_CALENDAR = re.compile(r"(?i)y(ea)?r|yy(yy)?|mo(nth)?|da?y|doy|年度?|西暦|月|日")
_MASS = re.compile(r"(?i)(.*[ _.])?m[/.]?z(med)?")
_RETENTION = re.compile(r"(?i)(.*[ _.])?(rt(med)?|retention[ _.]time)( ?[(\[].*)?")
LEADING = 12  # what describes a row stands before its measurements


def doubt_suspects(body: Body, columns: list[int], remarks: Remarks) -> None:
    others = [column for column in columns if column != body.present[0]]
    suspects = {column for column in named_like_ids(body, others) if is_serial(body, column)}
    if body.has_header and len(body) > 7 and len(columns) > 2:
        ends = others[:3] + others[-1:]
        suspects.update(_coordinates(body, others[:LEADING]), _few_constants(body, columns))
        suspects.update(axes if len(axes := {c for c in ends if _is_axis(body, c)}) < 3 else ())
    if suspects:
        remarks.doubts.append(
            plural(
                "Read as data, though it may be an id, a date, an axis or a code: {names}. If it "
                "is no measurement, change its role.",
                "Read as data, though they may be ids, dates, axes or codes: {names}. If they "
                "are no measurements, change their roles.",
                len(suspects),
                names=body.named(sorted(suspects)),
            )
        )


def named_like_ids(body: Body, columns: list[int]) -> list[int]:
    """Or left without a name. The names of most wide tables end in a digit, and no id's does."""
    names = ((c, body.given[c]) for c in columns if body.has_header)
    return [c for c, x in names if not x or (not x[-1].isdigit() and patterns.is_id_name(x))]


def is_serial(body: Body, column: int) -> bool:
    values = body.filled_values(column)
    return len(values) > 2 and patterns.is_whole(values) and patterns.are_distinct(values)


def is_constant(body: Body, column: int) -> bool:
    values = body.values(column)
    return bool((values == values[0]).all())


def _coordinates(body: Body, columns: list[int]) -> list[int]:
    """Parts of a date that run through the rows, and the mass and time that identify a peak."""
    dates = [c for c in columns if _is_calendar(body, c)]
    peak = [[c for c in columns if x.fullmatch(body.given[c])] for x in (_MASS, _RETENTION)]
    return dates + (peak[0] + peak[1] if all(peak) else [])


def _is_calendar(body: Body, column: int) -> bool:
    values = body.values(column)[:200]
    is_likely = _CALENDAR.fullmatch(body.given[column]) or patterns.are_years(values)
    steps_by_one = (np.abs(np.diff(values)) <= 1).mean() > 0.7
    return bool(is_likely and patterns.is_whole(values) and steps_by_one)


def _is_axis(body: Body, column: int) -> bool:
    values = body.values(column)[:200]
    if patterns.AXIS_NAME.fullmatch(body.given[column]):
        return patterns.is_monotonic(values)
    return len(values) >= 20 and patterns.is_evenly_spaced(values)


def _few_constants(body: Body, columns: list[int]) -> list[int]:
    """Zeros may be counts of what was never seen, and ones the intercept of a regression."""
    top = body.top_values(columns)
    steady = np.flatnonzero((top == top[0]).all(axis=0) & ~np.isin(top[0], (0, 1)))
    is_few = 2 * len(steady) <= len(columns) and len(steady) <= LEADING
    return [columns[i] for i in steady if is_few and is_constant(body, columns[i])]
