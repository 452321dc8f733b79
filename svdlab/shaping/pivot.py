"""A long table, one line to a cell, made wide."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svdcore import InputError
from svdcore.arrays import Floats, Indices, Mask
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import is_sparse
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column
from svdlab.shaping.axes import places_of
from svdlab.shaping.columns import Columns, having
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.table import Table
from svdlab.wording import percent, quoted

# Past this many cells, a table with under a tenth of them present is kept sparse.
_SPARSE_FROM = 1_000_000
_MOST_CANDIDATES = 50
_SAMPLE_LINES = 200_000
_CODE = """\
cells = A[:, 0].astype(int), A[:, 1].astype(int)
total, count = np.zeros((2, {m}, {n}))
np.add.at(total, cells, A[:, 2])
np.add.at(count, cells, 1)
A = {combined}"""
_COMBINED = {
    "mean": "total / np.where(count, count, np.nan)",
    "sum": "np.where(count, total, np.nan)",
    "count": "count",
}


class Key(NamedTuple):
    """Each line's place among `labels`."""

    codes: Indices
    labels: list[str]


def pivoted(columns: Columns, options: LayoutOptions) -> Table:
    names = [columns.find(name) for name in options.pivot]
    if len(names) != 3 or len(set(names)) != 3:
        raise InputError(
            msg("A pivot takes three different columns: its rows, its columns and its values.")
        )
    row_names, column_names = row_keys(columns, options), _column_keys(columns, options)
    row, column = _compound(columns, row_names), _compound(columns, column_names)
    value, key_names = columns[names[2]], (*row_names, *column_names)
    for name in set(map(columns.find, options.leave_out)).intersection([*key_names, names[2]]):
        raise InputError(
            msg("Column {name} is both left out and in the pivot. Choose one.", name=quoted(name))
        )
    keyed = np.logical_and.reduce([is_filled(columns[name]) for name in key_names])
    amounts = value.numbers[keyed]
    if options.repeats == "count":
        amounts = np.where(is_filled(value)[keyed], 1.0, np.nan)
    if not (known := ~np.isnan(amounts)).any():
        raise InputError(
            msg(
                "No line has both keys and a number in {name}. Choose other columns to pivot.",
                name=quoted(names[2]),
            )
        )
    rows, across = _key(row, keyed), _key(column, keyed)
    shape = len(rows.labels), len(across.labels)
    lines = np.column_stack([rows.codes, across.codes, amounts])[known]
    values, present = _spread(lines, shape, options.repeats)

    roles = columns.roles(options)
    others = [*columns.annotations(roles), *having(roles, "as_data")[:_MOST_CANDIDATES]]
    others = [name for name in others if name not in (*names, *key_names)]
    groups = _constant_within(rows, keyed, columns, row_names * (len(row_names) > 1) + others)
    names[:2] = " / ".join(row_names), " / ".join(column_names)
    table = Table(values, None, rows.labels, across.labels, groups, [], source=lines)
    table = replace(table, row_title=names[0], col_title=names[1]).after(
        sentences(_what(names, shape), _how(options.repeats, len(lines) - present)),
        _CODE.format(m=shape[0], n=shape[1], combined=_COMBINED[options.repeats]),
    )
    if groups:
        kept = listed(map(quoted, groups), 4)
        table = table.noting(msg("Kept as annotations of the rows: {names}.", names=kept))
    used = {*map(columns.find, options.pivot), *key_names, *groups}
    if dropped := [name for name in having(roles, "as_data") if name not in used]:
        shown = listed(map(quoted, dropped), 4)
        text = msg("Not in the pivot, and so not analysed: {names}.", names=shown)
        table = table.noting(Advice("leave_out", text, columns=dropped))
    if options.repeats == "mean" and present < len(lines):
        cells = (rows.codes * shape[1] + across.codes)[known]
        unlike = _telling_apart(cells, np.flatnonzero(keyed)[known], columns, others)
        table = table.noting(doubts=map(_keeping_apart, unlike))
    return _with_losses(table, options.repeats, present, keyed, value)


def row_keys(columns: Columns, options: LayoutOptions) -> list[str]:
    """The columns that name a pivot's rows between them."""
    row, *rest = map(columns.find, options.pivot)
    apart = (name for name in map(columns.find, options.keep_apart) if name not in rest)
    return list(dict.fromkeys([row, *apart]))


def _column_keys(columns: Columns, options: LayoutOptions) -> list[str]:
    taken = {*row_keys(columns, options), columns.find(options.pivot[2])}
    names = map(columns.find, (options.pivot[1], *options.also_across))
    return [name for name in dict.fromkeys(names) if name not in taken]


def _compound(columns: Columns, names: list[str]) -> Column:
    first = columns[names[0]]
    return first if len(names) == 1 else Column(first.numbers, columns.joined(names))


def is_filled(column: Column) -> Mask:
    if column.written is None:
        return ~np.isnan(column.numbers)
    return np.fromiter(map(bool, column.written), np.bool_, len(column.written))


def _cells(column: Column) -> Any:
    return column.numbers if column.written is None else np.array(column.written, dtype=object)


def _key(column: Column, kept: Mask) -> Key:
    """Numbers and dates are put in order. Names keep the order in which they first appear."""
    if column.written is None:
        levels, codes = np.unique(column.numbers[kept], return_inverse=True)
        return Key(codes, Column(levels).texts)
    codes, names = pd.factorize(_cells(column)[kept])
    if (places := places_of(list(names))) is None:
        return Key(codes, list(names))
    order = np.argsort(places, kind="stable")
    return Key(np.argsort(order)[codes], list(names[order]))


