"""What a table needs to become the regression that an analyst would fit."""

from collections.abc import Iterator

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice
from svdlab.roles.vocabulary import means
from svdlab.shaping.advisers.values import outsiders_in_system
from svdlab.shaping.advising import Adviser, Case
from svdlab.studies.solve.categories import category_predictors
from svdlab.studies.solve.system import blank_rows, column_of_b
from svdlab.wording import quoted

USUAL_INTERCEPT = "usual-intercept"  # part of the set-up, but no cause for a doubt
_MOST_CANDIDATES = 500  # in a wider table, b stands near the end
_LEAST_COMPLETE = 0.5  # of the rows. If fewer are, it is some column that should go
_CLEAR_T = 3  # an intercept this many standard errors from 0 is no chance
_NO_T = 1e-3  # under this the fit is exact without one, or has a constant already
_LEAST_SPARE_ROWS = 5  # with fewer rows to spare it is an exercise, to be solved as given
_MOST_TRIED_ROWS, _MOST_TRIED_COLUMNS = 2000, 200  # keeps the trial fits quick


def likely_b(case: Case) -> Iterator[Advice]:
    """The last column is b unless another is named as an outcome, or it only dates the rows."""
    if case.options.b or case.options.b_from != "column" or len(case.names) < 3:
        return
    last = case.names[-_MOST_CANDIDATES:]
    measured = [name for name in last if not means(name, "calendar", "id", "coordinate")]
    outcomes = [name for name in measured if means(name, "outcome", "predicted")]
    if measured and (name := (outcomes or measured)[-1]) != case.names[-1]:
        text = msg(
            "{name} is likelier to be what is predicted than the last column, {last}.",
            name=quoted(name),
            last=quoted(case.names[-1]),
        )
        action, changes = msg("Choose b"), {"b": name}
        yield Advice("likely-b", text, action=action, changes=changes, recommended=True)


def rows_with_blanks(case: Case) -> Iterator[Advice]:
    if case.options.drop_blanks or not case.has_cells:
        return
    categories = category_predictors(case.table, case.matrix, case.options)
    is_blank = blank_rows(case.table.values, categories if case.options.categories else {})
    if 0 < is_blank.mean() <= 1 - _LEAST_COMPLETE:
        text = plural(
            "{count:,} row of {rows:,} has a blank.",
            "{count:,} rows of {rows:,} have a blank.",
            is_blank.sum(),
            rows=len(is_blank),
        )
        action, changes = msg("Drop rows with blanks"), {"drop_blanks": True}
        yield Advice("blank-rows", text, action=action, changes=changes, recommended=True)


def unused_categories(case: Case) -> Iterator[Advice]:
    if case.options.categories or not case.has_cells:
        return
    if not (names := list(category_predictors(case.table, case.matrix, case.options))):
        return
    text = plural(
        "{names} holds categories, which may explain part of b.",
        "{names} hold categories, which may explain part of b.",
        len(names),
        names=listed(map(quoted, names), 4),
    )
    has_constant = (np.nanmax(case.table.values, 0) == np.nanmin(case.table.values, 0)).any()
    changes = {"categories": True} | ({} if has_constant else {"intercept": True})
    action = msg("Use the categories")
    yield Advice(
        "categories", text, columns=names, action=action, changes=changes, recommended=True
    )


def missing_intercept(case: Case) -> Iterator[Advice]:
    options, table = case.options, case.table
    is_regression = case.matrix._reading.has_header and options.b_from == "column"
    if options.intercept or not (is_regression and case.has_cells):
        return
    values = table.values[:: -(-len(table.values) // _MOST_TRIED_ROWS)]
    values = values[~np.isnan(values).any(axis=1)]
    if not 1 < values.shape[1] <= min(_MOST_TRIED_COLUMNS, len(values) - _LEAST_SPARE_ROWS):
        return
    column = column_of_b(table, options.b)
    t = _t_of_intercept(np.delete(values, column, axis=1), values[:, column])
    if t > _CLEAR_T:
        code, text = (
            "intercept",
            msg("The data do not pass through 0, so the fit needs an intercept."),
        )
    elif t > _NO_T and case.names[column] != "b":
        code, text = USUAL_INTERCEPT, msg("A regression usually has an intercept.")
    else:
        return
    action, changes = msg("Add an intercept"), {"intercept": True}
    yield Advice(code, text, action=action, changes=changes, recommended=True)


def _t_of_intercept(A: Floats, b: Floats) -> float:
    A, b = (x / np.maximum(np.abs(x).max(axis=0), np.finfo(float).tiny) for x in (A, b))

    def squared_residual(columns: Floats) -> float:
        return float(np.square(b - columns @ np.linalg.lstsq(columns, b)[0]).sum())

    without, with_ones = map(squared_residual, (A, np.column_stack([A, np.ones(len(A))])))
    variance = max(with_ones / (len(A) - A.shape[1] - 1), float(np.finfo(float).eps))
    return float(np.sqrt(max(without - with_ones, 0) / variance))


ADVISERS: tuple[Adviser, ...] = (
    outsiders_in_system,
    likely_b,
    unused_categories,
    rows_with_blanks,
    missing_intercept,
)
