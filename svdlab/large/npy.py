"""Blocks of .npy parts, by rows or by columns. They are read, not mapped: pages would pile up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, as_floats
from svdcore.messages import msg
from svdlab.large import blocks
from svdlab.large.blocks import Slab, Source
from svdlab.readers.arrays.npy import matrix_header
from svdlab.readers.options import Overrides, find_column
from svdlab.wording import quoted


@dataclass(frozen=True)
class Part:
    path: Path
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: np.dtype[np.generic]
    offset: int

    def window(self, rows: range, columns: range) -> Floats:
        if self.is_fortran:
            stored = replace(self, shape=self.shape[::-1], is_fortran=False)
            return stored.window(columns, rows).T
        cells = np.empty((len(rows), len(columns)), self.dtype)
        stretches = cells.reshape(1, -1) if len(columns) == self.shape[1] else cells
        with self.path.open("rb") as file:
            for row, stretch in zip(rows, stretches, strict=False):
                file.seek(self.offset + (row * self.shape[1] + columns.start) * cells.itemsize)
                if file.readinto(stretch.view(np.uint8).data) < stretch.nbytes:
                    raise InputError(
                        msg("{file} changed while it was read.", file=quoted(self.path.name))
                    )
        return as_floats(cells)

    def checked(self, values: Floats, rows: range, columns: Sequence[int]) -> Floats:
        if bad := blocks.first_bad_cell(values):
            raise blocks.bad_cell(self.path, rows[bad[0]], columns[bad[1]] + 1, values[bad])
        return values


@dataclass(frozen=True)
class _Rows:
    rows: range
    part: Part
    own_rows: range
    used: Sequence[int] | None

    def slabs(self, with_texts: bool) -> Iterator[Slab]:
        every = range(self.part.shape[1])
        values = self.part.window(self.own_rows, every)
        values = values if self.used is None else values[:, self.used]
        yield Slab(self.rows.start, self.part.checked(values, self.own_rows, self.used or every))


@dataclass(frozen=True)
class _Columns:
    """Its `rows` are columns of the parts."""

    rows: range
    parts: Sequence[Part]
    labels: Sequence[str] | None

    def slabs(self, with_texts: bool) -> Iterator[Slab]:
        def read(part: Part) -> Floats:
            every = range(part.shape[0])
            return part.checked(part.window(every, self.rows), every, self.rows)

        yield Slab(self.rows.start, np.vstack([*map(read, self.parts)]).T, self.labels)


def open_parts(paths: Sequence[Path]) -> list[Part]:
    parts = []
    for path in paths:
        with path.open("rb") as file:
            declared = matrix_header(file)
        declared.check_whole(path.stat().st_size)
        parts.append(Part(path, *declared))
        if declared.shape[1] != parts[0].shape[1]:
            raise blocks.unlike_parts(path, paths[0])
    return parts


def by_rows(parts: Sequence[Part], overrides: Overrides) -> Source:
    width, used, names = parts[0].shape[1], None, None
    if overrides.columns:
        numbers = [str(column + 1) for column in range(width)]
        used = [find_column(wanted, numbers) for wanted in overrides.columns]
        names = [numbers[column] for column in used]
    found, start = [], 0
    for part in parts:
        for run in blocks.runs(part.shape[0], blocks.rows_per_slab(width)):
            found.append(_Rows(range(start + run.start, start + run.stop), part, run, used))
        start += part.shape[0]
    return Source(found, len(used) if used else width, names)


def by_columns(parts: Sequence[Part], names: Sequence[str] | None) -> Source:
    """For a wide file, whose columns are called `names`."""
    height = sum(part.shape[0] for part in parts)
    found = [
        _Columns(run, parts, names and names[run.start : run.stop])
        for run in blocks.runs(parts[0].shape[1], blocks.rows_per_slab(height))
    ]
    return Source(found, height, is_transposed=True)
