"""Rows in time: their order, and the change from each to the next."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from svdcore import InputError
from svdcore.arrays import Floats, Indices
from svdcore.components.alarms import persistence
from svdcore.messages import msg, plural, sentences
from svdcore.values import is_sparse, window
from svdlab.advice import Advice
from svdlab.matrix import is_numbered
from svdlab.roles.vocabulary import means
from svdlab.shaping.axes import times_of
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted

if TYPE_CHECKING:
    from svdlab.shaping.advising import Case

# In usual steps. A weekend with a holiday is 4 days, and is no gap.
_GAP, _DOUBTFUL_GAP = 4.5, 10
_FEWEST_TO_JUDGE, _MOST_JUDGED = 30, 200
# A random walk of n rows has n·(1 − r) under 20 in 99 cases of 100 (Dickey and Fuller).
_WALK, _PERSISTENT = 20, 0.8
_UNLIKE_LEVELS = 3


def dating(table: Table) -> tuple[str | None, Floats] | None:
    """The annotation that dates the rows, or None if their labels do; and each row's time."""
    if (times := times_of(table.row_labels)) is not None:
        return None, times
    for name, texts in table.groups.items():
        # A date of birth, or a season that repeats, does not say when a row came.
        may_date = len(set(texts)) == len(texts) and not means(name, "background")
        if may_date and (times := times_of(texts)) is not None:
            return name, times
    return None


def row_times(table: Table) -> Floats | None:
    """In seconds, and NaN for the odd row that has no date."""
    return found[1] if (found := dating(table)) else None


def in_time_order(times: Floats | None, count: int) -> Indices:
    """Rows of one date keep their order, which is backwards if the file's is."""
    rows = np.arange(count)
    if times is None:
        return rows
    rows = rows[::-1] if times[0] > times[-1] else rows
    return rows[np.argsort(times[rows], kind="stable")]


def changes(table: Table, *, of_logs: bool) -> tuple[Table, str]:
    """Each row less the one before it in time, and the code for that. The earliest row goes.

    The rows keep the file's order. A change is missing if either of its values is.
    """
    if is_sparse(table.values):
        raise InputError(msg("Changes need a dense table. Choose another transform."))
    if (empty := np.asarray(np.isnan(table.values).all(axis=1))).any():
        note = plural(
            "Passed over {count:,} row with no values: the next change spans it.",
            "Passed over {count:,} rows with no values: the next change spans them.",
            empty.sum(),
        )
        table = table.with_rows(~empty).after(note).afresh()
    if len(table.row_labels) < 2:
        raise InputError(msg("A change needs 2 rows with values. Add rows."))
    times = _checked_times(table)
    order = in_time_order(times, len(table.row_labels))
    before = np.full(len(order), -1)
    before[order[1:]] = order[:-1]
    values, kept = _logs(table) if of_logs else table.values, before >= 0
    with np.errstate(over="ignore"):
        differences = values[kept] - values[before[kept]]
    if np.isinf(differences).any():
        raise InputError(msg("The values are too large to add up. Rescale them."))
    result = replace(table.with_rows(kept), values=differences)
    code = "A = np.log(A)\n" * of_logs + _code(order, before)
    return _explained(result, table, times, order), code


def continued(new: Table, earlier: Table, *, of_logs: bool) -> Table:
    """The changes of new rows, one for each. The first has one if it follows on from `earlier`."""
    levels = _logs(new) if of_logs else window(new.values)
    values, known = np.full(levels.shape, np.nan), np.asarray(~np.isnan(levels).all(axis=1))
    order = in_time_order(_checked_times(new), len(levels))
    first = int(order[known[order].argmax()])
    if (last := _row_before(new, first, earlier)) is not None:
        values[first] = levels[first] - (np.log if of_logs else np.asarray)(earlier.values[last])
    else:
        note = msg(
            "Row {row} does not follow on from the fitted rows, so it has no change to check.",
            row=quoted(new.row_labels[first]),
        )
        new = new.noting(note)
    if last is None or known.sum() > 1:
        later, _ = changes(new, of_logs=of_logs)
        values[later.positions] = later.values
        new = replace(new, doubts=later.doubts)
    return replace(new, values=values)


