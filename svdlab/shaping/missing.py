"""The last step of shaping: missing cells are filled, or their rows dropped."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import Message, listed, msg, plural, sentences
from svdcore.rank.completion import Completion, complete, fill_with_means
from svdcore.values import window
from svdlab.matrix import distinct
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted

MISSING_CHOICES: dict[str, str] = {
    "low-rank": msg("Estimate from the other columns"),
    "mean": msg("Fill with the column mean"),
    "zero": msg("Fill with zero"),
    "drop": msg("Drop their rows"),
}


def fill(table: Table, missing: str, *, keep_empty_rows: bool = False) -> Table:
    """A sparse table has no missing cell: what it does not store is zero.

    A row without any number is worth keeping where its categories are analysed too.
    """
    if not isinstance(table.values, np.ndarray) or not (gaps := np.isnan(table.values)).any():
        return table
    if missing != "zero":
        table = _without_empty(table, gaps, missing == "drop", keep_empty_rows)
    values = window(table.values)
    if not (gaps := np.isnan(values)).any():
        return table
    filled, note = _filled(values, int(gaps.sum()), missing, table.col_labels)
    return replace(table, values=filled, filled=gaps).noting(note)


def _filled(values: Floats, count: int, missing: str, labels: list[str]) -> tuple[Floats, str]:
    if missing == "zero":
        return np.where(np.isnan(values), 0.0, values), plural(
            "{count:,} missing cell filled with zero.",
            "{count:,} missing cells filled with zero.",
            count,
        )
    if missing == "mean":
        return fill_with_means(values), plural(
            "{count:,} missing cell filled with column means.",
            "{count:,} missing cells filled with column means.",
            count,
        )
    completion = complete(values)
    return completion.values, _completion_note(completion, count, labels)


def _completion_note(completion: Completion, count: int, labels: list[str]) -> str:
    if not completion.rank:
        how = plural(
            "{count:,} missing cell filled with column means, as the other columns predicted no "
            "better.",
            "{count:,} missing cells filled with column means, as the other columns predicted no "
            "better.",
            count,
        )
        return sentences(how, *_test_results(completion, labels))
    how = plural(
        "{count:,} missing cell was estimated from the other columns (components: {rank}).",
        "{count:,} missing cells were estimated from the other columns (components: {rank}).",
        count,
        rank=completion.rank,
    )
    exceptions = msg(
        "Column means did better for {names}, and were used there.",
        names=_names(labels, completion.by_means),
    )
    return sentences(
        how, exceptions if completion.by_means.any() else "", *_test_results(completion, labels)
    )


def _test_results(completion: Completion, labels: list[str]) -> Iterator[str]:
    error, mean_error = completion.error, completion.mean_error
    if completion.untested.any():
        yield msg(
            "The fill of {names} could not be tested, and may be far off.",
            names=_names(labels, completion.untested),
        )
    if math.isnan(error):
        return
    if not completion.rank:
        yield msg(
            "On cells held out as a test, they miss by {error} (root mean square).",
            error=number(error, 3),
        )
        return
    yield msg(
        "On cells held out as a test, it misses by {error} (root mean square), and column means "
        "by {mean_error}.",
        error=number(error, 3, noise=1e-9 * mean_error),
        mean_error=number(mean_error, 3),
    )


def _without_empty(table: Table, gaps: Mask, drop_incomplete: bool, keep_empty_rows: bool) -> Table:
    """A row or column with no value at all gives nothing to fill it from."""
    columns = np.asarray(~gaps.all(axis=0))
    rows = np.asarray(~gaps.all(axis=1) | keep_empty_rows)
    if drop_incomplete:
        rows &= ~gaps[:, columns].any(axis=1)
    if not rows.any():
        raise InputError(
            msg("Every row has a missing cell, so none would be left. Fill them instead.")
        )
    notes = []
    if count := int((~columns).sum()):
        notes.append(
            plural(
                "Left out {count:,} column with no values: {names}.",
                "Left out {count:,} columns with no values: {names}.",
                count,
                names=_names(table.col_labels, ~columns),
            )
        )
    if not rows.all():
        notes.append(_rows_note(table.row_labels, ~rows, drop_incomplete))
    table = table.with_columns(columns).with_rows(rows).noting(*notes)
    return table if rows.all() else table.afresh()


def _rows_note(labels: list[str], dropped: Mask, had_values: bool) -> Message:
    count, names = int(dropped.sum()), _names(labels, dropped)
    if had_values:
        return plural(
            "Left out {count:,} row with missing cells: {names}.",
            "Left out {count:,} rows with missing cells: {names}.",
            count,
            names=names,
        )
    return plural(
        "Left out {count:,} row with no values: {names}.",
        "Left out {count:,} rows with no values: {names}.",
        count,
        names=names,
    )


def _names(labels: list[str], chosen: Mask) -> str:
    return listed(map(quoted, compress(distinct(labels), chosen)), 4)
