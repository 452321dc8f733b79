"""A link or saved analysis of a matrix. It is built from the table in use, so what was left out
has no way into it.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from svdcore import InputError
from svdlab import sharing
from svdlab.files import File
from svdlab.matrix import Matrix, distinct, is_numbered
from svdlab.shaping.categories import candidates, category_of
from svdlab.shaping.changes import dating
from svdlab.shaping.columns import Columns
from svdlab.shaping.in_use import (
    left_out_columns,
    table_in_use,
    with_file_columns,
    without_empty_rows,
)
from svdlab.shaping.new_rows import NEW_ROWS, laid_out_like
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.origins import origin_after
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import ACROSS_ROWS
from svdlab.studies.pca.alarms import AlarmOptions
from svdlab.studies.pca.covariance import square_of
from svdlab.studies.set_up import SetUpOptions
from svdlab.studies.solve.categories import category_predictors
from svdlab.studies.solve.study import SolveOptions, system_in_use
from svdlab.studies.study import Data

_CARRIED_OUT = {
    *LayoutOptions.declared(),
    *SetUpOptions.declared(),
    "joined",
    "unjoined",
    "drop_rows",
}
_NAMING_A_COLUMN = "colour", "shape", "compare"


class Parcel(NamedTuple):
    """`sent` names the labels, annotations and columns that go. `spare` annotations could."""

    saved: sharing.Saved
    sent: list[str]
    spare: list[str]


def to_share(
    data: Data[Matrix],
    options: Any,
    *,
    needs: Collection[str] = (),
    further: Collection[str] = (),
    shown: Mapping[str, str] | None = None,
) -> Parcel:
    """An annotation goes if the result `needs` it, if the user chose it, or if it is `further`.

    `options` are the study's, with its set-up taken, and `data.settings` the user's own. `shown`
    spells any options that the page filled in.
    """
    matrix, left_out = data.content, left_out_columns(data.content, options)
    table, analysed, of_b = _in_use(data, options)
    settings = {
        name: text
        for name, text in {**options.settings(), **(shown or {}), **of_b}.items()
        if name not in _CARRIED_OUT and not (name in _NAMING_A_COLUMN and text in left_out)
    }
    plotted = {settings[name] for name in _NAMING_A_COLUMN if name in settings}
    if "covariance" not in settings:
        table = with_file_columns(table, matrix, options, plotted)
    is_in_time = settings.get("transform") in ACROSS_ROWS or isinstance(options, AlarmOptions)
    dates, _ = (is_in_time and dating(table)) or (None, None)
    chosen = _annotations_named(LayoutOptions.parse(data.settings)[0], matrix)
    needed = {*needs, *plotted, *analysed, *chosen, dates}
    spare = [name for name in table.groups if name not in needed]
    groups = {name: x for name, x in table.groups.items() if name in needed or name in further}
    table = replace(table, groups=groups)

    # Beside categories that are analysed, any other must be marked as a mere annotation.
    aside = [*_annotations_named(options, matrix), *(groups if analysed else ())]
    columns = set(distinct(table.col_labels))
    roles = LayoutOptions(
        as_data=tuple(name for name in options.as_data if name in columns),
        as_annotation=tuple(x for x in dict.fromkeys(aside) if x in groups and x not in analysed),
    )
    origin, new_rows = origin_after(matrix, options), _new_rows(data, options, table)
    saved = sharing.Saved(
        _as_matrix(table, origin), data.name, settings | roles.settings(), new_rows
    )
    labels = [] if is_numbered(table.row_labels) else filter(None, table.row_title.split(" / "))
    return Parcel(saved, [*dict.fromkeys([*labels, *groups]), *table.col_labels], spare)


def _in_use(data: Data[Matrix], options: Any) -> tuple[Table, list[str], dict[str, str]]:
    """The table, those of its annotations that are analysed as categories, and Solve's b."""
    matrix, files = data.content, data.attachments
    if isinstance(options, SolveOptions):
        table, of_b = system_in_use(data, options)
        predictors = category_predictors(table, matrix, options) if options.categories else {}
        return table, list(predictors), of_b
    if getattr(options, "covariance", None):
        return square_of(lay_out(matrix, options)), [], {}
    table = table_in_use(matrix, options, files)
    if getattr(options, "categories", False) or not table.col_labels:
        names = candidates(table, matrix, options)
        if analysed := [name for name in names if category_of(name, table.groups[name])]:
            return table, analysed, {}
    return without_empty_rows(table, options), [], {}


def _annotations_named(options: LayoutOptions, matrix: Matrix) -> list[str]:
    return list(map(Columns(matrix).find, options.as_annotation))


def _as_matrix(table: Table, origin: sharing.Origin | None = None) -> Matrix:
    return sharing.SavedMatrix(
        table.values, table.row_labels, table.col_labels, groups=table.groups, origin=origin
    )


def _new_rows(data: Data[Matrix], options: LayoutOptions, table: Table) -> dict[str, File]:
    """Cut to the table's columns. Rows that do not fit it are not in use, and stay behind."""
    if file := data.attachments.get(NEW_ROWS):
        with suppress(InputError):
            new = laid_out_like(file.read(), data.content, options, table)
            new = replace(new, groups={x: new.groups[x] for x in table.groups if x in new.groups})
            return {NEW_ROWS: File(file.name, sharing.to_file(sharing.Saved(_as_matrix(new))))}
    return {}
