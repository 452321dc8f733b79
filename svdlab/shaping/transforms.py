"""Transforms of the values, and keeping the columns that vary most.

A missing cell stays missing. Both logarithms take 0 to 0, so a sparse table stays sparse.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import EPS, Floats, Mask, unit_of
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import column_moments, is_sparse, stored
from svdlab.advice import Advice
from svdlab.matrix import distinct
from svdlab.shaping.changes import changes
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted


class Transform(NamedTuple):
    """`formula` is LaTeX, and `sentence` says the same in a report.

    `apply` gives the new table, and the numpy lines that do the same to `A`.
    """

    name: str
    formula: str
    sentence: str
    apply: Callable[[Table], tuple[Table, str]]


def totals(values: Any, axis: int) -> Floats:
    summed = values.sum(axis=axis) if is_sparse(values) else np.nansum(values, axis=axis)
    return np.asarray(summed).ravel()


def _log2(values: Any, cells: Floats) -> Any:
    """`values` with log₂(cells + 1) in place of its stored cells."""
    logs = np.log1p(cells)
    logs /= np.log(2)
    if is_sparse(values):
        return type(values)((logs, values.indices, values.indptr), values.shape)
    return logs


def _log(table: Table) -> tuple[Table, str]:
    _refuse_negative(table)
    if not (stored(table.values) > 1).any():
        doubt = msg(
            "No value is above 1, so log₂(x + 1) changes little. To compare ratios, use a smaller "
            "unit in the file."
        )
        table = table.noting(doubts=[Advice("small-for-log", doubt)])
    logs = _log2(table.values, stored(table.values))
    return replace(table, values=logs), "A = np.log1p(A) / np.log(2)"


def _log_cpm(table: Table) -> tuple[Table, str]:
    _refuse_negative(table)
    values: Any = table.values
    with np.errstate(over="ignore"):
        sums = totals(values, axis=1)
    if not np.isfinite(sums).all():
        raise InputError(msg("The values are too large to add up. Rescale them."))
    if not sums.all():
        raise InputError(
            msg(
                "Log-CPM divides each row by its total, which is 0 for {rows}. If the samples are "
                "the columns, transpose the table. Otherwise leave those rows out.",
                rows=_named(table, sums == 0),
            )
        )
    divisors = np.repeat(sums, np.diff(values.indptr)) if is_sparse(values) else sums[:, None]
    code = "A = np.log1p(A / np.nansum(A, axis=1, keepdims=True) * 1e6) / np.log(2)"
    return replace(table, values=_log2(values, stored(values) / divisors * 1e6)), code


def _snv(table: Table) -> tuple[Table, str]:
    if is_sparse(table.values):
        raise InputError(
            msg("SNV would fill in every zero of this sparse matrix. Choose log or log-CPM.")
        )
    values = table.values / unit_of(np.nan_to_num(table.values))
    sizes = np.fmax.reduce(np.abs(values), axis=1)
    means, variances = _moments(values.T, lost=1)
    spreads = np.sqrt(variances)
    if (flat := ~(spreads > 4 * EPS * sizes) & ~np.isnan(sizes)).any():
        raise InputError(
            msg(
                "SNV divides each row by its standard deviation, which is 0 for {rows}. Leave "
                "those rows out, or choose another transform.",
                rows=_named(table, flat),
            )
        )
    values -= means[:, None]
    values /= spreads[:, None]
    code = (
        "A = A / np.nanmax(abs(A))  # or squares might overflow\n"
        "A = A - np.nanmean(A, axis=1, keepdims=True)\n"
        "A = A / np.nanstd(A, axis=1, ddof=1, keepdims=True)"
    )
    return replace(table, values=values), code


def _moments(values: Floats, lost: int) -> tuple[Floats, Floats]:
    """Each column's mean and variance, with `lost` degrees of freedom. NaN if too few are known."""
    counts = (~np.isnan(values)).sum(axis=0)
    with np.errstate(invalid="ignore"):
        means = np.nansum(values, axis=0) / counts
        return means, np.nansum(np.square(values - means), axis=0) / np.maximum(counts - lost, 0)


def _named(table: Table, rows: Mask) -> str:
    return listed(map(quoted, compress(distinct(table.row_labels), rows)), 3)


def negative_cell(table: Table) -> str:
    """A sentence that names the first negative cell; empty if there is none."""
    if not (stored(table.values) < 0).any():
        return ""
    row, column = (int(places[0]) for places in (table.values < 0).nonzero())
    return msg(
        "Row {row}, column {column} is {value}.",
        row=quoted(table.row_labels[row]),
        column=quoted(table.col_labels[column]),
        value=number(table.values[row, column]),
    )


def _refuse_negative(table: Table) -> None:
    if cell := negative_cell(table):
        advice = msg(
            "The logarithm needs values from 0. Leave that row or column out, or choose another "
            "transform."
        )
        raise InputError(sentences(cell, advice))


TRANSFORMS = {
    "log": Transform(
        msg("Log"),
        r"\log_2(x+1)",
        msg("Each value x became log₂(x + 1)."),
        _log,
    ),
    "log-cpm": Transform(
        msg("Log-CPM"),
        r"\log_2\!\Big(10^6\,\dfrac{x_{ij}}{\sum_j x_{ij}}+1\Big)",
        msg("Each value x became log₂(CPM + 1), where CPM = 10⁶ · x / its row's total."),
        _log_cpm,
    ),
    "snv": Transform(
        msg("SNV"),
        r"(x_{ij}-\bar x_i)\,/\,s_i",
        msg("SNV: each value x became (x − its row's mean) / its row's standard deviation."),
        _snv,
    ),
    "difference": Transform(
        msg("Difference"),
        r"x_t-x_{t-1}",
        msg("Each value became its change from the row before."),
        partial(changes, of_logs=False),
    ),
    "log-return": Transform(
        msg("Log return"),
        r"\ln(x_t\,/\,x_{t-1})",
        msg("Each value became its log return, ln(x / the x before it)."),
        partial(changes, of_logs=True),
    ),
}
ACROSS_ROWS = "difference", "log-return"  # a value depends on another row
ACROSS_COLUMNS = "log-cpm", "snv"  # a value depends on the rest of its row


def transformed(table: Table, name: str) -> Table:
    if name == "none":
        return table
    result, code = TRANSFORMS[name].apply(table)
    return result.after(TRANSFORMS[name].sentence, code)


def most_variable(table: Table, count: int | None) -> Table:
    """Among equal variances the earlier column wins."""
    width = len(table.col_labels)
    if count is None or count >= width:
        return table
    if count < 1:
        raise InputError(msg("At least 1 column must be kept. Give a larger number."))
    kept = np.zeros(width, dtype=np.bool_)
    unit = float(unit_of(np.nan_to_num(stored(table.values))))  # or squares might overflow
    kept[np.argsort(-_variances(table.values / unit), kind="stable")[:count]] = True
    sentence = plural(
        "Kept the {count:,} most variable column of {width:,}.",
        "Kept the {count:,} most variable of {width:,} columns.",
        count,
        width=width,
    )
    code = (
        f"variances = np.nanvar(A / {unit!r}, axis=0)\n"
        f'A = A[:, np.sort(np.argsort(-variances, kind="stable")[:{count}])]'
    )
    return table.with_columns(kept).after(sentence, code)


def _variances(values: Any) -> Floats:
    if not is_sparse(values):
        return _moments(values, lost=0)[1]
    m, n = values.shape
    return np.asarray(column_moments(values, np.ones(n), totals(values, axis=0) / m)[1] / m)
