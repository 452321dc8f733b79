"""A matrix as a list of its entries: row number, column number, value."""

import io
import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import msg, plural
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.arrays.stored import check_sparse
from svdlab.readers.formats import Format
from svdlab.readers.grids import read_grid
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.numbers import choose_decimal
from svdlab.readers.tables.records import Records, find_records
from svdlab.roles import series

_INDEX = r"([ _.]?(index|idx|ind|id|no|number))?"
_ROLES = [
    re.compile(rf"(?i)(rows?|r|i){_INDEX}|行(番号)?"),
    re.compile(rf"(?i)(col(umn)?s?|c|j){_INDEX}|列(番号)?"),
]
_START_BYTES = 20_000
# Two whole numbers and a third, with nothing else on the line.
_ENTRY = re.compile(rb'(?m)^ *("?\d+(\.0*)?"? *[,;\t ] *){2}"?[-+.\d]+(,\d+)?([eE][-+]?\d+)?"?\s*$')
_FEWEST_UNNAMED = 200

# A word among the numbers gets a refusal of our own.
warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=__name__)


def read_entry_list(content: Content, *, insist: bool) -> Any | None:
    """None, unless `insist`, if neither the header nor the numbers say that this is such a list."""
    trial = replace(content, remarks=content.remarks.copy())
    if (records := _records(trial, insist)) is None:
        return None
    named = _named_order(records.names)
    if not (insist or named or not records.has_header):
        return None
    columns = _columns(trial, records)[named or [0, 1, 2]]
    corner = columns[:2].max(axis=1)
    columns = columns[:, 1:] if _states_shape(columns) else columns
    if not (insist or (_are_indices(columns[:2]) and (named or _is_like_list(*columns[:2])))):
        return None
    _check(columns, records)
    matrix = _matrix(columns, corner, trial.remarks)
    if not (insist or named):
        doubt = msg(
            "The three columns were read as row number, column number and value. If they are "
            "a matrix themselves, set the layout to table."
        )
        trial.remarks.doubts.append(Advice("list-of-entries", doubt))
    content.remarks.notes[:], content.remarks.doubts[:] = trial.remarks.notes, trial.remarks.doubts
    return matrix


def _records(content: Content, insist: bool) -> Records | None:
    """Of text only the start, since its lines would take far more memory than its numbers."""
    if content.format is Format.TEXT:
        start = content.data[:_START_BYTES]
        start = start.rpartition(b"\n")[0] if len(content.data) > _START_BYTES else start
        if not (insist or 2 * len(_ENTRY.findall(start)) > start.count(b"\n")):
            return None
        content = replace(content, data=start or content.data)
    elif not (insist or (content.format is Format.PARQUET and _has_named_columns(content.data))):
        return None
    overrides = replace(content.overrides, skip_footer=0)
    records = find_records(read_grid(content, limits.ENTRIES), overrides, content.remarks)
    if len(records.names) == 3 and len(records):
        return records
    if insist:
        raise InputError(
            msg("A list needs 3 columns: row, column and value. Check the separator or the layout.")
        )
    return None


def _has_named_columns(parquet: bytes) -> bool:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return bool(_named_order(pq.read_schema(pa.BufferReader(parquet)).names))
    except (pa.ArrowException, OSError, ValueError):
        return False  # the table's reader says what is wrong


def _named_order(names: list[str]) -> list[int] | None:
    """Where the row, the column and the value stand, if the header names the first two."""
    rows, columns = ([i for i, x in enumerate(names) if role.fullmatch(x)] for role in _ROLES)
    is_named = len(names) == 3 and len(rows) == len(columns) == 1
    return [*rows, *columns, 3 - rows[0] - columns[0]] if is_named else None


