"""The second stage of reading a table: text, a sheet or a typed format as one kind of grid."""

from typing import Any

from svdlab import limits
from svdlab.readers.decoding import decode_lines
from svdlab.readers.formats import Format
from svdlab.readers.frames import frame_grid
from svdlab.readers.options import parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.parquet import read_parquet
from svdlab.readers.statistical.read import read_statistical
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.lines import split_lines
from svdlab.readers.tables.records import Records, find_records
from svdlab.readers.workbooks.sheets import read_sheet


def read_grid(content: Content, rows: limits.Limit = limits.SIDE, *, prose: bool = False) -> Grid:
    """Every row but blanks and comments, however ragged. There is at least one.

    `rows` is the limit on what a row stands for. In `prose`, numbers say nothing about the
    separator, and only lines above the table can be comments.
    """
    if content.format is Format.WORKBOOK:
        return read_sheet(content, prose=prose)
    if content.format is Format.PARQUET:
        return read_parquet(content, rows)
    if content.format in (Format.SPSS, Format.STATA):
        return frame_grid(read_statistical(content, rows))
    return split_lines(decode_lines(content, rows), content.overrides, content.remarks, prose=prose)


def read_records(data: bytes, rows: limits.Limit = limits.SIDE, **overrides: Any) -> Records:
    """The whole trip, for a second file such as names or annotations, whose remarks are few."""
    content = unpack(data, parse_overrides(overrides))
    return find_records(read_grid(content, rows), content.overrides, content.remarks)
