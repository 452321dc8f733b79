"""What advice needs to know about a table's values. It stays small whatever the table's size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdlab.roles.vocabulary import means

# How many rows at either end, and how many of the largest, are looked at one by one.
FEW_ROWS = 5
_SAMPLE_CELLS, _LEAST_SAMPLE_ROWS = 200_000, 100
# Summaries stand near the top of a long table, or at its very end.
_NAMES_SEARCHED = 2000


class Row(NamedTuple):
    """`place` counts from 0."""

    place: int
    label: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Digest:
    """`low` to `spreads` have one entry for each column, and pass over missing cells.

    `sample` holds rows spread evenly through the table. `notable` holds, in order, the FEW_ROWS
    rows at either end, the FEW_ROWS + 1 of largest norm, and any that are named like a summary.
    `squares` is the sum of all squared cells.
    """

    col_labels: Sequence[str]
    row_count: int
    low: Floats
    high: Floats
    counts: Floats
    sums: Floats
    spreads: Floats
    squares: float
    sample: Floats
    notable: Sequence[Row]


def even_sample(values: Floats) -> Floats:
    wanted = max(_SAMPLE_CELLS // max(values.shape[1], 1), _LEAST_SAMPLE_ROWS)
    return values[:: -(-len(values) // wanted)]


def names_summary(label: str) -> bool:
    """Most long lists of labels end in a digit, and no summary's name does."""
    return not label[-1:].isdigit() and means(label, "total")


def digest(values: Floats, row_labels: Sequence[str], col_labels: Sequence[str]) -> Digest:
    """Of a dense table in memory. The spreads are those of the sample."""
    count, sample = len(values), even_sample(values)
    with np.errstate(all="ignore"):
        is_known = ~np.isnan(values)
        sums = values.sum(axis=0, where=is_known)
        squares = _row_squares(values)
        is_blank = np.isnan(sample).all(axis=0)  # `nanstd` would warn of these
        unit = unit_of(np.nan_to_num(sample))  # or the squares could overflow
        spreads = np.nan_to_num(np.nanstd(np.where(is_blank, 0, sample / unit), axis=0)) * unit
        total = float(squares.sum())
    largest = np.argpartition(-squares, min(FEW_ROWS, count - 1))[: FEW_ROWS + 1]
    places = {*range(count)[:FEW_ROWS], *range(count)[-FEW_ROWS:], *largest.tolist()}
    places.update(
        place for place, label in enumerate(row_labels[:_NAMES_SEARCHED]) if names_summary(label)
    )
    return Digest(
        col_labels,
        count,
        np.fmin.reduce(values, axis=0),
        np.fmax.reduce(values, axis=0),
        is_known.sum(axis=0).astype(np.float64),
        sums,
        spreads,
        total,
        sample,
        [Row(place, row_labels[place], values[place]) for place in sorted(places)],
    )


def _row_squares(values: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", values, values)
    gaps = np.flatnonzero(np.isnan(squares))
    for part in np.array_split(gaps, len(gaps) * values.shape[1] // _SAMPLE_CELLS + 1):
        squares[part] = np.fmax(values[part] ** 2, 0).sum(axis=1)
    return squares
