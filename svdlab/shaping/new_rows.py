"""More rows for a fitted table, through that table's own reading and shaping."""

from dataclasses import replace

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import window
from svdlab import limits
from svdlab.matrix import Matrix
from svdlab.readers import read_matrix
from svdlab.shaping.options import LayoutOptions, ShapingOptions
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.roles import Columns, having
from svdlab.shaping.rows import without_rows
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import transformed
from svdlab.wording import quoted


def shaped_like(data: bytes, matrix: Matrix, options: ShapingOptions, fitted: Table) -> Table:
    """The rows in `data`, with the columns of `fitted`. Missing cells stay missing."""
    # A row's total or spread takes in columns that the fit went on to drop.
    inputs = fitted
    if options.transform in ("log-cpm", "snv"):
        inputs = without_rows(lay_out(matrix, options), options.drop_rows)
    new = _read(data, matrix)
    if options.pivot or options.transpose:
        table = _rearranged(new, Columns(matrix), options, inputs.col_labels)
    else:
        table = _picked(new, Columns(matrix), options, inputs.col_labels)
    table = transformed(table, options.transform)
    return table.with_columns(np.isin(inputs.column_positions, fitted.column_positions))


def _read(data: bytes, matrix: Matrix) -> Matrix:
    """A few rows are too few to show their header, so it is known by the fit's names."""
    overrides = matrix._reading.overrides
    new = read_matrix(data, **overrides)
    if matrix._reading.has_header and not new._reading.has_header and len(new.row_labels) > 1:
        headed = read_matrix(data, **overrides | {"header_rows": 1})
        if set(headed.col_labels) & set(matrix.col_labels):
            return headed
    return new


def _picked(new: Matrix, fit: Columns, options: LayoutOptions, names: list[str]) -> Table:
    """A column counts whatever role it was read with: a few rows can make it look like an id."""
    columns = Columns(new)
    keys = having(fit.roles(options), "as_label")
    labels = columns.joined(keys) if set() < set(keys) <= set(columns.names) else new.row_labels
    table = Table(new.values, None, labels, names, {}, [], new.doubts)
    if new.col_labels == names:
        return table
    is_nameless = not new._reading.has_header and set(names) <= {
        str(number + 1) for number in range(len(fit.names))
    }
    if is_nameless and len(columns.names) != len(fit.names):
        if len(new.col_labels) != len(names):
            raise _unmatched(names)
        return table
    _check_names(names, [*new.col_labels, *set(columns.names).difference(new.col_labels)])
    known = {*names, *fit.names}
    extra = [name for name in new.col_labels if name not in known]
    return _ignoring(replace(table, values=columns.values(names)), extra)


def _rearranged(new: Matrix, fit: Columns, options: LayoutOptions, names: list[str]) -> Table:
    present = set(Columns(new).names)

    def among(wanted: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in map(fit.find, wanted) if name in present)

    layout = LayoutOptions(
        as_label=among(options.as_label),
        leave_out=among(options.leave_out + options.as_annotation),
        pivot=tuple(map(fit.find, options.pivot)),
        keep_apart=tuple(map(fit.find, options.keep_apart)),
        repeats=options.repeats,
        transpose=options.transpose,
    )
    table = lay_out(new, layout)
    table = Table(table.values, None, table.row_labels, table.col_labels, {}, [], new.doubts)
    if table.col_labels == names:
        return table
    if not options.pivot or set(names).isdisjoint(table.col_labels):
        _check_names(names, table.col_labels)
    absent = 0.0 if options.repeats == "count" else np.nan
    known = set(names)
    extra = [name for name in table.col_labels if name not in known]
    return _ignoring(replace(table, values=_ordered(table, names, absent), col_labels=names), extra)


def _ordered(table: Table, names: list[str], absent: float) -> Floats:
    limits.check_shape(len(table.row_labels), len(names))
    place = {name: index for index, name in enumerate(table.col_labels)}
    places = np.array([place.get(name, -1) for name in names])
    return np.where(places < 0, absent, window(table.values, columns=places))


def _check_names(names: list[str], offered: list[str]) -> None:
    known, present = set(names), set(offered)
    if absent := [name for name in names if name not in present]:
        extra = listed(quoted(name) for name in offered if name not in known)
        raise InputError(
            sentences(
                msg("The new rows lack these columns: {names}.", names=listed(map(quoted, absent))),
                extra and msg("They have these instead: {names}.", names=extra),
                msg("Name the columns as in the fitted table."),
            )
        )
    if len(known) < len(names) or len([name for name in offered if name in known]) > len(names):
        raise _unmatched(names)


def _unmatched(names: list[str]) -> InputError:
    return InputError(
        plural(
            "Columns without a name of their own cannot be matched. Give exactly the {count:,} "
            "column of the fitted table.",
            "Columns without a name of their own cannot be matched. Give exactly the {count:,} "
            "columns of the fitted table, in the same order.",
            len(names),
        )
    )


def _ignoring(table: Table, extra: list[str]) -> Table:
    if not extra:
        return table
    names = listed(map(quoted, extra))
    return table.noting(doubts=[msg("Not in the fit, and ignored: {names}.", names=names)])
