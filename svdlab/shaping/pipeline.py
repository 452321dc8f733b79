"""The steps from a Matrix to what is factored, in their one order."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, cast

import numpy as np

from svdcore.messages import msg, plural
from svdcore.values import stored, transposed
from svdlab.advice import Advice
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.shaping.advising import is_taken
from svdlab.shaping.annotations import Sheet, annotated, names_columns, read_sheet
from svdlab.shaping.answers import NumberedColumns, with_codes_missing
from svdlab.shaping.columns import ROLES, Columns, as_read, with_roles
from svdlab.shaping.edits import edited
from svdlab.shaping.missing import fill
from svdlab.shaping.options import LayoutOptions, RefiningOptions, ShapingOptions
from svdlab.shaping.pivot import pivoted
from svdlab.shaping.rows import without_rows
from svdlab.shaping.table import Table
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
    table, has_gaps = _refined(matrix, options, attachments, stage)
    if has_gaps:
        cells = stored(table.values).size
        table = stage(
            msg("Filling missing cells"),
            shaping_key(options, attachments),
            cells / 5e4 if options.missing == "low-rank" else cells / 5e7,
            partial(fill, table, options.missing),
        )
    doubts = [doubt for doubt in table.doubts if not is_taken(doubt, options)]
    return table if doubts == table.doubts else replace(table, doubts=doubts)


def unfilled(
    matrix: Matrix,
    options: LayoutOptions,
    attachments: Attachments | None = None,
    stage: Stage = at_once,
) -> Table:
    """After every step that these options have, but for filling missing cells."""
    if isinstance(options, RefiningOptions):
        return _refined(matrix, options, attachments, stage)[0]
    return lay_out(matrix, options, stage)


def _refined(
    matrix: Matrix, options: RefiningOptions, attachments: Attachments | None, stage: Stage
) -> tuple[Table, bool]:
    file = (attachments or {}).get(ANNOTATIONS)
    digest, laid_out = file and file.digest, lay_out(matrix, options, stage)
    cells = stored(laid_out.values).size
    return stage(
        msg("Transforming the matrix"),
        (options.key(RefiningOptions), digest),
        cells / 2e7 * (options.transform != "none") + (file.seconds_to_read if file else 0),
        lambda: _refine(laid_out, matrix, options, sheet_of(options, file)),
    )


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
    columns = cache(partial(NumberedColumns, matrix, options.order))  # slow to list if very many
    if options.pivot:
        table = pivoted(columns(), options)
    elif any(getattr(options, role) for role in ROLES):
        table = with_roles(columns(), options)
    else:
        table = as_read(matrix)
    if options.order:
        numbered = options.pivot[2:] or options.as_data
        for coding in columns().codings(map(columns().find, numbered)):
            table = table.after(coding)
    table = with_codes_missing(table, options.as_missing)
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


def _refine(
    table: Table, matrix: Matrix, options: RefiningOptions, sheet: Sheet
) -> tuple[Table, bool]:
    """Also whether any cell is missing."""
    has_aliases = (sheet or options.drop_rows) and not options.rearranges
    aliases = list(_possible_labels(matrix)) if has_aliases else []
    table = without_rows(_annotated(table, sheet, options, aliases), options.drop_rows, aliases)
    table = most_variable(transformed(table, options.transform), options.most_variable)
    return table, bool(np.isnan(stored(table.values)).any())


def _possible_labels(matrix: Matrix) -> Iterator[list[str]]:
    yield matrix.row_labels
    columns = Columns(matrix)
    for name, role in columns.read_as.items():
        if role != "as_data" and len(set(texts := columns[name].texts)) == len(texts):
            yield texts


def _annotated(
    table: Table, sheet: Sheet, options: RefiningOptions, aliases: list[list[str]]
) -> Table:
    if not names_columns(table, sheet):
        return annotated(table, sheet, options.unjoined, aliases)
    doubt = msg(
        "The annotations describe the columns, such as {name}, and no row, so they were not "
        "joined. Transpose the table to make those its rows.",
        name=quoted(table.col_labels[0]),
    )
    action, changes = msg("Transpose"), {"transpose": not options.transpose}
    advice = Advice("annotated-columns", doubt, action=action, changes=changes)
    return table.noting(doubts=[advice])