def _spread(lines: Floats, shape: tuple[int, int], repeats: str) -> tuple[Any, int]:
    """The wide table, and how many of its cells have a line."""
    rows, columns = lines[:, :2].astype(np.int64).T
    cells, which, counts = np.unique(
        rows * shape[1] + columns, return_inverse=True, return_counts=True
    )
    combined = np.bincount(which, lines[:, 2]) / (counts if repeats == "mean" else 1)
    if not np.isfinite(combined).all():
        raise InputError(msg("The values are too large to add up. Rescale them."))
    size = shape[0] * shape[1]
    if len(cells) < size / 10 > _SPARSE_FROM / 10 or len(cells) < size > limits.CELLS.value:
        from scipy.sparse import csr_array

        limits.ENTRIES.check(len(cells))
        limits.SIDE.check(max(shape))
        return csr_array((combined, np.divmod(cells, shape[1])), shape), len(cells)
    limits.check_shape(*shape)
    values = np.full(size, 0.0 if repeats == "count" else np.nan)
    values[cells] = combined
    return values.reshape(shape), len(cells)


def _constant_within(
    rows: Key, kept: Mask, columns: Columns, names: list[str]
) -> dict[str, list[str]]:
    """Columns with one value to a row, as a country has one continent. Blanks do not count."""
    groups = {}
    for name in names:
        column = columns[name]
        lines = np.flatnonzero(kept & is_filled(column))
        owners = rows.codes[np.cumsum(kept)[lines] - 1]
        cells = _cells(column)
        sample = np.full(len(rows.labels), -1)
        sample[owners] = lines
        if len(lines) and (cells[sample[owners]] == cells[lines]).all():
            texts = columns.texts(name)
            groups[name] = [texts[line] if line >= 0 else "" for line in sample.tolist()]
    return groups


def _telling_apart(cells: Indices, lines: Indices, columns: Columns, names: list[str]) -> list[str]:
    """A column, if there is one, that shows the lines of a cell to be unlike things.

    One that counts from 1 only numbers replicates, which are meant to be averaged.
    """
    sample = np.argsort(cells, kind="stable")[:_SAMPLE_LINES]  # whole cells
    cells, lines = cells[sample], lines[sample]
    for name in names:
        column = columns[name]
        codes, levels = pd.factorize(_cells(column)[lines], use_na_sentinel=False)
        is_key = 1 < len(levels) <= len(lines) / 4 and not (column.numbers[lines] == 1).any()
        if is_key and len(np.unique(cells * len(levels) + codes)) == len(lines):
            return [name]
    return []


def _keeping_apart(name: str) -> Advice:
    doubt = msg(
        "The lines that were averaged differ in {name}. If they are different things, keep them "
        "apart; if they are counts, add them up.",
        name=quoted(name),
    )
    action, changes = msg("Keep them apart"), {"keep_apart": (name,)}
    return Advice("unlike-lines", doubt, columns=[name], action=action, changes=changes)


def _what(names: list[str], shape: tuple[int, int]) -> str:
    row, column, value = map(quoted, names)
    return msg(
        "Pivoted to {value} by {row} and {column}: {m:,}×{n:,}.",
        value=value,
        row=row,
        column=column,
        m=shape[0],
        n=shape[1],
    )


def _how(repeats: str, extra: int) -> str:
    if repeats == "count":
        return msg("Each cell counts its lines.")
    if not extra:
        return msg("No cell had more than one line.")
    if repeats == "sum":
        return plural(
            "{count:,} line repeats a cell; repeats were added up.",
            "{count:,} lines repeat a cell; repeats were added up.",
            extra,
        )
    return plural(
        "{count:,} line repeats a cell; repeats were averaged.",
        "{count:,} lines repeat a cell; repeats were averaged.",
        extra,
    )


def _with_losses(table: Table, repeats: str, present: int, keyed: Mask, value: Column) -> Table:
    """Says what became of lines without a key or a number, and of cells without a line."""
    if blank := int((~keyed).sum()):
        table = table.noting(
            plural(
                "{count:,} line with a blank key was left out.",
                "{count:,} lines with a blank key were left out.",
                blank,
            )
        )
    absent = 1 - present / (len(table.row_labels) * len(table.col_labels))
    if repeats == "count":
        return table
    if (words := np.flatnonzero(keyed & is_filled(value) & np.isnan(value.numbers))).size:
        cell = quoted(value.texts[words[0]])
        doubt = msg("Values such as {cell} are not numbers, and were left out.", cell=cell)
        table = table.noting(doubts=[Advice("unread", doubt)])
    if is_sparse(table.values):
        doubt = msg(
            "{share} of the cells have no line. In a table this large they count as zero, not as "
            "missing.",
            share=percent(absent),
        )
        return table.noting(doubts=[Advice("absent-lines", doubt)])
    if absent > 0.2 or (absent and repeats == "sum"):
        doubt = msg(
            "{share} of the cells have no line, and count as missing. If no line means zero, fill "
            "them with zero.",
            share=percent(absent),
        )
        action, changes = msg("Fill with zero"), {"missing": "zero"}
        return table.noting(doubts=[Advice("absent-lines", doubt, action=action, changes=changes)])
    return table
