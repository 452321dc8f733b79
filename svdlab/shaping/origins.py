"""How a file became a table, kept so that a newer file can be taken the same way."""

from dataclasses import replace

from svdcore.messages import msg
from svdlab.matrix import Matrix
from svdlab.shaping.answers import BEFORE, NumberedColumns, coding_of, levels_of
from svdlab.shaping.columns import Columns, having
from svdlab.shaping.options import LayoutOptions
from svdlab.sharing import Origin, SavedMatrix
from svdlab.wording import quoted

# In place of the label columns, where those were left out: new rows go without theirs too.
NO_LABELS = ("",)


def origin_of(matrix: Matrix) -> Origin:
    """That of the user's own file, also if `matrix` has been saved and opened since."""
    if isinstance(matrix, SavedMatrix) and matrix.origin:
        return matrix.origin
    reading = matrix._reading
    return Origin(reading.overrides, reading.has_header, len(Columns(matrix).names))


def origin_after(matrix: Matrix, options: LayoutOptions) -> Origin:
    """For the table that these options make. It names nothing that they leave out."""
    origin, layout = origin_of(matrix), replace(layout_by_name(matrix, options), leave_out=())
    return replace(origin, layouts=(*origin.layouts, layout.settings()))


def layouts_of(origin: Origin) -> list[LayoutOptions]:
    return [LayoutOptions.parse(settings)[0] for settings in origin.layouts]


def layout_by_name(matrix: Matrix, options: LayoutOptions) -> LayoutOptions:
    """The options that apply to other rows too. Each column of answers has an order of its own."""
    columns = NumberedColumns(matrix, options.order)
    roles = columns.roles(options)

    def named(wanted: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(columns.find, wanted))

    in_words = named(options.pivot[2:] or options.as_data)
    orders = {name: BEFORE.join(order) for name in in_words if (order := columns.order_of(name))}
    has_lost_labels = having(columns.read_as, "as_label") and not having(roles, "as_label")
    return LayoutOptions(
        as_data=tuple(orders),
        order=tuple(orders.values()),
        as_missing=options.as_missing,
        as_label=NO_LABELS if has_lost_labels else tuple(having(roles, "as_label")),
        leave_out=named(options.leave_out + (() if options.pivot else options.as_annotation)),
        pivot=named(options.pivot),
        keep_apart=named(options.keep_apart),
        also_across=named(options.also_across),
        repeats=options.repeats,
        transpose=options.transpose,
    )


def orders_in(layout: LayoutOptions) -> dict[str, str]:
    """By column, for a layout from `layout_by_name`."""
    return dict(zip(layout.as_data, layout.order, strict=False))


def with_its_history(matrix: Matrix) -> Matrix:
    """A saved table, with notes on what was done to it that no option shows any longer."""
    notes = list(matrix.notes)
    for layout in layouts_of(origin_of(matrix)):
        notes += [coding_of(levels_of(order)) for order in dict.fromkeys(layout.order)]
        if len(layout.pivot) == 3:
            rows, columns, values = map(quoted, layout.pivot)
            notes.append(
                msg(
                    "It was pivoted: {values} by {rows} and {columns}.",
                    rows=rows,
                    columns=columns,
                    values=values,
                )
            )
        if layout.transpose:
            notes.append(msg("It was transposed before it was saved."))
    return replace(matrix, notes=notes)