def _row_before(new: Table, first: int, earlier: Table) -> int | None:
    """The earlier row with values that the `first` new row follows with no gap."""
    name, _ = dating(earlier) or (None, None)
    if name is None:
        dates = [*earlier.row_labels, new.row_labels[first]]
    else:
        dates = [*earlier.groups[name], new.groups[name][first] if name in new.groups else ""]
    # Read together, since one date alone cannot show which number is its month.
    if (times := times_of(dates)) is None:
        return None
    is_before = ~np.isnan(earlier.values).all(axis=1) & (times[:-1] < times[-1])
    known = np.where(is_before, times[:-1], -np.inf)
    last = int(known.argmax())
    return last if times[-1] - known[last] <= _GAP * _usual_step(times[:-1]) else None


def wandering_columns(case: "Case") -> Iterator[Advice]:
    """Offers changes, if the rows are dated and the columns do not return to their means."""
    table, (count, width) = case.table, case.table.values.shape
    if not case.has_cells or count < _FEWEST_TO_JUDGE or case.options.transform != "none":
        return
    times = row_times(table)
    if times is None or np.isnan(times).any() or len(np.unique(times)) < count:
        return
    some = table.values[:, :: -(-width // _MOST_JUDGED)][in_time_order(times, count)]
    levels = pd.DataFrame(some).ffill().bfill().dropna(axis=1).to_numpy()
    if not levels.size or np.median(persistence(levels)) < max(1 - _WALK / count, _PERSISTENT):
        return
    text = msg(
        "The rows are dated and the columns wander, so the components mostly show their trends. "
        "To see what moves together, and which dates are unusual, analyse the changes."
    )
    sizes = levels.mean(axis=0)
    if not (table.values <= 0).any() and sizes.max() > _UNLIKE_LEVELS * sizes.min():
        action, transform = msg("Take log returns"), "log-return"
    else:
        action, transform = msg("Take differences"), "difference"
    yield Advice("wandering-columns", text, action=action, changes={"transform": transform})


def _checked_times(table: Table) -> Floats | None:
    times = row_times(table)
    if times is not None and np.isnan(times).any():
        raise InputError(
            msg(
                "Changes are taken in date order, but row {row} has no date. Correct it, or leave "
                "it out.",
                row=quoted(table.row_labels[int(np.isnan(times).argmax())]),
            )
        )
    return times


def _logs(table: Table) -> Floats:
    if (unfit := table.values <= 0).any():
        row, column = np.unravel_index(unfit.argmax(), unfit.shape)
        cell = msg(
            "Row {row}, column {column} is {value}.",
            row=quoted(table.row_labels[row]),
            column=quoted(table.col_labels[column]),
            value=number(table.values[row, column]),
        )
        way_out = msg(
            "A log return needs values above 0. Take differences, or leave that row or column out."
        )
        raise InputError(sentences(cell, way_out))
    return np.asarray(np.log(table.values))


def _code(order: Indices, before: Indices) -> str:
    if (np.diff(order) > 0).all():
        return "A = A[1:] - A[:-1]"
    if (np.diff(order) < 0).all():
        return "A = A[:-1] - A[1:]  # the newest row comes first"
    return f"before = np.array({before.tolist()})\nA = (A - A[before])[before >= 0]"


def _usual_step(times: Floats) -> float:
    steps = np.diff(np.unique(times))
    return float(np.median(steps)) if len(steps) else 0.0


def _explained(result: Table, levels: Table, times: Floats | None, order: Indices) -> Table:
    if times is None:
        text = msg("No dates were recognised, so the first row is taken as the earliest.")
        # Any text beside the rows may hold dates in a form that is unknown here.
        if levels.groups or not is_numbered(levels.row_labels):
            return result.noting(doubts=[Advice("no-dates", text)])
        return result.noting(text)
    steps, labels = np.diff(times[order]), levels.row_labels
    result = result.noting(msg("Changes are in date order."))
    if not steps.all():
        repeated = labels[order[steps.argmin()]]
        text = msg(
            "Dates such as {row} stand in several rows, so some changes are between rows of one "
            "date. If those rows belong to different series, pivot the table first.",
            row=quoted(repeated),
        )
        result = result.noting(doubts=[Advice("repeated-dates", text, rows=[repeated])])
    usual = _usual_step(times)
    if gaps := int(np.count_nonzero(steps > _GAP * usual)):
        first, last = (labels[row] for row in order[steps.argmax() :][:2])
        text = plural(
            "{count:,} change spans a gap in the dates, from {first} to {last}, and may look "
            "unusual.",
            "{count:,} changes span gaps in the dates, and may look unusual. The longest is from "
            "{first} to {last}.",
            gaps,
            first=quoted(first),
            last=quoted(last),
        )
        if steps.max() > _DOUBTFUL_GAP * usual:
            return result.noting(doubts=[Advice("gap-in-dates", text, rows=[last])])
        return result.noting(text)
    return result
