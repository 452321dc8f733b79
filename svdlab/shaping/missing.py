"""A Matrix made ready to factor: transposed if asked, and with no missing cell."""

from dataclasses import replace
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Mask
from svdcore.completion import complete, fill_with_means
from svdlab.matrix import Matrix, distinct
from svdlab.shaping.table import Table
from svdlab.wording import counted, listed, quoted

MISSING_CHOICES = {
    "low-rank": "Fill by low-rank completion",
    "mean": "Fill with the column mean",
    "zero": "Fill with zero",
    "drop": "Drop their rows",
}


def prepare(matrix: Matrix, transpose: bool = False, missing: str = "low-rank") -> Table:
    table = Table(matrix.values, None, matrix.row_labels, matrix.col_labels, matrix.groups, [])
    if transpose:
        table = Table(matrix.values.T, None, matrix.col_labels, matrix.row_labels, {}, [])
    return fill(table, missing)


def fill(table: Table, missing: str) -> Table:
    gaps = np.isnan(table.values)
    if not gaps.any():
        return table
    if missing != "zero":
        table = _without_empty(table, gaps, drop_incomplete=missing == "drop")
        gaps = np.isnan(table.values)
        if not gaps.any():
            return table

    if missing == "zero":
        values, how = np.where(gaps, 0.0, table.values), "with zero"
    elif missing == "mean":
        values, how = fill_with_means(table.values), "with column means"
    else:
        values, rank = complete(table.values)
        how = f"by low-rank completion (rank {rank})"
        how = how if rank else "with column means, which low-rank completion did not beat"
    note = f"{counted(int(gaps.sum()), 'missing cell')} filled {how}."
    return replace(table, values=values, filled=gaps, notes=[*table.notes, note])


def _without_empty(table: Table, gaps: Mask, drop_incomplete: bool) -> Table:
    """A row or column with no value at all gives nothing to fill it from."""
    columns = np.asarray(~gaps.all(axis=0))
    rows = np.asarray(~gaps[:, columns].any(axis=1) if drop_incomplete else ~gaps.all(axis=1))
    if not rows.any():
        raise InputError("Every row has a missing cell, so none would be left. Fill them instead.")
    notes = [
        f"Left out {counted(int((~kept).sum()), kind)} with {why}: "
        f"{listed(map(quoted, compress(distinct(labels), ~kept)), 4)}."
        for kind, kept, labels, why in (
            ("column", columns, table.col_labels, "no values"),
            ("row", rows, table.row_labels, "missing cells" if drop_incomplete else "no values"),
        )
        if not kept.all()
    ]
    return table.with_columns(columns).with_rows(rows).noting(*notes)
