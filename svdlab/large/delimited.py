"""Blocks of plain CSV parts: stretches of whole lines, one row to a line."""

import csv
import io
import math
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from svdcore import InputError
from svdcore.messages import msg, sentences
from svdlab.large import blocks
from svdlab.large.blocks import Slab, Source
from svdlab.large.cluster import Cluster
from svdlab.large.head import Roles, head_rows, roles_in
from svdlab.readers.decoding import decode_lines, encoding_of
from svdlab.readers.formats import Format
from svdlab.readers.options import Overrides
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.lines import split_lines
from svdlab.readers.tables.table import read_table
from svdlab.wording import quoted

_BYTES_PER_CELL = 8
_PEEK = 1 << 16


@dataclass(frozen=True)
class _Dialect:
    encoding: str
    separator: str
    decimal: str
    roles: Roles

    def cells(self, line: bytes) -> list[str]:
        text = line.decode(self.encoding)
        return next(csv.reader([text], delimiter=self.separator, skipinitialspace=True))


@dataclass(frozen=True)
class _Lines:
    """The lines that begin within `stretch`, in bytes. The first is line `line` of its file."""

    path: Path
    stretch: range
    dialect: _Dialect
    line: int = 1
    rows: range = range(0)

    def read(self) -> bytes:
        with self.path.open("rb") as file:
            if self.stretch.start:
                file.seek(self.stretch.start - 1)
                file.readline()
            data = file.read(max(self.stretch.stop - file.tell(), 0))
            return data + file.readline() if data[-1:] not in (b"", b"\n") else data

    def count(self) -> tuple[int, int]:
        """Its lines, and those of them that are rows."""
        lines = io.BytesIO(self.read()).readlines()
        return len(lines), sum(line not in (b"\n", b"\r\n") for line in lines)

    def slabs(self, with_texts: bool) -> Iterator[Slab]:
        data, roles = self.read(), self.dialect.roles
        try:
            table = _parse(data, self.dialect, roles.texts if with_texts else [])
        except (pa.ArrowInvalid, UnicodeError):
            raise self._fault(data) from None
        values = np.array([table[str(index)].to_numpy() for index in roles.numbers]).T
        if len(values) != len(self.rows) or blocks.first_bad_cell(values):
            raise self._fault(data)
        start = self.rows.start
        if with_texts:
            yield roles.slab(start, values, lambda index: table[str(index)].to_pylist())
        else:
            yield Slab(start, values)

    def _fault(self, data: bytes) -> InputError:
        """Arrow is quick but does not say where, so the lines are gone through again."""
        for number, line in enumerate(io.BytesIO(data), self.line):
            if problem := _problem(line, self.dialect):
                where = msg("Line {line} of {file}:", line=number, file=quoted(self.path.name))
                return InputError(sentences(where, problem))
        return _not_plain(self.path)


