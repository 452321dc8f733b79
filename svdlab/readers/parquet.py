"""Parquet as a grid. Its footer is checked first, and its text is counted as it comes."""

from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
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
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise damaged("Parquet", error) from None


def _read(content: Content, row_limit: limits.Limit) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    footer = pq.read_metadata(pa.BufferReader(content.data))
    chunks = [
        footer.row_group(group).column(column)
        for group in range(footer.num_row_groups)
        for column in range(footer.num_columns)
    ]
    _check_size(footer, chunks, row_limit)
    # Text stays a dictionary until it has been counted. Text stored as prefixes cannot, so its
    # batches are so short that they fit even if every cell is as long as its whole chunk.
    texts = [chunk for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type]
    unbounded = [chunk for chunk in texts if not _fits_dictionary(chunk)]
    coded = {chunk.path_in_schema for chunk in texts} - {x.path_in_schema for x in unbounded}
    longest = sum(chunk.total_uncompressed_size for chunk in unbounded)
    step = min(_BATCH_CELLS // footer.num_columns, limits.TEXT.value // max(longest, 1))
    file = pq.ParquetFile(pa.BufferReader(content.data), read_dictionary=sorted(coded))
    index, others = flat_columns(file.schema_arrow, content.remarks)

    names = ["" if name.startswith("__index_level_") else name for name in index + others]
    rows, expansion = [JOINER.join(map(plain_cell, names))], Expansion()
    for batch in file.iter_batches(max(step, 1), columns=index + others, use_threads=False):
        rows += _rows(batch.select(index + others), expansion)
    content.remarks.notes.append(msg("Format: Parquet."))
    known = {"skip_rows": 0, "skip_footer": 0, "header_rows": 1, "decimal": "."}
    known["label_columns"] = len(index) or None
    # The names are row 0, so that the others keep their numbers.
    return Grid(rows, np.arange(len(rows)), known=known)


def _check_size(footer: Any, chunks: list[Any], row_limit: limits.Limit) -> None:
    rows, columns = footer.num_rows, footer.num_columns
    if not (rows and columns):
        raise InputError(msg("The file is empty. Check that it was saved or exported completely."))
    context = msg("The table is {rows:,}×{columns:,}.", rows=rows, columns=columns)
    row_limit.check(rows, context)
    limits.CELLS.check(rows * max(columns - 1, 1), context)
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    limits.UNPACKED.check(size / limits.MB, msg("The file is too large once unpacked."))


def _fits_dictionary(chunk: Any) -> bool:
    return chunk.physical_type == "BYTE_ARRAY" and not any("DELTA" in x for x in chunk.encodings)


def flat_columns(schema: Any, remarks: Remarks) -> tuple[list[str], list[str]]:
    """The columns that pandas wrote as its index, and the others that hold one value a cell."""
    import pyarrow as pa

    nested = [field.name for field in schema if pa.types.is_nested(field.type)]
    if nested:
        remarks.doubts.append(
            msg(
                "Columns of lists or records were not read: {names}. If you need them, save each "
                "part as a column of its own.",
                names=listed(map(quoted, nested)),
            )
        )
    if not (flat := [name for name in schema.names if name not in nested]):
        raise InputError(remarks.doubts[-1])
    index = [
        name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in flat
    ]
    return index, [name for name in flat if name not in index]


def _rows(batch: Any, expansion: Expansion) -> list[str]:
    import pyarrow as pa
    import pyarrow.compute as pc

    columns = []
    for column in batch.columns:
        if pa.types.is_dictionary(column.type):
            distinct = _texts(column.dictionary)
            lengths = pc.utf8_length(distinct).take(column.indices)
            _count(lengths, expansion)
            columns.append(distinct.take(column.indices))
        else:
            columns.append(_texts(column))
            if not pa.types.is_primitive(column.type):
                _count(pc.utf8_length(columns[-1]), expansion)
    return list(pc.binary_join_element_wise(*columns, JOINER, null_handling="replace").to_pylist())


def _count(lengths: Any, expansion: Expansion) -> None:
    for length, copies in zip(*np.unique(lengths.drop_null(), return_counts=True), strict=True):
        expansion.add(int(length), int(copies))
    expansion.check()


def _texts(column: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_floating(column.type):
        return column.cast(pa.float64()).cast(pa.string())  # the shortest text that is exact
    texts = column.cast(pa.string())
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(texts, r"( 00:00:00(\.0+)?|\.0+)$", "")
    if pa.types.is_primitive(column.type):
        return texts
    return pc.replace_substring_regex(texts, f"[{JOINER}\r\n]", " ")
