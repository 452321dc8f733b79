"""More rows for a fitted table, through that table's own reading and shaping."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import window
from svdlab import limits, sharing
from svdlab.advice import Advice
from svdlab.matrix import Matrix, numbered
from svdlab.readers.matrices import read_as_stored
from svdlab.shaping.answers import levels_of, numbered_by, with_codes_missing
from svdlab.shaping.changes import continued
from svdlab.shaping.columns import ROLES, Columns, having
from svdlab.shaping.options import LayoutOptions, ShapingOptions
from svdlab.shaping.origins import NO_LABELS, layout_by_name, layouts_of, orders_in, origin_of
from svdlab.shaping.pipeline import lay_out, unfilled
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import ACROSS_COLUMNS, ACROSS_ROWS, transformed
from svdlab.sharing import Origin
from svdlab.wording import quoted

NEW_ROWS = "rows"  # the attachment's name
_ROWS_COMPARED = 100


def shaped_like(
    data: bytes | Matrix, matrix: Matrix, options: ShapingOptions, fitted: Table
) -> Table:
    """The rows in `data`, with the columns of `fitted`. Missing cells stay missing."""
    # A row's total takes in columns that the fit went on to drop, and a change the row before.
    inputs = fitted
    if options.transform in (*ACROSS_COLUMNS, *ACROSS_ROWS):
        inputs = unfilled(matrix, replace(options, transform="none", most_variable=None))
    if options.transform in ACROSS_ROWS:
        inputs = inputs.with_columns(np.isin(inputs.column_positions, fitted.column_positions))
        new = laid_out_like(data, matrix, options, inputs)
        return continued(new, inputs, of_logs=options.transform == "log-return")
    new = transformed(laid_out_like(data, matrix, options, inputs), options.transform)
    kept = np.isin(inputs.column_positions, fitted.column_positions)
    return replace(new.with_columns(kept), notes=[])


def laid_out_like(
    data: bytes | Matrix, matrix: Matrix, options: LayoutOptions, model: Table
) -> Table:
    """The rows in `data` with the columns of `model`, which `options` made of `matrix`."""
    origin = origin_of(matrix)
    if isinstance(data, bytes) and data.startswith(sharing.MAGIC):
        # The new rows of a saved analysis are laid out like its table.
        new, earlier = sharing.from_file(data).matrix, []
    else:
        new = data if isinstance(data, Matrix) else _read(data, matrix, origin)
        new, earlier = replace(new, doubts=_on_cells(new.doubts)), layouts_of(origin)
        for layout in earlier:
            new = _as_saved(new, layout)
    layouts = [*earlier, layout_by_name(matrix, options)]
    if options.rearranges:
        table = _lay_out(new, layouts[-1])
    else:
        table = _picked(new, Columns(matrix), layouts, model)
    table = with_codes_missing(table, [code for layout in layouts for code in layout.as_missing])
    if pivots := [layout for layout in layouts if layout.pivot]:
        return _in_order(table, model.col_labels, 0.0 if pivots[-1].repeats == "count" else np.nan)
    return _in_order(table, model.col_labels, None)


def _read(data: bytes, matrix: Matrix, origin: Origin) -> Matrix:
    """A few rows may not show their decimal mark or header, so the fit helps to tell them."""
    overrides: dict[str, Any] = {**origin.overrides, "layout": "table", "purpose": "new rows"}
    usual_mark = overrides.pop("decimal", None)
    new = read_as_stored(data, **overrides)
    mark = new._reading.overrides.get("decimal")
    is_open = any(isinstance(x, Advice) and x.code == "decimal-mark" for x in new.doubts)
    if mark and (is_open or usual_mark not in (None, mark)):
        marks = dict.fromkeys((mark, ".", ","))  # in a tie, its own wins
        readings = {one: read_as_stored(data, **overrides, decimal=one) for one in marks}
        overrides["decimal"] = min(readings, key=lambda one: _unlikeness(readings[one], matrix))
        new = readings[overrides["decimal"]]
    if origin.has_header and not new._reading.has_header and len(new.row_labels) > 1:
        overrides["header_rows"] = 1
        headed = read_as_stored(data, **overrides)
        if set(Columns(headed).names) & set(Columns(matrix).names):
            return headed
    return new


def _unlikeness(new: Matrix, fit: Matrix) -> float:
    """Of their typical sizes. The wrong decimal mark makes 1,234 a thousand times what it is."""
    shared = list(set(new.col_labels) & set(fit.col_labels))

    def typical_size(matrix: Matrix) -> float:
        values = window(matrix.values, slice(_ROWS_COMPARED))
        sizes = np.abs(values[:, np.isin(matrix.col_labels, shared)] if shared else values)
        return float(np.log(sizes[sizes > 0]).mean()) if (sizes > 0).any() else 0.0

    return abs(typical_size(new) - typical_size(fit))


def _on_cells(doubts: list[str]) -> list[str]:
    """The fit has settled what each column is for."""
    return [x for x in doubts if not (isinstance(x, Advice) and x.changes.keys() & set(ROLES))]


def _lay_out(new: Matrix, layout: LayoutOptions) -> Table:
    """The new file need not have every column that the first gave a role."""
    present = set(Columns(new).names)
    roles: dict[str, Any] = {
        role: tuple(name for name in getattr(layout, role) if name in present) for role in ROLES
    }
    table = lay_out(new, replace(layout, **roles))
    labels = table.row_labels, table.col_labels
    return Table(table.values, None, *labels, table.groups, [], new.doubts)


def _labels(new: Matrix, keys: Sequence[str]) -> list[str]:
    if keys == NO_LABELS:
        return numbered(len(new.row_labels))
    columns = Columns(new)
    return columns.joined(keys) if set() < set(keys) <= set(columns.names) else new.row_labels


def _as_saved(new: Matrix, layout: LayoutOptions) -> Matrix:
    """After the steps that were carried out before the fitted table was saved."""
    if not layout.rearranges:
        return replace(new, row_labels=_labels(new, layout.as_label))
    table = _lay_out(new, layout)
    return Matrix(table.values, table.row_labels, table.col_labels, [], new.doubts, table.groups)


def _picked(new: Matrix, fit: Columns, layouts: list[LayoutOptions], model: Table) -> Table:
    """A column counts whatever role it was read with: a few rows can make it look like an id."""
    columns, names, width = Columns(new), model.col_labels, origin_of(fit.matrix).width
    groups = {name: columns.texts(name) for name in model.groups if name in columns.read_as}
    keys = layouts[-1].as_label
    is_labelled_by_chance = set(having(columns.read_as, "as_label")) & set(fit.names)
    if is_labelled_by_chance and not any(layout.as_label for layout in layouts):
        keys = NO_LABELS
    table = Table(new.values, None, _labels(new, keys), names, groups, [], new.doubts)
    if new.col_labels == names:
        return table
    is_nameless = not new._reading.has_header and set(names) <= set(numbered(width))
    if is_nameless and len(columns.names) != width:
        if len(new.col_labels) != len(names):
            raise _unmatched(names)
        return table
    if any(layout.pivot for layout in layouts):
        return replace(table, col_labels=new.col_labels)  # a key may have no line
    _check_names(names, [*new.col_labels, *(set(columns.names) & set(names) - set(new.col_labels))])
    table = replace(table, values=columns.values(names))
    orders = {name: order for layout in layouts for name, order in orders_in(layout).items()}
    for place, name in enumerate(names):
        if name in orders and (column := columns[name]).written is not None:
            table.values[:, place] = numbered_by(column, levels_of(orders[name])).numbers
    known = {*names, *fit.names}
    extra = [name for name in new.col_labels if name not in known]
    # A saved analysis does not know the names of the columns that it left out.
    is_news = len(layouts) == 1 or len(columns.names) > width
    return _ignoring(table, extra if is_news else [])


def _in_order(table: Table, names: list[str], absent: float | None) -> Table:
    """With exactly these columns. One that the table lacks holds `absent`, or else is refused."""
    if table.col_labels == names:
        return table
    if absent is None or set(names).isdisjoint(table.col_labels):
        _check_names(names, table.col_labels)
    known = set(names)
    extra = [name for name in table.col_labels if name not in known]
    values = _ordered(table, names, np.nan if absent is None else absent)
    return _ignoring(replace(table, values=values, col_labels=names), extra)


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
    text = msg("Not in the fit, and ignored: {names}.", names=listed(map(quoted, extra)))
    return table.noting(doubts=[Advice("ignored-columns", text, columns=extra)])
