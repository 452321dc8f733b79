"""What is known about the rows beside their values: reading it, joining it, telling its kind."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column
from svdlab.readers.grids import read_records
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.numbers import WORD, parse_cell
from svdlab.readers.tables.records import Records
from svdlab.shaping.options import Names
from svdlab.shaping.table import Table
from svdlab.wording import quoted

# Columns of text, each with its name first.
Sheet = tuple[Names, ...]
MOST_CLASSES = 12


def read_sheet(data: bytes) -> Sheet:
    records = read_records(data, header_rows=1)
    records.check_rows()
    limits.check_shape(len(records), len(records.names))
    return tuple((name, *_cells(records, index)) for index, name in enumerate(records.names))


def _cells(records: Records, column: int) -> list[str]:
    """Numbers lose the file's decimal comma and its marks for missing. 007 stays as it is."""
    texts, (numbers, kinds) = records.texts(column), records.numbers(column, Remarks())
    if (kinds == WORD).any() or np.isnan(numbers).all():
        return texts
    return [
        plain if "," in text or not plain else text
        for text, plain in zip(texts, Column(numbers).texts, strict=True)
    ]


def headed(sheet: Sheet, labels: Sequence[str]) -> Sheet:
    """A first line that holds a row's label, where a name would be, is no header."""
    key = key_of(sheet, labels)
    name, *keys = sheet[key]
    # A column without a name has its number, which may be a label by chance.
    if name in keys or name not in labels or name == str(key + 1):
        return sheet
    return tuple((f"column {place}", *column) for place, column in enumerate(sheet, 1))


def numbers_in(texts: Sequence[str]) -> Floats:
    """NaN where a text is not a finite number."""
    parsed = {text: parse_cell(text)[0] for text in set(texts)}
    numbers = np.array([parsed[text] for text in texts], dtype=np.float64)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def measurements(texts: Sequence[str]) -> Floats | None:
    """The numbers of a continuous annotation. None for classes, also if they are coded 0, 1, 2."""
    if any(parse_cell(text)[1] == WORD for text in dict.fromkeys(texts)):
        return None
    numbers = numbers_in(texts)
    levels = np.unique(known := numbers[~np.isnan(numbers)])
    are_few = len(levels) <= min(MOST_CLASSES, len(known) / 2) and not (levels % 1).any()
    return None if are_few or len(levels) <= 2 else numbers


def is_grouping(texts: Sequence[str]) -> bool:
    """Whether these are a few classes that each hold several rows, as ids and comments are not."""
    sizes = Counter(filter(None, texts))
    return 1 < len(sizes) <= MOST_CLASSES and sizes.total() >= 2 * len(sizes)


def key_of(sheet: Sheet, labels: Sequence[str]) -> int:
    """The column that holds most of the labels."""
    wanted = set(labels)
    return int(np.argmax([len(wanted.intersection(column[1:])) for column in sheet]))


def annotated(
    table: Table, sheet: Sheet, left_out: Collection[str] = (), aliases: Iterable[list[str]] = ()
) -> Table:
    """Joined by row label, in any order. A row that the sheet lacks gets blanks.

    Each of `aliases` labels the rows in another way, such as by a code, which the sheet may use.
    """
    if not sheet:
        return table
    labels = _best_labels(sheet, [table.row_labels, *aliases])
    joined = _joined(replace(table, row_labels=labels), sheet, left_out)
    return replace(joined, row_labels=table.row_labels)


def _best_labels(sheet: Sheet, ways: Sequence[list[str]]) -> list[str]:
    """The first way of labelling the rows of which one column of the sheet has most."""
    columns = [set(column[1:]) for column in sheet]
    return max(ways, key=lambda labels: max(len(one.intersection(labels)) for one in columns))


def _joined(table: Table, sheet: Sheet, left_out: Collection[str]) -> Table:
    sheet = headed(sheet, table.row_labels)
    key = key_of(sheet, table.row_labels)
    keys = sheet[key][1:]
    _check_keys(table, sheet, key)
    line = {label: place for place, label in enumerate(keys, 1) if label}
    added = {
        _free_name(column[0], table): [
            column[line[x]] if x in line else "" for x in table.row_labels
        ]
        for index, column in enumerate(sheet)
        if index != key and column[0] not in left_out
    }
    if not added:
        return table
    table = replace(table, groups=table.groups | added).after(
        msg(
            "Joined by {key} from the annotations file: {names}.",
            key=_column_name(sheet, key),
            names=listed(map(quoted, added), 4),
        )
    )
    labels = dict.fromkeys(table.row_labels)
    if unmatched := [label for label in labels if label not in line]:
        doubt = plural(
            "{count:,} row label is not in the annotations file: {names}.",
            "{count:,} row labels are not in the annotations file: {names}.",
            len(unmatched),
            names=listed(map(quoted, unmatched)),
        )
        table = table.noting(doubts=[Advice("rows-not-annotated", doubt)])
    if spare := [label for label in line if label not in labels]:
        note = plural(
            "{count:,} label of the annotations file matches no row: {names}.",
            "{count:,} labels of the annotations file match no row: {names}.",
            len(spare),
            names=listed(map(quoted, spare)),
        )
        table = table.noting(note)
    return table


def names_columns(table: Table, sheet: Sheet) -> bool:
    """Whether the sheet describes the table's columns, and none of its rows."""
    cells = {cell for column in sheet for cell in column[1:] if cell}
    return cells.isdisjoint(table.row_labels) and not cells.isdisjoint(table.col_labels)


def _check_keys(table: Table, sheet: Sheet, key: int) -> None:
    name, *keys = sheet[key]
    if set(filter(None, keys)).isdisjoint(table.row_labels):
        raise InputError(
            msg(
                "No column of the annotations file holds row labels such as {labels}. Add one "
                "that does, spelled as in the table.",
                labels=listed(map(quoted, table.row_labels[:2])),
            )
        )
    if repeated := [label for label, count in Counter(filter(None, keys)).items() if count > 1]:
        raise InputError(
            msg(
                "Column {key} of the annotations file has duplicate keys: {labels}. Keep one line "
                "for each.",
                key=quoted(name),
                labels=listed(map(quoted, repeated), 4),
            )
        )
    if len(sheet) == 1:
        raise InputError(
            msg("The annotations file holds nothing but labels. Add columns that describe them.")
        )


def _column_name(sheet: Sheet, column: int) -> str:
    name = sheet[column][0]
    is_nameless = name.removeprefix("column ") == str(column + 1)
    return msg("column {n}", n=column + 1) if is_nameless else quoted(name)


def _free_name(name: str, table: Table) -> str:
    while name in table.groups:
        name += " (2)"
    return name
