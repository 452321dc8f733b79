"""Advice about the table in use: what an adviser is shown, and what taking its advice means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from svdcore.values import is_sparse
from svdlab.advice import ASKED, Advice
from svdlab.matrix import Column, Matrix, distinct, is_numbered
from svdlab.options import Options
from svdlab.roles.describing import is_item
from svdlab.roles.profile import Profile
from svdlab.shaping.advisers.digest import Digest, digest
from svdlab.shaping.advisers.from_reader import open_doubts
from svdlab.shaping.answers import NumberedColumns
from svdlab.shaping.axes import places_of
from svdlab.shaping.columns import ROLES, Columns
from svdlab.shaping.edits import edited
from svdlab.shaping.pixels import pixel_places
from svdlab.shaping.table import Table

# Advice gives the names to add to these options. It gives the whole value of any other.
LISTS = (*ROLES, "keep_apart", "also_across", "drop_rows", "order", "as_missing")
# After a change to one of these it is another table, so further advice about this one is idle.
_RESHAPING = {"pivot", "transpose", "transform", "covariance"}
_READER_OVERRIDES = {"missing_code"}
_LEAST_PEOPLE, _MOST_ITEMS, _NEARLY_ALL = 20, 300, 0.8


@dataclass(frozen=True, eq=False)
class Case:
    """`table` is `matrix` as the study's `options` shape it, with its missing cells unfilled."""

    matrix: Matrix
    options: Any
    table: Table

    @cached_property
    def columns(self) -> Columns:
        return NumberedColumns(edited(self.matrix, self.options.edits), self.options.order)

    @cached_property
    def names(self) -> list[str]:
        """Those of the table's columns."""
        return distinct(self.table.col_labels)

    @cached_property
    def digest(self) -> Digest:
        """Only for a table that `has_cells`."""
        return digest(self.table.values, self.table.row_labels, self.table.col_labels)

    @cached_property
    def decided(self) -> set[str]:
        """The columns that an option gives a role."""
        return {self.columns.find(name) for role in ROLES for name in getattr(self.options, role)}

    @cached_property
    def pixels(self) -> set[int]:
        """The table's columns that make a picture between them, if any do."""
        places = pixel_places(self.table)
        return set() if places is None else set(places.ravel().tolist())

    @cached_property
    def lies_along_axis(self) -> bool:
        """As wavelengths, years and maturities do: the columns are one quantity at many points."""
        labels = self.table.col_labels
        are_named = self.is_rearranged or self.matrix._reading.has_header
        return are_named and not is_numbered(labels) and places_of(labels) is not None

    @cached_property
    def holds_answers(self) -> bool:
        """Whether nearly every column is an item of a questionnaire."""
        m, n = self.table.values.shape
        if not (self.has_cells and m >= _LEAST_PEOPLE and 2 < n <= _MOST_ITEMS):
            return False
        items = [is_item(Profile("", Column(column))) for column in self.digest.sample[:500].T]
        return sum(items) >= _NEARLY_ALL * n and not (self.lies_along_axis or self.pixels)

    @property
    def has_cells(self) -> bool:
        return not is_sparse(self.table.values) and self.table.values.size > 0

    @property
    def is_rearranged(self) -> bool:
        """Whether the table's columns are not the file's, and so have no roles."""
        return bool(self.options.rearranges)


Adviser = Callable[[Case], Iterable[Advice]]


def advice_on(case: Case, advisers: Sequence[Adviser]) -> list[str]:
    """The reader's open doubts, then the advisers' news. What was declined is not said again."""
    declined = getattr(case.options, "declined", ())
    found = [x for x in open_doubts(case.matrix, case.options) if not is_taken(x, case.options)]
    for advice in (advice for adviser in advisers for advice in adviser(case)):
        if any(_makes_idle(earlier, advice) for earlier in found):
            continue
        if advice.recommended:
            found = [earlier for earlier in found if not _makes_idle(advice, earlier)]
        found.append(_within_reach(advice, case))
        is_due = advice.recommended or ASKED in advice.changes.values()
        if is_due and advice.code not in declined and _RESHAPING & advice.changes.keys():
            break
    return [doubt for doubt in found if getattr(doubt, "code", None) not in declined]


def _makes_idle(advice: str, other: str) -> bool:
    """Whether it has the other's remedy, or deals with all the columns that the other doubts."""
    if (
        not (isinstance(advice, Advice) and isinstance(other, Advice))
        or advice.cells
        or other.cells
    ):
        return False
    if other.changes and other.changes == advice.changes:
        return advice.recommended or not other.recommended
    deals_with_all = set() < set(other.columns) <= set(advice.columns)
    return deals_with_all and not other.recommended and "prep" not in advice.changes


def _within_reach(advice: Advice, case: Case) -> Advice:
    """Without its remedy, if the study lacks the option, or the columns have no roles to change."""
    options = {*case.options.declared(), *_READER_OVERRIDES}
    if case.is_rearranged:
        options.difference_update(ROLES)
    if options.issuperset(advice.changes):
        return advice
    return advice.but(changes={}, action="", recommended=False)


def changed_options(options: Options, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The new value of each option that `changes` bear on. A column has one role at a time."""
    values = dict(changes)
    moved = {name for role in ROLES for name in changes.get(role, ())}
    for option in LISTS:
        before = getattr(options, option, ())
        kept = [name for name in before if option not in ROLES or name not in moved]
        after = tuple(dict.fromkeys([*kept, *changes.get(option, ())]))
        if option in changes or after != before:
            values[option] = after
    return values


def is_taken(doubt: str, options: Options) -> bool:
    """Whether the options are already as this advice asks."""
    if not (isinstance(doubt, Advice) and doubt.changes):
        return False
    wanted = changed_options(options, doubt.changes)
    return all(getattr(options, name, None) == value for name, value in wanted.items())
