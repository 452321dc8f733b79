"""The result's CSV files, each as the text that a run of rows or columns adds to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svdcore.arrays import Floats, Indices
from svdcore.scaling import Scaling
from svdlab.exports.tables import components, records_csv, text_cell
from svdlab.large.blocks import Slab
from svdlab.roles.profile import CORNER


class Run(NamedTuple):
    """Some rows of the matrix with their part of U, or some columns with their part of V."""

    slab: Slab
    vectors: Floats
    s: Floats
    scaling: Scaling | None


class Sheet(NamedTuple):
    """`text` gives one piece for each strand. A file is its strands, joined by line ends."""

    name: str
    is_of_rows: bool
    text: Callable[[Run], list[bytes]]


def _lines(
    run: Run, header: list[str], values: Floats, groups: Mapping[str, Sequence[str]]
) -> list[bytes]:
    """As `matrix_csv` writes them, by Arrow: it is five times as quick, and shares the cores."""
    labels, texts = _labels(run.slab), map(_texts, groups.values())
    lines = pc.binary_join_element_wise(labels, *map(_numbers, values.T), *texts, ",")
    start = records_csv([CORNER, *header, *groups], []).rstrip() if not run.slab.start else b""
    return [start + b"\r\n" + _joined(lines, "\r\n")]


def _across(run: Run) -> list[bytes]:
    """One line for each component, to which every run of columns adds its cells."""
    names = components("v", len(run.s))
    starts = [records_csv([CORNER], []).rstrip(), *(text_cell(name).encode() for name in names)]
    cells = [_labels(run.slab), *map(_numbers, run.vectors.T)]
    pairs = zip(starts, cells, strict=True)
    return [start * (not run.slab.start) + b"," + _joined(line, ",") for start, line in pairs]


def _labels(slab: Slab) -> pa.Array:
    return (
        _texts(slab.labels)
        if slab.labels
        else _numbers(np.arange(len(slab.values)) + slab.start + 1)
    )


def _texts(column: Sequence[str]) -> pa.Array:
    return pa.array(map(text_cell, column), pa.string())


def _numbers(column: Floats | Indices) -> pa.Array:
    return pa.array(np.ascontiguousarray(column)).cast(pa.string())


def _joined(texts: pa.Array, separator: str) -> bytes:
    together = pa.ListArray.from_arrays([0, len(texts)], texts)
    return bytes(pc.binary_join(together, separator)[0].as_buffer())


def _left(run: Run) -> list[bytes]:
    return _lines(run, components("u", len(run.s)), run.vectors, {})


def _scores(run: Run) -> list[bytes]:
    return _lines(run, components("PC", len(run.s)), run.vectors * run.s, run.slab.groups)


def _loadings(run: Run) -> list[bytes]:
    return _lines(run, components("PC", len(run.s)), run.vectors, {})


def _means_and_scales(run: Run) -> list[bytes]:
    scaling = run.scaling
    assert scaling is not None
    return _lines(run, ["mean", "scale"], np.column_stack([scaling.means, scaling.scales]), {})


U = Sheet("U.csv", True, _left)
VT = Sheet("Vt.csv", False, _across)
SCORES = Sheet("scores.csv", True, _scores)
LOADINGS = Sheet("loadings.csv", False, _loadings)
MEANS_AND_SCALES = Sheet("means_and_scales.csv", False, _means_and_scales)
