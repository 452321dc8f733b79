"""The steps from a Matrix to what is factored, in their one order."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np

from svdcore.messages import msg, plural
from svdcore.values import stored, transposed
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.shaping.annotations import Sheet, annotated, names_columns, read_sheet
from svdlab.shaping.edits import edited
from svdlab.shaping.missing import fill
from svdlab.shaping.options import LayoutOptions, RefiningOptions, ShapingOptions
from svdlab.shaping.pivot import pivoted
from svdlab.shaping.roles import ROLES, Columns, as_read, with_roles
from svdlab.shaping.rows import without_rows
from svdlab.shaping.suggestions import suggest_annotations, suggest_log_cpm, suggest_pivot
from svdlab.shaping.table import Suggestion, Table
from svdlab.shaping.transforms import most_variable, transformed
from svdlab.stages import Stage, at_once
from svdlab.wording import quoted

ANNOTATIONS = "annotations"  # the attachment's name
Attachments = Mapping[str, File]


def shape(
    matrix: Matrix,
    options: ShapingOptions,
    attachments: Attachments | None = None,
    stage: Stage = at_once,
) -> Table:
    """Edits, roles, pivot, transposition, annotations, rows, transform, columns, missing cells."""
    file = (attachments or {}).get(ANNOTATIONS)
    digest, laid_out = file and file.digest, lay_out(matrix, options, stage)
    cells = stored(laid_out.values).size
    refined, has_gaps = stage(
        msg("Transforming the matrix"),
        (options.key(RefiningOptions), digest),
        cells / 2e7 * (options.transform != "none") + (file.seconds_to_read if file else 0),
        lambda: _refine(laid_out, options, sheet_of(options, file)),
    )
    table = refined
    if has_gaps:
        table = stage(
            msg("Filling missing cells"),
            shaping_key(options, attachments),
            cells / 5e4 if options.missing == "low-rank" else cells / 5e7,
            lambda: fill(refined, options.missing),
        )
    return _without_settled(table, options)


def shaping_key(options: ShapingOptions, attachments: Attachments | None) -> tuple[object, ...]:
    """All that `shape` depends on beside the matrix, for the keys of later stages."""
    file = (attachments or {}).get(ANNOTATIONS)
    return options.key(ShapingOptions), file and file.digest


def lay_out(matrix: Matrix, options: LayoutOptions, stage: Stage = at_once) -> Table:
    """The rows and columns, before any is left out or transformed."""
    seconds = len(matrix.row_labels) / 5e5 * bool(options.pivot) + stored(matrix.values).size / 2e8
    key = options.key(LayoutOptions)
    return stage(msg("Preparing the matrix"), key, seconds, lambda: _lay_out(matrix, options))


def sheet_of(options: RefiningOptions, file: File | None) -> Sheet:
    return read_sheet(file.read()) if file else options.joined


def _lay_out(matrix: Matrix, options: LayoutOptions) -> Table:
    matrix = edited(matrix, options.edits)
    if options.pivot:
        table = pivoted(Columns(matrix), options)
    else:
        has_roles = any(getattr(options, role) for role in ROLES)
        table = with_roles(Columns(matrix), options) if has_roles else as_read(matrix)
        codes = [] if options.transpose else suggest_annotations(table, options)
        table = table.suggesting(*suggest_pivot(matrix, options) or codes)
    if count := len({edit[:2] for edit in options.edits}):
        table = table.after(
            plural("{count:,} cell was edited.", "{count:,} cells were edited.", count)
        )
    return _transposed(table) if options.transpose else table


def _transposed(table: Table) -> Table:
    """The annotations described what are now the columns, so they go."""
    swapped = replace(
        table,
        values=cast(Any, transposed(table.values)),
        row_labels=table.col_labels,
        col_labels=table.row_labels,
        groups={},
        row_title=table.col_title,
        col_title=table.row_title,
    )
    return swapped.after(msg("Transposed: rows and columns were swapped."), "A = A.T")


def _refine(table: Table, options: RefiningOptions, sheet: Sheet) -> tuple[Table, bool]:
    """Also whether any cell is missing."""
    table = without_rows(_annotated(table, sheet, options), options.drop_rows)
    table = table.suggesting(*suggest_log_cpm(table, options.transform, options.transpose))
    table = most_variable(transformed(table, options.transform), options.most_variable)
    return table, bool(np.isnan(stored(table.values)).any())


def _annotated(table: Table, sheet: Sheet, options: LayoutOptions) -> Table:
    if not names_columns(table, sheet):
        return annotated(table, sheet)
    doubt = msg(
        "The annotations describe the columns, such as {name}, and no row, so they were not "
        "joined. Transpose the table to make those its rows.",
        name=quoted(table.col_labels[0]),
    )
    return table.suggesting(
        Suggestion(doubt, msg("Transpose"), {"transpose": not options.transpose})
    )


def _without_settled(table: Table, options: ShapingOptions) -> Table:
    """A suggestion is settled once the options are as it asks."""
    settled = [
        suggestion
        for suggestion in table.suggestions
        if all(getattr(options, name) == value for name, value in suggestion.changes.items())
    ]
    if not settled:
        return table
    doubts = {suggestion.doubt for suggestion in settled}
    return replace(
        table,
        doubts=[doubt for doubt in table.doubts if doubt not in doubts],
        suggestions=tuple(one for one in table.suggestions if one.doubt not in doubts),
    )
