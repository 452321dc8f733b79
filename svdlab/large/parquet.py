"""Blocks of Parquet parts: runs of row groups, each streamed in batches."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from svdcore import InputError
from svdcore.messages import msg
from svdlab.large import blocks
from svdlab.large.blocks import Slab, Source
from svdlab.large.head import Roles, head_rows, roles_in
from svdlab.readers.formats import Format
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import Overrides
from svdlab.readers.packing import Content
from svdlab.readers.parquet import flat_columns
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted


@dataclass(frozen=True)
class _RowGroups:
    """`fields` names the table's columns, and the part's first row is row `part_start` of all."""

    rows: range
    path: Path
    groups: range
    part_start: int
    fields: Sequence[str]
    roles: Roles

    def slabs(self, with_texts: bool) -> Iterator[Slab]:
        roles, start = self.roles, self.rows.start
        wanted = [self.fields[i] for i in {*roles.numbers, *(roles.texts if with_texts else ())}]
        step = blocks.rows_per_slab(len(roles.numbers))
        with _opened(self.path) as file:
            for batch in file.iter_batches(step, list(self.groups), wanted, use_threads=False):
                yield self._slab(batch, start, with_texts)
                start += len(batch)

    def _slab(self, batch: Any, start: int, with_texts: bool) -> Slab:
        values = np.empty((len(batch), len(self.roles.numbers)), order="F")
        for column, index in zip(values.T, self.roles.numbers, strict=True):
            numbers = batch[self.fields[index]].cast(pa.float64(), safe=False)
            column[:] = numbers.to_numpy(zero_copy_only=False)
        if bad := blocks.first_bad_cell(values):
            row, name = start - self.part_start + bad[0], quoted(self.roles.names[bad[1]])
            raise blocks.bad_cell(self.path, row, name, values[bad])
        if not with_texts:
            return Slab(start, values)
        return self.roles.slab(
            start, values, lambda i: batch[self.fields[i]].cast("str").fill_null("").to_pylist()
        )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        # Unless it is buffered, a row group is read whole, and one may hold the entire table.
        with pq.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError):
        raise InputError(
            msg(
                "{file} cannot be read as numbers in Parquet. Check it, or save it again.",
                file=quoted(path.name),
            )
        ) from None


def open_source(paths: Sequence[Path], overrides: Overrides, remarks: Remarks) -> Source:
    fields, roles = _layout(paths, overrides, remarks)
    found, start = [], 0
    for path in paths:
        with _opened(path) as file:
            if set(_fields(file.schema_arrow)) != set(fields):
                raise blocks.unlike_parts(path, paths[0])
            sizes = [file.metadata.row_group(g).num_rows for g in range(file.num_row_groups)]
        part_start, step = start, blocks.rows_per_slab(roles.width) // max([1, *sizes])
        for groups in blocks.runs(len(sizes), max(step, 1)):
            if rows := range(start, start := start + sum(sizes[g] for g in groups)):
                found.append(_RowGroups(rows, path, groups, part_start, fields, roles))
    return Source(found, len(roles.numbers), roles.names)


def _layout(
    paths: Sequence[Path], overrides: Overrides, remarks: Remarks
) -> tuple[list[str], Roles]:
    """The first rows go through the app's reader, as a small file of their own."""
    head = io.BytesIO()
    for path in paths:
        with _opened(path) as file:
            schema = file.schema_arrow
            batch = next(file.iter_batches(head_rows(len(schema)), use_threads=False), None)
        if batch is not None:
            break
    pq.write_table(pa.Table.from_batches([] if batch is None else [batch], schema), head)
    matrix = matrix_in(Content(head.getvalue(), Format.PARQUET, overrides, Remarks()))
    return _fields(schema), roles_in(matrix, remarks)


def _fields(schema: Any) -> list[str]:
    index, others = flat_columns(schema, Remarks())
    return index + others
