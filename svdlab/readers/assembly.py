"""A Matrix from a typed table, once each column has its role."""

from functools import cache

import numpy as np

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column, Matrix, Reading, distinct, numbered
from svdlab.readers.options import Overrides, find_column
from svdlab.readers.remarks import Remarks
from svdlab.roles.assignment import Assignment, Purpose, assign
from svdlab.roles.profile import CORNER, Profile
from svdlab.typed_table import TypedTable
from svdlab.wording import quoted

# Codes such as 007 stand among the first columns. Of many others, the numbers are enough.
_MOST_SPELLED = 20


def assemble(
    table: TypedTable,
    overrides: Overrides,
    remarks: Remarks,
    purpose: Purpose,
    *,
    may_guess: bool = True,
) -> Matrix:
    """A table of categories alone gives a matrix of no columns, with all of them in `groups`."""

    @cache
    def texts(place: int) -> list[str]:
        if place not in table.written and table.spell:
            return table.spell(place)
        return table.column(place).texts

    names = distinct(table.names)
    chosen = [find_column(wanted, table.names) for wanted in overrides.columns or []]
    may_guess = may_guess and table.given[0] != CORNER  # our own files hold only data
    roles = assign(table, purpose, texts, chosen, overrides.label_columns, may_guess=may_guess)
    limits.check_shape(len(table), len(roles.data))
    values = _without_code(columns_of(table.numbers, roles.data), overrides.missing_code)
    categories = [place for place, reason in roles.reasons.items() if reason == "category"]
    # In a few new rows no level need repeat, and the fit knows which columns are categories.
    has_categories = len(categories) >= 2 or purpose == "new rows"
    if np.isnan(values[0]).all() and np.isnan(values).all() and (roles.data or not has_categories):
        raise _no_numbers(table)

    others, groups = {}, {}
    for count, place in enumerate(sorted(set(range(len(names))).difference(roles.data))):
        column = table.column(place)
        numbers = np.where(np.isinf(column.numbers), np.nan, column.numbers)
        written = texts(place) if count < _MOST_SPELLED else column.written
        others[place] = Column(
            _without_code(numbers, overrides.missing_code), written, column.order
        )
        if _describes_rows(place, table, roles, others[place]):
            groups[names[place] if table.has_header else f"column {place + 1}"] = texts(place)
    in_force = {"decimal": overrides.decimal, "missing_code": overrides.missing_code}
    reading = Reading(
        remarks.sheets,
        names,
        roles.data,
        others,
        roles.labels,
        table.has_header,
        {name: value for name, value in in_force.items() if value is not None},
        {place: kind for place, kind in table.kinds.items() if kind != "number"},
        roles.reasons,
        remarks.sheet,
    )
    remarks.notes += _notes(table, roles)
    remarks.doubts += roles.doubts
    rows = joined_labels(list(map(texts, roles.labels))) or numbered(len(table))
    spelled = table.names
    columns = [spelled[place] for place in roles.data]
    return Matrix(values, rows, columns, remarks.notes, remarks.doubts, groups, reading)


def with_numbers(matrix: Matrix) -> Matrix:
    """Refuses a table of categories alone."""
    if not matrix.col_labels:
        raise InputError(
            msg("No numbers were found: the columns hold categories, which only PCA can map.")
        )
    return matrix


def _describes_rows(place: int, table: TypedTable, roles: Assignment, column: Column) -> bool:
    """Labels do so only if they repeat."""
    if place in roles.labels:
        return len(set(column.texts)) < len(table)
    is_key = place == min(table.kinds) and roles.reasons.get(place) in ("id", "date", "axis")
    return (
        is_key
        or roles.reasons.get(place) == "declared"
        or table.kinds.get(place, "number") != "number"
    )


def columns_of(array: np.ndarray, places: list[int]) -> np.ndarray:
    """By a slice where the columns are a run, which is far faster."""
    is_run = bool(places) and places == list(range(places[0], places[-1] + 1))
    return np.ascontiguousarray(array[:, slice(places[0], places[-1] + 1) if is_run else places])


def _without_code(values: np.ndarray, code: float | None) -> np.ndarray:
    return values if code is None else np.where(values == code, np.nan, values)


def joined_labels(levels: list[list[str]]) -> list[str]:
    if len(levels) == 1:
        return list(levels[0])
    return [" / ".join(filter(None, parts)) for parts in zip(*levels, strict=True)]


def _no_numbers(table: TypedTable) -> InputError:
    if not np.isnan(table.numbers).all():
        return InputError(
            msg("No column of numbers is left. Choose other columns, or fewer labels.")
        )
    cells = [texts[-1] for texts in list(table.written.values())[:8]]
    return InputError(
        msg(
            "No numbers were found: {place} reads {text}. Check the file and its separator.",
            place=msg("the last row"),
            text=quoted(" | ".join(cells)),
        )
    )


def _notes(table: TypedTable, roles: Assignment) -> list[str]:
    def named(places: list[int]) -> str:
        return listed(
            quoted(table.given[x]) if table.given[x] else msg("column {n}", n=x + 1) for x in places
        )

    labels = named(roles.labels)
    notes: list[str] = [
        msg("Row labels: {names}.", names=labels) if labels else msg("Row labels: none.")
    ]
    if truths := [
        place
        for place in roles.data
        if table.kinds.get(place) == "category" and Profile("", table.column(place)).are_truths
    ]:
        notes.append(msg("TRUE and FALSE in {names} were read as 1 and 0.", names=named(truths)))
    if roles.data and (left_out := sorted(roles.reasons.keys() - roles.labels)):
        text = msg("Left out of the matrix: {names}.", names=named(left_out))
        notes.append(Advice("left-out", text, columns=[table.names[place] for place in left_out]))
    between = range(min(roles.data, default=0), max(roles.data, default=0))
    if empty := [place for place in between if place not in table.kinds]:
        notes.append(msg("Dropped for having no name and no values: {names}.", names=named(empty)))
    return notes
