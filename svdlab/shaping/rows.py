"""Rows left out by name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Mask
from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice
from svdlab.shaping.table import Table
from svdlab.wording import quoted


def names_of(table: Table, rows: Iterable[int]) -> list[str]:
    """Names that pick out these rows alone: a label that repeats is followed by its position."""
    counts, labels, positions = Counter(table.row_labels), table.row_labels, table.positions
    return [
        labels[row] if counts[labels[row]] == 1 else f"{labels[row]} ({positions[row] + 1})"
        for row in rows
    ]


def without_rows(table: Table, names: Sequence[str], aliases: Iterable[list[str]] = ()) -> Table:
    """A name outlasts a transposition or a change of labels: if no row has it, it is looked for
    among the columns, and then among the `aliases`, each of which labels every row.
    """
    if not names:
        return table
    rows, unknown = _find(table.row_labels, names)
    columns, unknown = _find(table.col_labels, unknown)
    for labels in aliases if unknown else ():
        further, unknown = _find(labels, unknown)
        rows |= further
    if rows.all() or (columns.size and columns.all()):
        raise InputError(msg("Nothing would be left to analyse. Leave fewer rows out."))
    if rows.any():
        sentence = plural(
            "Left out {count:,} row: {names}.",
            "Left out {count:,} rows: {names}.",
            rows.sum(),
            names=listed(map(quoted, names_of(table, np.flatnonzero(rows).tolist())), 4),
        )
        table = table.with_rows(~rows).after_leaving_out(sentence)
    if columns.any():
        sentence = plural(
            "Left out {count:,} column: {names}.",
            "Left out {count:,} columns: {names}.",
            columns.sum(),
            names=listed(map(quoted, compress(table.col_labels, columns)), 4),
        )
        table = table.with_columns(~columns).after_leaving_out(sentence)
    if unknown:
        doubt = msg(
            "These were to be left out, but no row has their name: {names}.",
            names=listed(map(quoted, unknown), 4),
        )
        return table.noting(doubts=[Advice("unknown-rows", doubt)])
    return table


def _find(labels: Sequence[str], names: Sequence[str]) -> tuple[Mask, list[str]]:
    """Which labels are named, and the names that fit none."""
    wanted, used = set(names), set()
    found = np.zeros(len(labels), dtype=np.bool_)
    for index, label in enumerate(labels if wanted else []):
        if hits := wanted.intersection((label, f"{label} ({index + 1})")):
            found[index] = True
            used |= hits
    return found, [name for name in names if name not in used]
