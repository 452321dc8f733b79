"""The least that a link or a saved analysis must carry to give the same result."""

from collections.abc import Collection
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from svdlab.matrix import Matrix, distinct, numbered
from svdlab.shaping.annotations import Sheet, annotated, headed, is_grouping, key_of, names_columns
from svdlab.shaping.edits import edited
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import ANNOTATIONS, Attachments, lay_out, sheet_of
from svdlab.shaping.pivot import is_filled, row_keys
from svdlab.shaping.roles import Columns, having, with_roles
from svdlab.shaping.table import Table

T = TypeVar("T", bound=ShapingOptions)


class InUse(NamedTuple, Generic[T]):
    """`columns` names all that `matrix` and `options` hold between them."""

    matrix: Matrix
    options: T
    columns: list[str]


def in_use(
    matrix: Matrix,
    options: T,
    attachments: Attachments | None = None,
    plotted: Collection[str] = (),
) -> InUse[T]:
    """Data, labels, and the annotations that the user named or that are `plotted`.

    Edits and roles are carried out, and the other steps stay options. Of an annotations file,
    the classes go along as well: it was attached for them.
    """
    columns, laid_out = Columns(edited(matrix, options.edits)), lay_out(matrix, options)
    wanted = {*plotted, *map(columns.find, options.as_annotation)}
    if options.pivot:
        cut, labels = _long(columns, options, wanted.intersection(laid_out.groups)), []
    else:
        labels = having(columns.roles(options), "as_label")
        cut = _wide(columns, options, () if options.transpose else wanted)
    sheet = sheet_of(options, (attachments or {}).get(ANNOTATIONS))
    joined = _joined(laid_out, sheet, plotted)
    data = set(distinct(cut.col_labels))
    lean = replace(
        options,
        edits=(),
        as_data=tuple(name for name in options.as_data if name in data),
        as_label=(),
        as_annotation=tuple(name for name in options.as_annotation if name in cut.groups),
        leave_out=(),
        pivot=tuple(map(columns.find, options.pivot)),
        keep_apart=tuple(row_keys(columns, options)[1:]) if options.pivot else (),
        joined=joined,
    )
    named = [*labels, *cut.groups, *(column[0] for column in joined[1:])]
    return InUse(cut, lean, [*dict.fromkeys(named), *cut.col_labels])


def _wide(columns: Columns, options: ShapingOptions, wanted: Collection[str]) -> Matrix:
    table, roles = with_roles(columns, options), columns.roles(options)
    groups = {
        name: columns.texts(name)
        for name, role in roles.items()
        if name in wanted and role != "as_data"
    }
    # A name that repeats is told apart by its place in the file, which the cut would change.
    data = having(roles, "as_data")
    is_ambiguous = any(name in wanted for name in set(data).difference(table.col_labels))
    labels = data if is_ambiguous else table.col_labels
    return Matrix(table.values, table.row_labels, labels, groups=groups)


def _long(columns: Columns, options: ShapingOptions, wanted: Collection[str]) -> Matrix:
    _, across, value_name = map(columns.find, options.pivot)
    keys = {name: columns[name] for name in (*row_keys(columns, options), across)}
    value = columns[value_name]
    numbers = {name: key.numbers for name, key in keys.items() if key.written is None}
    is_counted = options.repeats == "count"
    numbers[value_name] = np.where(is_filled(value), 1.0, np.nan) if is_counted else value.numbers
    groups = {name: key.written for name, key in keys.items() if key.written is not None}
    groups |= {
        name: columns.texts(name) for name in columns.names if name in wanted and name not in keys
    }
    values = np.column_stack(list(numbers.values()))
    return Matrix(values, numbered(len(values)), list(numbers), groups=groups)


def _joined(table: Table, sheet: Sheet, plotted: Collection[str]) -> Sheet:
    """The lines and columns of the annotations file that the table uses."""
    if not sheet or names_columns(table, sheet):
        return ()
    sheet = headed(sheet, table.row_labels)
    key_name, *keys = sheet[key_of(sheet, table.row_labels)]
    known = set(keys)
    rows = {label: row for row, label in enumerate(table.row_labels) if label in known}
    columns = [
        (name, *(texts[row] for row in rows.values()))
        for name, texts in annotated(table, sheet).groups.items()
        if name not in table.groups and (name in plotted or is_grouping(texts))
    ]
    return ((key_name, *rows), *columns) if columns else ()
