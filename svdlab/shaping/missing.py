"""The last step of shaping: missing cells are filled, or their rows dropped."""

from dataclasses import replace
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.completion import Completion, complete, fill_with_means
from svdcore.messages import Message, listed, msg, plural, sentences
from svdcore.values import window
from svdlab.matrix import distinct
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted

MISSING_CHOICES: dict[str, str] = {
    "low-rank": msg("Fill by low-rank completion"),
    "mean": msg("Fill with the column mean"),
    "zero": msg("Fill with zero"),
    "drop": msg("Drop their rows"),
}


def fill(table: Table, missing: str) -> Table:
    """A sparse table has no missing cell: what it does not store is zero."""
    if not isinstance(table.values, np.ndarray) or not (gaps := np.isnan(table.values)).any():
        return table
    if missing != "zero":
        table = _without_empty(table, gaps, drop_incomplete=missing == "drop")
    values = window(table.values)
    if not (gaps := np.isnan(values)).any():
        return table
    filled, note = _filled(values, int(gaps.sum()), missing)
    return replace(table, values=filled, filled=gaps).noting(note)


def _filled(values: Floats, count: int, missing: str) -> tuple[Floats, str]:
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
    return completion.values, _completion_note(completion, count)


def _completion_note(completion: Completion, count: int) -> str:
    _, rank, error, mean_error = completion
    if not rank:
        how = plural(
            "{count:,} missing cell filled with column means, which low-rank completion did not "
            "beat.",
            "{count:,} missing cells filled with column means, which low-rank completion did not "
            "beat.",
            count,
        )
        test = msg(
            "On cells held out as a test, they miss by {error} (root mean square).",
            error=number(error, 3),
        )
        return sentences(how, test)
    how = plural(
        "{count:,} missing cell filled by low-rank completion (rank {rank}).",
        "{count:,} missing cells filled by low-rank completion (rank {rank}).",
        count,
        rank=rank,
    )
    test = msg(
        "On cells held out as a test, it misses by {error} (root mean square), and column means "
        "by {mean_error}.",
        error=number(error, 3, noise=1e-9 * mean_error),
        mean_error=number(mean_error, 3),
    )
    return sentences(how, test)


def _without_empty(table: Table, gaps: Mask, drop_incomplete: bool) -> Table:
    """A row or column with no value at all gives nothing to fill it from."""
    columns = np.asarray(~gaps.all(axis=0))
    rows = np.asarray(~gaps[:, columns].any(axis=1) if drop_incomplete else ~gaps.all(axis=1))
    if not (rows.any() and columns.any()):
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
    return table.with_columns(columns).with_rows(rows).noting(*notes)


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