def _parse(data: bytes, dialect: _Dialect, texts: Sequence[int]) -> pa.Table:
    types = {str(index): pa.float64() for index in dialect.roles.numbers}
    types |= {str(index): pa.string() for index in texts}
    names = [str(index) for index in range(dialect.roles.width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(data := data.decode(dialect.encoding).encode()),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        pyarrow.csv.ParseOptions(delimiter=dialect.separator),
        pyarrow.csv.ConvertOptions(
            column_types=types, include_columns=list(types), decimal_point=dialect.decimal
        ),
    )


def _problem(line: bytes, dialect: _Dialect) -> str | None:
    roles = dialect.roles
    try:
        cells = dialect.cells(line)
    except UnicodeError:
        return msg("It is not {name} text. Give --encoding.", name=quoted(dialect.encoding))
    except csv.Error:
        return None
    if cells and len(cells) != roles.width:
        return msg(
            "The number of cells is {found:,}, but other lines have {width:,}. Give each row one "
            "line, with the same number of cells.",
            found=len(cells),
            width=roles.width,
        )
    for index, name in zip(roles.numbers if cells else (), roles.names, strict=False):
        if not _is_finite(cells[index], dialect.decimal):
            return msg(
                "Column {column} is {cell}. With --scheduler every cell must be a plain, finite "
                "number: correct that cell or remove its row.",
                column=quoted(name),
                cell=quoted(cells[index]) if cells[index].strip() else msg("blank"),
            )
    return None


def _is_finite(cell: str, decimal: str) -> bool:
    try:
        return math.isfinite(float(cell.translate(str.maketrans(decimal + ".", "." + decimal))))
    except ValueError:
        return False


def _not_plain(path: Path) -> InputError:
    return InputError(
        msg(
            "{file} is not plain CSV: one row to a line, one separator and plain numbers. Save it "
            "so in UTF-8, or as Parquet or .npy.",
            file=quoted(path.name),
        )
    )


def open_source(
    paths: Sequence[Path], overrides: Overrides, remarks: Remarks, cluster: Cluster
) -> Source:
    # A filter can leave the first parts with few rows or none, which show no roles.
    model = max(paths, key=lambda path: min(path.stat().st_size, _PEEK))
    dialect, lead = _layout(model, overrides, remarks)
    stretches = [stretch for path in paths for stretch in _stretches(path, model, lead, dialect)]
    counts = cluster.map(msg("Counting rows"), _Lines.count, stretches)
    found, start, lines_before = [], 0, dict.fromkeys(paths, 0)
    for stretch, (lines, count) in zip(stretches, counts, strict=True):
        line = stretch.line + lines_before[stretch.path]
        lines_before[stretch.path] += lines
        if rows := range(start, start := start + count):
            found.append(replace(stretch, line=line, rows=rows))
    return Source(found, len(dialect.roles.numbers), dialect.roles.names)


def _layout(path: Path, overrides: Overrides, remarks: Remarks) -> tuple[_Dialect, list[bytes]]:
    """Also the lines above the rows. The first rows go through the app's reader."""
    with path.open("rb") as file:
        start = file.read(_PEEK)
        if b"\0" in start or (b"\r" in start[:-1] and b"\n" not in start):
            raise _not_plain(path)
        file.seek(0)
        count = head_rows(len(start) // (start.count(b"\n") + 1) // _BYTES_PER_CELL + 1)
        lines = list(islice(file, (overrides.skip_rows or 0) + count))
    content = Content(b"".join(lines), Format.TEXT, replace(overrides, skip_footer=0), Remarks())
    grid = split_lines(decode_lines(content), content.overrides, content.remarks)
    remarks.notes += content.remarks.notes
    head = read_table(grid, content.overrides, content.remarks)
    if len(grid.separator) != 1:
        raise _not_plain(path)
    # Rows further down may hold what the first ones do not.
    encoding = encoding_of(content)[0].replace("ascii", "utf-8")
    decimal = head._reading.overrides.get("decimal", ".")
    dialect = _Dialect(encoding, grid.separator, decimal, roles_in(head, remarks))
    lead = lines[: grid.line_numbers[-len(head.values)] - 1]

    rows = range(len(head.values))
    again = _Lines(
        path, range(len(b"".join(lead)), len(content.data)), dialect, len(lead) + 1, rows
    )
    if not np.allclose(next(again.slabs(False)).values, head.values, rtol=1e-12, atol=0):
        raise _not_plain(path)
    return dialect, lead


def _stretches(path: Path, model: Path, lead: list[bytes], dialect: _Dialect) -> list[_Lines]:
    with path.open("rb") as file:
        own = list(islice(file, len(lead)))
        start, size = file.tell(), file.seek(0, io.SEEK_END)
    if own and _header(own) != _header(lead):
        raise blocks.unlike_parts(path, model)
    step = blocks.SLAB_CELLS * _BYTES_PER_CELL
    return [
        _Lines(path, range(begin, min(begin + step, size)), dialect, len(lead) + 1)
        for begin in range(start, size, step)
    ]


def _header(lead: list[bytes]) -> bytes:
    return lead[-1].removeprefix(BOM_UTF8).rstrip().replace(b'"', b"")
