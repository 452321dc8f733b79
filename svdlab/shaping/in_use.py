"""The table in use, from which all that leaves the app is built."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from svdcore.values import is_sparse
from svdlab.discretion import quotes_in, withholding
from svdlab.matrix import Matrix, distinct
from svdlab.options import TEXTS
from svdlab.shaping.columns import Columns, having
from svdlab.shaping.edits import edited
from svdlab.shaping.options import LayoutOptions, RefiningOptions, ShapingOptions
from svdlab.shaping.pipeline import ANNOTATIONS, Attachments, sheet_of, unfilled
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import ACROSS_ROWS

_PLACE = re.compile(r" \(\d+\)$")  # tells repeated labels apart


def table_in_use(matrix: Matrix, options: ShapingOptions, attachments: Attachments) -> Table:
    """The rows and columns of the result, before any value is transformed or filled."""
    table = unfilled(matrix, replace(options, transform="none", most_variable=None), attachments)
    if not options.rearranges and len(set(table.col_labels)) < len(table.col_labels):
        # A name that repeats is told apart by its place in the file, which is about to be lost.
        names = having(Columns(matrix).roles(options), "as_data")
        if len(names) > table.column_positions.max():
            table = replace(table, col_labels=[names[place] for place in table.column_positions])
    # A row that is dropped for a missing cell may first have served a change, or a variance.
    has_served = options.transform in ACROSS_ROWS or options.most_variable is not None
    if is_sparse(table.values) or options.missing != "drop" or has_served:
        return table
    gaps = np.isnan(table.values)
    return table.with_rows(np.asarray(~gaps[:, ~gaps.all(axis=0)].any(axis=1)))


def without_empty_rows(table: Table, options: ShapingOptions) -> Table:
    if is_sparse(table.values) or options.missing == "zero":
        return table
    return table.with_rows(np.asarray(~np.isnan(table.values).all(axis=1)))


def left_out_columns(matrix: Matrix, options: LayoutOptions) -> set[str]:
    """Whether by the user or by the reader, of the file or of an annotations file."""
    roles = Columns(matrix).roles(options)
    names = set(having(roles, "leave_out"))
    if isinstance(options, RefiningOptions):
        names.update(roles.keys() & options.drop_rows, set(options.unjoined).difference(roles))
    return names


def with_annotations_left_out(
    settings: Mapping[str, str], matrix: Matrix, attachments: Attachments
) -> dict[str, str]:
    """One flag leaves out columns of either file, but the options keep them apart."""
    options, _ = RefiningOptions.parse(settings)
    if not options.leave_out:
        return dict(settings)
    sheet = sheet_of(options, attachments.get(ANNOTATIONS))
    joined, own = {column[0] for column in sheet}, set(Columns(matrix).names)
    unjoined = [name for name in options.leave_out if name in joined]
    rest = [name for name in options.leave_out if name in own or name not in joined]
    apart = {"leave_out": tuple(rest), "unjoined": (*options.unjoined, *unjoined)}
    return {**settings, **{name: TEXTS.spell(names) for name, names in apart.items()}}


def with_file_columns(
    table: Table, matrix: Matrix, options: LayoutOptions, names: Collection[str]
) -> Table:
    """With those of `names` as annotations that the table has only as a part of its labels."""
    if options.rearranges:
        return table
    columns = Columns(edited(matrix, options.edits))
    added = set(names).intersection(having(columns.roles(options), "as_label")) - set(table.groups)
    texts = {name: columns.texts(name) for name in sorted(added)}
    places = table.positions.tolist()
    return replace(
        table, groups=table.groups | {name: [texts[name][at] for at in places] for name in texts}
    )


def discreet(texts: Iterable[str], table: Table, matrix: Matrix) -> list[str]:
    """Notes or doubts for a report: they quote only what is in the table in use."""
    texts = list(texts)
    if not any(map(quotes_in, texts)):
        return texts
    known = {*table.row_labels, *table.col_labels, *distinct(table.col_labels), *table.groups}
    known.update(*table.groups.values(), matrix._reading.sheets)
    known.update(*(title.split(" / ") for title in (table.row_title, table.col_title)))
    known.update(*(quotes_in(step.sentence) for step in table.steps))

    def may_stay(quote: str) -> bool:
        if quote in known or _PLACE.sub("", quote) in known or not any(map(str.isalnum, quote)):
            return True
        return quote.endswith("…") and any(text.startswith(quote[:-1]) for text in known)

    return [withholding(text, may_stay) for text in texts]
