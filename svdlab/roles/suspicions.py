"""How strongly a column of numbers seems to say which row it is, and to measure nothing.

Its name, its values and its place each add points, and the sum decides.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from svdcore.messages import msg
from svdlab.roles import series
from svdlab.roles.profile import Profile, is_blank_name
from svdlab.roles.reasons import Reason
from svdlab.wording import quoted

# From these sums on, a column is kept with a doubt, set aside with a doubt, and set aside.
POSSIBLE, LIKELY, CERTAIN = 2, 3, 5
LEADING = 12  # what describes a row stands before its measurements
# With fewer rows a pattern may be chance. Many are needed where nothing else supports it.
_FEW_ROWS, _ENOUGH_ROWS, _MANY_ROWS, _VERY_MANY_ROWS = 8, 10, 20, 200
# Instruments round their axes, and calibrate them along a gentle curve.
_AXIS_SLACK = 0.5
_LARGE_CODE = 1e6  # a constant of this size is an account's number or a date
_FAR_ABOVE = 10  # times every other value, as wavelengths are beside absorbances
_SLOW_SHARE = 0.7  # of the rows keep their year or month, or add one. The rest start over


class Suspicion(NamedTuple):
    """`finding` is a sentence about the column. `is_named_id` says that its name is an id's."""

    points: int = 0
    reason: Reason = "id"
    finding: str = ""
    is_named_id: bool = False


