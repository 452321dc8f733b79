"""Transforms of each row, and keeping the columns that vary most.

A missing cell stays missing. Both logarithms take 0 to 0, so a sparse table stays sparse.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import EPS, Floats, Mask, unit_of
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import column_moments, is_sparse, stored
from svdlab.matrix import distinct
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted


class Transform(NamedTuple):
    """`formula` is LaTeX, and `sentence` says the same in a report."""

    name: str
    formula: str
    sentence: str
    code: str
    apply: Callable[[Table], Floats]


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


def _log(table: Table) -> Any:
    _refuse_negative(table)
    return _log2(table.values, stored(table.values))


def _log_cpm(table: Table) -> Any:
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
    return _log2(values, stored(values) / divisors * 1e6)


def _snv(table: Table) -> Floats:
    if is_sparse(table.values):
        raise InputError(
            msg("SNV would fill in every zero of this sparse matrix. Choose log or log-CPM.")
        )
    values = table.values / unit_of(np.nan_to_num(table.values))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # rows without values
        sizes = np.nanmax(np.abs(values), axis=1)
        values -= np.nanmean(values, axis=1, keepdims=True)
        spreads = np.nanstd(values, axis=1, ddof=1)
    if (flat := ~(spreads > 4 * EPS * sizes) & ~np.isnan(sizes)).any():
        raise InputError(
            msg(
                "SNV divides each row by its standard deviation, which is 0 for {rows}. Leave "
                "those rows out, or choose another transform.",
                rows=_named(table, flat),
            )
        )
    values /= spreads[:, None]
    return values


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
        "A = np.log1p(A) / np.log(2)",
        _log,
    ),
    "log-cpm": Transform(
        msg("Log-CPM"),
        r"\log_2\!\Big(10^6\,\dfrac{x_{ij}}{\sum_j x_{ij}}+1\Big)",
        msg("Each value x became log₂(CPM + 1), where CPM = 10⁶ · x / its row's total."),
        "A = np.log1p(A / np.nansum(A, axis=1, keepdims=True) * 1e6) / np.log(2)",
        _log_cpm,
    ),
    "snv": Transform(
        msg("SNV"),
        r"(x_{ij}-\bar x_i)\,/\,s_i",
        msg("SNV: each value x became (x − its row's mean) / its row's standard deviation."),
        "A = A - np.nanmean(A, axis=1, keepdims=True)\n"
        "A = A / np.nanstd(A, axis=1, ddof=1, keepdims=True)",
        _snv,
    ),
}


def transformed(table: Table, name: str) -> Table:
    if name == "none":
        return table
    transform = TRANSFORMS[name]
    result = replace(table, values=transform.apply(table)).after(transform.sentence, transform.code)
    if name == "log" and not (stored(table.values) > 1).any():
        doubt = msg(
            "No value is above 1, so log₂(x + 1) changes little. To compare ratios, use a smaller "
            "unit in the file."
        )
        return result.noting(doubts=[doubt])
    return result


def most_variable(table: Table, count: int | None) -> Table:
    """Among equal variances the earlier column wins."""
    width = len(table.col_labels)
    if count is None or count >= width:
        return table
    if count < 1:
        raise InputError(msg("At least 1 column must be kept. Give a larger number."))
    kept = np.zeros(width, dtype=np.bool_)
    kept[np.argsort(-_variances(table.values), kind="stable")[:count]] = True
    sentence = plural(
        "Kept the {count:,} most variable column of {width:,}.",
        "Kept the {count:,} most variable of {width:,} columns.",
        count,
        width=width,
    )
    code = f'A = A[:, np.sort(np.argsort(-np.nanvar(A, axis=0), kind="stable")[:{count}])]'
    return table.with_columns(kept).after(sentence, code)


def _variances(values: Any) -> Floats:
    if not is_sparse(values):
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # empty columns
            return np.asarray(np.nanvar(values, axis=0))
    m, n = values.shape
    return np.asarray(column_moments(values, np.ones(n), totals(values, axis=0) / m)[1] / m)
