"""A DataFrame as a source. Its names, its index and its columns' types are believed."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.matrix import Kind, Matrix
from svdlab.readers.assembly import assemble, joined_labels
from svdlab.readers.options import parse_overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell
from svdlab.readers.tables.numbers import clean_label, parse_cell
from svdlab.roles.assignment import Purpose
from svdlab.roles.profile import kind_of_texts
from svdlab.typed_table import TypedTable
from svdlab.wording import quoted

_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal")


def read_frame(frame: pd.DataFrame, purpose: Purpose = "matrix", **overrides: Any) -> Matrix:
    """Its index gives the row labels, unless that only counts the rows from 0.

    Every column of numbers is data, whatever its name.
    """
    names, columns, label_count = _columns(frame)
    numbers = np.full((len(frame), len(columns)), np.nan)
    kinds: dict[int, Kind] = {}
    written = {}
    for place, column in enumerate(columns):
        kinds[place] = _kind(column) or kind_of_texts(_texts(column))
        if kinds[place] == "number":
            numbers[:, place] = column.to_numpy(np.float64, na_value=np.nan)
            continue
        written[place] = _texts(column)
        parsed = {text: parse_cell(text)[0] for text in set(written[place])}
        numbers[:, place] = [parsed[text] for text in written[place]]
    table = TypedTable(
        names, kinds, numbers, written, spell=lambda x: _texts(columns[x]), orders=_orders(columns)
    )
    settings = parse_overrides(overrides).with_defaults({"label_columns": label_count})
    matrix = assemble(table, settings, Remarks(), purpose, may_guess=False)
    if (infinite := np.isinf(matrix.values).any(axis=0)).any():
        raise InputError(
            msg(
                "Column {name} holds an infinite value. Replace it with a number, or with NaN.",
                name=quoted(matrix.col_labels[infinite.argmax()]),
            )
        )
    return matrix


def frame_grid(frame: pd.DataFrame) -> Grid:
    """For a format that is read as a frame, so that it also serves as a log or as documents."""
    names, columns, label_count = _columns(frame)
    rows = [JOINER.join(row) for row in (names, *zip(*map(_texts, columns), strict=True))]
    kinds = {place: kind for place, column in enumerate(columns) if (kind := _kind(column))}
    return Grid.of_typed_rows(rows, label_count, kinds, _orders(columns))


def _columns(frame: pd.DataFrame) -> tuple[list[str], list[pd.Series], int | None]:
    """The names and the columns, after those of the index, and how many of them that has."""
    if frame.empty:
        raise InputError(msg("The table is empty. Give it at least one row and one column."))
    limits.check_shape(*frame.shape)
    levels = [] if has_plain_index(frame) else index_levels(frame.index)
    columns = [*levels, *(column for _, column in frame.items())]
    return [name_of(column.name) for column in columns], columns, len(levels) or None


def has_plain_index(frame: pd.DataFrame) -> bool:
    return frame.index.names == [None] and frame.index.equals(pd.RangeIndex(len(frame)))


def label_texts(index: pd.Index) -> list[str]:
    """The row labels that this index gives."""
    return joined_labels(list(map(_texts, index_levels(index))))


def index_levels(index: pd.Index) -> list[pd.Series]:
    """Each has a name, since a number in its place could be mistaken for a column's name."""
    usual = ["index"] if index.nlevels == 1 else [f"level_{x}" for x in range(index.nlevels)]
    return [
        pd.Series(index.get_level_values(level), name=usual[level] if name is None else name)
        for level, name in enumerate(index.names)
    ]


def name_of(name: object) -> str:
    parts = name if isinstance(name, tuple) else () if name is None else (name,)
    return clean_label(plain_cell(" ".join(map(str, parts))))


def _kind(column: pd.Series) -> Kind | None:
    """None for strings, whose cells say whether they are dates, categories or text."""
    if isinstance(column.dtype, pd.CategoricalDtype) or is_bool_dtype(column):
        return "category"
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return "date"
    return "number" if infer_dtype(column) in _NUMBERS else None


def _texts(column: pd.Series) -> list[str]:
    codes, levels = pd.factorize(column if column.dtype != object else column.map(str, "ignore"))
    texts = [*map(_text, levels), ""]
    return [texts[code] for code in codes.tolist()]


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return repr(float(value)).removesuffix(".0")
    text = str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
    return clean_label(plain_cell(text))


def _orders(columns: list[pd.Series]) -> dict[int, tuple[str, ...]]:
    return {
        place: tuple(map(_text, column.cat.categories))
        for place, column in enumerate(columns)
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    }
