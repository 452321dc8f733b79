"""Columns that add nothing: copies, totals and other combinations of the rest."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.rank.columns import Columns

# A weight this far below a relation's largest is rounding in the data.
_NEGLIGIBLE = 1e-6
_SAME_NOISE = 5e-3
_PROJECTIONS, _MOST_RUNS = 8, 500_000


class Redundant(NamedTuple):
    """`column` is a linear combination of `sources`. Both count from 0."""

    column: int
    sources: tuple[int, ...]


def from_null_space(null: Floats, lengths: Floats, blur: float) -> list[Redundant]:
    """One column for each row of `null`, whose rows span the vectors that A sends to zero.

    `blur` is the relative error of those rows. A column of length 0 is never named.
    """
    relations = null * lengths
    cut = max(blur, _NEGLIGIBLE)
    pivots: list[int] = []
    for row in range(len(relations)):
        # People add a derived column after its sources, so the last one takes the blame.
        sizes = np.abs(relations[row:]).max(axis=0)
        pivots.append(int(np.flatnonzero(sizes >= max(cut, 1e-3) * sizes.max())[-1]))
        best = row + int(np.abs(relations[row:, pivots[row]]).argmax())
        relations[[row, best]] = relations[[best, row]]
        _eliminate(relations, row, pivots[row])
    for row, relation in enumerate(relations):
        # Only a total has a sign of its own: total − a − b = 0.
        opposed = _involved(relation, cut) & (relation < 0)
        if opposed.sum() == 1 and _involved(relation, cut).sum() > 2:
            pivots[row] = int(opposed.argmax())
            _eliminate(relations, row, pivots[row])
    return sorted(
        Redundant(pivot, tuple(int(j) for j in np.flatnonzero(_involved(row, cut)) if j != pivot))
        for pivot, row in zip(pivots, relations, strict=True)
    )


def _involved(relation: Floats, cut: float) -> Mask:
    return np.abs(relation) > cut * float(np.abs(relation).max())


def _eliminate(relations: Floats, row: int, column: int) -> None:
    """A step of Gauss–Jordan, in place: only `row` keeps a weight, of 1, on `column`."""
    unit_row = relations[row] / relations[row, column]
    relations -= np.outer(relations[:, column], unit_row)
    relations[row] = unit_row


def by_inspection(columns: Columns, rank: int) -> list[Redundant]:
    """Multiples and totals, where there is no null space to read: a wide table or a top k."""
    s = columns.axes.s[:rank]
    if len(s) < _PROJECTIONS:
        return []
    # Columns that agree in a few random projections agree in all. With every component given
    # the same weight, they must agree in their noise too, which allows for rounded values.
    mix = np.random.default_rng(0).standard_normal((_PROJECTIONS, len(s))) / s
    sketch = mix @ columns.coordinates[: len(s)] * columns.units
    tolerance = _SAME_NOISE if columns.complete else _NEGLIGIBLE
    found = _totals(sketch, tolerance) | _multiples(sketch, tolerance)
    return sorted(Redundant(column, sources) for column, sources in found.items())


def _multiples(sketch: Floats, tolerance: float) -> dict[int, tuple[int, ...]]:
    """Sorting puts each column beside its copies and multiples."""
    directions = sketch / np.copysign(_norms(sketch), sketch[0])
    order = np.argsort(directions[0])
    gaps = np.abs(np.diff(directions[:, order])).max(axis=0)
    is_new = np.append(True, gaps > tolerance)
    originals = np.minimum.reduceat(order, np.flatnonzero(is_new))[np.cumsum(is_new) - 1]
    pairs = np.column_stack([order, originals])[order != originals]
    return {copy: (original,) for copy, original in pairs.tolist()}


def _totals(sketch: Floats, tolerance: float) -> dict[int, tuple[int, ...]]:
    """Columns that are the sum of a run of neighbours, or of all the others."""
    n, found = sketch.shape[1], dict[int, tuple[int, ...]]()
    running = np.cumsum(np.pad(sketch, ((0, 0), (1, 0))), axis=1)
    order, allowed = np.argsort(sketch[0]), tolerance * _norms(sketch)
    borders = (sketch[0, order[1:]] + sketch[0, order[:-1]]) / 2
    for width in (*range(2, min(n - 1, _MOST_RUNS // n)), n - 1):
        sums = running[:, width:] - running[:, :-width]
        nearest = order[np.searchsorted(borders, sums[0])]
        for start in np.flatnonzero(_norms(sums - sketch[:, nearest]) < allowed[nearest]).tolist():
            if not start <= nearest[start] < start + width:
                found.setdefault(int(nearest[start]), tuple(range(start, start + width)))
    return found


def _norms(sketch: Floats) -> Floats:
    return np.asarray(np.maximum(np.linalg.norm(sketch, axis=0), 1e-300))
