"""Rows checked against the fitted table: their distances, runs of alarms and causes."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask, slabs
from svdcore.components.alarms import Causes, Monitor, fit_monitor, gross_limit, runs_of
from svdcore.values import is_sparse, window
from svdlab.matrix import is_numbered
from svdlab.shaping.changes import in_time_order, row_times
from svdlab.shaping.table import Table

_MOST_EXPLAINED_CELLS = 2_000_000  # a longer run is explained from an even sample of its rows
_ONE_SIDED = 0.6  # four rows in five lie on one side


class Cause(NamedTuple):
    """A column in some rows: its mean value, and the mean expected from the other columns.

    `z` is the root mean square of the difference, in standard deviations: infinite if the column
    was constant. `side` is 1 if it is high, −1 if low, and 0 if it swings. Swings would cancel in
    a mean, so the values are then those of its farthest row.
    """

    column: str
    value: float
    expected: float
    z: float
    side: int


@dataclass(frozen=True, eq=False)
class Timeline:
    """A table's rows in the order in which they came."""

    table: Table
    times: Floats | None
    order: Indices

    @cached_property
    def is_counted(self) -> bool:
        """Whether the labels only count the rows, some of which may have been left out."""
        labels = self.table.row_labels
        return is_numbered(labels) or labels == list(map(str, self.table.positions + 1))

    def name(self, row: int) -> str:
        """A label that repeats is followed by its position, as `drop_rows` takes it."""
        label = self.table.row_labels[row]
        is_own = self.is_counted or self._label_counts[label] == 1
        return label if is_own else f"{label} ({self.table.positions[row] + 1})"

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(self.table.row_labels)

    def values(self, rows: Indices) -> Floats:
        """With the missing cells unfilled."""
        cells, filled = window(self.table.values, rows), self.table.filled
        return cells if filled is None else np.where(filled[rows], np.nan, cells)


@dataclass(frozen=True, eq=False)
class Checked:
    """`distances` is NaN for a row without values. Rows are numbered as in the table."""

    timeline: Timeline
    monitor: Monitor
    distances: Floats
    limit: float
    are_new: bool

    @property
    def labels(self) -> list[str]:
        return self.timeline.table.row_labels

    @cached_property
    def alarms(self) -> Mask:
        return self.distances > self.limit

    @cached_property
    def runs(self) -> list[Indices]:
        """The rows with an alarm in each run, in time. Rows that have names follow in no order."""
        timeline, order = self.timeline, self.timeline.order
        alarms = self.alarms[order]
        if timeline.times is None and not timeline.is_counted:
            return list(order[alarms, None])
        return [order[start:stop][alarms[start:stop]] for start, stop in runs_of(alarms).tolist()]

    def chief_runs(self, most: int) -> list[Indices]:
        """The longest and farthest first."""
        return sorted(self.runs, key=lambda rows: -self.distances[rows].sum())[:most]

    def farthest(self, most: int) -> Indices:
        known = np.count_nonzero(~np.isnan(self.distances))
        return np.argsort(-self.distances, kind="stable")[: min(most, known)]

    def explain(self, rows: Indices, most: int) -> list[Cause]:
        """The columns that are farthest from what the others expect, over these rows."""
        names = self.timeline.table.col_labels
        found = self.causes(rows[:: -(-len(rows) * len(names) // _MOST_EXPLAINED_CELLS)])
        z = np.sqrt(found.scores.mean(axis=0))

        def cause(column: int) -> Cause:
            values, expected, scores = (part[:, column] for part in found)
            lean = np.sign(values - expected)[scores > 0].mean()
            side = int(np.sign(lean)) if abs(lean) >= _ONE_SIDED else 0
            shown = scores > 0 if side else [scores.argmax()]
            value, usual = (float((x[shown] / len(x[shown])).sum()) for x in (values, expected))
            off = math.inf if self.monitor.watched[column] else float(z[column])
            return Cause(names[column], value, usual, off, side)

        return [cause(one) for one in np.argsort(-z, kind="stable")[:most] if z[one] > 1e-3]

    def chief_causes(self, rows: Indices, most: int) -> tuple[Indices, Floats, Floats]:
        """For each row: its first columns, or −1 past the last; their values; the expected."""
        width = len(self.timeline.table.col_labels)
        columns = np.full((len(rows), most), -1)
        values, expected = np.full((2, len(rows), most), np.nan)
        for part in slabs(len(rows), width):
            found, kept = self.causes(rows[part]), (part, slice(width))
            first = np.argsort(-found.scores, axis=1, kind="stable")[:, :most]
            values[kept], expected[kept], scores = (np.take_along_axis(x, first, 1) for x in found)
            columns[kept] = np.where(scores > 1e-6, first, -1)
        return columns, values, expected

    def causes(self, rows: Indices) -> Causes:
        values = self.timeline.values(rows)
        if self.are_new:
            return self.monitor.causes(values)
        return self.monitor.fitted_causes(values, self._places[rows])

    @cached_property
    def _places(self) -> Indices:
        return np.argsort(self.timeline.order)


@dataclass(frozen=True, eq=False)
class Watch:
    """The table of normal rows. Its model is fitted when it is first needed."""

    table: Table

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.table)

    @cached_property
    def monitor(self) -> Monitor:
        values, filled, order = self.table.values, self.table.filled, self.timeline.order
        if self.timeline.times is None:
            return fit_monitor(values, filled)
        return fit_monitor(values[order], None if filled is None else filled[order])

    @cached_property
    def distances(self) -> Floats:
        return self.monitor.distances[np.argsort(self.timeline.order)]

    @cached_property
    def gross_rows(self) -> Indices:
        """Those that lie far beyond the rest."""
        return np.flatnonzero(self.distances > gross_limit(self.distances))

    def fitted(self, rate: float) -> Checked:
        """Gross rows are unusual even if they are so many that the limit has risen past them."""
        limit = min(self.monitor.limit(rate), gross_limit(self.distances))
        return Checked(self.timeline, self.monitor, self.distances, limit, False)

    def check(self, new: Table, rate: float) -> Checked:
        """`new` has the fitted table's columns, with NaN in its missing cells."""
        limit = self.monitor.limit(rate)
        distances = self.monitor.measure(new.values, limit)
        if not is_sparse(new.values):
            distances[np.isnan(new.values).all(axis=1)] = np.nan
        return Checked(timeline_of(new), self.monitor, distances, limit, True)


def timeline_of(table: Table) -> Timeline:
    times = row_times(table)
    if times is not None and np.isnan(times).any():
        times = None
    return Timeline(table, times, in_time_order(times, len(table.row_labels)))