class Suspicions:
    """`profiles` holds the columns by their place. The first of them is the table's first."""

    def __init__(self, profiles: Mapping[int, Profile], has_header: bool) -> None:
        self.profiles, self.has_header, self.first = profiles, has_header, min(profiles)
        self.numeric = [place for place, one in profiles.items() if one.kind == "number"]
        self.rows = len(profiles[self.first])
        self._leading = list(profiles.values())[:LEADING]
        self._positions = self._gene_positions()
        # R and pandas write their own count of the rows before the table's first column.
        self._first_own = self.first + (has_header and profiles[self.first].is_index)

    def of(self, place: int) -> Suspicion:
        column = self.profiles[place]
        name = subject(column.name, place)
        if place in self._positions:
            finding = msg("{column} looks like a gene's position or length.", column=name)
            return Suspicion(LIKELY, "position", finding)
        if self.has_header and place == self.first and is_blank_name(column.name):
            finding = msg("{column} has no name, like an index.", column=name)
            return Suspicion(CERTAIN, "row-labels", finding)
        if not len(column.values):
            return Suspicion(CERTAIN * self._is_spacer(place), "blank")
        if self.rows > 2 and column.is_constant:
            finding = msg("{column} is the same in every row.", column=name)
            return Suspicion(self._points_as_constant(place), "constant", finding)
        by_name, by_values = self._by_name(place, name), self._by_values(place, name)
        points = by_name.points + by_values.points
        points += bool(points) * self._points_for_place(place)
        are_named_dates = by_name.reason == by_values.reason == "date" and self.rows > 3
        if self.rows < _ENOUGH_ROWS and not (by_name.reason == "axis" or are_named_dates):
            points = min(points, LIKELY)
        # An axis or a date may count the rows too, and is still what its name says.
        is_shown = by_values.points and by_name.reason in ("id", by_values.reason)
        return (by_values if is_shown else by_name)._replace(
            points=points, is_named_id=by_name.points > 0 and by_name.reason == "id"
        )

    def _by_name(self, place: int, name: str) -> Suspicion:
        """A name counts only if the values could be what it says."""
        column, is_first = self.profiles[place], place == self.first
        if column.named("axis") and column.is_monotonic and (is_first or self.rows >= _FEW_ROWS):
            is_even = series.is_evenly_spaced(column.values, _AXIS_SLACK)
            finding = msg("{column} is named like an axis, and runs in order.", column=name)
            points = POSSIBLE if self.rows > 4 else 1
            return Suspicion(CERTAIN if is_even else points, "axis", finding)
        if column.named("date") and series.are_serial_days(column.values):
            return Suspicion(LIKELY, "date", msg("{column} looks like dates.", column=name))
        if self.rows >= _FEW_ROWS and self._identifies_peaks(column):
            finding = msg("{column} may only say which peak a row is.", column=name)
            return Suspicion(POSSIBLE - is_first, "id", finding)
        if not column.is_whole:
            return Suspicion()
        finding = msg("{column} is named like an id.", column=name)
        is_unique = column.tells_rows_apart and (is_first or self.rows > 2)
        if column.named("code"):
            return Suspicion(CERTAIN if is_unique or column.named("key") else LIKELY, "id", finding)
        dated = msg("{column} is named like a date.", column=name)
        if is_first and column.named("period", "calendar"):
            return Suspicion(1 + is_unique, "date", dated)
        if column.named("calendar") and len(self.numeric) > 2 and self._steps_slowly(column):
            return Suspicion(POSSIBLE, "date", dated)
        if is_first and column.named("corner"):
            return Suspicion(1 + is_unique, "id", finding)
        if is_unique and (column.named("id") or (self.has_header and not column.name)):
            return Suspicion(POSSIBLE + column.is_counter, "id", finding)
        return Suspicion()

    def _by_values(self, place: int, name: str) -> Suspicion:
        column = self.profiles[place]
        if column in self._leading and (self.has_header or place == self.first):
            if column.is_padded and not self._are_all_padded():
                finding = msg("{column} holds codes with leading zeros.", column=name)
                return Suspicion(LIKELY if column.name else 1, "id", finding)
            if series.are_dates(column.column.numbers):
                return Suspicion(LIKELY, "date", msg("{column} looks like dates.", column=name))
        return self._as_first_column(place, name) if place == self._first_own else Suspicion()

    def _as_first_column(self, place: int, name: str) -> Suspicion:
        column, values = self.profiles[place], self.profiles[place].values
        others = [self.profiles[x] for x in self.numeric if x > place][:_MANY_ROWS]
        if not others:
            return Suspicion()
        if column.name and column.has_slashes:
            finding = msg("{column} could hold dates or fractions.", column=name)
            return Suspicion(1 if others[-1].has_slashes else LIKELY, "date", finding)
        if self.rows < 3:
            return Suspicion()
        # Beside one other column it may be the x of a curve, and a bare matrix may start anyhow.
        if len(others) == 1:
            is_long = self.rows >= _VERY_MANY_ROWS
        else:
            is_long = self.rows >= (_FEW_ROWS if column.name else _MANY_ROWS)
        if column.is_counter:
            finding = msg("{column} counts the rows.", column=name)
            return Suspicion(1 + (is_long and self.rows >= _ENOUGH_ROWS), "id", finding)
        if column.are_years and column.is_monotonic:
            finding = msg("{column} looks like years.", column=name)
            return Suspicion(1 + (bool(column.name) or self.rows > 4), "date", finding)
        largest = max(np.abs(other.values[:_VERY_MANY_ROWS]).max(initial=0) for other in others)
        is_even = series.is_evenly_spaced(values) or series.is_mostly_even(values)
        is_curved = series.is_evenly_spaced(values, _AXIS_SLACK)
        if self.rows >= _FEW_ROWS and (is_even or is_curved) and not _follow_a_formula(others):
            is_sure = is_long and (is_even or self.rows >= _VERY_MANY_ROWS)
            finding = msg("{column} runs in even steps, like an axis.", column=name)
            return Suspicion(
                1 + bool(is_sure or values.min() > _FAR_ABOVE * largest), "axis", finding
            )
        if series.are_serial(values):
            finding = msg("{column} holds a different whole number for each row.", column=name)
            return Suspicion(1 + is_long, "id", finding)
        is_large = values.min() > max(1000, largest) and np.median(values) > 100 * largest
        if is_large and column.is_whole and not column.name:
            finding = msg("{column} looks like ids, far larger than the rest.", column=name)
            return Suspicion(1 + (column.level_count > 0.8 * self.rows), "id", finding)
        return Suspicion()

    def _points_for_place(self, place: int) -> int:
        """Labels stand first, and seldom does a measurement stand before them."""
        if place != self.first:
            return 0
        column, following = self.profiles[place], self.profiles.get(place + 1)
        is_before_text = following is not None and following.kind != "number"
        return 1 + (is_before_text and (column.is_counter or column.named("corner")))

    def _points_as_constant(self, place: int) -> int:
        """Zeros may be counts of what was never seen, and ones an intercept."""
        column, value = self.profiles[place], self.profiles[place].values[0]
        if not self.has_header or value == 0:
            return 0
        if column.is_whole and (column.named("code", "period") or value >= _LARGE_CODE):
            return CERTAIN
        if self.rows < _FEW_ROWS:
            return 0
        before_most = list(self.profiles)[: min(LEADING, len(self.profiles) // 2)]
        if any(x > place and self.profiles[x].kind != "number" for x in before_most):
            return CERTAIN
        is_rare = 2 * sum(other.is_constant for other in self._leading) < len(self._leading)
        return POSSIBLE * bool(is_rare and value != 1)

    def _is_spacer(self, place: int) -> bool:
        """A blank column between the labels and the data holds a caption of the header."""
        before = self.profiles.get(place - 1)
        is_between = place < LEADING and before is not None and before.kind != "number"
        return is_between and self.rows > 4 and not self.profiles[place].name[:1].isdigit()

    def _steps_slowly(self, column: Profile) -> bool:
        """As the year or the month does, down a table that is sorted by date."""
        steps = np.abs(np.diff(column.values[:_VERY_MANY_ROWS]))
        return len(steps) >= _FEW_ROWS and bool((steps <= 1).mean() > _SLOW_SHARE)

    def _are_all_padded(self) -> bool:
        """Some programs write every number at a fixed width."""
        padded = sum(column.is_padded for column in self._leading)
        return padded > 1 and 2 * padded > min(len(self.numeric), LEADING)

    def _identifies_peaks(self, column: Profile) -> bool:
        topics = "mass", "retention"
        return column.named(*topics) and all(
            any(other.named(topic) for other in self._leading) for topic in topics
        )

    def _gene_positions(self) -> set[int]:
        """Start, end and length say where a gene lies, if other names speak of genes."""
        if not any(column.named("gene", "sequence") for column in self._leading):
            return set()
        found = {place for place, column in self.profiles.items() if column.named("position")}
        has_genes = any(column.named("gene") for column in self._leading)
        return found if has_genes or len(found) > 1 else set()


def subject(name: str, place: int) -> str:
    """A column, for the start of a sentence."""
    return msg("Column {name}", name=quoted(name) if name else place + 1)


def _follow_a_formula(columns: list[Profile]) -> bool:
    even = sum(series.is_evenly_spaced(column.values[:_VERY_MANY_ROWS]) for column in columns)
    return 2 * even > len(columns)