def _columns(content: Content, records: Records) -> Floats:
    """3 × entries, with NaN for whatever is not a number."""
    grid, overrides = records.grid, content.overrides
    if content.format is not Format.TEXT:
        columns = np.array([records.numbers(c, content.remarks)[0] for c in range(3)])
        return columns[:, : max(len(records) - (overrides.skip_footer or 0), 1)]
    skipped = int(grid.line_numbers[records.body[0]]) - 1
    lines = content.data.count(b"\n") - skipped
    limits.ENTRIES.check(lines, msg("The file has {lines:,} lines or more.", lines=lines))
    decimal = overrides.decimal or choose_decimal(
        [records.sample(2)], grid.separator, content.remarks
    )
    try:
        frame = pd.read_csv(
            io.BytesIO(content.data),
            sep=r"\s+" if grid.separator == " " else grid.separator,
            decimal="." if decimal == grid.separator else decimal,
            header=None,
            skiprows=skipped,
            comment="#",
            encoding=overrides.encoding,
            encoding_errors="replace",
        )
    except ValueError:  # a row of another length, which the table's reader names
        return np.full((3, 1), np.nan)
    columns = np.full((3, len(frame)), np.nan)
    for index, name in enumerate(frame.columns[:3]):
        columns[index] = pd.to_numeric(frame.pop(name), errors="coerce")
    return columns[:, : max(columns.shape[1] - (overrides.skip_footer or 0), 1)]


def _states_shape(columns: Floats) -> bool:
    """Whether the first line gives the rows, the columns and the number of lines below."""
    count = columns.shape[1] - 1
    return count > 2 and columns[2, 0] == count and all(columns[:2, 0] == columns[:2].max(1))


def _are_indices(indices: Floats) -> bool:
    return all(series.is_whole(line) and line.min() >= 0 for line in indices)


def _is_like_list(rows: Floats, columns: Floats) -> bool:
    """Row and column numbers start low and recur, but their pairs do not."""
    rows, columns = rows[:200_000], columns[:200_000]
    if len(rows) < _FEWEST_UNNAMED or min(rows.min(), columns.min()) > 1:
        return False
    repeats = len(rows) - len(np.unique(rows * (columns.max() + 1) + columns))
    is_sorted = any((np.diff(line[1:]) >= 0).all() for line in (rows, columns))
    recur = all(1 < len(np.unique(line)) < 0.95 * len(line) for line in (rows, columns))
    return recur and repeats <= (len(rows) / 100 if is_sorted else len(rows) / 2000)


def _check(columns: Floats, records: Records) -> None:
    if not _are_indices(columns[:2]):
        records.check_rows(fewest=3)
        raise InputError(
            msg(
                "In a list, every line needs a row and a column that are whole numbers from 0 or "
                "1, and a value. If they are names, set the layout to table and pivot it."
            )
        )
    if (unread := np.isnan(columns[2])).any():
        entry = int(np.argmax(unread))
        raise InputError(
            msg(
                "Entry {n:,} of the list, for row {row:.0f} and column {column:.0f}, has no "
                "number. Give it one, or remove the line to mean 0.",
                n=entry + 1,
                row=columns[0, entry],
                column=columns[1, entry],
            )
        )


def _matrix(columns: Floats, corner: Floats, remarks: Remarks) -> Any:
    import scipy.sparse

    first = min(int(columns[:2].min()), 1)
    shape = tuple(int(last) + 1 - first for last in corner)
    check_sparse(shape, columns.shape[1], keep_sparse=True)
    places = tuple((line - first).astype(np.int32) for line in columns[:2])
    matrix = scipy.sparse.csr_array((columns[2], places), shape)
    remarks.notes.append(
        msg(
            "Layout: a list of row, column and value, counted from {first}. Cells that it leaves "
            "out are 0.",
            first=first,
        )
    )
    if repeats := columns.shape[1] - matrix.nnz:
        doubt = plural(
            "{count:,} line repeats a cell, and its value was added. Remove it if it is wrong.",
            "{count:,} lines repeat a cell, and their values were added. Remove them if they "
            "are wrong.",
            repeats,
        )
        remarks.doubts.append(Advice("repeated-entries", doubt))
    return matrix
