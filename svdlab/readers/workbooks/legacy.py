"""The cells and text that the records of .xls stand for, counted against the limits."""

import re
import struct
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from svdlab.readers.expansion import Expansion
from svdlab.readers.workbooks.extents import Extent
from svdlab.readers.workbooks.unseen import Unseen

_STRINGS, _CONTINUE, _STRING_CELL = 0xFC, 0x3C, 0xFD
_SHEET, _END, _ROW, _COLUMNS = 0x85, 0x0A, 0x208, 0x7D
_ROW_IS_HIDDEN, _COLUMNS_ARE_HIDDEN = 0x20, 0x01
# The record of a sheet's first and last row, and first and last column.
_DIMENSIONS = re.compile(
    rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.S
)
_SMALLEST_STREAM, _PIECE = 4096, 64  # shorter streams share one store, in pieces of this size


def check_legacy(data: bytes) -> None:
    stream, extent = _workbook_stream(data), Extent()
    for record in _DIMENSIONS.findall(stream or data):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        extent.reach(rows, columns)
    uses, strings, in_strings = Counter[int](), list[bytes](), False
    for kind, record in _records(stream):
        if in_strings := kind == _STRINGS or (in_strings and kind == _CONTINUE):
            strings.append(record)
        elif kind == _STRING_CELL:
            uses[struct.unpack_from("<I", record, 6)[0]] += 1
    expansion = Expansion()
    for index, length in enumerate(_lengths(strings)):
        expansion.add(length, uses[index])
    expansion.check()


def unseen_in_legacy(data: bytes, sheet: int) -> Unseen:
    """Of the sheet at this place in the workbook. This format stores every formula's value."""
    stream, unseen = _workbook_stream(data), Unseen()
    starts = [record[:4] for kind, record in _records(stream) if kind == _SHEET]
    start = int.from_bytes(starts[sheet], "little") if sheet < len(starts) else len(stream)
    for kind, record in takewhile(lambda found: found[0] != _END, _records(stream[start:])):
        if kind == _ROW and record[12] & _ROW_IS_HIDDEN:
            (row,) = struct.unpack_from("<H", record)
            unseen.hidden_rows.append(range(row + 1, row + 2))
        elif kind == _COLUMNS and record[8] & _COLUMNS_ARE_HIDDEN:
            first, last = struct.unpack_from("<HH", record)
            unseen.hidden_columns.append(range(first + 1, last + 2))
    return unseen


def _workbook_stream(data: bytes) -> bytes:
    """A compound file is a small file system: chains of sectors, and a directory."""
    size = 1 << min(struct.unpack_from("<H", data, 30)[0], 12)
    count = len(data) // size

    def sector(index: int) -> bytes:
        return data[(index + 1) * size : (index + 2) * size]

    def numbers(raw: bytes) -> list[int]:
        return list(np.frombuffer(raw, "<u4", len(raw) // 4).tolist())

    tables, more = numbers(data[76:512]), struct.unpack_from("<I", data, 68)[0]
    while more < count and len(tables) < count:
        *listed, more = numbers(sector(more))
        tables += listed
    following = numbers(b"".join(sector(index) for index in tables if index < count))

    def chain(index: int) -> bytes:
        return b"".join(map(sector, _chain(index, following[:count])))

    directory = chain(struct.unpack_from("<I", data, 48)[0])
    for start in range(0, len(directory) - 127, 128):
        if directory[start : start + 18] == "Workbook\0".encode("utf-16-le"):
            first, length = struct.unpack_from("<II", directory, start + 116)
            if length >= _SMALLEST_STREAM:
                return chain(first)[:length]
            store = chain(struct.unpack_from("<I", directory, 116)[0])
            pieces = _chain(first, numbers(chain(struct.unpack_from("<I", data, 60)[0])))
            return b"".join(store[at * _PIECE : (at + 1) * _PIECE] for at in pieces)[:length]
    return b""


def _chain(index: int, following: list[int]) -> list[int]:
    """One that runs in a circle ends when it is as long as any can be."""
    indices: list[int] = []
    while max(index, len(indices)) < len(following):
        indices.append(index)
        index = following[index]
    return indices


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    place = 0
    while place + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, place)
        yield kind, stream[place + 4 : place + 4 + size]
        place += 4 + size


def _lengths(records: list[bytes]) -> Iterator[int]:
    """The length of each shared string. One that runs into the next record restates its width."""
    rest = iter(records)
    record, place = next(rest, b""), 8
    while True:
        while place >= len(record):
            place -= len(record)
            if not (record := next(rest, b"")):
                return
        length, flags = struct.unpack_from("<HB", record, place)
        yield length
        layout = "<" + "H" * bool(flags & 8) + "I" * bool(flags & 4)
        sizes = struct.unpack_from(layout, record, place + 3)
        styling = (4 * sizes[0] if flags & 8 else 0) + (sizes[-1] if flags & 4 else 0)
        place, width = place + 3 + struct.calcsize(layout), 1 + (flags & 1)
        while length > (here := (len(record) - place) // width):
            if not (record := next(rest, b"")):
                return
            length, place, width = length - here, 1, 1 + (record[0] & 1)
        place += length * width + styling
