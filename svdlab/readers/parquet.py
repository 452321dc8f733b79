"""Parquet as a grid. Its footer is checked first, and its text is counted as it comes."""

from typing import Any

import numpy as np
import pandas as pd

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Kind
from svdlab.readers.expansion import Expansion
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell
from svdlab.wording import quoted

_BATCH_CELLS = 2_000_000


def read_parquet(content: Content, rows: limits.Limit) -> Grid:
    import pyarrow as pa

    try:
        return _read(content, rows)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError):
        raise damaged("Parquet") from None


def _read(content: Content, row_limit: limits.Limit) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    footer = pq.read_metadata(pa.BufferReader(content.data))
    chunks = [
        footer.row_group(group).column(column)
        for group in range(footer.num_row_groups)
        for column in range(footer.num_columns)
    ]
    schema = footer.schema.to_arrow_schema()
    index, others = flat_columns(schema, content.remarks)
    _check_size(footer, chunks, row_limit, _has_labels(schema, index))
    # Text stays a dictionary until it has been counted. Text stored as prefixes cannot, so its
    # batches are so short that they fit even if every cell is as long as its whole chunk.
    texts = [chunk for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type]
    unbounded = [chunk for chunk in texts if not _fits_dictionary(chunk)]
    coded = {chunk.path_in_schema for chunk in texts} - {x.path_in_schema for x in unbounded}
    longest = sum(chunk.total_uncompressed_size for chunk in unbounded)
    step = min(_BATCH_CELLS // footer.num_columns, limits.TEXT.value // max(longest, 1))
    file = pq.ParquetFile(pa.BufferReader(content.data), read_dictionary=sorted(coded))
    periods, counted = _periods(schema), _range_index(schema, footer.num_rows)

    names = ["" if name.startswith("__index_level_") else name for name in index + others]
    rows, expansion = [JOINER.join(map(plain_cell, names))], Expansion()
    places = {name: place for place, name in enumerate(index + others, 1 if counted else 0)}
    orders: dict[int, tuple[str, ...]] = {}
    for batch in file.iter_batches(max(step, 1), columns=list(places), use_threads=False):
        rows += _rows(batch.select(list(places)), periods, expansion)
        orders |= {
            place: tuple(_texts(batch[name].dictionary).to_pylist())
            for name, place in places.items()
            if getattr(schema.field(name).type, "ordered", False)
            and hasattr(batch[name], "dictionary")
        }
    if counted:
        name, labels = counted
        rows = [f"{label}{JOINER}{row}" for label, row in zip([name, *labels], rows, strict=True)]
    content.remarks.notes.append(msg("Format: Parquet."))
    kinds = {places[name]: kind for name, kind in _kinds(schema).items() if name in places}
    return Grid.of_typed_rows(rows, 1 if counted else len(index), kinds, orders)


def _kinds(schema: Any) -> dict[str, Kind]:
    """Strings have none: their cells say whether they are numbers, dates, categories or text."""
    import pyarrow as pa

    tests: dict[Kind, Any] = {"date": pa.types.is_temporal, "category": pa.types.is_boolean}
    kinds = {x.name: kind for x in schema for kind, fits in tests.items() if fits(x.type)}
    for column in (schema.pandas_metadata or {}).get("columns", []):
        if column["pandas_type"] == "categorical":
            kinds[column["field_name"]] = "category"
    return kinds | dict.fromkeys(_periods(schema), "date")


def _has_labels(schema: Any, index: list[str]) -> bool:
    import pyarrow as pa

    are_numbers = (pa.types.is_integer(x) or pa.types.is_floating(x) for x in schema.types)
    return bool(index) or not all(are_numbers)


def _range_index(schema: Any, rows: int) -> tuple[str, range] | None:
    """pandas keeps an index of evenly spaced numbers in the metadata alone. 0, 1, 2… is none."""
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and (index["name"] or (index["start"], index["step"]) != (0, 1)):
            labels = range(index["start"], index["stop"], index["step"])
            # Another program may have filtered the rows, and kept the metadata.
            if len(labels) == rows:
                return plain_cell(str(index["name"] or "")), labels
    return None


def _periods(schema: Any) -> dict[str, str]:
    """The pandas type of each column of periods, which are stored as their numbers since 1970."""
    columns = (schema.pandas_metadata or {}).get("columns", [])
    types = {column["field_name"]: str(column["numpy_type"]) for column in columns}
    return {name: dtype for name, dtype in types.items() if dtype.startswith("period[")}


def _check_size(footer: Any, chunks: list[Any], row_limit: limits.Limit, has_labels: bool) -> None:
    rows, columns = footer.num_rows, footer.num_columns
    if not (rows and columns):
        raise InputError(msg("The file is empty. Check that it was saved or exported completely."))
    context = msg("The table is {rows:,}×{columns:,}.", rows=rows, columns=columns)
    row_limit.check(rows, context)
    limits.CELLS.check(rows * max(columns - has_labels, 1), context)
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    limits.UNPACKED.check(size / limits.MB, msg("The file is too large once unpacked."))


def _fits_dictionary(chunk: Any) -> bool:
    return chunk.physical_type == "BYTE_ARRAY" and not any("DELTA" in x for x in chunk.encodings)


def flat_columns(schema: Any, remarks: Remarks) -> tuple[list[str], list[str]]:
    """The columns that pandas wrote as its index, and the others that hold one value a cell."""
    import pyarrow as pa

    nested = [field.name for field in schema if pa.types.is_nested(_stored(field.type))]
    if nested:
        doubt = msg(
            "Columns of lists or records were not read: {names}. If you need them, save each "
            "part as a column of its own.",
            names=listed(map(quoted, nested)),
        )
        remarks.doubts.append(Advice("nested-columns", doubt))
    if not (flat := [name for name in schema.names if name not in nested]):
        raise InputError(remarks.doubts[-1])
    index = [
        name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in flat
    ]
    return index, [name for name in flat if name not in index]


def _stored(kind: Any) -> Any:
    return getattr(kind, "storage_type", kind)


def _rows(batch: Any, periods: dict[str, str], expansion: Expansion) -> list[str]:
    import pyarrow as pa
    import pyarrow.compute as pc

    columns = []
    for name, stored in zip(batch.schema.names, batch.columns, strict=True):
        column = stored.storage if isinstance(stored, pa.ExtensionArray) else stored
        if name in periods:
            columns.append(_period_texts(column, periods[name]))
        elif pa.types.is_dictionary(column.type):
            distinct = _texts(column.dictionary)
            lengths = pc.utf8_length(distinct).take(column.indices)
            _count(lengths, expansion)
            columns.append(distinct.take(column.indices))
        else:
            columns.append(_texts(column))
            if not pa.types.is_primitive(column.type):
                _count(pc.utf8_length(columns[-1]), expansion)
    return list(pc.binary_join_element_wise(*columns, JOINER, null_handling="replace").to_pylist())


def _period_texts(column: Any, dtype: str) -> Any:
    import pyarrow as pa

    ordinals = column.fill_null(pd.NaT.value).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(ordinals, freq=dtype.removeprefix("period[")[:-1])
    return pa.array(periods.astype(str).tolist(), pa.string(), from_pandas=True)


def _count(lengths: Any, expansion: Expansion) -> None:
    for length, copies in zip(*np.unique(lengths.drop_null(), return_counts=True), strict=True):
        expansion.add(int(length), int(copies))
    expansion.check()


def _texts(column: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_floating(column.type):
        return column.cast(pa.float64()).cast(pa.string())  # the shortest text that is exact
    try:
        texts = column.cast(pa.string())
    except pa.ArrowInvalid:  # bytes that are no text, such as an id
        return pa.array([f"0x{cell.hex()}" if cell else "" for cell in column.to_pylist()])
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(texts, r"( 00:00:00(\.0+)?|\.0+)$", "")
    if pa.types.is_primitive(column.type):
        return texts
    return pc.replace_substring_regex(texts, f"[{JOINER}\r\n]", " ")
